//! Puzzles for the solvers and the puzzle maker.

use crate::filling::{grid_and_cells_in_row_order, grid_and_cells_to_fill};
use crate::grids::{in_random_order, partly_filled_grid};
use crate::random;
use grader_kit::Grid;
use rand::RngExt;

/// A puzzle with at least one solution, and at most `most_empty` empty cells.
pub fn solvable_puzzle(seed: u64, size: usize, most_empty: usize) -> Grid {
    grid_and_cells_in_row_order(seed, size, most_empty).0
}

/// A puzzle whose clues do not clash. It may have no solution, one, or several.
pub fn doubtful_puzzle(seed: u64, size: usize, most_empty: usize) -> Grid {
    grid_and_cells_to_fill(seed, size, most_empty).0
}

/// A partly filled grid in which one cell is overwritten, so that its clues often clash.
pub fn puzzle_with_a_misprint(seed: u64, size: usize) -> Grid {
    let mut grid = partly_filled_grid(seed, size);
    let random = &mut random(!seed);
    let (row, col) = (random.random_range(0..size), random.random_range(0..size));
    grid[row][col] = random.random_range(0..=size as u8);
    grid
}

/// `puzzle` with its digits renamed and its bands and stacks moved, which keeps it just as hard.
pub fn disguised_puzzle(seed: u64, puzzle: Grid) -> Grid {
    let random = &mut random(seed);
    let size = puzzle.len();
    let block = size.isqrt();
    let digits = in_random_order(size, random);
    let (bands, stacks) = (
        in_random_order(block, random),
        in_random_order(block, random),
    );
    let moved = |order: &[usize], line: usize| order[line / block] * block + line % block;
    let cell = |row, col| match puzzle[moved(&bands, row)][moved(&stacks, col)] {
        0 => 0,
        clue => digits[usize::from(clue) - 1] as u8 + 1,
    };
    let line = |row| (0..size).map(|col| cell(row, col)).collect();
    (0..size).map(line).collect()
}
