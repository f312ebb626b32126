//! Chooses the block that fits a value.

use super::Block;
use super::grid::{Cells, Grid, Role};
use crate::course::values::value::{Rows, Value};

/// Arguments up to this length stand in the call itself.
pub const INLINE_CHARS: usize = 30;
/// A value that is longer is abridged.
pub const MAX_CHARS: usize = 400;
const MAX_TEXT_LINES: usize = 24;

/// The rows of a value that is best drawn as a grid.
pub fn as_grid(value: &Value) -> Option<Rows> {
    let rows = narrow_rows(value).filter(|rows| rows.iter().any(|row| !row.is_empty()))?;
    let is_table = rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len());
    (is_table || !value.is_plain_rows()).then_some(rows)
}

/// Rows whose numbers each fit the narrowest page.
pub fn narrow_rows(value: &Value) -> Option<Rows> {
    let fits = |cell: &i128| cell.unsigned_abs() <= u64::MAX.into();
    value
        .as_rows()
        .filter(|rows| rows.iter().flatten().all(fits))
}

/// A grid, or one inside `Some` or `Ok` together with the words for that wrapping.
pub fn wrapped_grid(value: &Value) -> Option<(Rows, String)> {
    let (mut content, mut names) = (value, Vec::new());
    while let (Value::Data(tag, _), Some(inner)) = (content, content.success()) {
        names.push(&*tag.name);
        content = inner;
    }
    let wrapping = match names.len() {
        0 => String::new(),
        depth => format!(", in {}(…{}", names.join("("), ")".repeat(depth)),
    };
    Some((as_grid(content)?, wrapping))
}

pub fn grid(title: &str, value: &Value, marked: &Cells) -> Option<Grid> {
    let (rows, wrapping) = wrapped_grid(value)?;
    Some(Grid {
        title: format!("{title}{wrapping}"),
        rows,
        marked: marked.clone(),
        role: Role::Single,
        like: None,
        shows_zeros: value.success().unwrap_or(value).is_plain_rows(),
    })
}

/// Any value under its title, with these cells set off if it is a grid.
pub fn titled(title: &str, value: &Value, marked: &Cells) -> Vec<Block> {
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
                blocks.extend(titled(&format!("{title}.{name}"), field, &Cells::new()));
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

/// Text as it is; the middle of a long one is left out.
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
