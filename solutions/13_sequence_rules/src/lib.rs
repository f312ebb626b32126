//! 13 Sequence rules: check a board on which 1, 2, 3, ... must form a path.
//!
//! Boards are square, of side 1 to 9. A cell holds 0 if it is empty, or a number up to 99.
//! The lesson is in README.md. Check your work with `grader check 13`.

use grader_kit::Grid;

/// The cells that touch (`row`, `col`) on a board of side `size`, as (row, column).
///
/// They come in reading order: above, left, right, below. The cell is on the board.
pub fn neighbours(row: usize, col: usize, size: usize) -> Vec<(usize, usize)> {
    let mut cells = Vec::new();
    if row > 0 {
        cells.push((row - 1, col));
    }
    if col > 0 {
        cells.push((row, col - 1));
    }
    if col + 1 < size {
        cells.push((row, col + 1));
    }
    if row + 1 < size {
        cells.push((row + 1, col));
    }
    cells
}

/// Whether no number is in two cells. Empty cells do not count.
pub fn no_number_twice(board: &Grid) -> bool {
    let mut seen = Vec::new();
    for number in board.concat() {
        if number != 0 && seen.contains(&number) {
            return false;
        }
        seen.push(number);
    }
    true
}

/// Whether k and k + 1 touch, for every k where both are on the board.
///
/// Cells may be empty, and no number is there twice.
pub fn consecutive_numbers_touch(board: &Grid) -> bool {
    let size = board.len();
    let numbers = board.concat();
    for (index, &number) in numbers.iter().enumerate() {
        if number > 1 && numbers.contains(&(number - 1)) {
            let around = neighbours(index / size, index % size, size);
            if !around.iter().any(|&(r, c)| board[r][c] == number - 1) {
                return false;
            }
        }
    }
    true
}

/// Whether a board of side N holds each of 1 to N² once, with consecutive numbers touching.
pub fn is_solution(board: &Grid) -> bool {
    let last = board.len() * board.len();
    let in_range = |&number: &u8| (1..=last).contains(&usize::from(number));
    board.concat().iter().all(in_range)
        && no_number_twice(board)
        && consecutive_numbers_touch(board)
}

/// The board as text, with a newline after every row.
///
/// Each cell is two characters wide and aligned right, with one space between cells.
/// An empty cell is a dot.
pub fn draw_board(board: &Grid) -> String {
    let mut text = String::new();
    for row in board {
        let mut cells = Vec::new();
        for &number in row {
            cells.push(match number {
                0 => String::from(" ."),
                _ => format!("{number:>2}"),
            });
        }
        text.push_str(&cells.join(" "));
        text.push('\n');
    }
    text
}
