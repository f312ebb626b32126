//! 06 Backtracking: fill a whole Sudoku, taking back the choices that lead to a dead end.
//!
//! Grids are square, of side 4, 9 or 16, and break no Sudoku rule.
//! The lesson is in README.md. Check your work with `grader check 06`.

pub use add_few_cells::{DeadEnd, GridComplete};
use available_values::get_available_values;
use coordinates::{random_path, row_col_from_index};
use empty_matrix::empty_matrix;
use grader_kit::{Grid, Rng};

/// Fills `remaining_cells`, which are distinct and empty, from first to last by backtracking.
///
/// Each time the search arrives at a cell from the one before, that cell's available values,
/// ascending, are shuffled once by `rng`, and then tried in that order.
///
/// Gives `GridComplete` as soon as all the cells are filled, also if the list is empty. Gives
/// `DeadEnd` if there is no way to fill them all, and the grid is then as it came in.
pub fn add_cell(
    grid: &mut Grid,
    remaining_cells: &[usize],
    rng: &mut Rng,
) -> Result<GridComplete, DeadEnd> {
    if remaining_cells.is_empty() {
        return Ok(GridComplete);
    }
    let index = remaining_cells[0];
    let size = grid.len();
    let (row, col) = row_col_from_index(index, size);

    let mut values = get_available_values(grid, index, size, size.isqrt());
    rng.shuffle(&mut values);
    for value in values {
        grid[row][col] = value;
        grader_kit::show(grid);
        if add_cell(grid, &remaining_cells[1..], rng).is_ok() {
            return Ok(GridComplete);
        }
        // The failed call has emptied its own cells, so only this one is left to undo.
        grid[row][col] = 0;
        grader_kit::show(grid);
    }
    Err(DeadEnd)
}

/// A finished Sudoku of side `size`, filled along a whole `random_path`.
///
/// `rng` makes the path first, and then orders the values as in `add_cell`.
/// Only size 4 is checked: on larger grids a random path takes far too long.
pub fn random_sudoku(size: usize, rng: &mut Rng) -> Grid {
    let mut grid = empty_matrix(size);
    let path = random_path(size, rng);
    add_cell(&mut grid, &path, rng).expect("an empty grid can always be filled");
    grid
}
