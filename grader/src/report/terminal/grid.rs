//! A grid with its row and column numbers, block lines and marked cells.

use super::Layout;
use super::page::{FAINT, Panel, STRONG, clip, paint};
use crate::course::grid_text::block_side;
use crate::course::value::Rows;
use anstyle::Style;
use std::collections::BTreeSet;
use std::ops::Range;

const MAX_ROWS: usize = 32;
/// Stands where a short row has no cell.
const ABSENT: &str = "×";

pub type Cells = BTreeSet<(usize, usize)>;

/// The cells in which two grids differ, those that only one of them has included.
pub fn differing(a: &Rows, b: &Rows) -> Cells {
    let cell = |rows: &Rows, row: usize, col: usize| rows.get(row)?.get(col).copied();
    let length = |rows: &Rows, row: usize| rows.get(row).map_or(0, Vec::len);
    let rows = 0..a.len().max(b.len());
    let all =
        rows.flat_map(|row| (0..length(a, row).max(length(b, row))).map(move |col| (row, col)));
    all.filter(|&(row, col)| cell(a, row, col) != cell(b, row, col))
        .collect()
}

pub struct Drawing<'a> {
    pub title: &'a str,
    pub rows: &'a Rows,
    /// Set off by brackets, so that they show without colour too.
    pub marked: &'a Cells,
    pub style: Style,
    /// The grid whose shape this one should have.
    pub like: &'a Rows,
}

impl Drawing<'_> {
    pub fn panel(&self, layout: Layout) -> Panel {
        let mut lines = vec![paint(STRONG, clip(self.title, layout.width - 2))];
        let widest = |rows: &Rows| rows.iter().map(Vec::len).max().unwrap_or(0);
        let columns = widest(self.rows);
        if self.rows.is_empty() {
            lines.push("(no rows)".into());
            return lines;
        }
        let block = block_side(self.like)
            .filter(|_| layout.blocks)
            .unwrap_or(usize::MAX);
        let numbers = self
            .rows
            .iter()
            .chain(self.like)
            .flatten()
            .map(|cell| cell.to_string().len());
        let cell_width = numbers
            .chain([columns.saturating_sub(1).to_string().len()])
            .max()
            .unwrap_or(1);
        let label_width = (self.rows.len() - 1).to_string().len();
        let room = layout.width.saturating_sub(label_width + 4);
        let needs = |count: usize| count * (cell_width + 1) + (count - 1) / block * 2;
        let fitting = (1..=columns)
            .take_while(|&count| needs(count) <= room)
            .last()
            .unwrap_or(1);
        let (focus_row, focus_col) = self.marked.first().copied().unwrap_or_default();
        let (rows, cols) = (
            window(self.rows.len(), MAX_ROWS, focus_row),
            window(columns, fitting, focus_col),
        );

        let line = |label: &str, bar: &str, cell: &dyn Fn(usize) -> (String, Style, bool)| {
            let mut line = paint(FAINT, format!("{label:>label_width$} "));
            let mut open = false;
            for col in cols.clone() {
                let (text, style, marked) = cell(col);
                if col % block == 0 && col > cols.start {
                    line += &(self.edge(open, false) + &paint(FAINT, bar));
                    open = false;
                }
                line += &(self.edge(open, marked) + &paint(style, format!("{text:>cell_width$}")));
                open = marked;
            }
            line + self.edge(open, false).trim_end()
        };
        lines.push(line("", " ", &|col| (col.to_string(), FAINT, false)));
        for row in rows.clone() {
            if row % block == 0 && row > rows.start {
                let bars = super::plain(&line("", "┼", &|_| (String::new(), FAINT, false))) + " ";
                let (margin, rule) = bars.split_at(label_width + 1);
                lines.push(paint(FAINT, format!("{margin}{}", rule.replace(' ', "─"))));
            }
            lines.push(line(&row.to_string(), "│", &|col| {
                let marked = self.marked.contains(&(row, col));
                let style = if marked { self.style } else { Style::new() };
                match self.rows[row].get(col) {
                    Some(0) => (".".into(), if marked { style } else { FAINT }, marked),
                    Some(number) => (number.to_string(), style, marked),
                    None if marked => (ABSENT.into(), style, true),
                    None => (String::new(), style, false),
                }
            }));
        }
        if rows.len() < self.rows.len() || cols.len() < columns {
            lines.push(paint(
                FAINT,
                format!("(part of {} rows of {columns})", self.rows.len()),
            ));
        }
        lines
    }

    /// The character between two cells.
    fn edge(&self, left_marked: bool, right_marked: bool) -> String {
        match (left_marked, right_marked) {
            (false, true) => paint(self.style, "["),
            (true, false) => paint(self.style, "]"),
            _ => " ".into(),
        }
    }
}

/// At most `room` of `0..length`, with `focus` among them.
pub fn window(length: usize, room: usize, focus: usize) -> Range<usize> {
    let start = if focus < room {
        0
    } else {
        (focus - room / 2).min(length.saturating_sub(room))
    };
    start..length.min(start + room)
}
