//! 11 Puzzle maker: take clues out of a full grid for as long as one solution remains.
//!
//! Grids are square, of side 4 or 9, and break no Sudoku rule.
//! The lesson is in README.md. Check your work with `grader check 11`.

use backtracking_solver::count_solutions;
use coordinates::{random_path, row_col_from_index};
use grader_kit::{Grid, Rng};

/// Whether `puzzle` has exactly one solution. It may have none, or a great many.
pub fn has_one_solution(puzzle: &Grid) -> bool {
    todo!()
}

/// The `(row, col)` of each clue that can be spared, row by row and from left to right.
///
/// A clue can be spared if the puzzle still has one solution when that clue alone is taken out.
/// You may assume that `puzzle` has exactly one solution.
pub fn spare_clues(puzzle: &Grid) -> Vec<(usize, usize)> {
    todo!()
}

/// A puzzle whose only solution is the full grid `solution`, and in which no clue can be spared.
///
/// Any such puzzle is right, so you may use `rng` as you like.
pub fn make_puzzle(solution: &Grid, rng: &mut Rng) -> Grid {
    todo!()
}
