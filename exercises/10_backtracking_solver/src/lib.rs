//! 10 Backtracking solver: solve any puzzle quickly, and count its solutions.
//!
//! Grids are square, of side 4 or 9, and hold values from 0 to their side. Clues may clash.
//! The lesson is in README.md. Check your work with `grader check 10`.

use grader_kit::Grid;
use logic_solver::possible_moves;

/// Whether two filled cells in one row, column or block hold the same value.
pub fn clues_clash(grid: &Grid) -> bool {
    todo!()
}

/// The `(row, col)` of an empty cell with the fewest possible moves, or `None` if none is empty.
///
/// No moves at all is the fewest. In a tie, any will do. You may assume that no clues clash.
pub fn tightest_cell(grid: &Grid) -> Option<(usize, usize)> {
    todo!()
}

/// A full grid that keeps every clue and breaks no rule, or `None` if there is none.
///
/// If there are several, any will do. A puzzle whose clues clash has none.
pub fn solve(grid: &Grid) -> Option<Grid> {
    todo!()
}

/// How many solutions the puzzle has, or `limit` if it has more. The search stops at `limit`.
///
/// A puzzle whose clues clash has none. A limit of 0 gives 0.
pub fn count_solutions(grid: &Grid, limit: usize) -> usize {
    todo!()
}
