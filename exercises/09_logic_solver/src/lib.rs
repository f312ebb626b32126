//! 09 Logic solver: fill in what a puzzle forces, without ever guessing.
//!
//! Grids are square, of side 4 or 9, and break no Sudoku rule.
//! The lesson is in README.md. Check your work with `grader check 09`.

use available_values::get_available_values;
use grader_kit::Grid;

/// How many cells of `grid` are empty.
pub fn count_empty(grid: &Grid) -> usize {
    todo!()
}

/// The values that are in none of the row, the column and the block of (`row`, `col`), ascending.
///
/// A cell that is already filled has no moves.
pub fn possible_moves(grid: &Grid, row: usize, col: usize) -> Vec<u8> {
    todo!()
}

/// Fills cells that have exactly one possible move, until none has. Returns how many it filled.
///
/// No other cell changes. You may assume that the puzzle has at least one solution.
pub fn fill_forced_cells(grid: &mut Grid) -> usize {
    todo!()
}
