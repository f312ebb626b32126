//! How much room a report has, and how much it shows.

use crate::course::id::ExerciseId;
use std::{env, io};

const DEFAULT_WIDTH: usize = 80;
/// Drawings count on this much.
const MIN_WIDTH: usize = 40;
const MAX_WIDTH: usize = 400;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub width: usize,
    /// Whether grids get block lines.
    pub blocks: bool,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub width: usize,
    /// Every failure in full, not only the first.
    pub all: bool,
    /// The flags that make `grader check` look at the same code again.
    pub flags: String,
}

impl Options {
    /// The command that shows what this report leaves out.
    pub(super) fn command_for_all(&self, id: &ExerciseId) -> String {
        format!("grader check {}{} --all", id.digits(), self.flags)
    }
}

/// `COLUMNS`, else the terminal's width, else 80.
pub fn width() -> usize {
    let given = env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let measured = || terminal_size::terminal_size_of(io::stdout()).map(|(wide, _)| wide.0.into());
    let width = given.or_else(measured).unwrap_or(DEFAULT_WIDTH);
    width.clamp(MIN_WIDTH, MAX_WIDTH)
}
