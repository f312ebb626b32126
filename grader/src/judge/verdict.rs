//! Verdicts as data. The cache and a class's results store these, and reports are drawn from them.

use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::build::{CompileFailure, SignatureError};
use crate::confine::Refusal;
use crate::course::Tolerance;
use crate::course::fixtures::case::Files;
use crate::course::rust::program;
use crate::course::{ExerciseId, Limits, Value};
use crate::run::outcome::Stop;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub use crate::run::rules::{Finding, Subject};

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExerciseVerdict {
    pub step: ExerciseId,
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
    /// Whether earlier exercises fail and their solutions could not stand in, so that their
    /// mistakes cost points here too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inherits_faults: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupVerdict {
    pub name: String,
    pub hidden: bool,
    pub points: u32,
    pub passed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseVerdict {
    pub name: String,
    pub function: String,
    pub group: String,
    pub hidden: bool,
    /// Whether it has private inputs. Then it is hidden, and counts in a visible group.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_private: bool,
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub input: Input,
    pub fault: Fault,
    /// Where to look: the line of a panic, or else the function.
    pub location: Option<Location>,
    pub printed: String,
    /// Broken rules first, then what may explain the fault.
    pub findings: Vec<Finding>,
    pub warnings: Vec<Diagnostic>,
    /// If there is one, the code may be right outside the sandbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
}

/// The call that failed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    /// The function's, as the solution has it.
    pub signature: String,
    /// By parameter name, in order. A generator has no value here.
    pub args: Vec<(String, Option<Value>)>,
    pub seed: Option<u32>,
    /// How far floats in the answer may be off.
    pub tolerance: Tolerance,
    pub files: Files,
    /// Which of the case's examples it is.
    pub example: usize,
    /// For a generated case, how many inputs it has.
    pub generated: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
        misfit: SignatureError,
        wanted: String,
        found: Option<String>,
    },
    DoesNotCompile,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub subject: Subject,
    /// `None` where rules judge instead.
    pub expected: Option<Value>,
    /// `None` for a file that is not there.
    pub actual: Option<Value>,
}

impl Failure {
    /// Whether it is about how the code is written. Then it has no call, and a finding says what
    /// is forbidden.
    pub(crate) fn breaks_constraint(&self) -> bool {
        matches!(&self.fault, Fault::Wrong(differences) if differences.is_empty())
            && self.input.signature.is_empty()
            && !self.findings.is_empty()
    }
}

/// Whether a panic is that of `todo!()`.
pub(crate) fn is_placeholder(message: &str) -> bool {
    let rest = message.strip_prefix("not yet implemented");
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
}

impl Fault {
    /// Whether it reached a `todo!()` in a function that has been started.
    pub(crate) fn is_unfinished(&self) -> bool {
        matches!(self, Self::Panicked { message } if is_placeholder(message))
    }

    /// Whether the function is written and was called, and then did something wrong.
    pub fn is_misbehaviour(&self) -> bool {
        matches!(
            self,
            Self::Wrong(_) | Self::Panicked { .. } | Self::Stopped { .. }
        )
    }

    pub fn status(&self) -> CaseStatus {
        match self {
            Self::Wrong(_) => CaseStatus::Wrong,
            Self::NotStarted { .. } => CaseStatus::NotStarted,
            Self::Panicked { .. } | Self::PrerequisiteNotStarted { .. } => CaseStatus::Panicked,
            Self::Misfit { .. } | Self::DoesNotCompile => CaseStatus::NotBuilt,
            Self::Stopped { stop, .. } => match stop {
                Stop::OutOfTime { .. } | Stop::Waited | Stop::Flooded => CaseStatus::TimedOut,
                Stop::TooLarge => CaseStatus::Wrong,
                Stop::OutOfMemory => CaseStatus::OutOfMemory,
                _ => CaseStatus::Crashed,
            },
        }
    }
}

impl CaseStatus {
    /// Whether the code was written and built, and got as far as this case.
    pub fn ran(self) -> bool {
        !matches!(self, Self::NotStarted | Self::NotBuilt | Self::NotRun)
    }

    /// Whether the code was called and did something wrong, rather than being absent.
    pub fn misbehaved(self) -> bool {
        self.ran() && self != Self::Passed
    }
}

impl ExerciseStatus {
    /// Of these cases together.
    pub fn of<'a>(cases: impl Iterator<Item = &'a CaseVerdict> + Clone) -> Self {
        let all = |status| cases.clone().all(|case| case.status == status);
        if all(CaseStatus::NotStarted) {
            Self::NotStarted
        } else if all(CaseStatus::Passed) {
            Self::Passed
        } else {
            Self::Failed
        }
    }
}

impl CaseVerdict {
    /// What students see in place of a group's hidden cases.
    pub fn name_for_hidden(group: &str) -> String {
        format!("hidden cases of {group}")
    }

    /// A visible group and a hidden one may have the same name.
    pub fn is_in(&self, group: &str, is_hidden_group: bool) -> bool {
        self.group == group && self.is_in_hidden_group() == is_hidden_group
    }

    pub fn is_in_hidden_group(&self) -> bool {
        self.hidden && !self.is_private
    }

    /// Whether it is a `#[test]`. Then its input's `signature` is the test's source.
    pub(crate) fn is_test(&self) -> bool {
        self.function.ends_with(".rs")
    }

    /// The `todo!()` that it reached in a function that has been started.
    pub(crate) fn unfinished_at(&self) -> Option<&Location> {
        let failure = self
            .failure
            .as_ref()
            .filter(|it| it.fault.is_unfinished())?;
        failure.location.as_ref()
    }

    /// Whether it is a run of a program that has failed.
    pub(crate) fn is_failed_run(&self) -> bool {
        (self.failure.as_ref()).is_some_and(|it| it.input.signature == program::SIGNATURE)
            && self.function == program::NAME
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
        ExerciseStatus::of(self.cases.iter())
    }

    /// The failure to work on: the first of the earliest function that has been started.
    pub fn first_failure(&self) -> Option<&CaseVerdict> {
        let failing = self.cases.iter().filter(|case| case.failure.is_some());
        failing.min_by_key(|case| (case.hidden, case.status == CaseStatus::NotStarted))
    }

    /// What the sandbox has refused code that then failed.
    pub(crate) fn refusal(&self) -> Option<Refusal> {
        (self.cases.iter()).find_map(|case| case.failure.as_ref()?.refusal)
    }

    /// Whether every call answered or met a `todo!()`. A panic, a crash, a limit or a failed build
    /// may have a cause outside the exercise's files.
    pub fn has_only_answers(&self) -> bool {
        use CaseStatus::{NotStarted, Passed, Wrong};
        let mut statuses = self.cases.iter().map(|case| case.status);
        statuses.all(|status| matches!(status, Passed | Wrong | NotStarted))
    }

    /// What a student may see. Each hidden group becomes one case that says whether it passed,
    /// since even the way a case fails can carry its input out. Private inputs get such a case only
    /// where they alone have cost a group its points.
    pub fn without_hidden(mut self) -> Self {
        let (hidden, visible): (Vec<_>, Vec<_>) =
            self.cases.into_iter().partition(|case| case.hidden);
        let stand_ins = self.groups.iter().filter_map(|group| {
            let is_own = |case: &&CaseVerdict| case.is_in(&group.name, group.hidden);
            let first = hidden.iter().find(is_own)?;
            let is_unexplained =
                !group.passed && visible.iter().filter(is_own).all(CaseVerdict::passed);
            (group.hidden || is_unexplained).then(|| group.stand_in(first, &visible))
        });
        let stand_ins: Vec<_> = stand_ins.collect();
        self.cases = visible;
        self.cases.extend(stand_ins);
        self
    }
}

impl GroupVerdict {
    /// One case in place of this group's hidden ones, which begin with `first`.
    fn stand_in(&self, first: &CaseVerdict, visible: &[CaseVerdict]) -> CaseVerdict {
        let mut same_function = (visible.iter()).filter(|case| case.function == first.function);
        let is_known_anyway = same_function.all(|case| case.status == first.status);
        let status = match first.status {
            _ if self.passed => CaseStatus::Passed,
            CaseStatus::NotStarted | CaseStatus::NotBuilt if is_known_anyway => first.status,
            _ => CaseStatus::Wrong,
        };
        CaseVerdict {
            name: match first.is_private {
                true => format!("{}, on inputs that the handout does not have", self.name),
                false => CaseVerdict::name_for_hidden(&self.name),
            },
            function: first.function.clone(),
            group: self.name.clone(),
            hidden: true,
            is_private: first.is_private,
            status,
            failure: None,
            hints: Vec::new(),
            mistake: None,
            behaviour: None,
            cpu_time: Duration::ZERO,
        }
    }
}
