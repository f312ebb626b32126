//! 05 Add a few cells: fill a list of cells, and report a dead end with `Result`.
//!
//! Grids are square, of side 4, 9 or 16, and break no Sudoku rule.
//! The lesson is in README.md. Check your work with `grader check 05`.

use add_one_cell::add_one_cell;
use coordinates::{random_path, row_col_from_index};
use empty_matrix::empty_matrix;
use grader_kit::{Grid, Rng};
use std::collections::HashMap;

/// What can go wrong in the first four warm-ups.
#[derive(Debug, PartialEq)]
pub enum Problem {
    DivisionByZero,
    MissingKey,
}

/// The player pressed `'q'`.
#[derive(Debug, PartialEq)]
pub struct QuitTheGame;

/// Every cell on the list was filled.
#[derive(Debug, PartialEq)]
pub struct GridComplete;

/// The cells on the list could not all be filled.
#[derive(Debug, PartialEq)]
pub struct DeadEnd;

/// Warm-up: `number` divided by `divisor`, rounded down, or `DivisionByZero` if `divisor` is 0.
pub fn divide(number: u32, divisor: u32) -> Result<u32, Problem> {
    if divisor == 0 {
        return Err(Problem::DivisionByZero);
    }
    Ok(number / divisor)
}

/// Warm-up: the number that `table` holds under exactly this `key`, or `MissingKey`.
pub fn look_up(table: &HashMap<String, u32>, key: &str) -> Result<u32, Problem> {
    match table.get(key) {
        Some(&number) => Ok(number),
        None => Err(Problem::MissingKey),
    }
}

/// Warm-up: the number under `key`, divided by `divisor` and rounded down.
///
/// It can fail as `look_up` and `divide` do. If both would fail, the error is `MissingKey`.
pub fn share(table: &HashMap<String, u32>, key: &str, divisor: u32) -> Result<u32, Problem> {
    let number = look_up(table, key)?;
    divide(number, divisor)
}

/// Warm-up: what `share` gives for the same arguments, in words.
///
/// `Ok(3)` is `"3 each"`, `MissingKey` is `"not in stock"`, `DivisionByZero` is `"nobody came"`.
pub fn describe_share(table: &HashMap<String, u32>, key: &str, divisor: u32) -> String {
    match share(table, key, divisor) {
        Ok(number) => format!("{number} each"),
        Err(Problem::MissingKey) => String::from("not in stock"),
        Err(Problem::DivisionByZero) => String::from("nobody came"),
    }
}

/// Warm-up: goes through each key of each level, in order, and adds 1 to `score` for it.
///
/// The first `'q'` scores nothing: it ends the whole game with `QuitTheGame`, and `score` keeps
/// what it has. A game without a `'q'` gives `Ok(())`.
pub fn play_game(levels: &[Vec<char>], score: &mut u32) -> Result<(), QuitTheGame> {
    for level in levels {
        for &key in level {
            if key == 'q' {
                return Err(QuitTheGame);
            }
            *score += 1;
        }
    }
    Ok(())
}

/// Fills `remaining_cells` from first to last, each as `add_one_cell` does.
///
/// The cells are distinct and empty. Gives `GridComplete` once all are filled, also if the list is
/// empty. Stops with `DeadEnd` at the first that has no available value: the cells written so far
/// stay, and the rest stay empty.
pub fn add_few_cells(
    grid: &mut Grid,
    remaining_cells: &[usize],
    rng: &mut Rng,
) -> Result<GridComplete, DeadEnd> {
    if remaining_cells.is_empty() {
        return Ok(GridComplete);
    }
    let index = remaining_cells[0];
    add_one_cell(grid, index, rng);

    // `add_one_cell` leaves the cell empty when nothing fits.
    let (row, col) = row_col_from_index(index, grid.len());
    if grid[row][col] == 0 {
        return Err(DeadEnd);
    }
    add_few_cells(grid, &remaining_cells[1..], rng)
}

/// A grid of side `size` with the first `count` cells of a `random_path` filled, or `DeadEnd`.
///
/// `rng` makes the whole path first, and then picks the values as in `add_few_cells`.
/// `count` is anything from 0 to `size * size`.
pub fn few_random_cells(size: usize, count: usize, rng: &mut Rng) -> Result<Grid, DeadEnd> {
    let mut grid = empty_matrix(size);
    let path = random_path(size, rng);
    add_few_cells(&mut grid, &path[..count], rng)?;
    Ok(grid)
}
