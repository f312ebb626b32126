//! Decide whether a 9×9 grid obeys the rules of Sudoku.
//!
//! Every grid here is 9×9, and 0 is an empty cell. Rows and columns count from 0.

use grader_kit::Grid;

/// The nine values of row `row`, from left to right, zeros included.
pub fn row_values(grid: &Grid, row: usize) -> Vec<u8> {
    todo!()
}

/// The nine values of column `col`, from top to bottom, zeros included.
pub fn column_values(grid: &Grid, col: usize) -> Vec<u8> {
    todo!()
}

/// The nine values of the block that holds the cell (`row`, `col`), row by row, zeros included.
pub fn block_values(grid: &Grid, row: usize, col: usize) -> Vec<u8> {
    todo!()
}

/// Whether `value` is in none of the row, the column and the block of the cell (`row`, `col`).
///
/// You may assume that the cell is empty, and that `value` is in `1..=9`.
pub fn placement_valid(grid: &Grid, row: usize, col: usize, value: u8) -> bool {
    todo!()
}

/// Whether no cell is 0. Repeats do not matter here.
pub fn grid_complete(grid: &Grid) -> bool {
    todo!()
}

/// Whether no row, no column and no block holds a value twice.
///
/// You may assume that every cell holds a value in `1..=9`.
pub fn grid_valid(grid: &Grid) -> bool {
    todo!()
}
