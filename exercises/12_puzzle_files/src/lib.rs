//! 12 Puzzle files: turn a 9×9 puzzle into text and back, and keep it in a file.
//!
//! Lines of text count from 1, as in an editor.
//! The lesson is in README.md. Check your work with `grader check 12`.

use grader_kit::Grid;
use std::path::Path;

/// Why a puzzle could not be read or saved.
#[derive(Debug, PartialEq)]
pub enum PuzzleError {
    /// This character does not belong in a row.
    BadCharacter { line: usize, found: char },
    /// This row has `cells` cells, not nine.
    WrongLength { line: usize, cells: usize },
    /// This row is a tenth one.
    ExtraRow { line: usize },
    /// The text ends after `rows` rows.
    TooFewRows { rows: usize },
    /// The file cannot be read as text.
    CannotRead,
    /// The file cannot be written.
    CannotWrite,
}

/// The 9×9 grid as eleven lines, laid out as in the lesson. Each ends in `\n`.
pub fn format_puzzle(grid: &Grid) -> String {
    todo!()
}

/// The nine cells of one row, written with or without commas.
///
/// The error is the first `BadCharacter`, or else `WrongLength`. Both name `line`.
pub fn parse_row(text: &str, line: usize) -> Result<Vec<u8>, PuzzleError> {
    todo!()
}

/// The puzzle in `text`, or the first error from the top.
///
/// Comments, blank lines and dividers are skipped, but they count as lines.
pub fn parse_puzzle(text: &str) -> Result<Grid, PuzzleError> {
    todo!()
}

/// Makes the file at `path` hold the formatted 9×9 grid and nothing else, or gives `CannotWrite`.
///
/// It creates no folders.
pub fn save_puzzle(grid: &Grid, path: &Path) -> Result<(), PuzzleError> {
    todo!()
}

/// The puzzle in the file at `path`. The error is `CannotRead`, or the one that its text gives.
pub fn load_puzzle(path: &Path) -> Result<Grid, PuzzleError> {
    todo!()
}
