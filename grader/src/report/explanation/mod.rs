//! What a report says about a failure, as a list of [`Block`]s in no format yet. The terminal and
//! the pages only lay these out, so both tell the same things in the same words.
//!
//! [`failure`] puts the list together. The other files each make the blocks for one part of it.

pub mod comparison;
pub mod compiler;
pub mod difference;
pub mod failure;
pub mod grid;
mod input;
mod program;
pub mod unseen;
pub mod value;

pub use crate::report::wording::Sides;

use difference::{ItemDifference, LineDifference};
use grid::{Grid, GridMismatch};

/// One piece of an explanation. Blocks can be hashed, so that a page holds equal ones only once.
#[derive(Hash)]
pub enum Block {
    /// What follows is another matter.
    Gap,
    Paragraph(String),
    /// A sentence of less weight than a paragraph.
    Remark(String),
    /// A call, or the command that starts a program.
    Call(String),
    /// A file and a line.
    Location(String),
    /// The name of the part of an answer that the next blocks are about.
    Heading(String),
    /// The name of a part that the answer lacks.
    Absent(String),
    Value {
        title: String,
        text: String,
    },
    /// One of two values or signatures that stand above each other.
    Side {
        label: &'static str,
        /// The columns that both labels are padded to, so that the texts line up.
        label_width: usize,
        text: String,
    },
    /// Text that keeps its lines.
    Quote {
        title: String,
        lines: Vec<String>,
    },
    /// Grids that stand beside each other, if there is room.
    Grids(Vec<Grid>),
    GridMismatch(GridMismatch),
    /// The place to say how grids show a 0, if one has.
    GridLegend,
    Items(ItemDifference),
    Lines(LineDifference),
    /// A message of the compiler's, or one in its style. Its lines are laid out already.
    CompilerMessage(Vec<String>),
    Hint {
        label: &'static str,
        text: String,
    },
}

/// One thing for each side of a comparison.
#[derive(Clone, Copy, Hash)]
pub struct Both<T> {
    pub expected: T,
    pub actual: T,
}

impl<T> Both<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Both<U> {
        Both {
            expected: change(self.expected),
            actual: change(self.actual),
        }
    }

    pub fn as_ref(&self) -> Both<&T> {
        Both {
            expected: &self.expected,
            actual: &self.actual,
        }
    }

    /// Goes through the expected side and then the actual one.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.expected, &self.actual].into_iter()
    }
}
