//! Reads a grid as a report draws it: under its title, with row and column numbers, block lines
//! and `[ ]` marks.

use super::from_debug;
use super::from_toml::NamedGrids;
use super::grid_text::span_of;
use super::types::Type;
use super::value::{Rows, Value};
use crate::course::problem::{Problem, Span, TextFile};
use crate::support::words::{count, shorten};
use std::sync::Arc;

/// What is drawn for a grid that has no rows.
pub(crate) const NO_ROWS: &str = "(no rows)";

/// Gives `None` if the text is no drawing, or if the type is no grid and holds none in `Some` or `Ok`.
pub(crate) fn read(file: &Arc<TextFile>, ty: &Type) -> Option<Result<Value, Problem>> {
    if let (Type::Data(data), Some(inner)) = (ty.bare(), ty.success()) {
        let wrap = |grid| Value::Data(data.variants()[0].tag.clone(), vec![grid]);
        return Some(read(file, inner)?.map(wrap));
    }
    let rows = ty.is_grid().then(|| rows(file))??;
    Some(rows.and_then(|rows| {
        // The other reader knows which numbers and sizes the type allows.
        let listed = Arc::new(TextFile {
            path: file.path.clone(),
            text: Value::grid(&rows).to_string(),
        });
        from_debug::read_as(&listed, ty, &NamedGrids::new())
    }))
}

fn words(line: &str) -> Vec<&str> {
    let words = line.split(|c: char| c.is_whitespace() || "[]│".contains(c));
    words.filter(|word| !word.is_empty()).collect()
}

fn rows(file: &Arc<TextFile>) -> Option<Result<Rows, Problem>> {
    let refuse = |part: &str, message: &str, help: &str| {
        let place = Span::new(file, span_of(part, &file.text));
        Some(Err(place.problem(message, help)))
    };
    let mut lines: Vec<&str> = file.text.lines().map(str::trim).collect();
    if let Some(note) = lines.iter().find(|line| line.starts_with("(part of ")) {
        let message = "only a part of this grid was drawn";
        return refuse(note, message, "start from its case with --case");
    }
    // Titles and the sentences below go, and so do block lines and empty ones.
    let is_rule = |line: &str| line.chars().all(|c| "─┼".contains(c));
    lines.retain(|line| !is_rule(line));
    let is_prose = |line: &&&str| line.contains(char::is_alphabetic) && **line != NO_ROWS;
    lines.drain(..lines.iter().take_while(is_prose).count());
    let is_sentence =
        |line: &&&str| is_prose(line) && line.matches(char::is_alphabetic).count() > 4;
    lines.truncate(lines.len() - lines.iter().rev().take_while(is_sentence).count());
    if lines == [NO_ROWS] {
        return Some(Ok(Rows::new()));
    }
    let (header, lines) = lines.split_first()?;
    let columns = words(header);
    let counted = (columns.iter().enumerate()).take_while(|(at, word)| word.parse() == Ok(*at));
    let width = counted.count();
    if width == 0 || header.contains('[') || words(lines.first()?).first() != Some(&"0") {
        return None;
    }
    match columns[width..] {
        [] => {}
        [second @ "0", "1", ..] if width > 1 => {
            let help = "copy only one of them, or start from the case with --case";
            return refuse(second, "a second grid starts here", help);
        }
        _ => return None,
    }
    let mut rows = Rows::new();
    for (number, line) in lines.iter().enumerate() {
        let mut cells = words(line);
        if cells.is_empty() || cells.remove(0).parse() != Ok(number) {
            let message = format!("row {number} of the drawn grid should come here");
            return refuse(line, &message, "copy every row, with its number");
        }
        // It stands where a short row has no cell.
        while cells.pop_if(|cell| *cell == "×").is_some() {}
        if cells.len() > width {
            let message = format!("the drawn grid has only {}", count(width, "column"));
            return refuse(cells[width], &message, "remove this, or number its column");
        }
        let mut row = Vec::new();
        for cell in cells {
            let Ok(number) = (if cell == "." { "0" } else { cell }).parse() else {
                let message = format!("{:?} is not a cell of a grid", shorten(cell, 20));
                return refuse(
                    cell,
                    &message,
                    "write a whole number, or `.` if it is empty",
                );
            };
            row.push(number);
        }
        rows.push(row);
    }
    // A plain grid with a slip in it may start with `0 1 2` too.
    (rows.iter().any(|row| row.len() == width)).then_some(Ok(rows))
}
