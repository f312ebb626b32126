//! Verdicts as data. Reports draw these and decide nothing.

use crate::build::diagnostic::{Diagnostic, Location};
use crate::build::{CompileFailure, Misfit};
use crate::course::case::Files;
use crate::course::settings::Limits;
use crate::course::step::Step;
use crate::course::value::Value;
use crate::run::outcome::Stop;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExerciseStatus {
    Passed,
    Failed,
    NotStarted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseStatus {
    Passed,
    Wrong,
    NotStarted,
    Panicked,
    TimedOut,
    OutOfMemory,
    Crashed,
    NotBuilt,
    NotRun,
}

#[derive(Clone, Debug)]
pub struct ExerciseVerdict {
    pub step: Step,
    /// The folder of the code that was checked.
    pub folder: String,
    /// Whether grids are drawn with block lines.
    pub blocks: bool,
    pub groups: Vec<GroupVerdict>,
    pub cases: Vec<CaseVerdict>,
    pub compile_failure: Option<CompileFailure>,
    /// Points for hidden cases that this copy of the course does not have.
    pub withheld_points: u32,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct GroupVerdict {
    pub name: String,
    pub hidden: bool,
    pub points: u32,
    pub passed: bool,
}

#[derive(Clone, Debug)]
pub struct CaseVerdict {
    pub name: String,
    pub function: String,
    pub group: String,
    pub hidden: bool,
    pub status: CaseStatus,
    /// There is none for a case that passed, was not run, or is hidden from the reader.
    pub failure: Option<Box<Failure>>,
    pub hints: Vec<String>,
    /// The known mistake that the function's answers match.
    pub mistake: Option<String>,
    /// The same for all code that answers the function's visible cases in the same wrong way.
    pub behaviour: Option<String>,
    /// Of its slowest call.
    pub cpu_time: Duration,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub input: Input,
    pub fault: Fault,
    /// Where to look: the line of a panic, or else the function.
    pub location: Option<Location>,
    pub printed: String,
    /// Broken rules first, then what may explain the fault.
    pub findings: Vec<Finding>,
    pub warnings: Vec<Diagnostic>,
}

/// The call that failed.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The function's, as the solution has it.
    pub signature: String,
    /// By parameter name, in order. A generator has no value here.
    pub args: Vec<(String, Option<Value>)>,
    pub seed: Option<u32>,
    /// How far floats in the answer may be off.
    pub tolerance: f64,
    pub files: Files,
    /// Which of the case's examples it is.
    pub example: usize,
    /// For a generated case, how many inputs it has.
    pub generated: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// What was compared and differs, and what a rule rejected.
    Wrong(Vec<Difference>),
    /// It reached a `todo!()`, which stands in this function.
    NotStarted {
        inside: Option<String>,
    },
    /// It reached a `todo!()` in the earlier exercise in this folder.
    PrerequisiteNotStarted {
        folder: String,
    },
    Panicked {
        message: String,
    },
    Stopped {
        stop: Stop,
        limits: Limits,
        too_slow: Option<String>,
    },
    Misfit {
        misfit: Misfit,
        wanted: String,
        found: Option<String>,
    },
    DoesNotCompile,
}

/// A part of a call that can be drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Argument(String),
    Result,
    After(String),
    File(String),
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub subject: Subject,
    /// `None` where rules judge instead.
    pub expected: Option<Value>,
    /// `None` for a file that is not there.
    pub actual: Option<Value>,
}

/// A sentence about a failure, with what it points at.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub sentence: String,
    /// As (row, column), in the grid of `subject`.
    pub cells: Vec<(usize, usize)>,
    pub subject: Option<Subject>,
    pub location: Option<Location>,
}

impl Finding {
    pub fn saying(sentence: impl Into<String>) -> Self {
        Self {
            sentence: sentence.into(),
            ..Self::default()
        }
    }
}

impl Fault {
    pub fn status(&self) -> CaseStatus {
        match self {
            Self::Wrong(_)
            | Self::Stopped {
                stop: Stop::TooLarge,
                ..
            } => CaseStatus::Wrong,
            Self::NotStarted { .. } => CaseStatus::NotStarted,
            Self::Panicked { .. } | Self::PrerequisiteNotStarted { .. } => CaseStatus::Panicked,
            Self::Misfit { .. } | Self::DoesNotCompile => CaseStatus::NotBuilt,
            Self::Stopped { stop, .. } => match stop {
                Stop::OutOfTime { .. } | Stop::Waited | Stop::Flooded => CaseStatus::TimedOut,
                Stop::OutOfMemory => CaseStatus::OutOfMemory,
                _ => CaseStatus::Crashed,
            },
        }
    }
}

impl CaseVerdict {
    /// What students see in place of a group's hidden cases.
    pub fn name_for_hidden(group: &str) -> String {
        format!("hidden cases of {group}")
    }

    pub fn passed(&self) -> bool {
        self.status == CaseStatus::Passed
    }
}

impl ExerciseVerdict {
    pub fn score(&self) -> u32 {
        self.groups
            .iter()
            .filter(|group| group.passed)
            .map(|group| group.points)
            .sum()
    }

    pub fn max_score(&self) -> u32 {
        self.groups.iter().map(|group| group.points).sum()
    }

    pub fn passed(&self) -> bool {
        self.status() == ExerciseStatus::Passed
    }

    pub fn status(&self) -> ExerciseStatus {
        let all = |status| self.cases.iter().all(|case| case.status == status);
        if all(CaseStatus::NotStarted) {
            ExerciseStatus::NotStarted
        } else if all(CaseStatus::Passed) {
            ExerciseStatus::Passed
        } else {
            ExerciseStatus::Failed
        }
    }

    /// The failure to work on: the first of the earliest function that has been started.
    pub fn first_failure(&self) -> Option<&CaseVerdict> {
        let failing = self.cases.iter().filter(|case| case.failure.is_some());
        failing.min_by_key(|case| (case.hidden, case.status == CaseStatus::NotStarted))
    }

    /// What a student may see. Each hidden group becomes one case that says whether it passed,
    /// since even the way a case fails can carry its input out.
    pub fn without_hidden(mut self) -> Self {
        let (hidden, mut cases): (Vec<_>, Vec<_>) =
            self.cases.into_iter().partition(|case| case.hidden);
        let visible = cases.len();
        for group in self.groups.iter().filter(|group| group.hidden) {
            let Some(first) = hidden.iter().find(|case| case.group == group.name) else {
                continue;
            };
            let like_visible = |&status: &CaseStatus| {
                let mut same = cases[..visible]
                    .iter()
                    .filter(|case| case.function == first.function);
                first.status == status && same.all(|case| case.status == status)
            };
            let status = match group.passed {
                true => CaseStatus::Passed,
                false => [CaseStatus::NotStarted, CaseStatus::NotBuilt]
                    .into_iter()
                    .find(like_visible)
                    .unwrap_or(CaseStatus::Wrong),
            };
            cases.push(CaseVerdict {
                name: CaseVerdict::name_for_hidden(&group.name),
                function: first.function.clone(),
                group: group.name.clone(),
                hidden: true,
                status,
                failure: None,
                hints: Vec::new(),
                mistake: None,
                behaviour: None,
                cpu_time: Duration::ZERO,
            });
        }
        self.cases = cases;
        self
    }
}
