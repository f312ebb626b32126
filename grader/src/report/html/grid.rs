//! Lays out a grid as a table.

use super::templates::{Html, Templates};
use crate::course::values::grid_text::block_side;
use crate::report::explanation::grid::{Grid, window};
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

/// In a larger grid, only the part around the first marked cell is shown.
const MAX_SIDE: usize = 64;

#[derive(Serialize)]
struct GridTableRow {
    number: usize,
    starts_block: bool,
    cells: Vec<GridTableCell>,
}

/// Most cells are bare numbers, which a template prints fastest.
#[derive(Serialize)]
#[serde(untagged)]
enum GridTableCell {
    Plain(i128),
    /// There is no value where a short row lacks the cell.
    Marked {
        value: Option<i128>,
    },
}

pub fn render(templates: &Templates, grid: &Grid, block_lines: bool) -> Html {
    let height = grid.rows.len();
    let width = grid.rows.iter().map(Vec::len).max().unwrap_or(0);
    let block_side = block_side(grid.like()).filter(|_| block_lines);
    let block_of = |number: usize| block_side.map(|side| number / side);
    let (focus_row, focus_column) = grid.marked.first().copied().unwrap_or_default();
    let columns = Vec::from_iter(window(width, MAX_SIDE, focus_column));
    let cell = |row: usize, column: usize| {
        let value = grid.rows[row].get(column).copied();
        if grid.marked.contains(&(row, column)) {
            Some(GridTableCell::Marked { value })
        } else {
            value.map(GridTableCell::Plain)
        }
    };
    let rows = Vec::from_iter(window(height, MAX_SIDE, focus_row).map(|number| {
        GridTableRow {
            number,
            starts_block: block_side.is_some_and(|side| number % side == 0),
            cells: columns
                .iter()
                .map_while(|&column| cell(number, column))
                .collect(),
        }
    }));
    let column_blocks = columns.chunk_by(|&left, &right| block_of(left) == block_of(right));
    let table = context! {
        title => &grid.title,
        role => Serde(grid.role),
        has_blocks => block_side.is_some(),
        spans => Vec::from_iter(column_blocks.map(<[_]>::len)),
        is_cut => height.max(width) > MAX_SIDE,
        shows_zeros => grid.shows_zeros,
        height,
        width,
        columns,
        rows => Serde(rows),
    };
    templates.render("grid.html", table)
}
