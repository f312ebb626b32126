//! A value beside the expected one, with their differences marked.

use super::grid::{Cells, Grid, Mismatch, Role, differing};
use super::value::{self, MAX_CHARS, as_grid, narrow_rows, wrapped_grid};
use super::{Block, Sides, difference};
use crate::course::Tolerance;
use crate::course::values::value::{Rows, Value};

/// A value that is longer is compared part by part.
const BULKY_CHARS: usize = 40;
const MAX_PARTS: usize = 3;

/// `part` names what the values are, if not the result. Floats that are off by no more than
/// `tolerance` are not marked.
pub fn compare(
    part: &str,
    expected: &Value,
    actual: &Value,
    tolerance: Tolerance,
    sides: Sides,
) -> Vec<Block> {
    if let (Some(wanted), Some(got)) = (narrow_rows(expected), narrow_rows(actual))
        && let is_plain = expected.is_plain_rows()
        && (as_grid(expected).is_some() || (!is_plain && as_grid(actual).is_some()))
    {
        grids(part, wanted, got, is_plain, sides)
    } else if !is_too_bulky_whole(expected, actual) {
        let mut blocks = vec![Block::Gap];
        blocks.extend((!part.is_empty()).then(|| Block::Heading(part.into())));
        blocks.extend(whole(expected, actual, tolerance, sides));
        blocks
    } else if let (Some(wanted), Some(got)) = (expected.success(), actual.success()) {
        compare(part, wanted, got, tolerance, sides)
    } else {
        part_by_part(part, expected, actual, tolerance, sides)
    }
}

fn whole(expected: &Value, actual: &Value, tolerance: Tolerance, sides: Sides) -> Vec<Block> {
    if let (Value::Text(expected), Value::Text(actual)) = (expected, actual) {
        return difference::of_texts(expected, actual, sides);
    }
    if let Some(items) = difference::of_items(expected, actual, tolerance, sides) {
        return vec![Block::Items(items)];
    }
    let mut blocks = Vec::new();
    for (label, side) in [(sides.expected, expected), (sides.actual, actual)] {
        if wrapped_grid(side).is_some() {
            blocks.extend(value::titled(label, side, &Cells::new()));
            blocks.push(Block::Gap);
        } else {
            let text = side.abridged(MAX_CHARS);
            blocks.push(Block::Side {
                label: format!("{label:9}"),
                text,
            });
        }
    }
    blocks
}

fn part_by_part(
    part: &str,
    expected: &Value,
    actual: &Value,
    tolerance: Tolerance,
    sides: Sides,
) -> Vec<Block> {
    let pairs = expected.parts().into_iter().zip(actual.parts()).enumerate();
    let differing = pairs.filter(|(_, (wanted, got))| !got.matches(wanted, tolerance));
    let compared = differing
        .take(MAX_PARTS)
        .flat_map(|(position, (wanted, got))| {
            let name = match part {
                "" => part_name(expected, position),
                _ => format!("{part}, {}", part_name(expected, position)),
            };
            compare(&name, wanted, got, tolerance, sides)
        });
    compared.collect()
}

fn grids(part: &str, expected: Rows, actual: Rows, shows_zeros: bool, sides: Sides) -> Vec<Block> {
    let marked = differing(&expected, &actual);
    let mismatch = Mismatch::of(&expected, &actual, &marked, sides);
    let is_expected =
        |&(row, col): &(usize, usize)| expected.get(row).is_some_and(|cells| col < cells.len());
    let title = |whose: &str| match part {
        "" => whose.into(),
        _ => format!("{whose}: {part}"),
    };
    let wanted = Grid {
        title: title(sides.expected),
        rows: expected.clone(),
        marked: marked.iter().copied().filter(is_expected).collect(),
        role: Role::Expected,
        like: None,
        shows_zeros,
    };
    let got = Grid {
        title: title(sides.actual),
        rows: actual,
        marked,
        role: Role::Actual,
        like: Some(expected),
        shows_zeros,
    };
    vec![
        Block::Grids(vec![wanted, got]),
        Block::Gap,
        Block::Mismatch(mismatch),
    ]
}

/// Whether both have the same parts, and are easier to read one part at a time.
fn is_too_bulky_whole(expected: &Value, actual: &Value) -> bool {
    let either_is_bulky = || is_bulky(expected) || is_bulky(actual);
    match (expected, actual) {
        // Only a part of a panic's message is expected.
        _ if expected.as_panic().is_some() || expected.is_plain_rows() => false,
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
