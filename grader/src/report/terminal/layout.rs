//! How much room a report has, and how much it shows.

use crate::course::ExerciseId;
use crate::report::explanation::failure::CauseOrder;
use std::{env, io};

const DEFAULT_WIDTH: usize = 80;
/// Drawings count on having this many columns.
const MIN_WIDTH: usize = 40;
const MAX_WIDTH: usize = 400;

/// What the drawing of a value needs to know.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub width: usize,
    /// Whether grids get block lines.
    pub blocks: bool,
}

/// What the report on a whole check needs to know.
#[derive(Clone, Debug)]
pub struct ReportOptions {
    pub width: usize,
    /// Whether every failure is shown in full, and not only the first.
    pub all_failures: bool,
    /// The flag that makes `grader check` look at the same code again, unless that is the student's.
    pub work_flag: Option<String>,
    pub order: CauseOrder,
}

impl Layout {
    /// Makes the layout for the terminal that the grader prints to.
    pub fn of_terminal(blocks: bool) -> Self {
        let width = width();
        Self { width, blocks }
    }
}

impl ReportOptions {
    /// Makes the options of a plain `grader check`.
    pub fn at_width(width: usize) -> Self {
        Self {
            width,
            all_failures: false,
            work_flag: None,
            order: CauseOrder::Last,
        }
    }

    /// The command that shows what this report leaves out.
    pub(super) fn command_for_all(&self, id: &ExerciseId) -> String {
        let digits = id.digits();
        match &self.work_flag {
            Some(flag) => format!("grader check {digits} {flag} --all"),
            None => format!("grader check {digits} --all"),
        }
    }
}

/// Returns `COLUMNS` if that is set, or else the terminal's width, or else 80.
pub fn width() -> usize {
    let given = env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let measured = || terminal_size::terminal_size_of(io::stdout()).map(|(wide, _)| wide.0.into());
    let width = given.or_else(measured).unwrap_or(DEFAULT_WIDTH);
    width.clamp(MIN_WIDTH, MAX_WIDTH)
}
