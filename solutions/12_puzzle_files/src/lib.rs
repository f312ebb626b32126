//! 12 Puzzle files: turn a 9×9 puzzle into text and back, and keep it in a file.
//!
//! Lines of text count from 1, as in an editor.
//! The lesson is in README.md. Check your work with `grader check 12`.

use grader_kit::Grid;
use std::fs;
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
    let mut text = String::new();
    for (row, values) in grid.iter().enumerate() {
        if row == 3 || row == 6 {
            text.push_str("---+---+---\n");
        }
        for (col, &value) in values.iter().enumerate() {
            if col == 3 || col == 6 {
                text.push('|');
            }
            if value == 0 {
                text.push('.');
            } else {
                text.push_str(&value.to_string());
            }
        }
        text.push('\n');
    }
    text
}

/// The nine cells of one row, written with or without commas.
///
/// The error is the first `BadCharacter`, or else `WrongLength`. Both name `line`.
pub fn parse_row(text: &str, line: usize) -> Result<Vec<u8>, PuzzleError> {
    let mut row = Vec::new();
    for field in text.split(',') {
        let cells = cells_in(field, line)?;
        if cells.is_empty() && text.contains(',') {
            row.push(0);
        }
        row.extend(cells);
    }
    if row.len() != 9 {
        let cells = row.len();
        return Err(PuzzleError::WrongLength { line, cells });
    }
    Ok(row)
}

fn cells_in(field: &str, line: usize) -> Result<Vec<u8>, PuzzleError> {
    let mut cells = Vec::new();
    for found in field.chars() {
        match found {
            ' ' | '\t' | '|' => {}
            '.' => cells.push(0),
            _ => match found.to_digit(10) {
                Some(digit) => cells.push(digit as u8),
                None => return Err(PuzzleError::BadCharacter { line, found }),
            },
        }
    }
    Ok(cells)
}

/// The puzzle in `text`, or the first error from the top.
///
/// Comments, blank lines and dividers are skipped, but they count as lines.
pub fn parse_puzzle(text: &str) -> Result<Grid, PuzzleError> {
    let mut grid = Vec::new();
    for (index, content) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        if content.starts_with('#') || content.chars().all(|c| "-+| \t".contains(c)) {
            continue;
        }
        let line = index + 1;
        let row = parse_row(content, line)?;
        if grid.len() == 9 {
            return Err(PuzzleError::ExtraRow { line });
        }
        grid.push(row);
    }
    if grid.len() < 9 {
        return Err(PuzzleError::TooFewRows { rows: grid.len() });
    }
    Ok(grid)
}

/// Makes the file at `path` hold the formatted 9×9 grid and nothing else, or gives `CannotWrite`.
///
/// It creates no folders.
pub fn save_puzzle(grid: &Grid, path: &Path) -> Result<(), PuzzleError> {
    fs::write(path, format_puzzle(grid)).map_err(|_| PuzzleError::CannotWrite)
}

/// The puzzle in the file at `path`. The error is `CannotRead`, or the one that its text gives.
pub fn load_puzzle(path: &Path) -> Result<Grid, PuzzleError> {
    let text = fs::read_to_string(path).map_err(|_| PuzzleError::CannotRead)?;
    parse_puzzle(&text)
}
