//! Draws one value by itself, outside any failure.

use super::grid::{self, MarkedCells};
use super::page::{Page, Panel, STRONG, paint};
use super::{Layout, blocks};
use crate::course::Value;
use crate::report::explanation::value;
use crate::support::words::printable;

pub use value::as_grid;

/// Makes the panel of a value, if that is a grid.
pub fn grid_panel(
    title: &str,
    value: &Value,
    marked: &MarkedCells,
    layout: Layout,
) -> Option<Panel> {
    let grid = value::grid(title, value, marked)?;
    Some(grid::GridDrawing::of(&grid).panel(layout))
}

/// Draws any value under its title. A long one is abridged.
pub fn single(page: &mut Page, title: &str, value: &Value, layout: Layout) {
    let blocks = value::titled(title, value, &MarkedCells::new());
    blocks::draw(page, &blocks, layout);
}

/// Draws any value under its title, and leaves nothing out of a long one.
pub(super) fn unabridged(page: &mut Page, title: &str, value: &Value, layout: Layout) {
    let is_grid = |value: &Value| as_grid(value).is_some();
    page.gap();
    match value {
        Value::List(items) if items.iter().any(is_grid) => {
            let mut panels = Vec::new();
            for (position, item) in items.iter().enumerate() {
                let title = format!("{title}[{position}]");
                panels.push(match value::grid(&title, item, &MarkedCells::new()) {
                    Some(grid) => grid::panel_for(page, &grid, layout),
                    None => vec![title, item.to_string()],
                });
            }
            page.panels(panels);
        }
        Value::Tuple(parts) if parts.iter().any(is_grid) => {
            for (position, part) in parts.iter().enumerate() {
                unabridged(page, &format!("{title}.{position}"), part, layout);
            }
        }
        Value::Text(text) if text.trim_end().contains('\n') => every_line(page, title, text),
        _ if is_grid(value) || value.parts().into_iter().any(is_grid) => {
            single(page, title, value, layout);
        }
        _ => page.labelled(&paint(STRONG, title), &value.to_string()),
    }
}

/// Draws text as it is, behind a bar. The middle of a long text is left out.
pub fn quoted_lines(page: &mut Page, title: &str, text: &str) {
    blocks::draw(page, &[value::quote(title, text)], page.layout_for_text());
}

/// Draws text as it is, behind a bar, and leaves nothing out.
pub(super) fn every_line(page: &mut Page, title: &str, text: &str) {
    page.gap();
    page.line(&paint(STRONG, title));
    for line in printable(text).lines() {
        page.line(&format!("│ {line}"));
    }
}
