//! Replays one call, in a terminal or as a page: its `lines`, and the `frames` of the grids that
//! it has passed to `show`.

pub(crate) mod film;
mod grids;
pub mod html;
pub(crate) mod json;
pub(crate) mod lines;
pub(crate) mod screen;
pub mod terminal;

pub use film::Film;

use crate::support::words::count;
use lines::LineReplay;

/// All that is known of one call. It has lines, a film, or both.
#[derive(Clone, Copy)]
pub(crate) struct RecordedCall<'a> {
    pub title: &'a str,
    /// How the call ends, and what is missing from the recording.
    pub notes: &'a [String],
    pub blocks: bool,
    pub lines: Option<&'a LineReplay>,
    pub film: Option<&'a Film>,
}

impl RecordedCall<'_> {
    /// A sentence to a line.
    pub fn summary(&self) -> Vec<String> {
        let steps = |lines: &LineReplay| count(lines.trace.last().number, "step");
        let lines = self.lines.map(|it| format!("{}, line by line.", steps(it)));
        let film = self.film.map(|it| format!("Shown grids, {}", it.summary()));
        let notes = self.notes.iter().cloned();
        lines.into_iter().chain(film).chain(notes).collect()
    }
}
