//! The grids that one call has passed to `show`, as a film of values being placed and taken back.

use crate::course::values::value::{Rows, Value};
use crate::support::words::{count, join};
use grader_kit::harness::record::MAX_PICTURES;
use std::cmp::Reverse;

/// A search of more steps than this is too long to follow one step at a time.
const FOLLOWABLE_STEPS: usize = 150;
/// A caption counts more changes than this, and does not list them.
const MAX_LISTED_CHANGES: usize = 2;
/// What the kit's grids hold in a cell that has no value.
const EMPTY: i64 = 0;

/// One grid as the kit sends it.
pub type Picture = Vec<Vec<i64>>;

pub struct Film {
    /// The start, and then one frame for each step.
    frames: Vec<Picture>,
    /// How many cells are filled in each frame.
    pub(super) filled: Vec<usize>,
    moves: MoveCount,
    /// Whether the call went on past the kit's limit of pictures.
    is_cut: bool,
    /// Whether the first frame is the grid as it was before the code showed any.
    starts_unshown: bool,
}

/// A cell that differs from the frame before.
#[derive(Clone, Copy)]
pub struct CellChange {
    /// The row and the column.
    pub cell: (usize, usize),
    from: i64,
    to: i64,
}

/// Writing over a value counts both as placing one and as taking one back.
#[derive(Clone, Copy, Default)]
pub struct MoveCount {
    pub placed: usize,
    pub taken_back: usize,
}

impl Film {
    /// The film starts from the argument that has the pictures' shape, if there is one. A call that
    /// shows nothing has no film.
    pub fn new(mut frames: Vec<Picture>, args: &[Value]) -> Option<Self> {
        let is_cut = frames.len() >= MAX_PICTURES;
        let first = frames.first()?;
        let start = picture_before(first, args).filter(|start| start != first);
        let starts_unshown = start.is_some();
        frames.splice(0..0, start);
        let changes = frames
            .windows(2)
            .flat_map(|pair| changes_between(&pair[0], &pair[1]));
        Some(Self {
            moves: MoveCount::of(changes),
            filled: frames.iter().map(filled_cells).collect(),
            frames,
            is_cut,
            starts_unshown,
        })
    }

    /// The number of steps, which is also the position of the last frame.
    pub fn steps(&self) -> usize {
        self.frames.len() - 1
    }

    /// How many grids the code has shown up to a step.
    pub fn pictures_at(&self, step: usize) -> usize {
        step + usize::from(!self.starts_unshown)
    }

    /// The step at which the code has shown this many grids.
    pub fn step_after(&self, pictures: usize) -> usize {
        pictures
            .saturating_sub(self.pictures_at(0))
            .min(self.steps())
    }

    /// Says what is missing from the film, if anything is.
    pub fn note(&self) -> Option<String> {
        self.is_cut.then(|| {
            format!(
                "The recording stopped at its limit of {MAX_PICTURES} frames; later steps are not here."
            )
        })
    }

    /// Ranks films for showing. Best is the search that goes back most, among those that get
    /// somewhere and are short enough to follow. Next is the shortest that goes back at all.
    pub fn instructiveness(&self) -> impl Ord + use<> {
        let MoveCount { placed, taken_back } = self.moves;
        let is_followable = self.steps() <= FOLLOWABLE_STEPS;
        let gets_somewhere = placed > taken_back;
        let interest = is_followable.then_some((gets_somewhere, taken_back, self.steps()));
        (taken_back > 0, interest, Reverse(self.steps()))
    }

    pub fn summary(&self) -> String {
        format!(
            "{}: {} placed, {} taken back.",
            count(self.steps(), "step"),
            count(self.moves.placed, "value"),
            self.moves.taken_back
        )
    }

    /// The next step after this one that takes something back.
    pub fn next_taking_back(&self, step: usize) -> Option<usize> {
        let takes_back = |&later: &usize| self.changes(later).iter().any(CellChange::takes_back);
        (step + 1..=self.steps()).find(takes_back)
    }

    pub(super) fn rows(&self, step: usize) -> Rows {
        let widened = |row: &Vec<i64>| row.iter().map(|&cell| cell.into()).collect();
        self.frames[step].iter().map(widened).collect()
    }

    pub(super) fn changes(&self, step: usize) -> Vec<CellChange> {
        changes_between(&self.frames[step.saturating_sub(1)], &self.frames[step])
    }

    /// Says what happens in a step.
    pub(super) fn caption(&self, step: usize) -> String {
        let changes = self.changes(step);
        match changes.len() {
            0 if step == 0 => "the start".into(),
            0 => "nothing changed".into(),
            1..=MAX_LISTED_CHANGES => join(changes.iter().map(CellChange::in_words), "; "),
            _ => {
                let MoveCount { placed, taken_back } = MoveCount::of(changes);
                format!("placed {}, took back {taken_back}", count(placed, "value"))
            }
        }
    }
}

impl CellChange {
    pub fn takes_back(&self) -> bool {
        self.from != EMPTY
    }

    fn in_words(&self) -> String {
        let Self { cell, from, to } = *self;
        match (from, to) {
            (EMPTY, _) => format!("placed {to} at {cell:?}"),
            (_, EMPTY) => format!("took back {from} from {cell:?}"),
            _ => format!("took back {from} and placed {to} at {cell:?}"),
        }
    }
}

impl MoveCount {
    pub fn of(changes: impl IntoIterator<Item = CellChange>) -> Self {
        let mut moves = Self::default();
        for change in changes {
            moves.placed += usize::from(change.to != EMPTY);
            moves.taken_back += usize::from(change.takes_back());
        }
        moves
    }
}

fn changes_between(before: &Picture, after: &Picture) -> Vec<CellChange> {
    let mut changes = Vec::new();
    for (row, cells) in after.iter().enumerate() {
        for (col, &to) in cells.iter().enumerate() {
            let old = before.get(row).and_then(|cells| cells.get(col));
            let from = old.copied().unwrap_or(EMPTY);
            if from != to {
                let cell = (row, col);
                changes.push(CellChange { cell, from, to });
            }
        }
    }
    changes
}

/// The grid as it was before the first picture, if that can be told.
fn picture_before(first: &Picture, args: &[Value]) -> Option<Picture> {
    let has_same_shape = |grid: &Picture| grid.iter().map(Vec::len).eq(first.iter().map(Vec::len));
    let given = args.iter().filter_map(as_picture).find(has_same_shape);
    // One filled cell is the first step from an empty grid.
    let empty = || first.iter().map(|row| vec![EMPTY; row.len()]).collect();
    given.or_else(|| (filled_cells(first) == 1).then(empty))
}

fn as_picture(value: &Value) -> Option<Picture> {
    let narrowed = |row: Vec<i128>| row.into_iter().map(|cell| cell.try_into().ok()).collect();
    value.as_rows()?.into_iter().map(narrowed).collect()
}

fn filled_cells(picture: &Picture) -> usize {
    let cells = picture.iter().flatten();
    cells.filter(|&&cell| cell != EMPTY).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A film of grids with one row.
    fn film(rows: &[[i64; 3]]) -> Film {
        Film::new(rows.iter().map(|row| vec![row.to_vec()]).collect(), &[]).unwrap()
    }

    #[test]
    fn each_step_says_what_is_placed_and_taken_back() {
        let film = film(&[[5, 0, 0], [6, 0, 0], [0, 0, 0], [1, 2, 3]]);
        let captions: Vec<String> = (0..=film.steps()).map(|step| film.caption(step)).collect();
        assert_eq!(
            captions,
            [
                "the start",
                "placed 5 at (0, 0)",
                "took back 5 and placed 6 at (0, 0)",
                "took back 6 from (0, 0)",
                "placed 3 values, took back 0",
            ]
        );
        assert_eq!(film.summary(), "4 steps: 5 values placed, 2 taken back.");
        assert_eq!(film.next_taking_back(0), Some(2));
        assert_eq!(film.next_taking_back(3), None);
    }

    #[test]
    fn a_search_that_goes_back_teaches_more_than_a_longer_one_that_does_not() {
        let straight = film(&[[1, 0, 0], [1, 2, 0], [1, 2, 3]]);
        assert!(film(&[[1, 0, 0], [2, 0, 0]]).instructiveness() > straight.instructiveness());
    }
}
