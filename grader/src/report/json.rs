//! `--format json`. Its fields are an interface: add to them, and change none.

use super::unattended::{self, Checked};
use super::wording;
use crate::build::diagnostic::Location;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseStatus, ExerciseVerdict};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub score: u32,
    pub max_score: u32,
    pub exercises: Vec<ExerciseReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExerciseReport {
    pub id: String,
    pub name: String,
    pub status: ExerciseStatus,
    pub score: u32,
    pub max_score: u32,
    /// Points for hidden cases that this copy of the course lacks; not part of `max_score`.
    pub withheld_points: u32,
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
pub struct CaseReport {
    pub name: String,
    pub call: String,
    pub group: String,
    pub hidden: bool,
    pub status: CaseStatus,
    pub hints: Vec<String>,
    /// The known mistake that was recognised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistake: Option<String>,
    /// The same for all code that answers the function's visible cases in the same wrong way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<String>,
    /// One line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The failure as a terminal of [`unattended::WIDTH`] columns shows it, without colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
}

pub fn render(checked: Checked) -> String {
    match checked {
        Ok(verdicts) => unattended::json(&Report::of(verdicts)),
        Err(fault) => unattended::json(&serde_json::json!({
            "format": FORMAT, "score": 0, "max_score": 0, "exercises": [], "error": fault,
        })),
    }
}

impl Report {
    fn of(verdicts: &[ExerciseVerdict]) -> Self {
        Self {
            format: FORMAT,
            score: verdicts.iter().map(ExerciseVerdict::score).sum(),
            max_score: verdicts.iter().map(ExerciseVerdict::max_score).sum(),
            exercises: verdicts.iter().map(ExerciseReport::of).collect(),
        }
    }
}

impl ExerciseReport {
    pub fn of(verdict: &ExerciseVerdict) -> Self {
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
            id: verdict.step.id.clone(),
            name: verdict.step.name.clone(),
            status: verdict.status(),
            score: verdict.score(),
            max_score: verdict.max_score(),
            withheld_points: verdict.withheld_points,
            notes: verdict.notes.clone(),
            compile_errors: errors.map(|error| error.rendered.clone()).collect(),
            groups: groups.collect(),
            cases: verdict
                .cases
                .iter()
                .map(|case| CaseReport::of(verdict, case))
                .collect(),
        }
    }
}

impl CaseReport {
    fn of(verdict: &ExerciseVerdict, case: &CaseVerdict) -> Self {
        let failure = case.failure.as_deref();
        Self {
            name: case.name.clone(),
            call: case.function.clone(),
            group: case.group.clone(),
            hidden: case.hidden,
            status: case.status,
            hints: case.hints.clone(),
            mistake: case.mistake.clone(),
            behaviour: case.behaviour.clone(),
            message: (!case.passed())
                .then(|| format!("{} {}", case.function, wording::headline(case))),
            location: failure.and_then(|failure| failure.location.clone()),
            details: failure.map(|_| unattended::drawing(verdict, case)),
            printed: failure
                .map(|failure| failure.printed.clone())
                .filter(|printed| !printed.is_empty()),
        }
    }

    pub fn passed(&self) -> bool {
        self.status == CaseStatus::Passed
    }
}
