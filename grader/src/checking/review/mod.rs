//! Decides the cases that look at a student's work itself: [`style`] asks clippy and rustfmt, and
//! [`own_tests`] runs their tests on the solution and on the known mistakes.

mod own_tests;
mod style;

use crate::course::Exercise;
use crate::course::fixtures::expectation::Review;
use crate::judge::verdict::{Failure, Fault, Finding, ReviewFailure};
use crate::judge::{self, Attempt};
use crate::run::Runner;
use anyhow::Result;
use own_tests::OwnTests;

/// Gives each review among the attempt's cases its result.
pub(super) fn apply(runner: &Runner, exercise: &Exercise, attempt: &mut Attempt) -> Result<()> {
    let recipe = &attempt.recipe;
    let mut cases = attempt.trials.iter().zip(&attempt.verdict.cases);
    // Otherwise an untouched stub would earn points for its style.
    let is_finished = cases
        .all(|(trial, case)| trial.case.review().is_some() || !case.is_visible() || case.passed());
    let is_finished = is_finished && attempt.verdict.compile_failure.is_none();
    let guarded = std::cell::LazyCell::new(|| runner.guarded());
    let mut own_tests = None;
    let mut results = Vec::new();
    for (position, trial) in attempt.trials.iter().enumerate() {
        let failure = match trial.case.review() {
            None => continue,
            Some(Review::Clippy | Review::Rustfmt) if !is_finished => {
                Some(failure(ReviewFailure::Waits, Vec::new()))
            }
            Some(Review::Clippy) => style::clippy(runner, exercise, recipe)?,
            Some(Review::Rustfmt) => style::rustfmt(runner, exercise, recipe)?,
            Some(Review::Catches(mistake)) => {
                // A test may act on a wrong answer, and nobody has asked for these.
                let runner = guarded.as_ref().unwrap_or(runner);
                let tests = match &mut own_tests {
                    Some(tests) => tests,
                    None => own_tests.insert(OwnTests::of(runner, exercise, &recipe.package)?),
                };
                tests.against(runner, mistake)?
            }
        };
        results.push((position, failure));
    }
    judge::settle(&mut attempt.verdict, exercise, results);
    Ok(())
}

/// The failure points where its first finding does.
fn failure(how: ReviewFailure, findings: Vec<Finding>) -> Failure {
    Failure {
        location: findings.first().and_then(Finding::location).cloned(),
        findings,
        ..Failure::new(Fault::FailedReview(how))
    }
}
