//! What became of one case.

use super::failure::{Failure, Fault, ReviewFailure};
use crate::build::rustc::diagnostic::Location;
use crate::course::{FunctionKind, Visibility};
use crate::run::outcome::Stop;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseVerdict {
    pub name: String,
    /// What the case calls. All the tests of a file go by the file's name.
    pub function: String,
    pub kind: FunctionKind,
    pub group: String,
    pub visibility: Visibility,
    pub result: CaseResult,
    /// The case's own hint, if it fails in a way that the hint can be about.
    pub hint: Option<String>,
    /// The known mistake that the function's answers match.
    pub mistake: Option<RecognisedMistake>,
    /// A digest that is the same for all code that answers the function's visible cases in the
    /// same wrong way.
    pub behaviour: Option<String>,
    /// The CPU time of the case's slowest call.
    pub cpu_time: Duration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseResult {
    Passed,
    Failed(Box<Failure>),
    /// An earlier case of its group used up a limit, so it was not run to its end.
    NotRun,
    /// It stands for hidden cases that do not all pass, and the reader may know no more than this.
    Withheld(Withheld),
}

/// All that a student may learn of hidden cases that do not pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withheld {
    /// The visible cases already show that the function is not started.
    NotStarted,
    /// The visible cases already show that the function is not built.
    NotBuilt,
    /// They fail in some way, which could carry their input out.
    Failed,
}

/// A [`CaseResult`] in one word. Reports have it as a case's `status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseStatus {
    Passed,
    Wrong,
    /// The function is still as the stub gave it.
    NotStarted,
    Panicked,
    TimedOut,
    OutOfMemory,
    Crashed,
    /// The code does not compile, or the function cannot be called.
    NotBuilt,
    NotRun,
}

/// One of the course's known mistakes, which the student's function behaves like.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct RecognisedMistake {
    pub name: String,
    pub hint: String,
}

impl CaseVerdict {
    /// The name that students see in place of a group's hidden cases.
    pub fn name_for_hidden(group: &str) -> String {
        format!("hidden cases of {group}")
    }

    pub fn status(&self) -> CaseStatus {
        match &self.result {
            CaseResult::Passed => CaseStatus::Passed,
            CaseResult::Failed(failure) => CaseStatus::of_fault(&failure.fault),
            CaseResult::NotRun => CaseStatus::NotRun,
            CaseResult::Withheld(Withheld::NotStarted) => CaseStatus::NotStarted,
            CaseResult::Withheld(Withheld::NotBuilt) => CaseStatus::NotBuilt,
            CaseResult::Withheld(Withheld::Failed) => CaseStatus::Wrong,
        }
    }

    pub fn passed(&self) -> bool {
        matches!(self.result, CaseResult::Passed)
    }

    /// There is no failure for a case that passed, was not run, or is withheld from the reader.
    pub fn failure(&self) -> Option<&Failure> {
        match &self.result {
            CaseResult::Failed(failure) => Some(failure),
            CaseResult::Passed | CaseResult::NotRun | CaseResult::Withheld(_) => None,
        }
    }

    pub fn failure_mut(&mut self) -> Option<&mut Failure> {
        match &mut self.result {
            CaseResult::Failed(failure) => Some(failure),
            CaseResult::Passed | CaseResult::NotRun | CaseResult::Withheld(_) => None,
        }
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.failure().map(|failure| &failure.fault)
    }

    /// The recognised mistake's hint, and then the case's own.
    pub fn hints(&self) -> impl Iterator<Item = &String> {
        let of_mistake = self.mistake.iter().map(|mistake| &mistake.hint);
        of_mistake.chain(&self.hint)
    }

    /// Whether the case counts in this group. A visible group and a hidden one may share a name.
    pub fn is_in(&self, group: &str, is_hidden_group: bool) -> bool {
        self.group == group && self.is_in_hidden_group() == is_hidden_group
    }

    pub fn is_in_hidden_group(&self) -> bool {
        self.visibility == Visibility::Hidden
    }

    pub fn is_visible(&self) -> bool {
        self.visibility == Visibility::Visible
    }

    pub fn is_private(&self) -> bool {
        self.visibility == Visibility::Private
    }

    pub fn is_test(&self) -> bool {
        self.kind == FunctionKind::Test
    }

    pub fn is_program(&self) -> bool {
        self.kind == FunctionKind::Program
    }

    pub fn is_review(&self) -> bool {
        self.kind == FunctionKind::Review
    }

    pub fn breaks_constraint(&self) -> bool {
        matches!(self.fault(), Some(Fault::BrokenConstraint))
    }

    /// The `todo!()` that the case reached in a function that has been started.
    pub fn unfinished_at(&self) -> Option<&Location> {
        let failure = self.failure()?;
        let is_unfinished = matches!(failure.fault, Fault::Unfinished);
        failure.location.as_ref().filter(|_| is_unfinished)
    }
}

impl CaseStatus {
    fn of_fault(fault: &Fault) -> Self {
        match fault {
            Fault::FailedReview(ReviewFailure::Waits | ReviewFailure::NoTests) => Self::NotStarted,
            Fault::WrongAnswer(_)
            | Fault::FailedReview(_)
            | Fault::MissingPanic { .. }
            | Fault::WrongPanic { .. }
            | Fault::FailedTest(_)
            | Fault::BrokenConstraint => Self::Wrong,
            Fault::Panicked { .. } | Fault::Unfinished | Fault::PrerequisiteNotStarted { .. } => {
                Self::Panicked
            }
            Fault::Stopped { stop, .. } => Self::of_stop(stop),
            Fault::NotStarted { .. } => Self::NotStarted,
            Fault::Misfit { .. }
            | Fault::StandInType(_)
            | Fault::CallerDoesNotCompile { .. }
            | Fault::DoesNotCompile => Self::NotBuilt,
        }
    }

    fn of_stop(stop: &Stop) -> Self {
        match stop {
            Stop::OutOfTime { .. } | Stop::Waited | Stop::Flooded => Self::TimedOut,
            Stop::TooLarge => Self::Wrong,
            Stop::OutOfMemory => Self::OutOfMemory,
            Stop::StackOverflow
            | Stop::TooManyThreads
            | Stop::WroteTooMuch
            | Stop::Exited(_)
            | Stop::Killed(_)
            | Stop::ReadInput
            | Stop::Garbled => Self::Crashed,
        }
    }

    /// Whether the code was written and built, and got as far as this case.
    pub fn ran(self) -> bool {
        !matches!(self, Self::NotStarted | Self::NotBuilt | Self::NotRun)
    }

    /// Whether the code is there and does something wrong, rather than being absent.
    pub fn misbehaved(self) -> bool {
        self.ran() && self != Self::Passed
    }
}
