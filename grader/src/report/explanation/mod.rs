//! What a report says about a failure, as a list of blocks. The terminal and the pages only lay
//! these out, so both tell the same things in the same words.

pub mod comparison;
pub mod compiler;
pub mod difference;
pub mod failure;
pub mod grid;
mod marked_line;
pub mod program;
pub mod unseen;
pub mod value;

use crate::course::Value;
use crate::judge::verdict::{Difference, Fault, Subject, TestFailure};
use difference::{ItemDifference, LineDifference};
use grid::{Grid, Mismatch};
use serde::Serialize;

/// What two values that differ are called.
#[derive(Clone, Copy, Hash, PartialEq, Serialize)]
pub struct Sides {
    pub expected: &'static str,
    pub actual: &'static str,
}

impl Sides {
    pub const ANSWERS: Self = Self {
        expected: "expected",
        actual: "yours",
    };
    /// Of an `assert_eq!`, either of which may be the student's.
    pub const ASSERTION: Self = Self {
        expected: "right",
        actual: "left",
    };

    pub fn of(fault: &Fault) -> Self {
        match fault {
            Fault::FailedTest(_) => Self::ASSERTION,
            _ => Self::ANSWERS,
        }
    }

    /// The actual one, at the start of a sentence.
    fn subject(self) -> &'static str {
        if self == Self::ANSWERS {
            "Yours"
        } else {
            "`left`"
        }
    }
}

/// The values that a report sets side by side for this fault.
pub fn compared(fault: &Fault) -> Vec<Difference> {
    let (expected, actual) = match fault {
        Fault::WrongAnswer(differences) => return differences.clone(),
        Fault::MissingPanic { wanted, returned } => (Value::panic(wanted), returned.clone()),
        Fault::WrongPanic { wanted, message } => (Value::panic(wanted), Value::panic(message)),
        Fault::FailedTest(TestFailure::UnequalSides { left, right }) => {
            (right.clone(), left.clone())
        }
        _ => return Vec::new(),
    };
    vec![Difference::unequal(Subject::Result, expected, actual)]
}

#[derive(Hash)]
pub enum Block {
    /// What follows is another matter.
    Gap,
    Paragraph(String),
    /// Of less weight than a paragraph.
    Remark(String),
    Call(String),
    Location(String),
    /// Names the part of an answer that the next blocks are about.
    Heading(String),
    /// The name of a part that the answer lacks.
    Absent(String),
    Value {
        title: String,
        text: String,
    },
    /// One of two values or signatures that stand above each other. Their labels are equally long.
    Side {
        label: String,
        text: String,
    },
    Quote {
        title: String,
        lines: Vec<String>,
    },
    Grids(Vec<Grid>),
    Mismatch(Mismatch),
    /// The place to say how grids show a 0.
    GridLegend,
    Items(ItemDifference),
    Lines(LineDifference),
    /// The compiler's, as it lays them out.
    Warning(Vec<String>),
    Hint {
        label: &'static str,
        text: String,
    },
}
