//! A grid with its row and column numbers, block lines and marked cells.

use super::Layout;
use super::page::{BAD, FAINT, GOOD, INDENT, NOTICE, Panel, STRONG, clip, paint, plain};
use crate::course::values::grid_text::block_side;
use crate::course::values::value::Rows;
use crate::report::explanation::grid::{Grid, Role};
use anstyle::Style;
use std::ops::Range;

const MAX_ROWS: usize = 32;
/// Stands where a short row has no cell.
const ABSENT: &str = "×";

pub use crate::report::explanation::grid::{Cells, differing, window};

pub struct Drawing<'a> {
    pub title: &'a str,
    pub rows: &'a Rows,
    /// Set off by brackets, so that they show without colour too.
    pub marked: &'a Cells,
    pub style: Style,
    /// The grid whose shape this one should have.
    pub like: &'a Rows,
}

/// The part of a grid that is drawn, and the measures of its columns.
struct View {
    rows: Range<usize>,
    cols: Range<usize>,
    /// Cells between two block lines.
    block: usize,
    label_width: usize,
    cell_width: usize,
    shows_zeros: bool,
}

#[derive(Default)]
struct Cell {
    text: String,
    style: Style,
    marked: bool,
}

impl Drawing<'_> {
    pub fn panel(&self, layout: Layout) -> Panel {
        self.panel_with(layout, false)
    }

    fn panel_with(&self, layout: Layout, shows_zeros: bool) -> Panel {
        let mut lines = vec![paint(STRONG, clip(self.title, layout.width - INDENT.len()))];
        if self.rows.is_empty() {
            lines.push("(no rows)".into());
            return lines;
        }
        let view = self.view(layout, shows_zeros);
        lines.push(self.line(&view, "", " ", |col| Cell {
            text: col.to_string(),
            style: FAINT,
            marked: false,
        }));
        for row in view.rows.clone() {
            if row % view.block == 0 && row > view.rows.start {
                lines.push(self.block_line(&view));
            }
            lines.push(self.line(&view, &row.to_string(), "│", |col| {
                self.cell(&view, row, col)
            }));
        }
        let (rows, columns) = (self.rows.len(), self.columns());
        if view.rows.len() < rows || view.cols.len() < columns {
            lines.push(paint(FAINT, format!("(part of {rows} rows of {columns})")));
        }
        lines
    }

    fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// As much as fits, around the first marked cell.
    fn view(&self, layout: Layout, shows_zeros: bool) -> View {
        let columns = self.columns();
        let block = block_side(self.like).filter(|_| layout.blocks);
        let block = block.unwrap_or(usize::MAX);
        let cells = self.rows.iter().chain(self.like).flatten();
        let cell_width = cells
            .map(|cell| cell.to_string().len())
            .fold(columns.saturating_sub(1).to_string().len(), usize::max);
        let label_width = (self.rows.len() - 1).to_string().len();
        // A space follows the label, and a bracket may follow the last cell.
        let room = layout.width.saturating_sub(INDENT.len() + label_width + 2);
        let needs = |count: usize| count * (cell_width + 1) + (count - 1) / block * 2;
        let fitting = (1..=columns).take_while(|&count| needs(count) <= room);
        let (focus_row, focus_col) = self.marked.first().copied().unwrap_or_default();
        View {
            rows: window(self.rows.len(), MAX_ROWS, focus_row),
            cols: window(columns, fitting.last().unwrap_or(1), focus_col),
            block,
            label_width,
            cell_width,
            shows_zeros,
        }
    }

    fn cell(&self, view: &View, row: usize, col: usize) -> Cell {
        let marked = self.marked.contains(&(row, col));
        let (text, style) = match self.rows[row].get(col) {
            Some(0) if !view.shows_zeros => (".".into(), FAINT),
            Some(number) => (number.to_string(), Style::new()),
            None if marked => (ABSENT.into(), Style::new()),
            None => (String::new(), Style::new()),
        };
        Cell {
            text,
            style: if marked { self.style } else { style },
            marked,
        }
    }

    /// `bar` stands between blocks.
    fn line(&self, view: &View, label: &str, bar: &str, cell_at: impl Fn(usize) -> Cell) -> String {
        let mut line = paint(FAINT, format!("{label:>0$} ", view.label_width));
        let mut open = false;
        for col in view.cols.clone() {
            if col % view.block == 0 && col > view.cols.start {
                line += &(self.edge(open, false) + &paint(FAINT, bar));
                open = false;
            }
            let cell = cell_at(col);
            line += &self.edge(open, cell.marked);
            line += &paint(cell.style, format!("{:>1$}", cell.text, view.cell_width));
            open = cell.marked;
        }
        line + self.edge(open, false).trim_end()
    }

    fn block_line(&self, view: &View) -> String {
        let crossings = plain(&self.line(view, "", "┼", |_| Cell::default())) + " ";
        let (margin, rule) = crossings.split_at(view.label_width + 1);
        paint(FAINT, format!("{margin}{}", rule.replace(' ', "─")))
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

pub(super) fn panel(grid: &Grid, layout: Layout) -> Panel {
    let drawing = Drawing {
        title: &grid.title,
        rows: &grid.rows,
        marked: &grid.marked,
        style: match grid.role {
            Role::Expected => GOOD,
            Role::Actual => BAD,
            Role::Single => NOTICE,
        },
        like: grid.like(),
    };
    drawing.panel_with(layout, grid.shows_zeros)
}
