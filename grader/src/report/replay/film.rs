//! The pictures that one call showed, as a film of cells being placed and taken back.

use crate::course::values::value::{Rows, Value};
use crate::support::words::{count, join};
use grader_kit::harness::record::MAX_PICTURES;
use std::cmp::Reverse;

/// A search of more steps than this is too long to follow one step at a time.
const FOLLOWABLE_STEPS: usize = 150;
/// More changes than this in one step are counted, not listed.
const LISTED_CHANGES: usize = 2;

pub type Picture = Vec<Vec<i64>>;

pub struct Film {
    pub title: String,
    /// What else to know, such as how the call ended.
    pub notes: Vec<String>,
    pub blocks: bool,
    /// The start, then one for each step.
    pub(super) frames: Vec<Picture>,
    pub(super) filled: Vec<usize>,
    placed: usize,
    taken_back: usize,
}

/// A cell that differs from the frame before. 0 is empty.
#[derive(Clone, Copy)]
pub struct Change {
    pub cell: (usize, usize),
    pub from: i64,
    pub to: i64,
}

impl Film {
    /// The film starts from the argument that has the pictures' shape, if there is one.
    pub fn new(mut frames: Vec<Picture>, args: &[Value], blocks: bool) -> Option<Self> {
        let first = frames.first()?;
        let mut notes = Vec::new();
        if frames.len() >= MAX_PICTURES {
            notes.push(format!(
                "The recording stopped at its limit of {MAX_PICTURES} frames; later steps are not here."
            ));
        }
        if let Some(start) = start(first, args).filter(|start| start != first) {
            frames.insert(0, start);
        }
        let mut replay = Self {
            title: String::new(),
            notes,
            blocks,
            filled: frames.iter().map(filled).collect(),
            frames,
            placed: 0,
            taken_back: 0,
        };
        for step in 1..=replay.steps() {
            let (placed, taken_back) = tally(&replay.changes(step));
            replay.placed += placed;
            replay.taken_back += taken_back;
        }
        Some(replay)
    }

    /// Also the number of the last frame.
    pub fn steps(&self) -> usize {
        self.frames.len() - 1
    }

    /// Greatest for the search that goes back most, among those that get somewhere and are short
    /// enough to follow; failing that, for the shortest that goes back at all.
    pub fn instructiveness(&self) -> impl Ord + use<> {
        let followable = self.steps() <= FOLLOWABLE_STEPS;
        let gets_somewhere = self.placed > self.taken_back;
        let interest = followable.then_some((gets_somewhere, self.taken_back, self.steps()));
        (self.taken_back > 0, interest, Reverse(self.steps()))
    }

    pub fn summary(&self) -> String {
        format!(
            "{}: {} placed, {} taken back.",
            count(self.steps(), "step"),
            count(self.placed, "value"),
            self.taken_back
        )
    }

    /// The next step after this one that takes something back.
    pub fn next_taking_back(&self, step: usize) -> Option<usize> {
        (step + 1..=self.steps()).find(|&step| tally(&self.changes(step)).1 > 0)
    }

    pub(super) fn changes(&self, step: usize) -> Vec<Change> {
        let (before, now) = (&self.frames[step.saturating_sub(1)], &self.frames[step]);
        let mut changes = Vec::new();
        for (row, cells) in now.iter().enumerate() {
            for (col, &to) in cells.iter().enumerate() {
                let from = before.get(row).and_then(|cells| cells.get(col));
                let (cell, from) = ((row, col), from.copied().unwrap_or(0));
                changes.extend((from != to).then_some(Change { cell, from, to }));
            }
        }
        changes
    }

    /// What happened in a step, in words.
    pub(super) fn caption(&self, step: usize) -> String {
        let changes = self.changes(step);
        let said = |&Change { cell, from, to }: &Change| match (from, to) {
            (0, _) => format!("placed {to} at {cell:?}"),
            (_, 0) => format!("took back {from} from {cell:?}"),
            _ => format!("took back {from} and placed {to} at {cell:?}"),
        };
        match changes.len() {
            0 if step == 0 => "the start".into(),
            0 => "nothing changed".into(),
            1..=LISTED_CHANGES => join(changes.iter().map(said), "; "),
            _ => {
                let (placed, taken_back) = tally(&changes);
                format!("placed {}, took back {taken_back}", count(placed, "value"))
            }
        }
    }
}

/// The picture before the `first`, if it can be told.
fn start(first: &Picture, args: &[Value]) -> Option<Picture> {
    let narrow = |rows: Rows| -> Option<Picture> {
        let row = |row: Vec<i128>| row.into_iter().map(|cell| cell.try_into().ok()).collect();
        rows.into_iter().map(row).collect()
    };
    let mut grids = args.iter().filter_map(|value| narrow(value.as_rows()?));
    let given = grids.find(|grid| grid.iter().map(Vec::len).eq(first.iter().map(Vec::len)));
    // One filled cell is the first step from an empty grid.
    let empty = || first.iter().map(|row| vec![0; row.len()]).collect();
    given.or_else(|| (filled(first) == 1).then(empty))
}

fn filled(picture: &Picture) -> usize {
    picture.iter().flatten().filter(|&&cell| cell != 0).count()
}

/// How many values were placed, and how many taken back. Writing over one is both.
pub fn tally(changes: &[Change]) -> (usize, usize) {
    let placed = changes.iter().filter(|change| change.to != 0);
    let taken_back = changes.iter().filter(|change| change.from != 0);
    (placed.count(), taken_back.count())
}

pub fn as_rows(picture: &Picture) -> Rows {
    let row = |row: &Vec<i64>| row.iter().map(|&cell| cell.into()).collect();
    picture.iter().map(row).collect()
}
