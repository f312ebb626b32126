//! Why a group of cases was lost, in the terms of someone who plans a lecture.

use super::renderer::PageRenderer;
use super::shown::ShownCase;
use crate::judge::verdict::{CaseStatus, Fault};
use crate::report::ci::json::ExerciseReport;
use crate::support::digest::Digest;
use crate::support::words::join;
use serde::Serialize;

/// The reason why points were lost. Equal causes within an exercise are counted together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LossCause {
    /// Its message has `…` for each number, as those differ with the input.
    Panic {
        pattern: String,
    },
    OutOfTime,
    Crash {
        words: String,
    },
    DoesNotCompile,
    /// A function is missing, private or of another type.
    Misfit,
    NotStarted,
    Unfinished,
    Constraint,
    Known {
        function: String,
        name: String,
    },
    SameAnswers {
        function: String,
        digest: String,
        only_hidden: bool,
    },
    OtherAnswers,
    StaffGroup {
        name: String,
    },
    Adjusted,
}

impl LossCause {
    /// Finds the cause of a group's first failure. `siblings` are all the cases of its function.
    pub fn of(
        case: ShownCase,
        siblings: &[ShownCase],
        report: &ExerciseReport,
        renderer: &mut PageRenderer,
    ) -> Self {
        match case.report.status {
            _ if case.breaks_a_constraint() => Self::Constraint,
            CaseStatus::Panicked
                if let Some(Fault::Unfinished | Fault::PrerequisiteNotStarted { .. }) =
                    case.fault() =>
            {
                Self::Unfinished
            }
            CaseStatus::NotStarted => Self::NotStarted,
            CaseStatus::NotBuilt if report.compile_errors.is_empty() => Self::Misfit,
            CaseStatus::NotBuilt => Self::DoesNotCompile,
            CaseStatus::Panicked => Self::Panic {
                pattern: without_numbers(headline(case)),
            },
            CaseStatus::TimedOut | CaseStatus::NotRun => Self::OutOfTime,
            CaseStatus::OutOfMemory | CaseStatus::Crashed => Self::Crash {
                words: headline(case).into(),
            },
            CaseStatus::Wrong | CaseStatus::Passed => Self::of_answers(case, siblings, renderer),
        }
    }

    fn of_answers(case: ShownCase, siblings: &[ShownCase], renderer: &mut PageRenderer) -> Self {
        let function = case.report.call.clone();
        let wrong =
            || (siblings.iter()).filter(|sibling| sibling.report.status == CaseStatus::Wrong);
        if let Some(name) = wrong().find_map(|sibling| sibling.report.mistake.clone()) {
            return Self::Known { function, name };
        }
        let only_hidden = wrong().all(|sibling| sibling.report.hidden);
        let digest = match only_hidden {
            // A behaviour is of visible cases, so the hidden answers themselves are compared.
            true => {
                let drawings = wrong().filter_map(|sibling| sibling.drawing(renderer));
                Some(Digest::of_bytes(join(drawings, "")).to_string())
            }
            false => wrong().find_map(|sibling| sibling.report.behaviour.clone()),
        };
        digest.map_or(Self::OtherAnswers, |digest| Self::SameAnswers {
            function,
            digest,
            only_hidden,
        })
    }
}

/// Gives words such as `panics: attempt to divide by zero`.
pub fn headline<'r>(case: ShownCase<'r>) -> &'r str {
    let message = case.report.message.as_deref().unwrap_or_default();
    let words = message.strip_prefix(&case.report.call).unwrap_or(message);
    words.trim()
}

fn without_numbers(text: &str) -> String {
    let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric());
    let piece = |piece: &str| match piece.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.len() < piece.len() => format!("…{rest}"),
        _ => piece.into(),
    };
    pieces.map(piece).collect()
}
