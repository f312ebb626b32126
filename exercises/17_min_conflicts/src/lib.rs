//! 17 Min-conflicts: fill the board at random, then mend it one swap at a time.
//!
//! A `puzzle` is a square of side 1 to 9 with distinct clues from 1 to N²; its empty cells are the
//! free ones. A `board` holds each of 1 to N² once, and has the puzzle's clues in their places.
//! The lesson is in README.md. Check your work with `grader check 17`.

use grader_kit::{Grid, Rng};

/// A row and a column.
pub type Cell = (usize, usize);

/// How many pairs k and k + 1 do not touch.
pub fn count_conflicts(board: &Grid) -> usize {
    todo!()
}

/// The puzzle with its missing numbers written into the free cells, in reading order.
///
/// The missing numbers are listed in ascending order, and shuffled once.
pub fn random_start(puzzle: &Grid, rng: &mut Rng) -> Grid {
    todo!()
}

/// The free cells that are in the most conflicts, in reading order.
///
/// The list is empty if no free cell is in a conflict.
pub fn worst_cells(board: &Grid, puzzle: &Grid) -> Vec<Cell> {
    todo!()
}

/// The other free cells whose swap with the free `cell` leaves the fewest conflicts.
///
/// They come in reading order, and are listed even if their swap makes the board worse.
pub fn best_swaps(board: &Grid, puzzle: &Grid, cell: Cell) -> Vec<Cell> {
    todo!()
}

/// One step: swaps a random one of the worst cells with a random one of its best swaps.
///
/// Each is picked with one `rng.below(list.len())`. If either list is empty, nothing changes.
pub fn repair(board: &mut Grid, puzzle: &Grid, rng: &mut Rng) {
    todo!()
}

/// The first board without a conflict that the search meets, or `None` if it gives up.
///
/// It makes at most `tries` random starts, and repairs each at most `steps` times.
pub fn solve(puzzle: &Grid, steps: usize, tries: usize, rng: &mut Rng) -> Option<Grid> {
    todo!()
}
