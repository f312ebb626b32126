//! Finished and half-finished Sudoku grids.

use crate::{Random, random};
use grader_kit::Grid;
use rand::RngExt;
use rand::seq::SliceRandom;

pub(crate) fn in_random_order(count: usize, random: &mut Random) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(random);
    order
}

/// Row or column numbers in an order that keeps each band together.
fn banded_order(block: usize, random: &mut Random) -> Vec<usize> {
    let mut order = Vec::new();
    for band in in_random_order(block, random) {
        let within = in_random_order(block, random);
        order.extend(within.iter().map(|line| band * block + line));
    }
    order
}

pub(crate) fn solved(size: usize, random: &mut Random) -> Grid {
    let block = size.isqrt();
    let digits = in_random_order(size, random);
    let (rows, cols) = (banded_order(block, random), banded_order(block, random));
    let digit = |row: usize, col: usize| digits[(row % block * block + row / block + col) % size];
    let line = |&row: &usize| cols.iter().map(|&col| digit(row, col) as u8 + 1).collect();
    rows.iter().map(line).collect()
}

/// Empties `count` cells, and returns their indices in random order.
pub(crate) fn empty_cells(grid: &mut Grid, count: usize, random: &mut Random) -> Vec<usize> {
    let size = grid.len();
    let mut emptied = in_random_order(size * size, random);
    emptied.truncate(count);
    for index in &emptied {
        grid[index / size][index % size] = 0;
    }
    emptied
}

/// A finished, valid Sudoku.
pub fn solved_grid(seed: u64, size: usize) -> Grid {
    solved(size, &mut random(seed))
}

/// A valid Sudoku with at least one cell emptied.
pub fn partly_filled_grid(seed: u64, size: usize) -> Grid {
    let random = &mut random(seed);
    let mut grid = solved(size, random);
    let count = random.random_range(1..size * size);
    empty_cells(&mut grid, count, random);
    grid
}
