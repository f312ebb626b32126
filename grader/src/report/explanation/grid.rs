//! Grids, the cells that are marked in them, and what is said of two that differ.

use super::Sides;
use crate::course::values::value::Rows;
use crate::support::words::count;
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;

pub type Cells = BTreeSet<(usize, usize)>;

/// The cells in which two grids differ, those that only one of them has included.
pub fn differing(a: &Rows, b: &Rows) -> Cells {
    let cell = |rows: &Rows, row: usize, col: usize| rows.get(row)?.get(col).copied();
    let length = |rows: &Rows, row: usize| rows.get(row).map_or(0, Vec::len);
    let rows = 0..a.len().max(b.len());
    let all =
        rows.flat_map(|row| (0..length(a, row).max(length(b, row))).map(move |col| (row, col)));
    all.filter(|&(row, col)| cell(a, row, col) != cell(b, row, col))
        .collect()
}

#[derive(Hash)]
pub struct Grid {
    pub title: String,
    pub rows: Rows,
    pub marked: Cells,
    pub role: Role,
    /// The grid whose shape this one should have, if that is another.
    pub like: Option<Rows>,
    /// Whether 0 is a number like any other, and not an empty cell.
    pub shows_zeros: bool,
}

#[derive(Clone, Copy, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Expected,
    Actual,
    /// Its marked cells are those that a finding points at.
    Single,
}

/// How a grid differs from the expected one.
#[derive(Hash)]
pub enum Mismatch {
    Shape(String),
    Cells {
        number: usize,
        first: (usize, usize),
    },
}

impl Grid {
    pub fn like(&self) -> &Rows {
        self.like.as_ref().unwrap_or(&self.rows)
    }
}

impl Mismatch {
    pub fn of(expected: &Rows, actual: &Rows, differing: &Cells, sides: Sides) -> Self {
        let cells = Self::Cells {
            number: differing.len(),
            first: differing.first().copied().unwrap_or_default(),
        };
        misshapen(expected, actual, sides).map_or(cells, Self::Shape)
    }

    /// `marked` says how the format sets cells off.
    pub fn sentence(&self, marked: &str) -> String {
        match self {
            Self::Shape(sentence) => sentence.clone(),
            Self::Cells { number: 1, first } => format!("One cell differs, {marked}: {first:?}."),
            Self::Cells { number, first } => {
                format!("{number} cells differ, {marked}. The first is {first:?}.")
            }
        }
    }
}

fn misshapen(expected: &Rows, actual: &Rows, sides: Sides) -> Option<String> {
    let other = if sides == Sides::ANSWERS {
        "should have"
    } else {
        "`right` has"
    };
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
            "Row {row} of {} has {}, and {other} {}.",
            sides.subject().to_lowercase(),
            count(actual[row].len(), "cell"),
            expected[row].len()
        )),
        None if expected.len() == actual.len() => None,
        _ => Some(format!(
            "{} has {}, and {other} {}.",
            sides.subject(),
            shape(actual),
            shape(expected)
        )),
    }
}

/// At most `room` of `0..length`, with `focus` among them.
pub fn window(length: usize, room: usize, focus: usize) -> Range<usize> {
    let start = if focus < room {
        0
    } else {
        (focus - room / 2).min(length.saturating_sub(room))
    };
    start..length.min(start + room)
}
