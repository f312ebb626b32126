//! 9×9 grids to check: right, or wrong in a way that is easy to miss.

use crate::grids::{empty_cells, in_random_order, partly_filled_grid, solved};
use crate::{Random, random};
use grader_kit::Grid;
use rand::RngExt;

const SIDE: usize = 9;

fn any_line(random: &mut Random) -> usize {
    random.random_range(0..SIDE)
}

fn any_digit(random: &mut Random) -> u8 {
    random.random_range(1..=9)
}

/// Two rows of one band, or two columns of one stack.
fn lines_through_one_block(random: &mut Random) -> (usize, usize) {
    let start = 3 * random.random_range(0..3);
    let order = in_random_order(3, random);
    (start + order[0], start + order[1])
}

fn swap_cells(grid: &mut Grid, a: (usize, usize), b: (usize, usize)) {
    (grid[a.0][a.1], grid[b.0][b.1]) = (grid[b.0][b.1], grid[a.0][a.1]);
}

/// A half-filled grid, and the number of a row or column.
pub fn puzzle_and_line(seed: u64) -> (Grid, usize) {
    let (grid, line, _) = puzzle_and_any_cell(seed);
    (grid, line)
}

/// A half-filled grid, and the row and column of a cell that may be filled.
pub fn puzzle_and_any_cell(seed: u64) -> (Grid, usize, usize) {
    let random = &mut random(seed);
    let grid = partly_filled_grid(random.random(), SIDE);
    (grid, any_line(random), any_line(random))
}

/// A grid, an empty cell and a value. With so few clues, one rule alone often decides.
pub fn puzzle_and_move(seed: u64) -> (Grid, usize, usize, u8) {
    let random = &mut random(seed);
    let mut grid = solved(SIDE, random);
    let count = random.random_range(40..70);
    let index = empty_cells(&mut grid, count, random)[0];
    (grid, index / SIDE, index % SIDE, any_digit(random))
}

/// A grid with at most two empty cells. It may break the rules.
pub fn full_or_nearly_full_grid(seed: u64) -> Grid {
    let random = &mut random(seed);
    let mut grid = valid_or_nearly_valid_grid(random.random());
    let count = [0, 1, 1, 2][random.random_range(0..4)];
    empty_cells(&mut grid, count, random);
    grid
}

/// A full grid: valid, or one small change away from it.
pub fn valid_or_nearly_valid_grid(seed: u64) -> Grid {
    let random = &mut random(seed);
    let mut grid = solved(SIDE, random);
    let (line, other) = (any_line(random), any_line(random));
    let (first, second) = lines_through_one_block(random);
    match random.random_range(0..9) {
        // Each of these breaks one rule at most: rows, columns, blocks, blocks.
        0 => swap_cells(&mut grid, (first, line), (second, line)),
        1 => swap_cells(&mut grid, (line, first), (line, second)),
        2 => grid.swap(line, other),
        3 => grid.iter_mut().for_each(|row| row.swap(line, other)),
        // These can break two or three at once.
        4 => swap_cells(&mut grid, (first, line), (other, line)),
        5 => swap_cells(&mut grid, (line, first), (line, other)),
        6 => grid[line][other] = any_digit(random),
        _ => {}
    }
    grid
}

/// A grid filled with digits from 1 to 9, with no regard for the rules.
pub fn grid_of_any_digits(seed: u64) -> Grid {
    let random = &mut random(seed);
    let mut row = || (0..SIDE).map(|_| any_digit(random)).collect();
    (0..SIDE).map(|_| row()).collect()
}
