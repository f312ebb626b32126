//! What is stored about one student: what checking found, and what the staff have said.

pub mod effect;
pub mod marks;
pub mod question;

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

/// The version of the staff's files in an output folder.
pub const FORMAT: u32 = 3;
const VERSION_DIGITS: usize = 10;

/// For staff only: it has hidden failures in full.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudentResult {
    pub format: u32,
    pub student: String,
    pub platform_id: Option<String>,
    pub late: bool,
    /// On the roster, with nothing handed in.
    pub missing: bool,
    /// Whether there is a roster, and it lacks them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unlisted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<IdentityDoubt>,
    /// The stored submission that was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<WorkId>,
    /// About the submission as a whole. They may name its files, so they are for staff.
    pub notes: Vec<SubmissionNote>,
    pub sources_hash: String,
    pub marked_with: Conditions,
    /// One for each exercise of the run, in its order.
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
pub enum ExerciseState {
    Marked,
    /// Scores 0.
    NoFiles,
    /// Still the stub. Scores 0.
    Untouched,
    /// Two candidates, refused files, work in a file that is not built, or a doubt whether there
    /// is any. It has no grade.
    Undecided,
    /// This work has not been checked against the course as it is now. It has no grade.
    Unchecked,
    /// It failed after the sandbox had refused it something, so it may be right. It has no grade.
    Refused {
        refusal: Refusal,
        score: u32,
    },
    /// The machine's or the course's, with what was said about it. It has no grade.
    Fault(String),
}

impl Conditions {
    pub fn have_the_same_inputs(&self, other: &Self) -> bool {
        self.generator_seed == other.generator_seed && self.private_inputs == other.private_inputs
    }
}

impl ExerciseState {
    /// Whether it is certain that there is nothing to mark.
    pub fn is_without_work(&self) -> bool {
        matches!(self, Self::NoFiles | Self::Untouched)
    }
}

impl StudentResult {
    /// What the staff should know of who this is, and of their files.
    pub fn staff_notes(&self) -> Vec<String> {
        let unlisted = self.is_unlisted.then(|| "not on the roster".into());
        let doubt = self.doubt.as_ref().map(|doubt| doubt.note(&self.student));
        let on_files = self.notes.iter().map(ToString::to_string);
        unlisted.into_iter().chain(doubt).chain(on_files).collect()
    }
}

impl ExerciseResult {
    /// What it follows from, if it was reached under these conditions.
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

    /// What the code earns, before any adjustment.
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

/// For people to read, so a file that is not UTF-8 is there too, as far as it can be.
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
