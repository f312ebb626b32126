//! A value beside the expected one, with their differences marked.

use super::grid::{Cells, Drawing, differing};
use super::page::{BAD, GOOD, Page, STRONG, paint};
use super::value::{self, MAX_CHARS, as_grid, narrow_rows, wrapped_grid};
use super::{Layout, sequence, text};
use crate::course::values::value::{Rows, Value};
use crate::support::words::count;

/// A value that is longer is compared part by part.
const BULKY_CHARS: usize = 40;
const MAX_PARTS: usize = 3;

#[derive(Clone, Copy)]
pub struct Comparison {
    /// Floats that are off by no more than this are not marked.
    pub tolerance: f64,
    pub layout: Layout,
}

impl Comparison {
    /// `part` names what the values are, if not the result.
    pub fn draw(self, page: &mut Page, part: &str, expected: &Value, actual: &Value) {
        if let (Some(wanted), Some(got)) = (narrow_rows(expected), narrow_rows(actual))
            && as_grid(expected).or(as_grid(actual)).is_some()
        {
            self.grids(page, part, &wanted, &got);
        } else if !is_too_bulky_whole(expected, actual) {
            self.whole(page, part, expected, actual);
        } else if let (Some(wanted), Some(got)) = (expected.success(), actual.success()) {
            self.draw(page, part, wanted, got);
        } else {
            self.part_by_part(page, part, expected, actual);
        }
    }

    fn whole(self, page: &mut Page, part: &str, expected: &Value, actual: &Value) {
        page.gap();
        if !part.is_empty() {
            page.labelled(&paint(STRONG, part), "");
        }
        if let (Value::Text(expected), Value::Text(actual)) = (expected, actual) {
            return text::compare(page, expected, actual);
        }
        if let Some(frame) = sequence::frame(expected) {
            return sequence::compare(page, frame, expected, actual, self.tolerance);
        }
        for (label, side) in [("expected ", expected), ("yours    ", actual)] {
            if wrapped_grid(side).is_some() {
                value::single(page, label.trim_end(), side, self.layout);
                page.gap();
            } else {
                page.labelled(label, &side.abridged(MAX_CHARS));
            }
        }
    }

    fn part_by_part(self, page: &mut Page, part: &str, expected: &Value, actual: &Value) {
        let pairs = expected.parts().into_iter().zip(actual.parts()).enumerate();
        let differing = pairs.filter(|(_, (wanted, got))| !got.matches(wanted, self.tolerance));
        for (position, (wanted, got)) in differing.take(MAX_PARTS) {
            let name = match part {
                "" => part_name(expected, position),
                _ => format!("{part}, {}", part_name(expected, position)),
            };
            self.draw(page, &name, wanted, got);
        }
    }

    fn grids(self, page: &mut Page, part: &str, expected: &Rows, actual: &Rows) {
        let marked = differing(expected, actual);
        let is_expected =
            |&(row, col): &(usize, usize)| expected.get(row).is_some_and(|cells| col < cells.len());
        let marked_in_expected: Cells = marked.iter().copied().filter(is_expected).collect();
        let panel = |whose: &str, rows, marked, style| {
            let title = match part {
                "" => whose.into(),
                _ => format!("{whose}: {part}"),
            };
            let drawing = Drawing {
                title: &title,
                rows,
                marked,
                style,
                like: expected,
            };
            drawing.panel(self.layout)
        };
        page.panels(vec![
            panel("expected", expected, &marked_in_expected, GOOD),
            panel("yours", actual, &marked, BAD),
        ]);
        page.gap();
        page.paragraph(&misshapen(expected, actual).unwrap_or_else(|| cells_differ(&marked)));
    }
}

/// Whether both have the same parts, and are easier to read one part at a time.
fn is_too_bulky_whole(expected: &Value, actual: &Value) -> bool {
    let either_is_bulky = || is_bulky(expected) || is_bulky(actual);
    match (expected, actual) {
        (Value::Data(tag, _), Value::Data(other, _)) => tag == other && either_is_bulky(),
        (Value::Tuple(_), Value::Tuple(_)) => either_is_bulky(),
        (Value::List(wanted), Value::List(got)) => {
            wanted.len() == got.len() && wanted.iter().any(is_bulky)
        }
        _ => false,
    }
}

/// Whether a value needs lines of its own.
fn is_bulky(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.contains('\n'))
        || as_grid(value).is_some()
        || value.to_string().len() > BULKY_CHARS
        || value.parts().into_iter().any(is_bulky)
}

fn part_name(whole: &Value, position: usize) -> String {
    match whole {
        Value::Data(tag, fields) => match tag.field_names.get(position) {
            Some(field) => format!("{}.{field}", tag.name),
            None if fields.len() == 1 => format!("in {}(…)", tag.name),
            None => format!("{}.{position}", tag.name),
        },
        Value::Tuple(_) => format!("part .{position}"),
        _ => format!("item {position}"),
    }
}

fn cells_differ(cells: &Cells) -> String {
    let first = cells.first().copied().unwrap_or_default();
    match cells.len() {
        1 => format!("One cell differs, marked [ ]: {first:?}."),
        number => format!("{number} cells differ, marked [ ]. The first is {first:?}."),
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::values::value::Tag;
    use crate::report::terminal::plain;

    fn drawn(expected: &Value, actual: &Value, tolerance: f64) -> String {
        let (width, blocks) = (100, false);
        let (mut page, layout) = (Page::new(width), Layout { width, blocks });
        Comparison { tolerance, layout }.draw(&mut page, "", expected, actual);
        plain(&page.finish())
    }

    #[test]
    fn the_tolerance_holds_inside_an_option() {
        let some = |first: f64, last: f64| {
            let numbers = [first, 0.123456789, 0.123456789, last];
            let list = Value::List(numbers.map(|number| Value::float(number, false)).into());
            Value::Data(Tag::new("Some", Vec::new()), vec![list])
        };
        let text = drawn(&some(1.0, 2.0), &some(1.001, 3.0), 0.01);
        assert_eq!(text.matches('^').count(), "3.0".len(), "{text}");
    }

    #[test]
    fn a_difference_late_in_a_long_text_is_shown() {
        let ending = |last: &str| Value::Text("same\n".repeat(2_000) + last);
        let text = drawn(&ending("right\n"), &ending("wrong\n"), 0.0);
        assert!(text.ends_with("2001 - right¶\n  2001 + wrong¶\n"), "{text}");
    }
}
