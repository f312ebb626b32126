//! 10 Backtracking solver: solve any puzzle quickly, and count its solutions.
//!
//! Grids are square, of side 4 or 9, and hold values from 0 to their side. Clues may clash.
//! The lesson is in README.md. Check your work with `grader check 10`.

use grader_kit::Grid;
use logic_solver::possible_moves;

/// Whether two filled cells in one row, column or block hold the same value.
pub fn clues_clash(grid: &Grid) -> bool {
    let size = grid.len();
    let block = size.isqrt();
    let mut seen = Vec::new();
    for (row, values) in grid.iter().enumerate() {
        for (col, &value) in values.iter().enumerate() {
            if value == 0 {
                continue;
            }
            for &(other_row, other_col, other_value) in &seen {
                let same_block =
                    row / block == other_row / block && col / block == other_col / block;
                if value == other_value && (row == other_row || col == other_col || same_block) {
                    return true;
                }
            }
            seen.push((row, col, value));
        }
    }
    false
}

/// The `(row, col)` of an empty cell with the fewest possible moves, or `None` if none is empty.
///
/// No moves at all is the fewest. In a tie, any will do. You may assume that no clues clash.
pub fn tightest_cell(grid: &Grid) -> Option<(usize, usize)> {
    let size = grid.len();
    let block = size.isqrt();
    // Asking `possible_moves` about every cell is right too. Noting once what each row, column
    // and block holds is many times quicker. Bit `v` of a note is set if it holds the value `v`.
    let mut in_row = [0u32; 9];
    let mut in_column = [0u32; 9];
    let mut in_block = [[0u32; 3]; 3];
    for (row, values) in grid.iter().enumerate() {
        for (col, &value) in values.iter().enumerate() {
            if value != 0 {
                in_row[row] |= 1 << value;
                in_column[col] |= 1 << value;
                in_block[row / block][col / block] |= 1 << value;
            }
        }
    }

    let mut tightest = None;
    let mut fewest = usize::MAX;
    for (row, values) in grid.iter().enumerate() {
        for (col, &value) in values.iter().enumerate() {
            if value != 0 {
                continue;
            }
            let taken = in_row[row] | in_column[col] | in_block[row / block][col / block];
            let moves = size - taken.count_ones() as usize;
            if moves < fewest {
                fewest = moves;
                tightest = Some((row, col));
            }
        }
    }
    tightest
}

/// A full grid that keeps every clue and breaks no rule, or `None` if there is none.
///
/// If there are several, any will do. A puzzle whose clues clash has none.
pub fn solve(grid: &Grid) -> Option<Grid> {
    if clues_clash(grid) {
        return None;
    }
    let mut work = grid.clone();
    if finish(&mut work) { Some(work) } else { None }
}

/// Fills every empty cell and gives `true`, or gives `false` and leaves the grid as it was.
fn finish(grid: &mut Grid) -> bool {
    let Some((row, col)) = tightest_cell(grid) else {
        return true;
    };
    for value in possible_moves(grid, row, col) {
        grid[row][col] = value;
        grader_kit::show(grid);
        if finish(grid) {
            return true;
        }
        grid[row][col] = 0;
        grader_kit::show(grid);
    }
    false
}

/// How many solutions the puzzle has, or `limit` if it has more. The search stops at `limit`.
///
/// A puzzle whose clues clash has none. A limit of 0 gives 0.
pub fn count_solutions(grid: &Grid, limit: usize) -> usize {
    if limit == 0 || clues_clash(grid) {
        return 0;
    }
    count_endings(&mut grid.clone(), limit)
}

/// Counts the ways to finish the grid, up to a `limit` of 1 or more, and leaves it as it was.
fn count_endings(grid: &mut Grid, limit: usize) -> usize {
    let Some((row, col)) = tightest_cell(grid) else {
        return 1;
    };
    let mut found = 0;
    for value in possible_moves(grid, row, col) {
        grid[row][col] = value;
        grader_kit::show(grid);
        found += count_endings(grid, limit - found);
        grid[row][col] = 0;
        grader_kit::show(grid);
        if found == limit {
            break;
        }
    }
    found
}
