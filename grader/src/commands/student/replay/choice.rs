//! Chooses the call to replay, and finds out how it ends without probes.

use crate::build::Recipe;
use crate::checking::{Checker, Filter, Work};
use crate::course::{Case, Exercise};
use crate::diagnose::recording::trace::KEPT_STEPS;
use crate::diagnose::recording::{Extent, Recorder};
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict};
use crate::report::replay::Film;
use crate::run::{Recording, call_of};
use crate::student::own_calls::{self, Caller};
use anyhow::Result;
use std::cmp::Reverse;

/// A call of more steps than this is too long to follow one step at a time.
const FOLLOWABLE_STEPS: usize = 400;

pub struct Choice {
    /// It has one example.
    pub case: Case,
    pub verdict: CaseVerdict,
    /// What it was checked with, which may be the course's own earlier exercises.
    pub recipe: Recipe,
    pub origin: Origin,
}

#[derive(PartialEq)]
pub enum Origin {
    Own,
    /// `panics` says whether it is meant to.
    Case {
        panics: bool,
    },
}

/// Or else the verdict that says why no call can be made.
pub type Chosen = Result<Choice, Box<ExerciseVerdict>>;

pub fn own_call(caller: &Caller, case: Case) -> Result<Chosen> {
    let watched = caller.watch(vec![case], Recording::Nothing)?.remove(0);
    let mut verdict = caller.judge(&watched)?;
    Ok(match verdict.cases[0].status().ran() {
        true => Ok(Choice {
            case: watched.case,
            verdict: verdict.cases.remove(0),
            recipe: caller.recipe.clone(),
            origin: Origin::Own,
        }),
        false => Err(verdict.into()),
    })
}

/// The failing case that `check` shows, or else the one that shows the most. The filter admits no
/// hidden case.
pub fn among_cases(
    checker: &Checker,
    exercise: &Exercise,
    work: Work,
    filter: &Filter,
) -> Result<Chosen> {
    let attempt = checker.best_attempt(exercise, work, filter)?;
    let caller = Caller {
        runner: &checker.runner,
        exercise,
        recipe: attempt.recipe.clone(),
    };
    let all = attempt.trials.iter().zip(&attempt.verdict.cases);
    let choice = |(case, verdict): (&Case, &CaseVerdict)| {
        let example = verdict.failure().map_or(0, |it| it.example());
        let mut case = case.clone();
        case.examples.drain(..example);
        Some(Choice {
            case: own_calls::first_call(&case)?,
            verdict: verdict.clone(),
            origin: Origin::Case {
                panics: case.examples[0].expected_panic().is_some(),
            },
            recipe: attempt.recipe.clone(),
        })
    };
    let all = Vec::from_iter(all.map(|(trial, verdict)| (trial.case, verdict)));
    let mut failing = all
        .iter()
        .filter(|(_, verdict)| verdict.status().misbehaved());
    let chosen = match failing.next() {
        Some(&first) => Some(first),
        None => {
            let passing = all
                .iter()
                .filter(|(_, it)| it.status() == CaseStatus::Passed);
            let passing = Vec::from_iter(passing.copied());
            let cases = Vec::from_iter(passing.iter().map(|(case, _)| *case));
            showing_most(&caller, &cases)?.map(|at| passing[at])
        }
    };
    Ok(chosen.and_then(choice).ok_or(attempt.verdict.into()))
}

/// Best is a call that is kept whole; then the search that goes back most, if the code shows its
/// grids; and then the one that runs the most lines in few steps.
fn showing_most(caller: &Caller, cases: &[&Case]) -> Result<Option<usize>> {
    let mut films = match caller.recipe.package.sources.mentions(&["show"]) {
        true => films(
            caller,
            cases
                .iter()
                .filter_map(|it| own_calls::first_call(it))
                .collect(),
        )?,
        false => Vec::new(),
    };
    films.resize_with(cases.len(), || None);
    let extents = extents(caller, cases)?;
    let merit = |&at: &usize| {
        let Extent { steps, sites } = extents[at];
        let is_followable = (1..=FOLLOWABLE_STEPS).contains(&steps);
        (
            (1..=2 * KEPT_STEPS).contains(&steps),
            films[at].as_ref().map(Film::instructiveness),
            is_followable.then_some((sites, steps)),
            (steps > 0, Reverse(steps)),
            // All that is known of a program's run.
            (cases[at].function.is_program()).then(|| cases[at].examples[0].size()),
        )
    };
    // Of equals, the earliest case is the simplest.
    Ok((0..cases.len()).rev().max_by_key(merit))
}

/// One build is enough, so only the cases of the last program have any. Its functions call the others.
fn extents(caller: &Caller, cases: &[&Case]) -> Result<Vec<Extent>> {
    let mut extents = vec![Extent::default(); cases.len()];
    if let Some(last) = cases.iter().rfind(|it| !it.function.is_program())
        && let Some(recorder) = Recorder::new(caller.runner, &caller.recipe, &last.function)?
    {
        let is_alike = |&at: &usize| cases[at].function.shares_program_with(&last.function);
        let alike = Vec::from_iter((0..cases.len()).filter(is_alike));
        let call = |&at: &usize| call_of(caller.exercise, cases[at], &cases[at].examples[0]);
        let measured = recorder.measure(&Vec::from_iter(alike.iter().map(call)))?;
        (alike.into_iter().zip(measured)).for_each(|(at, extent)| extents[at] = extent);
    }
    Ok(extents)
}

/// For each call, the grids that it gives to `show`.
pub fn films(caller: &Caller, calls: Vec<Case>) -> Result<Vec<Option<Film>>> {
    if !(caller.recipe.packages()).any(|it| it.sources.mentions(&["show"])) {
        return Ok(Vec::new());
    }
    let watched = caller.watch(calls, Recording::Pictures)?.into_iter();
    Ok(watched
        .map(|it| Film::new(it.outcome.pictures, &it.case.examples[0].args))
        .collect())
}
