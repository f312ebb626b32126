//! 14 Sequence backtracking: solve a board by walking its path, one number at a time.
//!
//! Boards are square, of side N from 1 to 9. Cells hold 0 to N², and clues may break the rules.
//! The lesson is in README.md. Check your work with `grader check 14`.

use grader_kit::Grid;
use sequence_rules::neighbours;

/// Whether, on a chessboard, all odd clues are on one colour and all even clues on the other.
pub fn colours_agree(board: &Grid) -> bool {
    todo!()
}

/// Any one solution that keeps the clues, or `None` if there is none.
pub fn solve(board: &Grid) -> Option<Grid> {
    todo!()
}

/// How many solutions keep the clues.
pub fn count_solutions(board: &Grid) -> usize {
    todo!()
}
