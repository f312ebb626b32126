//! 01 Empty matrix: build a square grid of zeros, in two ways.
//!
//! The lesson is in README.md. Check your work with `grader check 01`.

use grader_kit::Grid;

/// The side of the small Sudoku in the lessons. Your functions must work for other sizes too.
pub const SUDOKU_SIZE: usize = 4;

/// Warm-up: the whole list, `times` times over.
///
/// `[1, 2, 3]` twice is `[1, 2, 3, 1, 2, 3]`.
pub fn repeat_list(items: &[i32], times: usize) -> Vec<i32> {
    todo!()
}

/// Warm-up: each item multiplied by `factor`, in the same order.
///
/// `[1, 2, 3]` by 2 is `[2, 4, 6]`.
pub fn multiply_items(items: &[i32], factor: i32) -> Vec<i32> {
    todo!()
}

/// A grid of `size` rows, each of `size` zeros. `size` is at least 1.
///
/// Write this one with loops.
pub fn empty_matrix(size: usize) -> Grid {
    todo!()
}

/// The same grid as `empty_matrix` gives.
///
/// Write this one as a single expression, with no loop and only one `0` in it.
pub fn empty_matrix_by_repetition(size: usize) -> Grid {
    todo!()
}
