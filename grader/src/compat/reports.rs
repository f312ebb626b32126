//! Reports and results without the fields that they have gained, as a program may write them out
//! field by field. Both forms are the same JSON, and that is how one becomes the other.

use super::grades::{Mark, whole};
use crate::build::rustc::diagnostic::Location;
use crate::checking::staleness::Basis;
use crate::class::output::result::{self, Adjustment, Conditions, State};
use crate::class::output::{Output, history};
use crate::course::{Exercise, ExerciseId};
use crate::judge::verdict::{CaseStatus, ExerciseStatus, ExerciseVerdict};
use crate::report::ci::json::{self, GroupReport};
use crate::report::ci::{Check, Verdicts};
use crate::report::terminal::next_step;
use anyhow::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;

#[deprecated]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub score: u32,
    pub max_score: u32,
    pub exercises: Vec<ExerciseReport>,
}

#[deprecated]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExerciseReport {
    pub id: String,
    pub name: String,
    pub status: ExerciseStatus,
    pub score: u32,
    pub max_score: u32,
    pub withheld_points: u32,
    pub notes: Vec<String>,
    pub compile_errors: Vec<String>,
    pub groups: Vec<GroupReport>,
    pub cases: Vec<CaseReport>,
}

#[deprecated]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseReport {
    pub name: String,
    pub call: String,
    pub group: String,
    pub hidden: bool,
    pub status: CaseStatus,
    pub hints: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistake: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
}

#[deprecated]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudentResult {
    pub format: u32,
    pub student: String,
    pub platform_id: Option<String>,
    pub late: bool,
    pub missing: bool,
    pub notes: Vec<String>,
    pub sources_hash: String,
    pub marked_with: Conditions,
    pub exercises: Vec<ExerciseResult>,
}

#[deprecated]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExerciseResult {
    pub id: String,
    pub name: String,
    pub max_score: u32,
    pub state: State,
    pub adjustment: Option<Adjustment>,
    pub basis: Basis,
    pub sources: BTreeMap<String, String>,
    pub report: Option<ExerciseReport>,
    pub report_without_hidden: Option<ExerciseReport>,
}

pub(super) fn convert<T: DeserializeOwned>(value: &impl Serialize) -> T {
    let text = serde_json::to_vec(value).expect("a report has only plain data");
    serde_json::from_slice(&text).expect("both forms are the same JSON")
}

impl ExerciseReport {
    pub fn of(verdict: &ExerciseVerdict) -> Self {
        convert(&json::ExerciseReport::of(verdict, None))
    }
}

impl CaseReport {
    pub fn passed(&self) -> bool {
        self.status == CaseStatus::Passed
    }
}

impl StudentResult {
    pub fn total(&self) -> Option<u32> {
        convert::<result::StudentResult>(self).total().map(whole)
    }

    pub fn max(&self) -> u32 {
        whole(convert::<result::StudentResult>(self).max())
    }
}

impl ExerciseResult {
    pub fn earned(&self) -> Option<u32> {
        convert::<result::ExerciseResult>(self).earned()
    }

    pub fn mark(&self) -> Mark {
        Mark::of(convert::<result::ExerciseResult>(self).grade())
    }
}

#[doc(hidden)]
#[deprecated]
impl Output {
    pub fn results(&self) -> impl Iterator<Item = Result<StudentResult>> {
        self.read_results().map(|result| Ok(convert(&result?)))
    }

    pub fn result(&self, student: &str) -> Result<StudentResult> {
        Ok(convert(&self.read_result(student)?))
    }
}

#[deprecated]
pub fn is_worth_keeping(old: &StudentResult, new: &StudentResult) -> bool {
    history::is_worth_keeping(&convert(old), &convert(new))
}

#[deprecated]
pub fn render_json(verdicts: Verdicts) -> String {
    json::render(&Check {
        verdicts,
        text: "",
        course: None,
    })
}

#[deprecated]
pub fn hints<'e>(exercise: &'e Exercise, function: &str) -> &'e [String] {
    exercise.settings.hints(function)
}

#[deprecated]
pub fn render_footer(
    steps: &[ExerciseId],
    exercises: &[Exercise],
    verdicts: &[ExerciseVerdict],
    width: usize,
) -> String {
    let checked = (verdicts.iter().zip(exercises))
        .map(|(verdict, exercise)| (verdict, verdict.groups.len() == exercise.groups.len()));
    let has_hints = |id: &ExerciseId, function: &str| {
        (exercises.iter()).any(|it| it.id() == id && !hints(it, function).is_empty())
    };
    next_step::render(steps, &Vec::from_iter(checked), has_hints, false, width)
}
