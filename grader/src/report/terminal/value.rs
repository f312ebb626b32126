//! One value, outside any failure.

use super::grid::{self, Cells};
use super::page::{Page, Panel};
use super::{Layout, blocks};
use crate::course::values::value::Value;
use crate::report::explanation::value;

pub use value::as_grid;

/// The panel of a value that is a grid.
pub fn grid_panel(title: &str, value: &Value, marked: &Cells, layout: Layout) -> Option<Panel> {
    Some(grid::panel(&value::grid(title, value, marked)?, layout))
}

/// Any value under its title.
pub fn single(page: &mut Page, title: &str, value: &Value, layout: Layout) {
    blocks::draw(page, &value::titled(title, value, &Cells::new()), layout);
}

/// Text as it is, behind a bar; the middle of a long one is left out.
pub fn quoted_lines(page: &mut Page, title: &str, text: &str) {
    // Only grids heed the layout.
    let layout = Layout {
        width: page.room(),
        blocks: false,
    };
    blocks::draw(page, &[value::quote(title, text)], layout);
}
