//! What became of an exercise: its score, and what of it a student may see.
//!
//! Points go to groups, all or nothing. So a constant answer earns nothing, and a new case does not
//! change what an exercise is worth.

use super::case::{CaseResult, CaseStatus, CaseVerdict, Withheld};
use crate::build::CompileFailure;
use crate::build::rustc::diagnostic::Location;
use crate::confine::Refusal;
use crate::course::ExerciseId;
use crate::judge::note::ExerciseNote;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExerciseVerdict {
    pub exercise: ExerciseId,
    /// The folder of the code that was checked.
    pub folder: String,
    /// Whether grids are drawn with block lines.
    pub blocks: bool,
    /// The groups all of whose cases were checked.
    pub groups: Vec<GroupVerdict>,
    pub cases: Vec<CaseVerdict>,
    pub compile_failure: Option<CompileFailure>,
    /// Points for hidden cases that this copy of the course does not have.
    pub withheld_points: u32,
    pub notes: Vec<ExerciseNote>,
    /// Whether earlier exercises fail and their solutions could not stand in, so that their
    /// mistakes cost points here too.
    pub inherits_faults: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupVerdict {
    pub name: String,
    pub hidden: bool,
    pub points: u32,
    pub passed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExerciseStatus {
    Passed,
    Failed,
    NotStarted,
}

/// How an exercise stands, for lists and for the exercises that build on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub status: ExerciseStatus,
    pub score: u32,
    pub max_score: u32,
}

impl Summary {
    pub fn of(verdict: &ExerciseVerdict) -> Self {
        Self {
            status: verdict.status(),
            score: verdict.score(),
            max_score: verdict.max_score(),
        }
    }
}

impl ExerciseStatus {
    /// The status of these cases together.
    pub fn of<'a>(cases: impl Iterator<Item = &'a CaseVerdict> + Clone) -> Self {
        let all_are = |status| cases.clone().all(|case| case.status() == status);
        if all_are(CaseStatus::NotStarted) {
            Self::NotStarted
        } else if all_are(CaseStatus::Passed) {
            Self::Passed
        } else {
            Self::Failed
        }
    }
}

impl ExerciseVerdict {
    pub fn score(&self) -> u32 {
        let passed = self.groups.iter().filter(|group| group.passed);
        passed.map(|group| group.points).sum()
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

    /// The failure to work on: the first of the earliest function that has been started. A visible
    /// case goes before any hidden one.
    pub fn first_failure(&self) -> Option<&CaseVerdict> {
        let failing = self.cases.iter().filter(|case| case.failure().is_some());
        failing.min_by_key(|case| (!case.is_visible(), case.status() == CaseStatus::NotStarted))
    }

    /// The line to work on: that of the first error, or of the best suspect, or of the first failure.
    pub fn place_to_edit(&self) -> Option<&Location> {
        let errors = self
            .compile_failure
            .iter()
            .flat_map(|failure| &failure.errors);
        let failures = self.cases.iter().filter_map(CaseVerdict::failure);
        let suspects = failures.flat_map(|failure| &failure.suspects);
        let first = self.first_failure().and_then(CaseVerdict::failure);
        (errors.filter_map(|error| error.locations.first()))
            .chain(suspects.map(|suspect| &suspect.line.location))
            .chain(first.and_then(|failure| failure.location.as_ref()))
            .find(|location| self.is_about_own_code(location))
    }

    /// Whether a line lies in the checked code or in an exercise beside it, and so not in the
    /// course's tests or in a library.
    pub fn is_about_own_code(&self, location: &Location) -> bool {
        let exercises = Path::new(&self.folder).parent();
        exercises.is_some_and(|exercises| Path::new(&location.file).starts_with(exercises))
    }

    /// What the sandbox has refused code that then failed.
    pub fn refusal(&self) -> Option<Refusal> {
        self.cases.iter().find_map(|case| case.failure()?.refusal)
    }

    /// Whether the machine may have had a part in the compiler's refusal, or in a lack of hints.
    /// `grade` keeps every other verdict, as it has confirmed the failures on a machine that it has
    /// tried.
    pub fn is_doubtful(&self) -> bool {
        let mut compile_failure = self.compile_failure.iter();
        compile_failure.any(CompileFailure::is_doubtful)
            || self.notes.iter().any(ExerciseNote::is_doubtful)
    }

    /// What a student may see. Each hidden group becomes one case that says whether it passed,
    /// since even the way a case fails can carry its input out. Private inputs get such a case only
    /// where they alone have cost a group its points.
    pub fn without_hidden(mut self) -> Self {
        let (visible, hidden): (Vec<_>, Vec<_>) =
            self.cases.into_iter().partition(CaseVerdict::is_visible);
        let mut stand_ins = Vec::new();
        for group in &self.groups {
            let is_own = |case: &&CaseVerdict| case.is_in(&group.name, group.hidden);
            let Some(first) = hidden.iter().find(is_own) else {
                continue;
            };
            let is_unexplained =
                !group.passed && visible.iter().filter(is_own).all(CaseVerdict::passed);
            if group.hidden || is_unexplained {
                stand_ins.push(group.stand_in(first, &visible));
            }
        }
        self.cases = visible;
        self.cases.extend(stand_ins);
        self
    }
}

impl GroupVerdict {
    /// Makes one case in place of this group's hidden ones, which begin with `first`.
    fn stand_in(&self, first: &CaseVerdict, visible: &[CaseVerdict]) -> CaseVerdict {
        let is_known_anyway = visible
            .iter()
            .filter(|case| case.function == first.function)
            .all(|case| case.status() == first.status());
        let result = match first.status() {
            _ if self.passed => CaseResult::Passed,
            CaseStatus::NotStarted if is_known_anyway => CaseResult::Withheld(Withheld::NotStarted),
            CaseStatus::NotBuilt if is_known_anyway => CaseResult::Withheld(Withheld::NotBuilt),
            _ => CaseResult::Withheld(Withheld::Failed),
        };
        let name = if first.is_private() {
            format!("{}, on inputs that the handout does not have", self.name)
        } else {
            CaseVerdict::name_for_hidden(&self.name)
        };
        CaseVerdict {
            name,
            function: first.function.clone(),
            kind: first.kind,
            group: self.name.clone(),
            visibility: first.visibility,
            result,
            hint: None,
            mistake: None,
            behaviour: None,
            cpu_time: Duration::ZERO,
        }
    }
}
