//! The formats that `grader check --format` writes, for programs, editors and CI services.
//!
//! A new format is a file here and a variant of [`ReportFormat`]. Three rules hold for each:
//!
//! - It passes its text through [`plain_text::json`] or [`github::defuse`]. Without that, a
//!   student's printing could steer a CI log.
//! - It has a valid form for a check that left no verdict, and that form cannot pass for a grade.
//! - If it is a grade, it is drawn from a [`scoresheet::Scoresheet`], which has the weights.

pub(crate) mod cargo_json;
pub(crate) mod classroom50;
pub(crate) mod github;
pub(crate) mod gradescope;
pub(crate) mod json;
mod junit;
pub(crate) mod plain_text;
pub(crate) mod scoresheet;
#[cfg(test)]
mod tests;

use super::rubrics::Rubrics;
use super::terminal;
use crate::course::ExerciseId;
use crate::course::rust::api::Api;
use crate::judge::verdict::ExerciseVerdict;
use classroom50::Classroom50Result;
use gradescope::TestVisibility;
use scoresheet::Scoresheet;
use std::path::Path;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum ReportFormat {
    #[default]
    Text,
    Json,
    Junit,
    Github,
    Gradescope,
    Classroom50,
    CargoJson,
}

/// What a format is drawn from.
pub(crate) struct CheckReport<'a> {
    pub verdicts: &'a [ExerciseVerdict],
    pub rubrics: &'a Rubrics,
    /// The same verdicts, as the terminal shows them.
    pub text: &'a str,
    pub course_root: &'a Path,
    /// Reads an exercise's signatures, whose types decide how a failure's values are spelled.
    pub read_api: &'a dyn Fn(&ExerciseId) -> Option<Api>,
}

impl ReportFormat {
    pub fn render(self, check: &CheckReport) -> String {
        let scoresheet = || Scoresheet::of(check.verdicts, check.rubrics);
        match self {
            Self::Text => github::defuse(&terminal::plain(check.text)),
            Self::Json => json::render(check),
            Self::Junit => junit::render(check.verdicts, check.rubrics),
            Self::Github => github::render(check),
            Self::Gradescope => gradescope::results(&scoresheet(), TestVisibility::default()),
            Self::Classroom50 => Classroom50Result::of(&scoresheet()).json(),
            Self::CargoJson => cargo_json::render(check),
        }
    }

    /// Reports that a fault of the course or the machine has left no verdict.
    pub fn render_fault(self, fault: &str) -> String {
        match self {
            Self::Text => github::defuse(&terminal::plain(fault)),
            Self::Json => json::render_fault(fault),
            Self::Junit => junit::render_fault(fault),
            Self::Github => github::render_fault(fault),
            Self::Gradescope => gradescope::render_fault(fault),
            Self::Classroom50 => Classroom50Result::not_graded(fault).json(),
            Self::CargoJson => cargo_json::render_fault(fault),
        }
    }

    /// Whether the format's reader takes its score for the whole assignment's.
    pub fn is_grade(self) -> bool {
        match self {
            Self::Gradescope | Self::Classroom50 => true,
            Self::Text | Self::Json | Self::Junit | Self::Github | Self::CargoJson => false,
        }
    }

    /// Whether the format is meant for a CI service, which expects a report even after a fault.
    pub fn is_for_ci(self) -> bool {
        match self {
            Self::Junit | Self::Github | Self::Gradescope | Self::Classroom50 => true,
            Self::Text | Self::Json | Self::CargoJson => false,
        }
    }

    /// Whether the report for a terminal can share standard output with this format.
    pub fn mixes_with_text(self) -> bool {
        match self {
            Self::Text | Self::Github => true,
            Self::Json | Self::Junit | Self::Gradescope | Self::Classroom50 | Self::CargoJson => {
                false
            }
        }
    }
}
