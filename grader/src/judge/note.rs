//! What a verdict says about an exercise as a whole, beside its cases. A note changes no score.
//!
//! To add a kind of note, add a variant to [`ExerciseNote`]. The compiler then asks for its wording
//! and for the two decisions below, all in this file. Push it onto the verdict's `notes` at the end of
//! `Checker::check`, and every report shows it. Stored verdicts need no migration for it.

use crate::course::ExerciseId;
use crate::support::words;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExerciseNote {
    /// Earlier exercises fail, and this copy of the course has no solutions to stand in for them.
    BuildsOnFailing(FailingExercises),
    /// Earlier exercises fail, so the code was checked on their solutions.
    CheckedOnSolutions(FailingExercises),
    /// A function that is not started yet has a constraint, which the course states in this way.
    ConstraintOfUnstarted { requirement: String },
    /// The verdict stands, but explaining its failures went wrong. The reason is left out where it
    /// could quote a solution to a student.
    DiagnosisFailed { reason: Option<String> },
    /// The search for the faulty line was not made, or not to its end.
    SearchLimited(SearchLimit),
    /// The only code for `function` is in the file at `path`, which is not built.
    MisplacedWork {
        path: String,
        function: String,
        belongs_in: String,
    },
    /// The built code has `function`, and the file at `path` has another version of it.
    SecondVersion {
        path: String,
        function: String,
        belongs_in: String,
    },
}

/// The same person's earlier exercises that do not pass, in the course's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailingExercises {
    pub first: ExerciseId,
    pub others: Vec<ExerciseId>,
}

/// Why the search for the faulty line was not made, or not to its end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchLimit {
    /// It ran out of its budget after this many edits.
    Cut {
        tried: usize,
    },
    EarlierExerciseFails,
    /// Edited code could reach outside its folder, and there is no sandbox.
    CouldHarm,
    TooLarge,
    /// The failing calls take too many steps.
    Slow,
    /// The code cannot be rewritten to count its steps.
    Unusual,
    /// The failing case runs a whole program. Only verdicts that were converted have this.
    Program,
    /// The machine could not build or run the edited code.
    Failed,
}

impl ExerciseNote {
    /// Whether the machine may be the reason for the note, so that `grade` should not keep the
    /// verdict for its next run.
    pub fn is_doubtful(&self) -> bool {
        match self {
            Self::DiagnosisFailed { .. } => true,
            Self::BuildsOnFailing(_)
            | Self::CheckedOnSolutions(_)
            | Self::ConstraintOfUnstarted { .. }
            | Self::SearchLimited(_)
            | Self::MisplacedWork { .. }
            | Self::SecondVersion { .. } => false,
        }
    }

    /// What a student's page of feedback says, if anything. It tells of earlier exercises only what
    /// bears on the points lost in this one.
    pub fn as_feedback(&self, has_lost_points: bool) -> Option<String> {
        match self {
            Self::BuildsOnFailing(_) => has_lost_points.then(|| self.to_string()),
            Self::CheckedOnSolutions(_) => has_lost_points.then(|| {
                "This exercise was checked on the course's own version of the earlier ones, so no \
                 mistake in yours costs points here."
                    .into()
            }),
            Self::ConstraintOfUnstarted { .. }
            | Self::DiagnosisFailed { .. }
            | Self::SearchLimited(_)
            | Self::MisplacedWork { .. }
            | Self::SecondVersion { .. } => Some(self.to_string()),
        }
    }
}

impl fmt::Display for ExerciseNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNDIAGNOSED: &str = "The result stands, but the search for its cause failed";
        match self {
            Self::BuildsOnFailing(failing) => write!(
                f,
                "This exercise builds on {failing}, which {} not pass yet. \
                 The fault may be there: start with `grader check {}`.",
                failing.do_or_does(),
                failing.first.digits()
            ),
            Self::CheckedOnSolutions(failing) => write!(
                f,
                "Your {failing} {} not pass yet, so this exercise was checked on the course's own \
                 version. One mistake costs once; to find it, run `grader check {}`.",
                failing.do_or_does(),
                failing.first.digits()
            ),
            Self::ConstraintOfUnstarted { requirement } => f.write_str(requirement),
            Self::DiagnosisFailed { reason: None } => write!(f, "{UNDIAGNOSED}."),
            Self::DiagnosisFailed { reason: Some(why) } => write!(f, "{UNDIAGNOSED}: {why}."),
            Self::SearchLimited(limit) => limit.fmt(f),
            Self::MisplacedWork {
                path,
                function,
                belongs_in,
            } => write!(
                f,
                "{path} has code for {function}, but that file is not checked, and earns no \
                 points. Move your work into {belongs_in}."
            ),
            Self::SecondVersion {
                path,
                function,
                belongs_in,
            } => write!(
                f,
                "{path} has another version of {function}, which is not checked. Put the version \
                 that you want into {belongs_in}, and move the other file out of the course."
            ),
        }
    }
}

impl FailingExercises {
    /// Returns `None` if no exercise fails.
    pub fn among(failing: impl IntoIterator<Item = ExerciseId>) -> Option<Self> {
        let mut failing = failing.into_iter();
        Some(Self {
            first: failing.next()?,
            others: failing.collect(),
        })
    }

    fn do_or_does(&self) -> &'static str {
        if self.others.is_empty() { "does" } else { "do" }
    }
}

impl fmt::Display for FailingExercises {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = std::iter::once(&self.first).chain(&self.others);
        f.write_str(&words::join(all, ", "))
    }
}

impl fmt::Display for SearchLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self {
            Self::Cut { tried } => {
                return write!(
                    f,
                    "The search for the faulty line stopped at its limit, after {tried} small changes."
                );
            }
            Self::EarlierExerciseFails => "an earlier exercise does not pass",
            Self::CouldHarm => {
                "this code or its tests can use files, processes, the network, a crate or `unsafe`, \
                 and there is no sandbox"
            }
            Self::TooLarge => "the code is too large, or too deeply nested",
            Self::Slow => "the failing cases take too many steps",
            Self::Unusual => "the grader cannot rewrite this code",
            Self::Program => "the failing case runs a whole program",
            Self::Failed => "this machine could not build or run the changed code",
        };
        write!(f, "The search for the faulty line was skipped, as {why}.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failing(folders: &[&str]) -> Option<FailingExercises> {
        let id = |folder: &&str| ExerciseId::from_folder_name(folder).unwrap();
        FailingExercises::among(folders.iter().map(id))
    }

    #[test]
    fn failing_exercises_are_named_with_their_verb_and_the_first_to_check() {
        assert_eq!(failing(&[]), None);
        let one = ExerciseNote::CheckedOnSolutions(failing(&["03_rows"]).unwrap()).to_string();
        assert!(one.starts_with("Your 03 rows does not pass yet"), "{one}");
        let two =
            ExerciseNote::BuildsOnFailing(failing(&["01_cells", "03_rows"]).unwrap()).to_string();
        assert!(
            two.contains("on 01 cells, 03 rows, which do not pass"),
            "{two}"
        );
        assert!(two.ends_with("`grader check 01`."), "{two}");
    }

    #[test]
    fn feedback_tells_of_earlier_exercises_only_where_points_are_lost() {
        let failing = failing(&["01_cells"]).unwrap();
        for note in [
            ExerciseNote::BuildsOnFailing(failing.clone()),
            ExerciseNote::CheckedOnSolutions(failing),
        ] {
            assert_eq!(note.as_feedback(false), None);
            assert!(note.as_feedback(true).unwrap().starts_with("This exercise"));
            assert!(!note.is_doubtful());
        }
        let cut = ExerciseNote::SearchLimited(SearchLimit::Cut { tried: 7 });
        assert!(
            cut.as_feedback(false)
                .unwrap()
                .ends_with("after 7 small changes.")
        );
    }
}
