//! An exercise and its cases, as far as one reader may see them.

use super::renderer::PageRenderer;
use crate::class::output::feedback::ExerciseFeedback;
use crate::class::results::ExerciseResult;
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict, Fault};
use crate::report::ci::json::{CaseReport, ExerciseReport};
use crate::report::html::templates::Html;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Student,
    Staff,
}

/// Its `feedback` and its `verdict` hold no more than the reader may see.
pub struct ShownExercise<'r> {
    pub reader: Reader,
    pub feedback: &'r ExerciseFeedback<'r>,
    pub verdict: Option<&'r ExerciseVerdict>,
    /// Only its sources and their folder are read.
    pub stored: &'r ExerciseResult,
    /// All of the student's exercises, as a call may panic on a line of an earlier one.
    pub all: &'r [ExerciseResult],
}

#[derive(Clone, Copy)]
pub struct ShownCase<'r> {
    pub report: &'r CaseReport,
    verdict: Option<&'r CaseVerdict>,
    /// Whether its grids are drawn with lines between their blocks.
    has_block_lines: bool,
}

impl<'r> ShownCase<'r> {
    pub fn fault(self) -> Option<&'r Fault> {
        Some(&self.verdict?.failure()?.fault)
    }

    pub fn breaks_a_constraint(self) -> bool {
        matches!(self.fault(), Some(Fault::BrokenConstraint))
    }

    /// Draws its failure, if the reader may see one.
    pub fn drawing(self, renderer: &mut PageRenderer) -> Option<Html> {
        let details = self.report.details.as_ref()?;
        Some(match self.verdict {
            Some(case) => renderer.failure(case, self.has_block_lines),
            None => renderer.preformatted(details),
        })
    }
}

/// Groups the cases by function in the order of the course, each function's visible cases first.
/// The report must have been made from the verdict.
pub fn by_function<'r>(
    report: &'r ExerciseReport,
    verdict: Option<&'r ExerciseVerdict>,
) -> Vec<Vec<ShownCase<'r>>> {
    let all = report
        .cases
        .iter()
        .enumerate()
        .map(|(place, report)| ShownCase {
            report,
            verdict: verdict.and_then(|verdict| verdict.cases.get(place)),
            has_block_lines: verdict.is_some_and(|verdict| verdict.blocks),
        });
    let mut seen = BTreeSet::new();
    let firsts = report.cases.iter().filter(|case| seen.insert(&case.call));
    let cases_of = |first: &CaseReport| {
        let mut cases = Vec::from_iter(all.clone().filter(|case| case.report.call == first.call));
        cases.sort_by_key(|case| case.report.hidden);
        cases
    };
    firsts.map(cases_of).collect()
}
