//! Chooses the call to replay, and finds out how it ends without probes.

use crate::build::Recipe;
use crate::checking::{Checker, Filter, Work};
use crate::course::{Case, Exercise};
use crate::diagnose::recording::trace::KEPT_STEPS;
use crate::diagnose::recording::{Extent, Recorder};
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict, Failure};
use crate::report::replay::Film;
use crate::run::{Recording, call_of};
use crate::student::own_calls::{self, OwnCallResult, OwnCaller};
use anyhow::Result;
use std::cmp::Reverse;

/// A call of more steps than this is too long to follow one step at a time.
const FOLLOWABLE_STEPS: usize = 400;

pub enum CallChoice {
    Made(Box<ChosenCall>),
    /// No call can be made, and the verdict says why.
    Impossible(Box<ExerciseVerdict>),
}

pub struct ChosenCall {
    /// The case has one example, and expects nothing.
    pub case: Case,
    pub verdict: CaseVerdict,
    /// What the call was checked with, which may hold the course's own earlier exercises.
    pub recipe: Recipe,
    pub origin: CallOrigin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CallOrigin {
    /// The student has spelled the call out.
    CommandLine,
    Case,
    CaseThatMustPanic,
}

/// A case that has been checked.
#[derive(Clone, Copy)]
struct CheckedCase<'a> {
    case: &'a Case,
    verdict: &'a CaseVerdict,
}

pub fn own_call(caller: &OwnCaller, case: Case) -> Result<CallChoice> {
    let result = caller.call_one(case, Recording::Nothing)?;
    let mut verdict = caller.judge(&result)?;
    if !verdict.cases[0].status().ran() {
        return Ok(CallChoice::Impossible(Box::new(verdict)));
    }
    Ok(CallChoice::Made(Box::new(ChosenCall {
        case: result.case,
        verdict: verdict.cases.remove(0),
        recipe: caller.recipe.clone(),
        origin: CallOrigin::CommandLine,
    })))
}

/// Chooses the failing case that `check` shows, or else the one that shows the most. The filter
/// must admit no hidden case.
pub fn among_cases(
    checker: &Checker,
    exercise: &Exercise,
    work: Work,
    filter: &Filter,
) -> Result<CallChoice> {
    let attempt = checker.best_attempt(exercise, work, filter)?;
    let mut candidates: Vec<CheckedCase> = std::iter::zip(&attempt.trials, &attempt.verdict.cases)
        .map(|(trial, verdict)| CheckedCase {
            case: trial.case,
            verdict,
        })
        .collect();
    candidates.retain(|candidate| !candidate.verdict.is_review());
    let has_misbehaved = |candidate: &&CheckedCase| candidate.verdict.status().misbehaved();
    let mut chosen = candidates.iter().find(has_misbehaved).copied();
    if chosen.is_none() {
        candidates.retain(|candidate| candidate.verdict.passed());
        let cases = Vec::from_iter(candidates.iter().map(|candidate| candidate.case));
        let caller = OwnCaller {
            runner: &checker.runner,
            exercise,
            recipe: attempt.recipe.clone(),
        };
        chosen = showing_most(&caller, &cases)?.map(|position| candidates[position]);
    }
    Ok(
        match chosen.and_then(|candidate| candidate.call(&attempt.recipe)) {
            Some(call) => CallChoice::Made(Box::new(call)),
            None => CallChoice::Impossible(Box::new(attempt.verdict)),
        },
    )
}

impl CheckedCase<'_> {
    /// Takes the call that failed, or the first call of a case that passes.
    fn call(self, recipe: &Recipe) -> Option<ChosenCall> {
        let position = self.verdict.failure().map_or(0, Failure::example);
        let mut case = self.case.clone();
        case.examples.drain(..position);
        let must_panic = case.examples.first()?.expected_panic().is_some();
        Some(ChosenCall {
            case: own_calls::first_call(&case)?,
            verdict: self.verdict.clone(),
            recipe: recipe.clone(),
            origin: if must_panic {
                CallOrigin::CaseThatMustPanic
            } else {
                CallOrigin::Case
            },
        })
    }
}

/// Returns the position of the case whose replay teaches the most.
fn showing_most(caller: &OwnCaller, cases: &[&Case]) -> Result<Option<usize>> {
    let mut films = Vec::new();
    if caller.recipe.package.sources.mentions(&["show"]) {
        let calls = cases.iter().copied().filter_map(own_calls::first_call);
        films = self::films(caller, calls.collect())?;
    }
    let extents = extents(caller, cases)?;
    let merit = |&position: &usize| {
        let case = cases[position];
        let Extent { steps, sites } = extents[position];
        let is_kept_whole = (1..=2 * KEPT_STEPS).contains(&steps);
        let film = films.get(position).and_then(Option::as_ref);
        let backtracking = film.map(Film::instructiveness);
        let lines_covered = (1..=FOLLOWABLE_STEPS)
            .contains(&steps)
            .then_some((sites, steps));
        let brevity = (steps > 0).then_some(Reverse(steps));
        // The size of its input is all that is known of a program's run.
        let input_size = case.function.is_program().then(|| case.examples[0].size());
        (
            is_kept_whole,
            backtracking,
            lines_covered,
            brevity,
            input_size,
        )
    };
    // Among equals, the earliest case is the simplest.
    Ok((0..cases.len()).rev().max_by_key(merit))
}

/// Measures how far each case's first call runs. One build must be enough, so only the cases of
/// the last function's program are measured. Its functions call the others.
fn extents(caller: &OwnCaller, cases: &[&Case]) -> Result<Vec<Extent>> {
    let mut extents = vec![Extent::default(); cases.len()];
    if let Some(last) = cases.iter().rfind(|case| !case.function.is_program())
        && let Some(recorder) = Recorder::new(caller.runner, &caller.recipe, &last.function)?
    {
        let mut positions = Vec::new();
        let mut calls = Vec::new();
        for (position, case) in cases.iter().enumerate() {
            if case.function.shares_program_with(&last.function) {
                positions.push(position);
                calls.push(call_of(caller.exercise, case, &case.examples[0]));
            }
        }
        for (position, extent) in positions.into_iter().zip(recorder.measure(&calls)?) {
            extents[position] = extent;
        }
    }
    Ok(extents)
}

/// Returns for each call the grids that it gives to `show`, if it gives any.
pub fn films(caller: &OwnCaller, calls: Vec<Case>) -> Result<Vec<Option<Film>>> {
    let mut packages = caller.recipe.packages();
    if !packages.any(|package| package.sources.mentions(&["show"])) {
        return Ok(calls.iter().map(|_| None).collect());
    }
    let film =
        |OwnCallResult { case, outcome }| Film::new(outcome.pictures, &case.examples[0].args);
    let results = caller.call_each(calls, Recording::Pictures)?;
    Ok(results.into_iter().map(film).collect())
}
