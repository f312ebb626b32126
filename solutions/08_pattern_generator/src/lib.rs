//! Make a full Sudoku without searching: start from a pattern, and scramble it.
//!
//! Every grid here is 9×9 and filled with `1..=9`. It need not be a valid Sudoku.

use grader_kit::{Grid, Rng};

/// The grid whose cell (row, col) holds `(3 * (row % 3) + row / 3 + col) % 9 + 1`.
pub fn pattern_grid() -> Grid {
    let mut grid = Vec::new();
    for row in 0..9 {
        let shift = 3 * (row % 3) + row / 3;
        let mut values = Vec::new();
        for col in 0..9 {
            values.push((shift + col) % 9 + 1);
        }
        grid.push(values);
    }
    grid
}

/// A new grid whose rows are the columns of `grid`.
#[must_use = "it returns a new grid, and leaves the old one as it is"]
pub fn transpose(grid: &Grid) -> Grid {
    let mut mirrored = Vec::new();
    for col in 0..9 {
        let mut column = Vec::new();
        for row in grid {
            column.push(row[col]);
        }
        mirrored.push(column);
    }
    mirrored
}

/// A new grid in which every digit has a new name.
///
/// Shuffle the list 1, 2, ..., 9 once. Each 1 becomes its first item, each 2 its second, and so on.
#[must_use = "it returns a new grid, and leaves the old one as it is"]
pub fn rename_digits(grid: &Grid, rng: &mut Rng) -> Grid {
    let mut names = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    rng.shuffle(&mut names);
    let mut renamed = Vec::new();
    for row in grid {
        let mut values = Vec::new();
        for &digit in row {
            values.push(names[digit as usize - 1]);
        }
        renamed.push(values);
    }
    renamed
}

/// A new grid with the same rows in a random order, each band still together.
///
/// Shuffle the three bands. Then, band by band in their new order, shuffle the band's three rows.
#[must_use = "it returns a new grid, and leaves the old one as it is"]
pub fn shuffle_rows(grid: &Grid, rng: &mut Rng) -> Grid {
    let mut bands = [0, 1, 2];
    rng.shuffle(&mut bands);
    let mut shuffled = Vec::new();
    for band in bands {
        let mut rows = [3 * band, 3 * band + 1, 3 * band + 2];
        rng.shuffle(&mut rows);
        for row in rows {
            shuffled.push(grid[row].clone());
        }
    }
    shuffled
}

/// A random full Sudoku.
///
/// Take the pattern, rename its digits, shuffle its rows, transpose it, shuffle its rows again,
/// and transpose it back.
pub fn generate_complete_grid(rng: &mut Rng) -> Grid {
    let renamed = rename_digits(&pattern_grid(), rng);
    let rows_mixed = shuffle_rows(&renamed, rng);
    // While the grid lies on its side, its rows are the columns.
    let on_its_side = transpose(&rows_mixed);
    let columns_mixed = shuffle_rows(&on_its_side, rng);
    transpose(&columns_mixed)
}
