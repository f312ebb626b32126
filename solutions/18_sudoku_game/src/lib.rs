//! 18 Sudoku game: the rules of a game that you can play. `main.rs` talks to the player.
//!
//! Grids are 9×9. In this file, rows and columns count from 0.
//! The lesson is in README.md. Check your work with `grader check 18`.

use backtracking_solver::solve;
use grader_kit::Grid;
use logic_solver::{count_empty, possible_moves};
use puzzle_files::format_puzzle;
use std::fmt;

/// A value for a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub row: usize,
    pub col: usize,
    pub value: u8,
}

/// Why a move was not made.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// The cell is not on the board, or the value is not in `1..=9`.
    OutOfRange,
    /// The puzzle came with a value in this cell.
    Clue,
    /// Another cell of its row, column or block holds this value.
    Clash,
}

/// What a player can ask for.
#[derive(Debug, PartialEq)]
pub enum Command {
    Place(Move),
    Undo,
    Hint,
    Quit,
}

/// A puzzle, and what has been played on it.
pub struct Game {
    puzzle: Grid,
    board: Grid,
    /// Each move, with what its cell held before it.
    history: Vec<(Move, u8)>,
}

impl Game {
    /// A game with no moves yet. You may assume that the puzzle has exactly one solution.
    pub fn new(puzzle: Grid) -> Game {
        Game {
            board: puzzle.clone(),
            puzzle,
            history: Vec::new(),
        }
    }

    /// The board as it is now: the clues, and the player's values.
    pub fn grid(&self) -> &Grid {
        &self.board
    }

    /// Writes `value` into a cell that is empty or holds a value of the player's.
    ///
    /// The error is the first `Refusal` that applies. A refused move changes nothing.
    pub fn place(&mut self, row: usize, col: usize, value: u8) -> Result<(), Refusal> {
        if row >= 9 || col >= 9 || !(1..=9).contains(&value) {
            return Err(Refusal::OutOfRange);
        }
        if self.puzzle[row][col] != 0 {
            return Err(Refusal::Clue);
        }
        if self.clashes(row, col, value) {
            return Err(Refusal::Clash);
        }
        let before = self.board[row][col];
        self.history.push((Move { row, col, value }, before));
        self.board[row][col] = value;
        Ok(())
    }

    /// The cell's own value is about to be replaced, so it is not in the way.
    fn clashes(&self, row: usize, col: usize, value: u8) -> bool {
        let mut without = self.board.clone();
        without[row][col] = 0;
        !possible_moves(&without, row, col).contains(&value)
    }

    /// Takes back the latest move that is not yet taken back, and returns it.
    ///
    /// Its cell gets what it held before that move. If there is no such move, the result is `None`.
    pub fn undo(&mut self) -> Option<Move> {
        let (last, before) = self.history.pop()?;
        self.board[last.row][last.col] = before;
        Some(last)
    }

    /// The first empty cell in reading order, with the value that leads on to the solution.
    ///
    /// It is `None` if the board is full, or cannot be finished with the player's values on it.
    pub fn hint(&self) -> Option<Move> {
        let solution = solve(&self.board)?;
        let index = self.board.iter().flatten().position(|&value| value == 0)?;
        let (row, col) = (index / 9, index % 9);
        let value = solution[row][col];
        Some(Move { row, col, value })
    }

    /// Whether no cell is empty.
    pub fn is_won(&self) -> bool {
        count_empty(&self.board) == 0
    }
}

/// The board as twelve lines, laid out as in the lesson. Each ends in `\n`.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "  123 456 789")?;
        let mut number = 0;
        for line in format_puzzle(&self.board).lines() {
            if line.starts_with('-') {
                writeln!(f, "  {line}")?;
            } else {
                number += 1;
                writeln!(f, "{number} {line}")?;
            }
        }
        Ok(())
    }
}

/// The command on a line that the player has typed, or `None` if there is none.
///
/// The player counts rows and columns from 1, and a `Move` counts them from 0.
pub fn parse_command(line: &str) -> Option<Command> {
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        ["undo"] => Some(Command::Undo),
        ["hint"] => Some(Command::Hint),
        ["quit"] => Some(Command::Quit),
        [row, col, value] => Some(Command::Place(Move {
            row: usize::from(digit(row)? - 1),
            col: usize::from(digit(col)? - 1),
            value: digit(value)?,
        })),
        _ => None,
    }
}

fn digit(word: &str) -> Option<u8> {
    let number = word.parse().ok()?;
    (word.len() == 1 && number != 0).then_some(number)
}
