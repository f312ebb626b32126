//! Reads and writes grids as people type and paste them.
//!
//! `layout` cuts a text into rows and cells, `cell` reads each cell, and `shape` checks that they
//! make a rectangle. If that fails, `refusal` looks for the slip that caused it.

mod cell;
mod layout;
mod refusal;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use shape::Ragged;

use super::value::Rows;
use crate::support::words::join;
use layout::WrittenRow;
use std::ops::Range;

/// The most rows, and the most columns, of a grid in a fixture.
pub const MAX_SIDE: usize = 64;

#[derive(Debug, PartialEq)]
pub struct GridError {
    /// The line within the text, counted from 0.
    pub line: usize,
    pub message: String,
    pub help: String,
}

/// Why a text is no grid.
pub(crate) struct GridFault<'t> {
    /// The part of the text that must change.
    pub at: &'t str,
    pub message: String,
    pub help: String,
}

impl<'t> GridFault<'t> {
    fn new(at: &'t str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
            help: help.into(),
        }
    }
}

/// A grid, with the part of the text that each number was read from.
pub(crate) struct WrittenGrid<'t> {
    pub numbers: Rows,
    rows: Vec<WrittenRow<'t>>,
}

impl<'t> WrittenGrid<'t> {
    pub fn row(&self, row: usize) -> &'t str {
        self.rows[row].text.trim()
    }

    pub fn cell(&self, row: usize, column: usize) -> &'t str {
        self.rows[row].cells[column]
    }
}

pub fn parse(text: &str) -> Result<Rows, GridError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let grid = read(&text).map_err(|GridFault { at, message, help }| GridError {
        line: text[..span_of(at, &text).start].matches('\n').count(),
        message,
        help,
    })?;
    Ok(grid.numbers)
}

pub(crate) fn read(text: &str) -> Result<WrittenGrid<'_>, GridFault<'_>> {
    refusal::spreadsheet_error(text)?;
    let lines = layout::row_texts(text);
    if lines.is_empty() {
        return Err(refusal::no_rows(text));
    }
    // One slip can make the whole text be cut in the wrong way, so the first fault is not the cause.
    read_lines(&lines).map_err(|first| refusal::cause(&lines).unwrap_or(first))
}

fn read_lines<'t>(lines: &[&'t str]) -> Result<WrittenGrid<'t>, GridFault<'t>> {
    read_rows(
        layout::cut(lines, layout::CellDivision::of(lines)),
        lines[0],
    )
}

fn read_rows<'t>(
    rows: Vec<WrittenRow<'t>>,
    first_line: &'t str,
) -> Result<WrittenGrid<'t>, GridFault<'t>> {
    if rows.is_empty() {
        return Err(refusal::no_rows(first_line));
    }
    let cells = rows.iter().flat_map(|row| &row.cells);
    let numbers: Vec<i128> = cells
        .map(|text| cell::read(text))
        .collect::<Result<_, _>>()?;
    let rows = shape::rectangle(rows)?;
    let numbers = numbers.chunks(rows[0].cells.len()).map(Vec::from).collect();
    Ok(WrittenGrid { numbers, rows })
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
