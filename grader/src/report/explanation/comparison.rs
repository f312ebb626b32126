//! Sets a value beside the expected one, and marks where they differ.

use super::grid::{Grid, GridMismatch, GridRole, MarkedCells, differing};
use super::value::{self, MAX_CHARS, as_grid, narrow_rows, wrapped_grid};
use super::{Block, Sides, difference};
use crate::course::Tolerance;
use crate::course::values::value::Value;

/// A value that is longer is compared part by part.
const BULKY_CHARS: usize = 40;
const MAX_PARTS: usize = 3;

#[derive(Clone, Copy)]
pub struct Comparer {
    /// Floats that are off by no more than this are not marked.
    pub tolerance: Tolerance,
    pub sides: Sides,
}

impl Comparer {
    /// `part` names what the values are, unless they are the whole result.
    pub fn compare(self, part: Option<&str>, expected: &Value, actual: &Value) -> Vec<Block> {
        if let Some(blocks) = self.as_grids(part, expected, actual) {
            blocks
        } else if !is_easier_by_parts(expected, actual) {
            let mut blocks = vec![Block::Gap];
            blocks.extend(part.map(|part| Block::Heading(part.into())));
            blocks.extend(self.as_wholes(expected, actual));
            blocks
        } else if let (Some(wanted), Some(got)) = (expected.success(), actual.success()) {
            self.compare(part, wanted, got)
        } else {
            self.part_by_part(part, expected, actual)
        }
    }

    fn as_grids(self, part: Option<&str>, expected: &Value, actual: &Value) -> Option<Vec<Block>> {
        let wanted = narrow_rows(expected)?;
        let got = narrow_rows(actual)?;
        let is_plain = expected.is_plain_rows();
        if as_grid(expected).is_none() && (is_plain || as_grid(actual).is_none()) {
            return None;
        }
        let marked = differing(&wanted, &got);
        let mismatch = GridMismatch::of(&wanted, &got, &marked, self.sides);
        let is_in_expected =
            |&(row, col): &(usize, usize)| wanted.get(row).is_some_and(|cells| col < cells.len());
        let expected_grid = Grid {
            title: value::title_of_part(self.sides.expected(), part),
            rows: wanted.clone(),
            marked: marked.iter().copied().filter(is_in_expected).collect(),
            role: GridRole::Expected,
            like: None,
            shows_zeros: is_plain,
        };
        let actual_grid = Grid {
            title: value::title_of_part(self.sides.actual(), part),
            rows: got,
            marked,
            role: GridRole::Actual,
            like: Some(wanted),
            shows_zeros: is_plain,
        };
        Some(vec![
            Block::Grids(vec![expected_grid, actual_grid]),
            Block::Gap,
            Block::GridMismatch(mismatch),
        ])
    }

    fn as_wholes(self, expected: &Value, actual: &Value) -> Vec<Block> {
        if let (Value::Text(expected), Value::Text(actual)) = (expected, actual) {
            return vec![difference::of_texts(expected, actual, self.sides)];
        }
        if let Some(items) = difference::of_items(expected, actual, self.tolerance, self.sides) {
            return vec![Block::Items(items)];
        }
        let mut blocks = one_side(self.sides.expected(), expected);
        blocks.extend(one_side(self.sides.actual(), actual));
        blocks
    }

    fn part_by_part(self, part: Option<&str>, expected: &Value, actual: &Value) -> Vec<Block> {
        let pairs = expected.parts().into_iter().zip(actual.parts()).enumerate();
        let unequal = pairs.filter(|(_, (wanted, got))| !got.matches(wanted, self.tolerance));
        let mut blocks = Vec::new();
        for (position, (wanted, got)) in unequal.take(MAX_PARTS) {
            let name = match part {
                Some(outer) => format!("{outer}, {}", part_name(expected, position)),
                None => part_name(expected, position),
            };
            blocks.extend(self.compare(Some(&name), wanted, got));
        }
        blocks
    }
}

fn one_side(label: &'static str, value: &Value) -> Vec<Block> {
    if wrapped_grid(value).is_some() {
        let mut blocks = value::titled(label, value, &MarkedCells::new());
        blocks.push(Block::Gap);
        return blocks;
    }
    vec![Block::Side {
        label,
        label_width: "expected ".len(),
        text: value.abridged(MAX_CHARS),
    }]
}

/// Whether both values have the same parts, and are easier to read one part at a time.
fn is_easier_by_parts(expected: &Value, actual: &Value) -> bool {
    let either_is_bulky = || is_bulky(expected) || is_bulky(actual);
    match (expected, actual) {
        _ if expected.is_plain_rows() => false,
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
