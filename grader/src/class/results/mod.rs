//! What is stored about one student: what checking found, and what the staff have said.
//!
//! The staff's [`marks`] are entries, each with an [`effect`]. [`reckoning`] applies entries to
//! points, and [`grade`] works out each exercise's grade and the total from that. What cannot be
//! known is a [`question`], which empties one student's grade and has its answer in its text.

pub mod effect;
#[cfg(test)]
pub mod examples;
pub mod grade;
pub mod marks;
pub mod question;
pub mod reckoning;

use crate::checking::staleness::{Basis, Inputs, Setup};
use crate::class::intake::SubmissionNote;
use crate::confine::{Confinement, Refusal};
use crate::course::Sources;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::json::ExerciseReport;
use crate::support::digest::Digest;
use marks::{StaffMarks, TotalMarks};
use question::IdentityDoubt;
use serde::{Deserialize, Serialize, Serializer, ser::Error};
use std::collections::BTreeMap;

/// The version of the staff's files in an output folder. A change to a stored type raises it.
pub const FORMAT: u32 = 3;
const VERSION_DIGITS: usize = 10;

/// One student's result. It is for the staff only, as it has hidden failures in full.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudentResult {
    pub format: u32,
    pub student: String,
    pub platform_id: Option<String>,
    pub late: bool,
    /// Whether they are on the roster, with nothing handed in.
    pub missing: bool,
    /// Whether there is a roster, and it lacks them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unlisted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<IdentityDoubt>,
    /// The stored submission that was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<WorkId>,
    /// The notes on the submission's files.
    #[serde(rename = "notes")]
    pub submission_notes: Vec<SubmissionNote>,
    pub sources_hash: String,
    pub marked_with: Conditions,
    /// There is one for each exercise of the run, in its order.
    pub exercises: Vec<ExerciseResult>,
    #[serde(default, skip_serializing_if = "TotalMarks::is_empty")]
    pub total_marks: TotalMarks,
}

/// The digest that a submission's files are stored under.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WorkId(pub String);

/// A digest of one exercise's code. It starts with a letter, so that a spreadsheet leaves it alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CodeVersion(pub String);

/// All that a grade depends on besides the student's code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub course_version: String,
    pub seed: u32,
    pub generator_seed: u64,
    pub private_inputs: bool,
    pub toolchain: String,
    pub grader: String,
    pub confinement: Confinement,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExerciseResult {
    pub id: String,
    pub name: String,
    /// What the exercise is worth, with its groups that people mark, excused or not.
    pub max_score: u32,
    pub state: ExerciseState,
    #[serde(default, skip_serializing_if = "StaffMarks::is_plain")]
    pub marks: StaffMarks,
    pub basis: Basis,
    /// The text of each file, by its path within the exercise's folder.
    pub sources: BTreeMap<String, String>,
    /// This report has hidden cases in full. Only a `Marked` exercise has reports.
    pub report: Option<ExerciseReport>,
    pub report_without_hidden: Option<ExerciseReport>,
    /// The verdict that the reports were made from, with hidden cases in full. Pages draw failures from
    /// it, and pair its cases with the report's by position. It is not kept if every case passes.
    /// Without it, pages show the report's own text.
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
pub enum ExerciseState {
    /// Its code has been checked, and earns what its report says.
    Marked,
    /// Nothing was handed in for it, so it scores 0.
    NoFiles,
    /// It is still the stub, so it scores 0.
    Untouched,
    /// There are two candidates, refused files, work in a file that is not built, or a doubt whether there
    /// is any. It has no grade.
    Undecided,
    /// This work has not been checked against the course as it is now. It has no grade.
    Unchecked,
    /// It failed after the sandbox had refused it something, so it may be right. It has no grade.
    Refused { refusal: Refusal, score: u32 },
    /// The machine or the course is at fault, in the way that this says. It has no grade.
    Fault(String),
}

impl Conditions {
    pub fn have_the_same_inputs(&self, other: &Self) -> bool {
        self.generator_seed == other.generator_seed && self.private_inputs == other.private_inputs
    }
}

impl ExerciseState {
    /// Says whether it is certain that there is nothing to mark.
    pub fn is_without_work(&self) -> bool {
        matches!(self, Self::NoFiles | Self::Untouched)
    }
}

impl StudentResult {
    pub fn exercise(&self, id: &str) -> Option<&ExerciseResult> {
        self.exercises.iter().find(|exercise| exercise.id == id)
    }

    /// Says what the staff should know of who this is, and of their files.
    pub fn staff_notes(&self) -> Vec<String> {
        let unlisted = self.is_unlisted.then(|| "not on the roster".into());
        let doubt = self.doubt.as_ref().map(|doubt| doubt.note(&self.student));
        let on_files = self.submission_notes.iter().map(ToString::to_string);
        unlisted.into_iter().chain(doubt).chain(on_files).collect()
    }
}

impl ExerciseResult {
    /// Gives what the result follows from, if it was reached under these conditions.
    pub fn inputs(&self, conditions: &Conditions) -> Inputs {
        Inputs {
            basis: self.basis.clone(),
            setup: Setup {
                generator_seed: conditions.generator_seed,
                has_private_inputs: conditions.private_inputs,
                toolchain: conditions.toolchain.clone(),
                grader: conditions.grader.clone(),
                confinement: conditions.confinement,
            },
        }
    }

    /// Gives what the code earns, before any adjustment.
    pub fn earned(&self) -> Option<u32> {
        match self.state {
            ExerciseState::Marked => self.report.as_ref().map(|report| report.score),
            ExerciseState::NoFiles | ExerciseState::Untouched => Some(0),
            ExerciseState::Undecided
            | ExerciseState::Unchecked
            | ExerciseState::Refused { .. }
            | ExerciseState::Fault(_) => None,
        }
    }

    pub fn code_version(&self) -> CodeVersion {
        CodeVersion::of(&self.sources)
    }
}

impl CodeVersion {
    pub fn of(texts: &BTreeMap<String, String>) -> Self {
        let digest = Digest::of_bytes(serde_json::to_vec(texts).unwrap_or_default());
        Self(format!("v{}", &digest.to_string()[..VERSION_DIGITS]))
    }
}

/// Gives the files as people are shown them. Saved marks name versions that are digests of these
/// texts, so their form must not change.
pub fn readable_texts(sources: &Sources) -> BTreeMap<String, String> {
    let text = |bytes| {
        let text = String::from_utf8_lossy(bytes);
        text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
    };
    let files = sources.0.iter();
    (files.map(|(name, bytes)| (name.clone(), text(bytes)))).collect()
}

/// Results are indented for people to read, which would give each cell of a grid a line.
fn on_one_line<S: Serializer>(value: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
    let compact = serde_json::value::to_raw_value(value).map_err(S::Error::custom)?;
    compact.serialize(out)
}
