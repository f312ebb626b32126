//! What is stored about one student.

use super::marks::{Entry, StaffMarks};
use crate::checking::staleness::{Basis, Inputs, Setup};
use crate::confine::Confinement;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::json::ExerciseReport;
use serde::{Deserialize, Serialize, Serializer, ser::Error};
use std::collections::BTreeMap;

/// Of the files in an output folder.
pub const FORMAT: u32 = 1;

/// For staff only: it has hidden failures in full.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StudentResult {
    pub format: u32,
    pub student: String,
    pub platform_id: Option<String>,
    pub late: bool,
    /// On the roster, with nothing handed in.
    pub missing: bool,
    /// About the submission as a whole. They may name its files, so they are for staff.
    pub notes: Vec<String>,
    pub sources_hash: String,
    pub marked_with: Conditions,
    /// One for each exercise of the run, in its order.
    pub exercises: Vec<ExerciseResult>,
    /// The adjustments of the total, and comments on the work as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub total_entries: Vec<Entry>,
}

/// All that a grade depends on besides the student's code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub course_version: String,
    pub seed: u32,
    pub generator_seed: u64,
    pub toolchain: String,
    pub grader: String,
    pub confinement: Confinement,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ExerciseResult {
    pub id: String,
    pub name: String,
    /// What the exercise is worth, with its groups that people mark, excused or not.
    pub max_score: u32,
    pub state: State,
    /// Its only adjustment, if that is a whole number. Read [`Self::marks`] instead.
    pub adjustment: Option<Adjustment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub staff: Option<StaffMarks>,
    pub basis: Basis,
    /// Text by path within the exercise's folder.
    pub sources: BTreeMap<String, String>,
    /// With hidden cases in full. Only a `Marked` exercise has reports.
    pub report: Option<ExerciseReport>,
    pub report_without_hidden: Option<ExerciseReport>,
    /// What the reports and the pages are drawn from, with hidden cases in full. It is there if
    /// a case fails, unless an earlier release wrote this result.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "on_one_line"
    )]
    pub verdict: Option<ExerciseVerdict>,
    /// Whether a failure's faulty line is searched for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_located: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Marked,
    /// Scores 0.
    NoFiles,
    /// Still the stub. Scores 0.
    Untouched,
    /// Two candidates, refused files, or work in a file that is not built. It has no grade.
    Undecided,
    /// The machine's or the course's, with what was said about it. It has no grade.
    Fault(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub award: Award,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Award {
    /// In place of what the code earns.
    Points(u32),
    /// Taken off what the code earns, down to 0.
    Deduction(u32),
    Excused,
}

impl ExerciseResult {
    /// What it follows from, if it was reached under these conditions.
    pub fn inputs(&self, conditions: &Conditions) -> Inputs {
        Inputs {
            basis: self.basis.clone(),
            setup: Setup {
                generator_seed: conditions.generator_seed,
                toolchain: conditions.toolchain.clone(),
                grader: conditions.grader.clone(),
                confinement: conditions.confinement,
            },
        }
    }

    /// What the code earns, before any adjustment.
    pub fn earned(&self) -> Option<u32> {
        match self.state {
            State::Marked => self.report.as_ref().map(|report| report.score),
            State::NoFiles | State::Untouched => Some(0),
            State::Undecided | State::Fault(_) => None,
        }
    }
}

/// Results are indented for people to read, which would give each cell of a grid a line.
fn on_one_line<S: Serializer>(value: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
    let compact = serde_json::value::to_raw_value(value).map_err(S::Error::custom)?;
    compact.serialize(out)
}
