//! Follows a student's failure back to the function or the exercise that it comes from.
//!
//! That lies in an earlier exercise only where the solutions could not stand in for it.

use super::shown::{ShownCase, by_function};
use crate::build::Package;
use crate::class::results::ExerciseResult;
use crate::course::rust::sources::Sources;
use crate::judge::code::FunctionIndex;
use crate::judge::verdict::CaseStatus;
use std::cell::OnceCell;

/// One student's cases, by exercise and function.
pub struct StudentFailures<'r> {
    results: &'r [ExerciseResult],
    functions: Vec<Vec<Vec<ShownCase<'r>>>>,
    /// The functions that each exercise sees. They are read on demand, as most students' code need not be read.
    code: Vec<OnceCell<FunctionIndex>>,
}

/// A case that has not passed.
#[derive(Clone, Copy)]
pub struct FailedCase<'f> {
    /// The place of its exercise in the run.
    pub exercise: usize,
    pub case: ShownCase<'f>,
    /// All the cases of its function.
    pub siblings: &'f [ShownCase<'f>],
}

impl<'r> StudentFailures<'r> {
    pub fn of(results: &'r [ExerciseResult]) -> Self {
        let functions = |result: &'r ExerciseResult| match &result.report {
            Some(report) => by_function(report, result.verdict.as_ref()),
            None => Vec::new(),
        };
        Self {
            results,
            functions: results.iter().map(functions).collect(),
            code: results.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// Gives an exercise's failures in the order of the course, each function's visible cases first.
    pub fn within(&self, exercise: usize) -> impl Iterator<Item = FailedCase<'_>> {
        self.functions[exercise].iter().flat_map(move |siblings| {
            let failing = siblings.iter().filter(|case| !case.report.passed());
            failing.map(move |&case| FailedCase {
                exercise,
                case,
                siblings,
            })
        })
    }

    /// Gives the failure to mend first, if this one follows from another.
    pub fn origin(&self, failed: FailedCase) -> Option<FailedCase<'_>> {
        let nearer = match failed.case.report.status {
            CaseStatus::NotBuilt => self.uncompiled_prerequisite(failed),
            _ if failed.misbehaves() => self.failing_callee(failed),
            _ => None,
        }?;
        Some(self.origin(nearer).unwrap_or(nearer))
    }

    fn uncompiled_prerequisite(&self, failed: FailedCase) -> Option<FailedCase<'_>> {
        let verdict = |exercise: usize| self.results[exercise].verdict.as_ref();
        let folder = &verdict(failed.exercise)?.compile_failure.as_ref()?.folder;
        let is_its = |&earlier: &usize| verdict(earlier).is_some_and(|its| its.folder == *folder);
        let mut failures = self.within((0..failed.exercise).find(is_its)?);
        failures.find(|other| other.case.report.status == CaseStatus::NotBuilt)
    }

    fn failing_callee(&self, failed: FailedCase) -> Option<FailedCase<'_>> {
        let verdict = self.results[failed.exercise].verdict.as_ref();
        // Otherwise it fails on the solutions of the earlier exercises just as well.
        let first = match verdict.is_some_and(|verdict| verdict.inherits_faults) {
            true => 0,
            false => failed.exercise,
        };
        let all = (first..=failed.exercise).flat_map(|exercise| self.within(exercise));
        let mut candidates = Vec::from_iter(all.filter(|other| other.misbehaves()));
        candidates.dedup_by(|later, first| std::ptr::eq(later.siblings, first.siblings));
        (candidates.into_iter()).find(|&callee| self.explains(callee, failed))
    }

    fn explains(&self, callee: FailedCase, caller: FailedCase) -> bool {
        let called = &callee.case.report.call;
        let calling = &caller.case.report.call;
        let is_neighbour = callee.exercise == caller.exercise;
        // A fault that only hidden cases find seldom shows in a neighbour's visible ones.
        let is_too_rare = !callee.shows_openly() && caller.shows_openly();
        if called == calling || (is_neighbour && is_too_rare) {
            return false;
        }
        let code = self.code[caller.exercise].get_or_init(|| self.code_up_to(caller.exercise));
        let folder = format!("{}/", self.results[callee.exercise].id);
        // A later exercise may have a function of the same name.
        let is_meant =
            (code.function(called)).is_some_and(|head| head.location.file.starts_with(&folder));
        is_meant && code.reaches(calling, called) && !code.reaches(called, calling)
    }

    /// The nearest exercise comes first, so a name means its function.
    fn code_up_to(&self, exercise: usize) -> FunctionIndex {
        let functions = |result: &ExerciseResult| {
            let texts = result.sources.iter().map(|(path, text)| (&**path, &**text));
            let package = Package {
                name: result.name.clone(),
                folder: result.id.clone(),
                sources: Sources::from_texts(texts),
                uses: Vec::new(),
                edition: Default::default(),
                being_edited: false,
            };
            FunctionIndex::of(&package).functions
        };
        let nearest_first = self.results[..=exercise].iter().rev();
        FunctionIndex {
            functions: nearest_first.flat_map(functions).collect(),
        }
    }
}

impl FailedCase<'_> {
    fn misbehaves(self) -> bool {
        self.case.report.status.misbehaved() && !self.case.breaks_a_constraint()
    }

    /// Says whether its function fails a visible case.
    fn shows_openly(self) -> bool {
        (self.siblings.iter()).any(|case| !case.report.hidden && case.report.status.misbehaved())
    }
}
