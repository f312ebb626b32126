//! Chooses the drawing that fits a value.

use super::Layout;
use super::grid::{Cells, Drawing};
use super::page::{NOTICE, Page, Panel, STRONG, clip, paint};
use crate::course::values::value::{Rows, Value};
use crate::support::words::printable;

/// Arguments up to this length stand in the call itself.
pub(super) const INLINE_CHARS: usize = 30;
/// A value that is longer is abridged.
pub(super) const MAX_CHARS: usize = 400;
const MAX_TEXT_LINES: usize = 24;

/// The rows of a value that is best drawn as a grid.
pub fn as_grid(value: &Value) -> Option<Rows> {
    narrow_rows(value).filter(|rows| rows.iter().any(|row| !row.is_empty()))
}

/// Rows whose numbers each fit the narrowest page.
pub(super) fn narrow_rows(value: &Value) -> Option<Rows> {
    let fits = |cell: &i128| cell.unsigned_abs() <= u64::MAX.into();
    value
        .as_rows()
        .filter(|rows| rows.iter().flatten().all(fits))
}

/// A grid, or one inside `Some` or `Ok` together with the words for that wrapping.
pub(super) fn wrapped_grid(value: &Value) -> Option<(Rows, String)> {
    match (value, value.success()) {
        (Value::Data(tag, _), Some(content)) => {
            Some((as_grid(content)?, format!(", in {}(…)", tag.name)))
        }
        _ => Some((as_grid(value)?, String::new())),
    }
}

/// The panel of a value that is a grid.
pub fn grid_panel(title: &str, value: &Value, marked: &Cells, layout: Layout) -> Option<Panel> {
    let (rows, wrapping) = wrapped_grid(value)?;
    let drawing = Drawing {
        title: &format!("{title}{wrapping}"),
        rows: &rows,
        marked,
        style: NOTICE,
        like: &rows,
    };
    Some(drawing.panel(layout))
}

/// Any value under its title.
pub fn single(page: &mut Page, title: &str, value: &Value, layout: Layout) {
    marked(page, title, value, &Cells::new(), layout);
}

/// As [`single`], with these cells set off if the value is a grid.
pub(super) fn marked(page: &mut Page, title: &str, value: &Value, cells: &Cells, layout: Layout) {
    if let Some(panel) = grid_panel(title, value, cells, layout) {
        return page.panels(vec![panel]);
    }
    match value {
        Value::Text(text) if text.trim_end().contains('\n') => quoted_lines(page, title, text),
        Value::Data(tag, fields)
            if !tag.field_names.is_empty()
                && fields.iter().any(|field| as_grid(field).is_some()) =>
        {
            for (name, field) in tag.field_names.iter().zip(fields) {
                single(page, &format!("{title}.{name}"), field, layout);
                page.gap();
            }
        }
        _ => page.labelled(
            &paint(STRONG, format!("{title}:")),
            &value.abridged(MAX_CHARS),
        ),
    }
}

/// Text as it is, behind a bar; the middle of a long one is left out.
pub fn quoted_lines(page: &mut Page, title: &str, text: &str) {
    page.gap();
    page.line(&paint(STRONG, title));
    let lines: Vec<&str> = text.lines().collect();
    let left_out = MAX_TEXT_LINES * 2 / 3..lines.len().saturating_sub(MAX_TEXT_LINES / 3);
    for (number, line) in lines.iter().enumerate() {
        if left_out.len() < 2 || !left_out.contains(&number) {
            let line = clip(&printable(line), page.room() - 2);
            page.line(&format!("│ {line}"));
        } else if number == left_out.start {
            page.line("│ …");
        }
    }
    page.gap();
}
