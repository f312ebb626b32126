//! 04 Add one cell: write a random value that fits into one empty cell.
//!
//! Grids are square, of side 4, 9 or 16, and break no Sudoku rule.
//! The lesson is in README.md. Check your work with `grader check 04`.

use available_values::get_available_values;
use coordinates::{random_path, row_col_from_index};
use empty_matrix::empty_matrix;
use grader_kit::{Grid, Rng};

/// Fills cell `index`, which is empty, and changes no other cell.
///
/// The cell's available values, ascending, are shuffled once by `rng`, and the first is written.
/// If no value is available, the grid stays as it is.
pub fn add_one_cell(grid: &mut Grid, index: usize, rng: &mut Rng) {
    todo!()
}

/// A grid of side `size` in which only the first cell of a `random_path` is filled.
///
/// `rng` makes the path first, and then picks the value as in `add_one_cell`.
pub fn one_random_cell(size: usize, rng: &mut Rng) -> Grid {
    todo!()
}
