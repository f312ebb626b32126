//! 03 Available values: find what may still be written in an empty cell.
//!
//! The lesson is in README.md. Check your work with `grader check 03`.

use coordinates::coords_from_index;
use grader_kit::Grid;

/// Warm-up: every cell of `grid` in one list, row by row, zeros included.
///
/// The grid need not be square. `[[1, 2], [0, 4]]` gives `[1, 2, 0, 4]`.
pub fn flatten(grid: &Grid) -> Vec<u8> {
    todo!()
}

/// Warm-up: `values` cut into rows of `width` cells, in the same order.
///
/// The values fill one or more rows exactly. `[1, 2, 0, 4]` at width 2 gives `[[1, 2], [0, 4]]`.
pub fn reshape(values: &[u8], width: usize) -> Grid {
    todo!()
}

/// Warm-up: all of `first`, then all of `second`. Either may be empty.
///
/// `[4, 2]` and `[2, 0]` give `[4, 2, 2, 0]`.
pub fn concatenate(first: &[u8], second: &[u8]) -> Vec<u8> {
    todo!()
}

/// The values in the row, the column and the block of cell `index`: ascending, no repeats, no 0.
///
/// The cell is empty. `size` is the grid's side (4, 9 or 16), `block_size` a block's (2, 3 or 4).
pub fn used_values(grid: &Grid, index: usize, size: usize, block_size: usize) -> Vec<u8> {
    todo!()
}

/// The values from 1 to `size` that cell `index` may take, ascending. There may be none.
///
/// The arguments are as for `used_values`.
pub fn get_available_values(grid: &Grid, index: usize, size: usize, block_size: usize) -> Vec<u8> {
    todo!()
}
