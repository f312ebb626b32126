//! 14 Sequence backtracking: solve a board by walking its path, one number at a time.
//!
//! Boards are square, of side N from 1 to 9. Cells hold 0 to N², and clues may break the rules.
//! The lesson is in README.md. Check your work with `grader check 14`.

use grader_kit::Grid;
use sequence_rules::neighbours;

/// Whether, on a chessboard, all odd clues are on one colour and all even clues on the other.
pub fn colours_agree(board: &Grid) -> bool {
    let mut kinds = Vec::new();
    for (row, col) in all_cells(board.len()) {
        let number = usize::from(board[row][col]);
        if number != 0 {
            // A step changes both the colour and the number's parity, so this stays the same.
            kinds.push((row + col + number) % 2);
        }
    }
    !(kinds.contains(&0) && kinds.contains(&1))
}

/// Any one solution that keeps the clues, or `None` if there is none.
pub fn solve(board: &Grid) -> Option<Grid> {
    let mut board = board.clone();
    (search(&mut board, 1) == 1).then_some(board)
}

/// How many solutions keep the clues.
pub fn count_solutions(board: &Grid) -> usize {
    search(&mut board.clone(), usize::MAX)
}

fn all_cells(size: usize) -> Vec<(usize, usize)> {
    (0..size * size).map(|i| (i / size, i % size)).collect()
}

/// Counts solutions up to `limit`. If it gets that far, the last one stays on the board.
fn search(board: &mut Grid, limit: usize) -> usize {
    let size = board.len();
    let mut is_clue = vec![false; size * size + 1];
    for number in board.concat() {
        is_clue[usize::from(number)] = true;
    }
    walk(board, &is_clue, 1, &all_cells(size), limit)
}

/// Tries `number` in each of `cells`, and walks on from there.
fn walk(
    board: &mut Grid,
    is_clue: &[bool],
    number: u8,
    cells: &[(usize, usize)],
    limit: usize,
) -> usize {
    let size = board.len();
    if usize::from(number) > size * size {
        return 1;
    }
    // A clue must be met where it stands. Any other number needs an empty cell.
    let before = if is_clue[usize::from(number)] {
        number
    } else {
        0
    };
    let mut found = 0;
    for &(row, col) in cells {
        if board[row][col] != before {
            continue;
        }
        board[row][col] = number;
        grader_kit::show(board);
        let next = neighbours(row, col, size);
        found += walk(board, is_clue, number + 1, &next, limit - found);
        if found == limit {
            break;
        }
        board[row][col] = before;
        grader_kit::show(board);
    }
    found
}
