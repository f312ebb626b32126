//! What the staff have said of one student's work.

use super::effect::Effect;
use super::question::MarkQuestion;
use crate::course::rubric::Weighting;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

/// How one exercise counts for one student.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StaffMarks {
    pub weighting: Weighting,
    /// What each group that people mark is worth.
    pub groups: BTreeMap<String, u32>,
    pub entries: Vec<MarkEntry>,
    pub question: Option<MarkQuestion>,
    /// Whether the work may be someone else's, or the student may have other marks.
    pub is_in_doubt: bool,
}

/// The adjustments of the total, and comments on the work as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TotalMarks {
    /// An assignment only gains exercises, so each of these covers more than the one before.
    pub subtotals: Vec<Subtotal>,
    pub question: Option<MarkQuestion>,
}

/// The entries that were given while the assignment had these exercises.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subtotal {
    pub covers: BTreeSet<String>,
    pub entries: Vec<MarkEntry>,
}

/// An adjustment, a remark or a comment. A remark has its rubric's points and text.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct MarkEntry {
    pub id: String,
    #[serde(rename = "points")]
    pub effect: Effect,
    pub reason: String,
    pub group: Option<String>,
    pub remark: Option<String>,
    pub place: Option<CodeRange>,
    /// Whether it was made on other code than the present, and has not been confirmed since.
    pub is_outdated: bool,
}

/// The lines of a student's code that an entry is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CodeRange {
    /// The file's path within the exercise's folder.
    pub file: String,
    pub first_line: u32,
    pub last_line: u32,
}

impl StaffMarks {
    pub fn outside_groups(&self) -> impl Iterator<Item = &MarkEntry> {
        self.entries.iter().filter(|entry| entry.group.is_none())
    }

    pub fn adjustments(&self) -> impl Iterator<Item = &MarkEntry> {
        self.outside_groups()
            .filter(|entry| entry.effect.changes_points())
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

impl TotalMarks {
    pub fn is_empty(&self) -> bool {
        self.subtotals.is_empty() && self.question.is_none()
    }
}

impl Display for CodeRange {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (self.first_line, self.last_line) {
            (first, last) if first == last => write!(f, "{}, line {first}", self.file),
            (first, last) => write!(f, "{}, lines {first}–{last}", self.file),
        }
    }
}
