//! Grids, the cells that are marked in them, and what is said of two that differ.

use super::Sides;
use crate::course::values::value::Rows;
use crate::judge::verdict::{Failure, Subject};
use crate::support::words::count;
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;

/// Each cell is a row and a column.
pub type MarkedCells = BTreeSet<(usize, usize)>;

#[derive(Hash)]
pub struct Grid {
    pub title: String,
    pub rows: Rows,
    pub marked: MarkedCells,
    pub role: GridRole,
    /// The grid whose shape this one should have, if that is another.
    pub like: Option<Rows>,
    /// Whether 0 is a number like any other, and not an empty cell.
    pub shows_zeros: bool,
}

#[derive(Clone, Copy, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GridRole {
    Expected,
    Actual,
    /// The grid is compared with no other. Its marked cells are those that a finding points at.
    Single,
}

/// How a grid differs from the expected one.
#[derive(Hash)]
pub enum GridMismatch {
    /// The sentence names the rows or the sizes that differ.
    Shape(String),
    Cells {
        number: usize,
        first: (usize, usize),
    },
}

impl Grid {
    /// The rows whose shape decides the block lines.
    pub fn like(&self) -> &Rows {
        self.like.as_ref().unwrap_or(&self.rows)
    }
}

impl GridMismatch {
    pub fn of(expected: &Rows, actual: &Rows, differing: &MarkedCells, sides: Sides) -> Self {
        match describe_wrong_shape(expected, actual, sides) {
            Some(sentence) => Self::Shape(sentence),
            None => Self::Cells {
                number: differing.len(),
                first: differing.first().copied().unwrap_or_default(),
            },
        }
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

/// Finds the cells in which two grids differ, including those that only one of them has.
pub fn differing(one: &Rows, other: &Rows) -> MarkedCells {
    let mut cells = MarkedCells::new();
    for row in 0..one.len().max(other.len()) {
        let [own, others] = [one, other].map(|rows| rows.get(row).map_or(&[][..], Vec::as_slice));
        for col in 0..own.len().max(others.len()) {
            if own.get(col) != others.get(col) {
                cells.insert((row, col));
            }
        }
    }
    cells
}

/// Collects the cells that a failure's findings point at in one of the call's grids.
pub fn pointed_at(failure: &Failure, subject: &Subject) -> MarkedCells {
    let findings = failure.findings.iter();
    findings
        .flat_map(|finding| finding.cells_in(subject))
        .copied()
        .collect()
}

/// Chooses at most `room` of the positions `0..length`, with `focus` among them.
pub fn window(length: usize, room: usize, focus: usize) -> Range<usize> {
    let start = if focus < room {
        0
    } else {
        (focus - room / 2).min(length.saturating_sub(room))
    };
    start..length.min(start + room)
}

fn describe_wrong_shape(expected: &Rows, actual: &Rows, sides: Sides) -> Option<String> {
    let subject = sides.subject();
    let should_have = match sides {
        Sides::Answers => "should have",
        Sides::Assertion => "`right` has",
    };
    if expected.len() == actual.len() {
        let row = (0..actual.len()).find(|&row| expected[row].len() != actual[row].len())?;
        if row_length(actual).is_none() {
            return Some(format!(
                "Row {row} of {} has {}, and {should_have} {}.",
                subject.to_lowercase(),
                count(actual[row].len(), "cell"),
                expected[row].len()
            ));
        }
    }
    Some(format!(
        "{subject} has {}, and {should_have} {}.",
        describe_shape(actual),
        describe_shape(expected)
    ))
}

fn describe_shape(rows: &Rows) -> String {
    let height = count(rows.len(), "row");
    match row_length(rows) {
        Some(length) => format!("{height} of {}", count(length, "cell")),
        None => height,
    }
}

/// The length that all rows have, if there is one.
fn row_length(rows: &Rows) -> Option<usize> {
    let length = rows.first()?.len();
    rows.iter().all(|row| row.len() == length).then_some(length)
}
