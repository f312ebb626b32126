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
    // Add the fields that your methods need.
}

impl Game {
    /// A game with no moves yet. You may assume that the puzzle has exactly one solution.
    pub fn new(puzzle: Grid) -> Game {
        todo!()
    }

    /// The board as it is now: the clues, and the player's values.
    pub fn grid(&self) -> &Grid {
        todo!()
    }

    /// Writes `value` into a cell that is empty or holds a value of the player's.
    ///
    /// The error is the first `Refusal` that applies. A refused move changes nothing.
    pub fn place(&mut self, row: usize, col: usize, value: u8) -> Result<(), Refusal> {
        todo!()
    }

    /// Takes back the latest move that is not yet taken back, and returns it.
    ///
    /// Its cell gets what it held before that move. If there is no such move, the result is `None`.
    pub fn undo(&mut self) -> Option<Move> {
        todo!()
    }

    /// The first empty cell in reading order, with the value that leads on to the solution.
    ///
    /// It is `None` if the board is full, or cannot be finished with the player's values on it.
    pub fn hint(&self) -> Option<Move> {
        todo!()
    }

    /// Whether no cell is empty.
    pub fn is_won(&self) -> bool {
        todo!()
    }
}

/// The board as twelve lines, laid out as in the lesson. Each ends in `\n`.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        todo!()
    }
}

/// The command on a line that the player has typed, or `None` if there is none.
///
/// The player counts rows and columns from 1, and a `Move` counts them from 0.
pub fn parse_command(line: &str) -> Option<Command> {
    todo!()
}
