//! 03 Available values: find what may still be written in an empty cell.
//!
//! The lesson is in README.md. Check your work with `grader check 03`.

use coordinates::coords_from_index;
use grader_kit::Grid;

/// Warm-up: every cell of `grid` in one list, row by row, zeros included.
///
/// The grid need not be square. `[[1, 2], [0, 4]]` gives `[1, 2, 0, 4]`.
pub fn flatten(grid: &Grid) -> Vec<u8> {
    let mut values = Vec::new();
    for row in grid {
        values.extend_from_slice(row);
    }
    values
}

/// Warm-up: `values` cut into rows of `width` cells, in the same order.
///
/// The values fill one or more rows exactly. `[1, 2, 0, 4]` at width 2 gives `[[1, 2], [0, 4]]`.
pub fn reshape(values: &[u8], width: usize) -> Grid {
    let mut grid = Vec::new();
    for row in values.chunks(width) {
        grid.push(row.to_vec());
    }
    grid
}

/// Warm-up: all of `first`, then all of `second`. Either may be empty.
///
/// `[4, 2]` and `[2, 0]` give `[4, 2, 2, 0]`.
pub fn concatenate(first: &[u8], second: &[u8]) -> Vec<u8> {
    let mut joined = first.to_vec();
    joined.extend_from_slice(second);
    joined
}

/// The values in the row, the column and the block of cell `index`: ascending, no repeats, no 0.
///
/// The cell is empty. `size` is the grid's side (4, 9 or 16), `block_size` a block's (2, 3 or 4).
pub fn used_values(grid: &Grid, index: usize, size: usize, block_size: usize) -> Vec<u8> {
    let (row, col, block_row, block_col) = coords_from_index(index, size);
    let top = block_row * block_size;
    let left = block_col * block_size;

    let mut used = grid[row].clone();
    for line in grid {
        used.push(line[col]);
    }
    for line in &grid[top..top + block_size] {
        used.extend_from_slice(&line[left..left + block_size]);
    }

    used.retain(|&value| value != 0);
    // `dedup` only drops repeats that stand side by side, so sorting comes first.
    used.sort();
    used.dedup();
    used
}

/// The values from 1 to `size` that cell `index` may take, ascending. There may be none.
///
/// The arguments are as for `used_values`.
pub fn get_available_values(grid: &Grid, index: usize, size: usize, block_size: usize) -> Vec<u8> {
    let used = used_values(grid, index, size, block_size);
    let mut available = Vec::new();
    for value in 1..=size as u8 {
        if !used.contains(&value) {
            available.push(value);
        }
    }
    available
}
