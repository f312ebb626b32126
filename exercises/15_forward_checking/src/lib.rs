//! 15 Forward checking: keep track of where each number can still go, and search less.
//!
//! Boards are square, of side N from 1 to 9. Cells hold 0 to N², and clues may break the rules.
//! In a set of cells, bit `row * N + col` stands for the cell (row, col).
//! The lesson is in README.md. Check your work with `grader check 15`.

use grader_kit::Grid;

/// How much work a search did.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Stats {
    /// How often a number was written into an empty cell. Clues do not count.
    pub placements: usize,
    /// How many of those placements were taken back.
    pub undos: usize,
}

/// The positions of the bits that are 1 in `set`, ascending.
pub fn members(set: u128) -> Vec<usize> {
    todo!()
}

/// The set of other cells whose distance from `cell` is `steps`, or less by an even number.
///
/// `cell` is an index on a board of side `size`, and `steps` is from 1 to 80.
pub fn reach(cell: usize, steps: usize, size: usize) -> u128 {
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

/// Like `solve`, and counts the search's work in `stats`, which starts at zero.
pub fn solve_with_stats(board: &Grid, stats: &mut Stats) -> Option<Grid> {
    todo!()
}

/// Like `count_solutions`, with the work shared among `threads` threads, from 1 to 8.
pub fn count_on_threads(board: &Grid, threads: usize) -> usize {
    todo!()
}
