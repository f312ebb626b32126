//! Grids as people type and paste them.

mod cell;
mod layout;
mod refusal;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use shape::Ragged;

use super::value::Rows;
use crate::support::words::join;
use layout::Row;
use std::ops::Range;

/// The most rows, and the most columns, of a grid in a fixture.
pub const MAX_SIDE: usize = 64;

#[derive(Debug, PartialEq)]
pub struct GridError {
    /// Counted from 0 within the text.
    pub line: usize,
    pub message: String,
    pub help: String,
}

/// Why a text is no grid.
pub(crate) struct Refusal<'t> {
    /// The part of the text that must change.
    pub at: &'t str,
    pub message: String,
    pub help: String,
}

impl<'t> Refusal<'t> {
    fn new(at: &'t str, message: impl Into<String>, help: impl Into<String>) -> Self {
        let (message, help) = (message.into(), help.into());
        Self { at, message, help }
    }
}

/// A grid, with the part of the text that each number was read from.
pub(crate) struct Written<'t> {
    pub numbers: Rows,
    rows: Vec<Row<'t>>,
}

impl<'t> Written<'t> {
    pub fn row(&self, row: usize) -> &'t str {
        self.rows[row].text.trim()
    }

    pub fn cell(&self, row: usize, column: usize) -> &'t str {
        self.rows[row].cells[column]
    }
}

pub fn parse(text: &str) -> Result<Rows, GridError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let grid = read(&text).map_err(|Refusal { at, message, help }| GridError {
        line: text[..span_of(at, &text).start].matches('\n').count(),
        message,
        help,
    })?;
    Ok(grid.numbers)
}

pub(crate) fn read(text: &str) -> Result<Written<'_>, Refusal<'_>> {
    refusal::spreadsheet_error(text)?;
    let lines = layout::row_texts(text);
    if lines.is_empty() {
        return Err(refusal::no_rows(text));
    }
    // One slip can make the whole text be cut in the wrong way, so the first fault is not the cause.
    read_lines(&lines).map_err(|first| refusal::cause(&lines).unwrap_or(first))
}

fn read_lines<'t>(lines: &[&'t str]) -> Result<Written<'t>, Refusal<'t>> {
    read_rows(layout::cut(lines, layout::Division::of(lines)), lines[0])
}

fn read_rows<'t>(rows: Vec<Row<'t>>, first_line: &'t str) -> Result<Written<'t>, Refusal<'t>> {
    if rows.is_empty() {
        return Err(refusal::no_rows(first_line));
    }
    let cells = rows.iter().flat_map(|row| &row.cells);
    let numbers: Vec<i128> = cells
        .map(|text| cell::read(text))
        .collect::<Result<_, _>>()?;
    let rows = shape::rectangle(rows)?;
    let numbers = numbers.chunks(rows[0].cells.len()).map(Vec::from).collect();
    Ok(Written { numbers, rows })
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(crate) fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The side of the blocks in a square grid whose side is a square.
pub fn block_side(rows: &Rows) -> Option<usize> {
    let block = rows.len().isqrt();
    let square = rows.iter().all(|row| row.len() == rows.len());
    (square && block > 1 && block * block == rows.len()).then_some(block)
}

/// Text that [`parse`] reads back as `rows`, if there is any.
pub fn format(rows: &Rows, blocks: bool) -> Option<String> {
    let width = rows
        .iter()
        .flatten()
        .map(|cell| cell.to_string().len())
        .max()?;
    let block = block_side(rows).filter(|_| blocks).unwrap_or(usize::MAX);
    let cell = |&cell: &i128| match cell {
        0 => format!("{:>width$}", "."),
        _ => format!("{cell:>width$}"),
    };
    let mut text = String::new();
    for (number, row) in rows.iter().enumerate() {
        let line = join(
            row.chunks(block)
                .map(|cells| join(cells.iter().map(cell), " ")),
            " | ",
        );
        if number > 0 && number % block == 0 {
            text.extend(line.chars().map(|c| if c == '|' { '+' } else { '-' }));
            text.push('\n');
        }
        text += &line;
        text.push('\n');
    }
    (parse(&text).as_ref() == Ok(rows)).then_some(text)
}
