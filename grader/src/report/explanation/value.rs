//! Chooses the block that suits a value: a grid, a quote, or a line.

use super::Block;
use super::grid::{Grid, GridRole, MarkedCells};
use crate::course::values::value::{Rows, Value};

/// Arguments up to this length stand in the call itself.
pub const INLINE_CHARS: usize = 30;
/// A value that is longer is abridged.
pub const MAX_CHARS: usize = 400;
const MAX_TEXT_LINES: usize = 24;

/// A grid, which may lie inside `Some` or `Ok`.
pub struct WrappedGrid<'v> {
    rows: Rows,
    /// The names of the variants around it, the outermost first.
    wrappers: Vec<&'v str>,
}

/// Returns the rows of a value that is best drawn as a grid.
pub fn as_grid(value: &Value) -> Option<Rows> {
    let rows = narrow_rows(value).filter(|rows| rows.iter().any(|row| !row.is_empty()))?;
    let is_table = rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len());
    (is_table || !value.is_plain_rows()).then_some(rows)
}

/// Returns a value's rows, if each of their numbers fits the narrowest page.
pub fn narrow_rows(value: &Value) -> Option<Rows> {
    let fits = |cell: &i128| cell.unsigned_abs() <= u64::MAX.into();
    value
        .as_rows()
        .filter(|rows| rows.iter().flatten().all(fits))
}

pub fn wrapped_grid(value: &Value) -> Option<WrappedGrid<'_>> {
    let mut wrappers = Vec::new();
    let mut content = value;
    while let Value::Data(tag, _) = content
        && let Some(inner) = content.success()
    {
        wrappers.push(&*tag.name);
        content = inner;
    }
    let rows = as_grid(content)?;
    Some(WrappedGrid { rows, wrappers })
}

/// Makes a grid that stands by itself, if the value is one. Its title names what wraps it.
pub fn grid(title: &str, value: &Value, marked: &MarkedCells) -> Option<Grid> {
    let WrappedGrid { rows, wrappers } = wrapped_grid(value)?;
    let title = match wrappers.len() {
        0 => title.into(),
        depth => format!("{title}, in {}(…{}", wrappers.join("("), ")".repeat(depth)),
    };
    Some(Grid {
        title,
        rows,
        marked: marked.clone(),
        role: GridRole::Single,
        like: None,
        shows_zeros: value.success().unwrap_or(value).is_plain_rows(),
    })
}

/// Shows any value under its title, with these cells set off if it is a grid.
pub fn titled(title: &str, value: &Value, marked: &MarkedCells) -> Vec<Block> {
    if let Some(grid) = grid(title, value, marked) {
        return vec![Block::Grids(vec![grid])];
    }
    match value {
        Value::Text(text) if text.trim_end().contains('\n') => vec![quote(title, text)],
        Value::Data(tag, fields)
            if !tag.field_names.is_empty()
                && fields.iter().any(|field| as_grid(field).is_some()) =>
        {
            let mut blocks = Vec::new();
            for (name, field) in tag.field_names.iter().zip(fields) {
                let title = format!("{title}.{name}");
                blocks.extend(titled(&title, field, &MarkedCells::new()));
                blocks.push(Block::Gap);
            }
            blocks
        }
        _ => vec![Block::Value {
            title: title.into(),
            text: value.abridged(MAX_CHARS),
        }],
    }
}

/// Makes a title such as `yours: grid afterwards`. Without a part, it is that of the whole result.
pub fn title_of_part(whose: &str, part: Option<&str>) -> String {
    match part {
        Some(part) => format!("{whose}: {part}"),
        None => whose.into(),
    }
}

/// Shows text as it is. The middle of a long text is left out.
pub fn quote(title: &str, text: &str) -> Block {
    let mut lines: Vec<&str> = text.lines().collect();
    let left_out = MAX_TEXT_LINES * 2 / 3..lines.len().saturating_sub(MAX_TEXT_LINES / 3);
    if left_out.len() >= 2 {
        lines.splice(left_out, ["…"]);
    }
    Block::Quote {
        title: title.into(),
        lines: lines.into_iter().map(String::from).collect(),
    }
}
