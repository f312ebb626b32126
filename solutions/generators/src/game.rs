//! Games in progress. Each takes a puzzle with one solution and an empty cell, and disguises it.

use crate::puzzles::disguised_puzzle;
use crate::{Random, random};
use grader_kit::Grid;
use rand::RngExt;

/// Row, column and value.
type Move = (usize, usize, u8);

/// Most moves go to a few nearby cells, so that they meet and replace each other.
fn some_moves(puzzle: &Grid, count: usize, random: &mut Random) -> Vec<Move> {
    let cells = (0..9).flat_map(|row| (0..9).map(move |col| (row, col)));
    let empty: Vec<_> = cells.filter(|&(row, col)| puzzle[row][col] == 0).collect();
    let first = random.random_range(0..empty.len());
    let few: Vec<_> = (0..5).map(|n| empty[(first + n) % empty.len()]).collect();
    let one = |_| {
        let (row, col) = match random.random_range(0..6) {
            0 => (random.random_range(0..9), random.random_range(0..9)),
            _ => few[random.random_range(0..few.len())],
        };
        (row, col, random.random_range(1..=9))
    };
    (0..count).map(one).collect()
}

/// Many of the moves are refused.
pub fn game_in_progress(seed: u64, puzzle: Grid, most_moves: usize) -> (Grid, Vec<Move>) {
    let (puzzle, random) = (disguised_puzzle(seed, puzzle), &mut random(!seed));
    let moves = some_moves(&puzzle, random.random_range(1..=most_moves), random);
    (puzzle, moves)
}

pub fn game_and_next_move(seed: u64, puzzle: Grid) -> (Grid, Vec<Move>, usize, usize, u8) {
    let (puzzle, mut moves) = game_in_progress(seed, puzzle, 20);
    let (row, col, value) = moves.pop().expect("there is at least one");
    (puzzle, moves, row, col, value)
}
