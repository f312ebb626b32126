//! Inputs for the exercises that write values into cells.

use crate::grids::{empty_cells, in_random_order, solved};
use crate::{Random, random};
use grader_kit::Grid;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::collections::HashMap;

fn is_seen_from(grid: &Grid, (row, col): (usize, usize), value: u8) -> bool {
    let block = grid.len().isqrt();
    let (top, left) = (row - row % block, col - col % block);
    (0..grid.len()).any(|i| {
        let in_block = grid[top + i / block][left + i % block];
        [grid[row][i], grid[i][col], in_block].contains(&value)
    })
}

/// Gives one of the `empty` cells a value that fits but is not `solution`'s, if any can take one.
fn guess_wrongly(grid: &mut Grid, solution: &Grid, empty: &mut Vec<usize>, random: &mut Random) {
    let size = grid.len();
    let mut guesses = Vec::new();
    for &index in empty.iter() {
        let (row, col) = (index / size, index % size);
        let is_wrong = |&value: &u8| value != solution[row][col];
        let fits = |&value: &u8| !is_seen_from(grid, (row, col), value);
        let values = (1..=size as u8).filter(is_wrong).filter(fits);
        guesses.extend(values.map(|value| (index, value)));
    }
    if let Some(&(index, value)) = guesses.choose(random) {
        grid[index / size][index % size] = value;
        empty.retain(|&other| other != index);
    }
}

/// A grid that can be finished, and all its empty cells in row order: at most `most_empty`.
pub fn grid_and_cells_in_row_order(
    seed: u64,
    size: usize,
    most_empty: usize,
) -> (Grid, Vec<usize>) {
    let random = &mut random(seed);
    let mut grid = solved(size, random);
    let count = random.random_range(most_empty.div_ceil(2)..=most_empty);
    let mut empty = empty_cells(&mut grid, count, random);
    empty.sort_unstable();
    (grid, empty)
}

/// A grid without repeats that may hold a wrong guess, and most of its empty cells in any order.
///
/// `most_empty` is at least 4. It bounds the cost of a search, so keep it small for backtracking.
pub fn grid_and_cells_to_fill(seed: u64, size: usize, most_empty: usize) -> (Grid, Vec<usize>) {
    let random = &mut random(seed);
    let solution = solved(size, random);
    let mut grid = solution.clone();
    let count = random.random_range(most_empty.div_ceil(2)..=most_empty);
    let mut empty = empty_cells(&mut grid, count, random);
    if random.random_bool(0.5) {
        guess_wrongly(&mut grid, &solution, &mut empty, random);
    }
    if random.random_bool(0.3) {
        empty.truncate(random.random_range(1..=empty.len()));
    }
    (grid, empty)
}

/// As `grid_and_cells_to_fill`, with the cells in row order.
pub fn doubtful_grid_and_cells_in_row_order(
    seed: u64,
    size: usize,
    most_empty: usize,
) -> (Grid, Vec<usize>) {
    let (grid, mut empty) = grid_and_cells_to_fill(seed, size, most_empty);
    empty.sort_unstable();
    (grid, empty)
}

/// A grid without repeats, and one of its empty cells, which may have no value left.
pub fn grid_and_cell_to_fill(seed: u64, size: usize) -> (Grid, usize) {
    let most_empty = random(!seed).random_range(size * size / 2..=size * size);
    let (grid, empty) = grid_and_cells_to_fill(seed, size, most_empty);
    (grid, empty[0])
}

/// A number of cells, from 0 to `most`.
pub fn number_of_cells(seed: u64, most: usize) -> usize {
    random(seed).random_range(0..=most)
}

fn divisor_or_zero(random: &mut Random) -> u32 {
    if random.random_bool(0.3) {
        0
    } else {
        random.random_range(1..10)
    }
}

/// A number, and a divisor that is often 0.
pub fn number_and_divisor(seed: u64) -> (u32, u32) {
    let random = &mut random(seed);
    (random.random_range(0..100), divisor_or_zero(random))
}

/// A table of fruit, and a key that it may lack.
pub fn table_and_key(seed: u64) -> (HashMap<String, u32>, String) {
    const FRUIT: [&str; 5] = ["apples", "figs", "limes", "pears", "plums"];
    let random = &mut random(seed);
    let stocked = in_random_order(FRUIT.len(), random).into_iter().take(3);
    let entries = stocked.map(|i| (FRUIT[i].to_string(), random.random_range(0..100)));
    let table = entries.collect();
    (
        table,
        FRUIT[random.random_range(0..FRUIT.len())].to_string(),
    )
}

/// A table of fruit, a key that it may lack, and a divisor that is often 0.
pub fn table_key_and_divisor(seed: u64) -> (HashMap<String, u32>, String, u32) {
    let (table, key) = table_and_key(seed);
    (table, key, divisor_or_zero(&mut random(!seed)))
}

/// The keys pressed in up to four levels of a game. About half of the games hold a `q`.
pub fn levels_of_keys(seed: u64) -> Vec<Vec<char>> {
    const KEYS: [char; 8] = ['w', 'a', 's', 'd', 'e', 'f', 'x', 'q'];
    let random = &mut random(seed);
    let mut levels = vec![Vec::new(); random.random_range(1..=4)];
    for level in &mut levels {
        let presses = 0..random.random_range(0..=5);
        level.extend(presses.map(|_| KEYS[random.random_range(0..KEYS.len())]));
    }
    levels
}
