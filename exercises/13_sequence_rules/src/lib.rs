//! 13 Sequence rules: check a board on which 1, 2, 3, ... must form a path.
//!
//! Boards are square, of side 1 to 9. A cell holds 0 if it is empty, or a number up to 99.
//! The lesson is in README.md. Check your work with `grader check 13`.

use grader_kit::Grid;

/// The cells that touch (`row`, `col`) on a board of side `size`, as (row, column).
///
/// They come in reading order: above, left, right, below. The cell is on the board.
pub fn neighbours(row: usize, col: usize, size: usize) -> Vec<(usize, usize)> {
    todo!()
}

/// Whether no number is in two cells. Empty cells do not count.
pub fn no_number_twice(board: &Grid) -> bool {
    todo!()
}

/// Whether k and k + 1 touch, for every k where both are on the board.
///
/// Cells may be empty, and no number is there twice.
pub fn consecutive_numbers_touch(board: &Grid) -> bool {
    todo!()
}

/// Whether a board of side N holds each of 1 to N² once, with consecutive numbers touching.
pub fn is_solution(board: &Grid) -> bool {
    todo!()
}

/// The board as text, with a newline after every row.
///
/// Each cell is two characters wide and aligned right, with one space between cells.
/// An empty cell is a dot.
pub fn draw_board(board: &Grid) -> String {
    todo!()
}
