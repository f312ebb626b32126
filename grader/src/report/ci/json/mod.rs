//! `--format json`. Its fields are an interface: add to them, and change none.

mod failure;

use super::{CheckReport, plain_text};
use crate::build::rustc::diagnostic::Location;
use crate::course::rust::api::Api;
use crate::judge::suspect::Suspect;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseStatus, ExerciseVerdict};
use crate::report::rubrics::{ShownRubric, Totals};
use crate::report::wording;
use failure::FailureReport;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct JsonReport {
    format: u32,
    #[serde(flatten)]
    totals: Totals,
    exercises: Vec<ExerciseReport>,
}

/// An output folder stores these too, beside its verdicts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ExerciseReport {
    pub id: String,
    pub name: String,
    pub status: ExerciseStatus,
    pub score: u32,
    pub max_score: u32,
    /// The points for hidden cases that this copy of the course lacks. They are no part of `max_score`.
    pub withheld_points: u32,
    /// Only `check` fills this in, as a graded result has the marks themselves.
    #[serde(flatten)]
    rubric: ShownRubric,
    pub notes: Vec<String>,
    /// The compiler's messages.
    pub compile_errors: Vec<String>,
    pub groups: Vec<GroupReport>,
    pub cases: Vec<CaseReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupReport {
    pub name: String,
    pub hidden: bool,
    pub score: u32,
    pub max_score: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseReport {
    pub name: String,
    pub call: String,
    pub group: String,
    pub hidden: bool,
    /// Whether it has private inputs. Then it is hidden, and counts in a visible group.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    pub status: CaseStatus,
    pub hints: Vec<String>,
    /// The known mistake that was recognised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistake: Option<String>,
    /// A digest that is the same for all code that answers the function's visible cases in the same wrong way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<String>,
    /// The failure in one line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The failure as a terminal of [`plain_text::WIDTH`] columns shows it, without colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<FailureReport>,
    /// The lines that may be faulty, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<SuspectReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SuspectReport {
    #[serde(flatten)]
    pub location: Location,
    /// What kind of thing is wrong there.
    pub text: String,
}

pub(super) fn render(check: &CheckReport) -> String {
    let report = |verdict: &ExerciseVerdict| {
        // Only a failure has values to spell.
        let api = if verdict.passed() {
            None
        } else {
            (check.read_api)(&verdict.exercise)
        };
        ExerciseReport {
            rubric: check.rubrics.of(&verdict.exercise).clone(),
            ..ExerciseReport::of(verdict, api.as_ref())
        }
    };
    plain_text::json(&JsonReport {
        format: FORMAT,
        totals: check.rubrics.totals(check.verdicts),
        exercises: check.verdicts.iter().map(report).collect(),
    })
}

pub(super) fn render_fault(fault: &str) -> String {
    plain_text::json(&serde_json::json!({
        "format": FORMAT, "score": 0, "max_score": 0, "exercises": [], "error": fault,
    }))
}

impl ExerciseReport {
    /// `api` has the types by which the values of failures are spelled.
    pub fn of(verdict: &ExerciseVerdict, api: Option<&Api>) -> Self {
        let errors = verdict
            .compile_failure
            .iter()
            .flat_map(|failure| &failure.errors);
        let groups = verdict.groups.iter().map(|group| GroupReport {
            name: group.name.clone(),
            hidden: group.hidden,
            score: if group.passed { group.points } else { 0 },
            max_score: group.points,
        });
        Self {
            id: verdict.exercise.digits().to_owned(),
            name: verdict.exercise.name.clone(),
            status: verdict.status(),
            score: verdict.score(),
            max_score: verdict.max_score(),
            withheld_points: verdict.withheld_points,
            rubric: ShownRubric::default(),
            notes: verdict.notes.iter().map(ToString::to_string).collect(),
            compile_errors: errors.map(|error| error.with_advice()).collect(),
            groups: groups.collect(),
            cases: verdict
                .cases
                .iter()
                .map(|case| CaseReport::of(verdict, case, api))
                .collect(),
        }
    }
}

impl CaseReport {
    pub fn is_in(&self, group: &GroupReport) -> bool {
        self.group == group.name && (self.hidden && !self.private) == group.hidden
    }

    fn of(verdict: &ExerciseVerdict, case: &CaseVerdict, api: Option<&Api>) -> Self {
        let function = || {
            let mut functions = api?.callable().into_iter();
            functions.find(|function| function.name == case.function)
        };
        let failure = case.failure();
        let suspects = failure.iter().flat_map(|failure| &failure.suspects);
        Self {
            name: case.name.clone(),
            call: case.function.clone(),
            group: case.group.clone(),
            hidden: !case.is_visible(),
            private: case.is_private(),
            status: case.status(),
            hints: case.hints().cloned().collect(),
            mistake: case.mistake.as_ref().map(|mistake| mistake.name.clone()),
            behaviour: case.behaviour.clone(),
            message: (!case.passed())
                .then(|| format!("{} {}", case.function, wording::headline(case))),
            location: failure.and_then(|failure| failure.location.clone()),
            details: failure.map(|_| plain_text::drawing(verdict, case)),
            printed: failure
                .map(|failure| failure.printed.clone())
                .filter(|printed| !printed.is_empty()),
            failure: failure
                .and_then(|failure| Some(FailureReport::of(case, failure, &*function()?))),
            suspects: suspects.map(SuspectReport::of).collect(),
        }
    }

    pub fn passed(&self) -> bool {
        self.status == CaseStatus::Passed
    }
}

impl SuspectReport {
    fn of(suspect: &Suspect) -> Self {
        Self {
            location: suspect.line.location.clone(),
            text: suspect.words(),
        }
    }
}
