//! Draws a grid with its row and column numbers, block lines and marked cells.

use super::Layout;
use super::page::{BAD, FAINT, GOOD, INDENT, NOTICE, Page, Panel, STRONG, clip, paint, plain};
use crate::course::values::grid_text::block_side;
use crate::course::values::value::Rows;
use crate::report::explanation::grid::{Grid, GridRole};
use anstyle::Style;
use std::ops::Range;

pub use crate::report::explanation::grid::{MarkedCells, differing, window};

const MAX_ROWS: usize = 32;
/// This sign stands where a short row has no cell.
const ABSENT: &str = "×";

pub struct GridDrawing<'a> {
    pub title: &'a str,
    pub rows: &'a Rows,
    /// These cells are set off by brackets, so that they show without colour too.
    pub marked: &'a MarkedCells,
    /// The style of the marked cells.
    pub style: Style,
    /// The grid whose shape this one should have.
    pub like: &'a Rows,
    /// Whether 0 is a number like any other. If not, it is drawn as a dot.
    pub shows_zeros: bool,
}

/// The part of a grid that is drawn, and the measures of its columns.
struct GridViewport {
    rows: Range<usize>,
    cols: Range<usize>,
    /// The number of cells between two block lines, if the grid has such lines.
    block_side: Option<usize>,
    label_width: usize,
    cell_width: usize,
}

#[derive(Default)]
struct DrawnCell {
    text: String,
    style: Style,
    is_marked: bool,
}

/// Makes a grid's panel, and tells the page if that has dots to explain.
pub(super) fn panel_for(page: &mut Page, grid: &Grid, layout: Layout) -> Panel {
    let drawing = GridDrawing::of(grid);
    if drawing.has_dots(layout) {
        page.note_dots();
    }
    drawing.panel(layout)
}

impl<'a> GridDrawing<'a> {
    pub(super) fn of(grid: &'a Grid) -> Self {
        Self {
            title: &grid.title,
            rows: &grid.rows,
            marked: &grid.marked,
            style: match grid.role {
                GridRole::Expected => GOOD,
                GridRole::Actual => BAD,
                GridRole::Single => NOTICE,
            },
            like: grid.like(),
            shows_zeros: grid.shows_zeros,
        }
    }

    pub fn panel(&self, layout: Layout) -> Panel {
        let mut lines = vec![paint(STRONG, clip(self.title, layout.width - INDENT.len()))];
        if self.rows.is_empty() {
            lines.push("(no rows)".into());
            return lines;
        }
        let view = self.viewport(layout);
        lines.push(self.line(&view, "", " ", |col| DrawnCell {
            text: col.to_string(),
            style: FAINT,
            is_marked: false,
        }));
        for row in view.rows.clone() {
            if row > view.rows.start && view.starts_block(row) {
                lines.push(self.block_line(&view));
            }
            lines.push(self.line(&view, &row.to_string(), "│", |col| self.cell(row, col)));
        }
        let height = self.rows.len();
        let width = self.columns();
        if view.rows.len() < height || view.cols.len() < width {
            lines.push(paint(FAINT, format!("(part of {height} rows of {width})")));
        }
        lines
    }

    /// The first line with a marked cell, counted from the panel's first line of cells.
    pub fn first_marked_line(&self, layout: Layout) -> Option<usize> {
        let view = self.viewport(layout);
        let &(marked_row, _) = self
            .marked
            .iter()
            .find(|&&(row, col)| view.rows.contains(&row) && view.cols.contains(&col))?;
        let rows_above = view.rows.start..marked_row;
        let block_lines = rows_above.clone().filter(|row| view.starts_block(row + 1));
        Some(rows_above.len() + block_lines.count())
    }

    fn has_dots(&self, layout: Layout) -> bool {
        let view = self.viewport(layout);
        let has_zero = |row: &Vec<i128>| view.cols.clone().any(|col| row.get(col) == Some(&0));
        !self.shows_zeros && self.rows[view.rows.clone()].iter().any(has_zero)
    }

    fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Takes as much as fits, around the first marked cell.
    fn viewport(&self, layout: Layout) -> GridViewport {
        let columns = self.columns();
        let block_side = block_side(self.like).filter(|_| layout.blocks);
        let index_width = |length: usize| length.saturating_sub(1).to_string().len();
        let cells = self.rows.iter().chain(self.like).flatten();
        let cell_width = cells
            .map(|cell| cell.to_string().len())
            .fold(index_width(columns), usize::max);
        let label_width = index_width(self.rows.len());
        // A space follows the label, and a bracket may follow the last cell.
        let room = layout.width.saturating_sub(INDENT.len() + label_width + 2);
        let needed_for = |cells: usize| {
            let block_lines = block_side.map_or(0, |side| (cells - 1) / side);
            cells * (cell_width + 1) + block_lines * 2
        };
        let fitting = (1..=columns).take_while(|&cells| needed_for(cells) <= room);
        let (focus_row, focus_col) = self.marked.first().copied().unwrap_or_default();
        GridViewport {
            rows: window(self.rows.len(), MAX_ROWS, focus_row),
            cols: window(columns, fitting.last().unwrap_or(1), focus_col),
            block_side,
            label_width,
            cell_width,
        }
    }

    fn cell(&self, row: usize, col: usize) -> DrawnCell {
        let is_marked = self.marked.contains(&(row, col));
        let (text, style) = match self.rows[row].get(col) {
            Some(0) if !self.shows_zeros => (".".into(), FAINT),
            Some(number) => (number.to_string(), Style::new()),
            None if is_marked => (ABSENT.into(), Style::new()),
            None => (String::new(), Style::new()),
        };
        DrawnCell {
            text,
            style: if is_marked { self.style } else { style },
            is_marked,
        }
    }

    /// Draws one line of cells, with `bar` between their blocks. Marked cells that touch share one
    /// pair of brackets.
    fn line(
        &self,
        view: &GridViewport,
        label: &str,
        bar: &str,
        cell_at: impl Fn(usize) -> DrawnCell,
    ) -> String {
        let open = paint(self.style, "[");
        let close = paint(self.style, "]");
        let mut line = paint(FAINT, format!("{label:>0$} ", view.label_width));
        let mut is_open = false;
        for col in view.cols.clone() {
            if col > view.cols.start && view.starts_block(col) {
                line += if is_open { &close } else { " " };
                line += &paint(FAINT, bar);
                is_open = false;
            }
            let cell = cell_at(col);
            line += match (is_open, cell.is_marked) {
                (false, true) => &open,
                (true, false) => &close,
                _ => " ",
            };
            line += &paint(cell.style, format!("{:>1$}", cell.text, view.cell_width));
            is_open = cell.is_marked;
        }
        if is_open {
            line += &close;
        }
        line
    }

    fn block_line(&self, view: &GridViewport) -> String {
        let crossings = plain(&self.line(view, "", "┼", |_| DrawnCell::default())) + " ";
        let (margin, rule) = crossings.split_at(view.label_width + 1);
        paint(FAINT, format!("{margin}{}", rule.replace(' ', "─")))
    }
}

impl GridViewport {
    /// Whether a block starts at the row or column with this number.
    fn starts_block(&self, number: usize) -> bool {
        self.block_side
            .is_some_and(|side| number.is_multiple_of(side))
    }
}
