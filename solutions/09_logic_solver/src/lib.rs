//! 09 Logic solver: fill in what a puzzle forces, without ever guessing.
//!
//! Grids are square, of side 4 or 9, and break no Sudoku rule.
//! The lesson is in README.md. Check your work with `grader check 09`.

use available_values::get_available_values;
use grader_kit::Grid;

/// How many cells of `grid` are empty.
pub fn count_empty(grid: &Grid) -> usize {
    let mut count = 0;
    for row in grid {
        for &value in row {
            if value == 0 {
                count += 1;
            }
        }
    }
    count
}

/// The values that are in none of the row, the column and the block of (`row`, `col`), ascending.
///
/// A cell that is already filled has no moves.
pub fn possible_moves(grid: &Grid, row: usize, col: usize) -> Vec<u8> {
    if grid[row][col] != 0 {
        return Vec::new();
    }
    let size = grid.len();
    get_available_values(grid, row * size + col, size, size.isqrt())
}

/// Fills cells that have exactly one possible move, until none has. Returns how many it filled.
///
/// No other cell changes. You may assume that the puzzle has at least one solution.
pub fn fill_forced_cells(grid: &mut Grid) -> usize {
    let mut total = 0;
    loop {
        let filled = sweep(grid);
        if filled == 0 {
            return total;
        }
        total += filled;
    }
}

/// Visits every cell once, fills it if it is forced, and returns how many it filled.
fn sweep(grid: &mut Grid) -> usize {
    let size = grid.len();
    let mut filled = 0;
    for row in 0..size {
        for col in 0..size {
            let moves = possible_moves(grid, row, col);
            if moves.len() == 1 {
                grid[row][col] = moves[0];
                grader_kit::show(grid);
                filled += 1;
            }
        }
    }
    filled
}
