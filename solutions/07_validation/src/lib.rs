//! Decide whether a 9×9 grid obeys the rules of Sudoku.
//!
//! Every grid here is 9×9, and 0 is an empty cell. Rows and columns count from 0.

use grader_kit::Grid;

/// The nine values of row `row`, from left to right, zeros included.
pub fn row_values(grid: &Grid, row: usize) -> Vec<u8> {
    grid[row].clone()
}

/// The nine values of column `col`, from top to bottom, zeros included.
pub fn column_values(grid: &Grid, col: usize) -> Vec<u8> {
    let mut values = Vec::new();
    for row in grid {
        values.push(row[col]);
    }
    values
}

/// The nine values of the block that holds the cell (`row`, `col`), row by row, zeros included.
pub fn block_values(grid: &Grid, row: usize, col: usize) -> Vec<u8> {
    // Division rounds down, so 3, 4 and 5 all lead to 3.
    let top = row / 3 * 3;
    let left = col / 3 * 3;
    let mut values = Vec::new();
    for down in 0..3 {
        for across in 0..3 {
            values.push(grid[top + down][left + across]);
        }
    }
    values
}

/// Whether `value` is in none of the row, the column and the block of the cell (`row`, `col`).
///
/// You may assume that the cell is empty, and that `value` is in `1..=9`.
pub fn placement_valid(grid: &Grid, row: usize, col: usize, value: u8) -> bool {
    !row_values(grid, row).contains(&value)
        && !column_values(grid, col).contains(&value)
        && !block_values(grid, row, col).contains(&value)
}

/// Whether no cell is 0. Repeats do not matter here.
pub fn grid_complete(grid: &Grid) -> bool {
    for row in grid {
        if row.contains(&0) {
            return false;
        }
    }
    true
}

/// Whether no row, no column and no block holds a value twice.
///
/// You may assume that every cell holds a value in `1..=9`.
pub fn grid_valid(grid: &Grid) -> bool {
    for line in 0..9 {
        if has_repeat(&row_values(grid, line)) || has_repeat(&column_values(grid, line)) {
            return false;
        }
    }
    for top in [0, 3, 6] {
        for left in [0, 3, 6] {
            if has_repeat(&block_values(grid, top, left)) {
                return false;
            }
        }
    }
    true
}

fn has_repeat(values: &[u8]) -> bool {
    let mut seen = Vec::new();
    for &value in values {
        if seen.contains(&value) {
            return true;
        }
        seen.push(value);
    }
    false
}
