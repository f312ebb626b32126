//! Number-sequence boards: finished, half-filled and slightly wrong.

use crate::grids::empty_cells;
use crate::{Random, random};
use grader_kit::Grid;
use rand::RngExt;

/// A finished board. It starts as a snake; again and again, one end of the path is joined to a
/// cell that it touches, and the stretch between the two is turned round.
pub(crate) fn random_sequence(size: usize, random: &mut Random) -> Grid {
    let snake = |step: usize| match (step / size, step % size) {
        (row, col) if row % 2 == 0 => (row, col),
        (row, col) => (row, size - 1 - col),
    };
    let mut path: Vec<(usize, usize)> = (0..size * size).map(snake).collect();
    for _ in 0..20 * size * size {
        if random.random() {
            path.reverse();
        }
        let (row, col) = path[0];
        let touches = |&step: &usize| path[step].0.abs_diff(row) + path[step].1.abs_diff(col) == 1;
        let joints: Vec<usize> = (0..path.len()).filter(touches).collect();
        path[..joints[random.random_range(0..joints.len())]].reverse();
    }
    let mut board = vec![vec![0; size]; size];
    for (&(row, col), number) in path.iter().zip(1..) {
        board[row][col] = number;
    }
    board
}

fn any_cell(size: usize, random: &mut Random) -> (usize, usize) {
    (random.random_range(0..size), random.random_range(0..size))
}

/// A board's side, and a cell on it.
pub fn cell_on_a_board(seed: u64) -> (usize, usize, usize) {
    let random = &mut random(seed);
    let size = random.random_range(1..=9);
    let (row, col) = any_cell(size, random);
    (row, col, size)
}

/// A board of side 2 to 9. In about half, two cells are swapped, or with `repeats` one may be
/// copied over the other. With `gaps`, some cells are empty.
pub fn nearly_a_sequence(seed: u64, gaps: bool, repeats: bool) -> Grid {
    let random = &mut random(seed);
    let size = random.random_range(2..=9);
    let mut board = random_sequence(size, random);
    if gaps {
        empty_cells(&mut board, random.random_range(1..=size * size / 3), random);
    }
    if random.random_bool(0.6) {
        let (a, b) = (any_cell(size, random), any_cell(size, random));
        let moved = board[a.0][a.1];
        if !repeats || random.random_bool(0.3) {
            board[a.0][a.1] = board[b.0][b.1];
        }
        board[b.0][b.1] = moved;
    }
    board
}

/// A puzzle that has a solution, with `fewest` to `most` clues.
pub fn sequence_with_clues(seed: u64, size: usize, fewest: usize, most: usize) -> Grid {
    let random = &mut random(seed);
    let mut board = random_sequence(size, random);
    let clues = random.random_range(fewest..=most);
    empty_cells(&mut board, size * size - clues, random);
    board
}

/// A cell's index, a number of steps, and the side of the cell's board.
pub fn cell_and_steps(seed: u64) -> (usize, usize, usize) {
    let random = &mut random(seed);
    let size = random.random_range(2..=9);
    let cell = random.random_range(0..size * size);
    (cell, random.random_range(1..=2 * size), size)
}

/// A set with about a quarter of its 128 bits.
pub fn sparse_bit_set(seed: u64) -> u128 {
    let random = &mut random(seed);
    random.random::<u128>() & random.random::<u128>()
}
