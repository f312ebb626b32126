//! 02 Coordinates: find a cell from its index, and visit all cells in a random order.
//!
//! Cells are numbered from 0, row by row. `size` is the side of the grid: 4, 9 or 16.
//! The lesson is in README.md. Check your work with `grader check 02`.

use grader_kit::Rng;

/// The `(row, col)` of cell `index`, both counted from 0. The cell is in the grid.
///
/// Cell 9 of a 4×4 grid is at `(2, 1)`.
pub fn row_col_from_index(index: usize, size: usize) -> (usize, usize) {
    todo!()
}

/// The `(row, col, block_row, block_col)` of cell `index`. The cell is in the grid.
///
/// The last two count whole blocks, from 0. Cell 9 of a 4×4 grid gives `(2, 1, 1, 0)`.
pub fn coords_from_index(index: usize, size: usize) -> (usize, usize, usize, usize) {
    todo!()
}

/// The index of every cell, first in ascending order, then shuffled once by `rng`.
pub fn random_path(size: usize, rng: &mut Rng) -> Vec<usize> {
    todo!()
}

/// A `size` × `size` table of when each cell is visited by one `random_path`.
///
/// The path's first cell holds 1, its second cell 2, and so on. `rng` is used for nothing else.
pub fn visit_order(size: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    todo!()
}
