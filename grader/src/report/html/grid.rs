//! A grid as a table.

use super::templates::{Html, Templates};
use crate::course::values::grid_text::block_side;
use crate::report::explanation::grid::{Grid, window};
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

/// Of a larger grid, the part around the first marked cell is shown.
const MAX_SIDE: usize = 64;

#[derive(Serialize)]
struct Row {
    number: usize,
    starts_block: bool,
    cells: Vec<Cell>,
}

/// Most cells are bare numbers, which a template prints fastest.
#[derive(Serialize)]
#[serde(untagged)]
enum Cell {
    Plain(i128),
    /// Without a value where a short row lacks the cell.
    Marked {
        value: Option<i128>,
    },
}

pub fn render(templates: &Templates, grid: &Grid, block_lines: bool) -> Html {
    let height = grid.rows.len();
    let width = grid.rows.iter().map(Vec::len).max().unwrap_or(0);
    let block = block_side(grid.like()).filter(|_| block_lines);
    let side = block.unwrap_or(usize::MAX);
    let (focus_row, focus_column) = grid.marked.first().copied().unwrap_or_default();
    let columns = Vec::from_iter(window(width, MAX_SIDE, focus_column));
    let cell = |row: usize, column: usize| {
        let value = grid.rows[row].get(column).copied();
        match grid.marked.contains(&(row, column)) {
            true => Some(Cell::Marked { value }),
            false => value.map(Cell::Plain),
        }
    };
    let rows = Vec::from_iter(window(height, MAX_SIDE, focus_row).map(|number| {
        Row {
            number,
            starts_block: number % side == 0,
            cells: columns
                .iter()
                .map_while(|&column| cell(number, column))
                .collect(),
        }
    }));
    let column_blocks = columns.chunk_by(|a, b| a / side == b / side);
    let table = context! {
        title => &grid.title,
        role => Serde(grid.role),
        has_blocks => block.is_some(),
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
