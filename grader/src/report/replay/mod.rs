//! Replays one call, in a terminal or as a page.
//!
//! A call has two tracks. Its [`lines`] are the steps of its recording, with the [`backtracks`]
//! among them, the [`variables`] and the [`shown_grid`] of each, and the [`jumps`] between them.
//! Its [`film`] is the grids that the code has passed to
//! `show`. In a terminal, [`screen`] draws the lines and [`terminal`] the film. [`html`] puts both
//! into a page, and [`json`] gives the lines to other programs.

pub(crate) mod backtracks;
pub(crate) mod film;
mod grids;
pub mod html;
pub(crate) mod json;
pub(crate) mod jumps;
pub(crate) mod lines;
pub(crate) mod screen;
mod shown_grid;
pub mod terminal;
mod variables;

pub use film::Film;

use crate::support::words::count;
use lines::LineReplay;

/// All that is known of one call. It has lines, a film, or both.
#[derive(Clone, Copy)]
pub(crate) struct RecordedCall<'a> {
    pub title: &'a str,
    /// How the call ends, and what is missing from the recording.
    pub notes: &'a [String],
    /// Whether grids are drawn with block lines.
    pub blocks: bool,
    pub lines: Option<&'a LineReplay>,
    pub film: Option<&'a Film>,
}

impl RecordedCall<'_> {
    /// One sentence for each track, and then the notes.
    pub fn summary(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if let Some(lines) = self.lines {
            let steps = count(lines.total_steps(), "step");
            sentences.push(format!("{steps}, line by line."));
        }
        if let Some(film) = self.film {
            sentences.push(format!("Shown grids, {}", film.summary()));
        }
        sentences.extend_from_slice(self.notes);
        sentences
    }
}
