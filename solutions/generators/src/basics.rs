//! Lists, sizes, and grids with one cell to ask about.

use crate::grids::in_random_order;
use crate::{Random, random};
use grader_kit::Grid;
use rand::RngExt;

fn small_numbers(random: &mut Random) -> Vec<i32> {
    let count = random.random_range(0..=6);
    (0..count).map(|_| random.random_range(-20..=20)).collect()
}

fn cell_values(count: usize, random: &mut Random) -> Vec<u8> {
    (0..count).map(|_| random.random_range(0..=9)).collect()
}

fn side_with_blocks(random: &mut Random) -> usize {
    random.random_range(2..=4_usize).pow(2)
}

/// A short list, and how many times to repeat it.
pub fn list_and_times(seed: u64) -> (Vec<i32>, usize) {
    let random = &mut random(seed);
    (small_numbers(random), random.random_range(0..=5))
}

/// A short list, and a number to multiply it by.
pub fn list_and_factor(seed: u64) -> (Vec<i32>, i32) {
    let random = &mut random(seed);
    (small_numbers(random), random.random_range(-9..=9))
}

/// The side of a grid, from 1 to `largest`.
pub fn side_up_to(seed: u64, largest: usize) -> usize {
    random(seed).random_range(1..=largest)
}

/// 4, 9 or 16.
pub fn sudoku_side(seed: u64) -> usize {
    side_with_blocks(&mut random(seed))
}

/// A cell's index, and the side of its Sudoku.
pub fn index_and_side(seed: u64) -> (usize, usize) {
    let random = &mut random(seed);
    let size = side_with_blocks(random);
    (random.random_range(0..size * size), size)
}

/// Values that fill one or more rows exactly, and the width of those rows.
pub fn values_and_width(seed: u64) -> (Vec<u8>, usize) {
    let random = &mut random(seed);
    let (height, width) = (random.random_range(1..=6), random.random_range(1..=6));
    (cell_values(height * width, random), width)
}

/// A rectangle of digits that follows no rule.
pub fn rectangle_of_digits(seed: u64) -> Grid {
    let (values, width) = values_and_width(seed);
    values.chunks(width).map(<[u8]>::to_vec).collect()
}

/// Two short lists of digits. Either may be empty.
pub fn two_digit_lists(seed: u64) -> (Vec<u8>, Vec<u8>) {
    let random = &mut random(seed);
    let mut list = || cell_values(random.random_range(0..=6), random);
    (list(), list())
}

/// A grid that breaks no rule, and the index of an empty cell in it.
///
/// The values are scattered rather than taken from a solved grid, so that dead ends occur.
pub fn grid_and_empty_cell(seed: u64, size: usize) -> (Grid, usize) {
    let random = &mut random(seed);
    let block = size.isqrt();
    let order = in_random_order(size * size, random);
    let mut grid = vec![vec![0; size]; size];
    for index in &order[1..random.random_range(2..=order.len())] {
        let (row, col) = (index / size, index % size);
        let (top, left) = (row - row % block, col - col % block);
        let fits = |&value: &u8| {
            (0..size).all(|i| {
                let in_block = grid[top + i / block][left + i % block];
                ![grid[row][i], grid[i][col], in_block].contains(&value)
            })
        };
        let values = in_random_order(size, random).into_iter();
        grid[row][col] = values.map(|n| n as u8 + 1).find(fits).unwrap_or(0);
    }
    (grid, order[0])
}
