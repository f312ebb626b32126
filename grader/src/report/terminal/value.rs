//! Chooses the drawing that fits a value, alone or beside the expected one.

use super::grid::{Cells, Drawing, differing};
use super::page::{BAD, GOOD, NOTICE, Page, Panel, STRONG, clip, paint};
use super::{Layout, sequence};
use crate::course::value::{Rows, Value};
use crate::support::words::{count, shorten};

const MAX_CHARS: usize = 400;
const MAX_TEXT_LINES: usize = 24;

/// The rows of a value that is best drawn as a grid.
pub fn as_grid(value: &Value) -> Option<Rows> {
    narrow_rows(value).filter(|rows| rows.iter().any(|row| !row.is_empty()))
}

/// Rows whose numbers each fit the narrowest page.
fn narrow_rows(value: &Value) -> Option<Rows> {
    let fits = |cell: &i128| cell.unsigned_abs() <= u64::MAX.into();
    value
        .as_rows()
        .filter(|rows| rows.iter().flatten().all(fits))
}

/// A grid, or one inside `Some` or `Ok` together with the words for that wrapping.
fn wrapped_grid(value: &Value) -> Option<(Rows, String)> {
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
    Some(
        Drawing {
            title: &format!("{title}{wrapping}"),
            rows: &rows,
            marked,
            style: NOTICE,
            like: &rows,
        }
        .panel(layout),
    )
}

/// Any value under its title.
pub fn single(page: &mut Page, title: &str, value: &Value, layout: Layout) {
    if let Some(panel) = grid_panel(title, value, &Cells::new(), layout) {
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
            &shorten(&value.to_string(), MAX_CHARS),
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
            let line = clip(&crate::support::words::printable(line), page.room() - 2);
            page.line(&format!("│ {line}"));
        } else if number == left_out.start {
            page.line("│ …");
        }
    }
    page.gap();
}

/// Draws both values with their differences marked. `part` names what they are, if not the result.
pub fn pair(page: &mut Page, part: &str, expected: &Value, actual: &Value, layout: Layout) {
    pair_within(page, part, expected, actual, 0.0, layout);
}

/// As [`pair`], but floats that are off by no more than `tolerance` are not marked.
pub fn pair_within(
    page: &mut Page,
    part: &str,
    expected: &Value,
    actual: &Value,
    tolerance: f64,
    layout: Layout,
) {
    let titled = |who: &str| {
        if part.is_empty() {
            who.into()
        } else {
            format!("{who}: {part}")
        }
    };
    if let (Some(wanted), Some(got)) = (narrow_rows(expected), narrow_rows(actual))
        && as_grid(expected).or(as_grid(actual)).is_some()
    {
        return grids(
            page,
            [&titled("expected"), &titled("yours")],
            &wanted,
            &got,
            layout,
        );
    }
    let inner = |name: &str| {
        if part.is_empty() {
            name.into()
        } else {
            format!("{part}, {name}")
        }
    };
    match (expected, actual) {
        _ if let (Some(wanted), Some(got)) = (expected.success(), actual.success())
            && is_large(expected, actual) =>
        {
            return pair(page, part, wanted, got, layout);
        }
        (Value::Data(tag, wanted), Value::Data(same, got))
            if tag == same && is_large(expected, actual) =>
        {
            let name = |position: usize| match tag.field_names.get(position) {
                Some(field) => format!("{}.{field}", tag.name),
                None if wanted.len() == 1 => format!("in {}(…)", tag.name),
                None => format!("{}.{position}", tag.name),
            };
            return parts(
                page,
                &|position| inner(&name(position)),
                wanted,
                got,
                tolerance,
                layout,
            );
        }
        (Value::Tuple(wanted), Value::Tuple(got)) if is_large(expected, actual) => {
            return parts(
                page,
                &|position| inner(&format!("part .{position}")),
                wanted,
                got,
                tolerance,
                layout,
            );
        }
        (Value::List(wanted), Value::List(got))
            if wanted.len() == got.len() && wanted.iter().any(is_bulky) =>
        {
            return parts(
                page,
                &|position| inner(&format!("item {position}")),
                wanted,
                got,
                tolerance,
                layout,
            );
        }
        _ => {}
    }
    page.gap();
    if !part.is_empty() {
        page.labelled(&paint(STRONG, part), "");
    }
    if let (Value::Text(expected), Value::Text(actual)) = (expected, actual) {
        sequence::text(page, expected, actual);
    } else if !sequence::items(page, expected, actual, tolerance) {
        for (label, value) in [("expected ", expected), ("yours    ", actual)] {
            match wrapped_grid(value) {
                Some(_) => {
                    single(page, label.trim_end(), value, layout);
                    page.gap();
                }
                None => page.labelled(label, &shorten(&value.to_string(), MAX_CHARS)),
            }
        }
    }
}

/// Whether a value needs lines of its own.
fn is_bulky(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.contains('\n'))
        || as_grid(value).is_some()
        || value.to_string().len() > 40
        || value.parts().into_iter().any(is_bulky)
}

fn is_large(expected: &Value, actual: &Value) -> bool {
    is_bulky(expected) || is_bulky(actual)
}

fn parts(
    page: &mut Page,
    name: &dyn Fn(usize) -> String,
    expected: &[Value],
    actual: &[Value],
    tolerance: f64,
    layout: Layout,
) {
    let differing = expected
        .iter()
        .zip(actual)
        .enumerate()
        .filter(|(_, (a, b))| !b.matches(a, tolerance));
    for (position, (expected, actual)) in differing.take(3) {
        pair_within(page, &name(position), expected, actual, tolerance, layout);
    }
}

fn grids(page: &mut Page, titles: [&str; 2], expected: &Rows, actual: &Rows, layout: Layout) {
    let marked = differing(expected, actual);
    let own: Cells = marked
        .iter()
        .copied()
        .filter(|&(row, col)| expected.get(row).is_some_and(|row| col < row.len()))
        .collect();
    page.panels(vec![
        Drawing {
            title: titles[0],
            rows: expected,
            marked: &own,
            style: GOOD,
            like: expected,
        }
        .panel(layout),
        Drawing {
            title: titles[1],
            rows: actual,
            marked: &marked,
            style: BAD,
            like: expected,
        }
        .panel(layout),
    ]);
    page.gap();
    page.paragraph(&match (misshapen(expected, actual), marked.first()) {
        (Some(sentence), _) => sentence,
        (None, Some(only)) if marked.len() == 1 => {
            format!("One cell differs, marked [ ]: {only:?}.")
        }
        (None, first) => format!(
            "{} cells differ, marked [ ]. The first is {:?}.",
            marked.len(),
            first.unwrap_or(&(0, 0))
        ),
    });
}

fn misshapen(expected: &Rows, actual: &Rows) -> Option<String> {
    let shape = |rows: &Rows| {
        let even = rows
            .first()
            .filter(|first| rows.iter().all(|row| row.len() == first.len()));
        let cells = even.map(|row| format!(" of {}", count(row.len(), "cell")));
        count(rows.len(), "row") + &cells.unwrap_or_default()
    };
    let odd_row = expected
        .iter()
        .zip(actual)
        .position(|(a, b)| a.len() != b.len());
    let ragged = actual.iter().any(|row| row.len() != actual[0].len());
    match odd_row {
        Some(row) if ragged && expected.len() == actual.len() => Some(format!(
            "Row {row} of yours has {}, and should have {}.",
            count(actual[row].len(), "cell"),
            expected[row].len()
        )),
        None if expected.len() == actual.len() => None,
        _ => Some(format!(
            "Yours has {}, and should have {}.",
            shape(actual),
            shape(expected)
        )),
    }
}
