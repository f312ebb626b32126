//! Make a full Sudoku without searching: start from a pattern, and scramble it.
//!
//! Every grid here is 9×9 and filled with `1..=9`. It need not be a valid Sudoku.

use grader_kit::{Grid, Rng};

/// The grid whose cell (row, col) holds `(3 * (row % 3) + row / 3 + col) % 9 + 1`.
pub fn pattern_grid() -> Grid {
    todo!()
}

/// A new grid whose rows are the columns of `grid`.
#[must_use = "it returns a new grid, and leaves the old one as it is"]
pub fn transpose(grid: &Grid) -> Grid {
    todo!()
}

/// A new grid in which every digit has a new name.
///
/// Shuffle the list 1, 2, ..., 9 once. Each 1 becomes its first item, each 2 its second, and so on.
#[must_use = "it returns a new grid, and leaves the old one as it is"]
pub fn rename_digits(grid: &Grid, rng: &mut Rng) -> Grid {
    todo!()
}

/// A new grid with the same rows in a random order, each band still together.
///
/// Shuffle the three bands. Then, band by band in their new order, shuffle the band's three rows.
#[must_use = "it returns a new grid, and leaves the old one as it is"]
pub fn shuffle_rows(grid: &Grid, rng: &mut Rng) -> Grid {
    todo!()
}

/// A random full Sudoku.
///
/// Take the pattern, rename its digits, shuffle its rows, transpose it, shuffle its rows again,
/// and transpose it back.
pub fn generate_complete_grid(rng: &mut Rng) -> Grid {
    todo!()
}
