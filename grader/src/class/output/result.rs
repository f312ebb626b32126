//! What is stored about one student.

use crate::checking::staleness::{Basis, Inputs, Setup};
use crate::confine::Confinement;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::json::ExerciseReport;
use serde::{Deserialize, Serialize, Serializer, ser::Error};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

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
    /// What the exercise is worth, excused or not.
    pub max_score: u32,
    pub state: State,
    pub adjustment: Option<Adjustment>,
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

/// What stands in an exercise's cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Points(u32),
    Excused,
    /// Someone must look. It is never a zero.
    Pending,
}

impl StudentResult {
    /// There is none while a grade is pending: a sum without it would count it as 0.
    pub fn total(&self) -> Option<u32> {
        let points = |exercise: &ExerciseResult| match exercise.mark() {
            Mark::Points(points) => Some(points),
            Mark::Excused => Some(0),
            Mark::Pending => None,
        };
        self.exercises.iter().map(points).sum()
    }

    /// Without what is excused.
    pub fn max(&self) -> u32 {
        let counted = self.exercises.iter();
        counted
            .filter(|exercise| exercise.mark() != Mark::Excused)
            .map(|exercise| exercise.max_score)
            .sum()
    }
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

    pub fn mark(&self) -> Mark {
        let award = self.adjustment.as_ref().map(|adjustment| adjustment.award);
        match (award, self.earned()) {
            (Some(Award::Excused), _) => Mark::Excused,
            (Some(Award::Points(points)), _) | (None, Some(points)) => Mark::Points(points),
            (Some(Award::Deduction(less)), Some(points)) => {
                Mark::Points(points.saturating_sub(less))
            }
            (_, None) => Mark::Pending,
        }
    }
}

impl Mark {
    pub fn points(self) -> Option<u32> {
        match self {
            Self::Points(points) => Some(points),
            Self::Excused | Self::Pending => None,
        }
    }
}

impl Display for Mark {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Points(points) => write!(f, "{points}"),
            Self::Excused => f.write_str("excused"),
            Self::Pending => Ok(()),
        }
    }
}

impl Display for Award {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Points(points) => write!(f, "set to {points}"),
            Self::Deduction(points) => write!(f, "{points} taken off"),
            Self::Excused => f.write_str("excused"),
        }
    }
}

impl Display for Adjustment {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &*self.reason {
            "" => write!(f, "{}", self.award),
            reason => write!(f, "{}, {reason}", self.award),
        }
    }
}

/// Results are indented for people to read, which would give each cell of a grid a line.
fn on_one_line<S: Serializer>(value: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
    let compact = serde_json::value::to_raw_value(value).map_err(S::Error::custom)?;
    compact.serialize(out)
}
