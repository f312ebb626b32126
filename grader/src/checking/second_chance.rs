//! One mistake costs once: code that fails on failing earlier exercises is tried on their
//! solutions too, and the better result counts.

use super::{Filter, Work, attempt};
use crate::build::{Built, Recipe};
use crate::course::exercise::Exercise;
use crate::course::id::ExerciseId;
use crate::judge::Attempt;
use crate::judge::note::{FailingExercises, Note};
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict, Fault};
use crate::run::Runner;
use anyhow::Result;
use std::cmp::Reverse;

/// Orders the results of one piece of code, from worse to better.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    score: u32,
    passed_cases: usize,
    blocked_cases: Reverse<usize>,
}

impl Merit {
    fn of(verdict: &ExerciseVerdict) -> Self {
        let is_blocked = |case: &&CaseVerdict| {
            matches!(
                case.fault(),
                Some(Fault::DoesNotCompile | Fault::PrerequisiteNotStarted { .. })
            )
        };
        Self {
            score: verdict.score(),
            passed_cases: verdict.cases.iter().filter(|case| case.passed()).count(),
            blocked_cases: Reverse(verdict.cases.iter().filter(is_blocked).count()),
        }
    }
}

/// `passes` says whether the same person's code for an earlier exercise does.
pub(super) fn best_attempt<'e>(
    runner: &Runner,
    exercise: &'e Exercise,
    work: Work,
    filter: &Filter,
    passes: impl Fn(&ExerciseId) -> Result<bool>,
) -> Result<Attempt<'e>> {
    let course = runner.course;
    let mut own = attempt::make(runner, exercise, work.recipe(course, exercise)?, filter)?;
    let is_settled =
        |case: &CaseVerdict| matches!(case.status(), CaseStatus::Passed | CaseStatus::NotStarted);
    if !work.has_own_prerequisites() || own.verdict.cases.iter().all(is_settled) {
        return Ok(own);
    }
    let mut failing = Vec::new();
    for unit in &exercise.prerequisites {
        if !passes(&unit.id)? {
            failing.push(&unit.id);
        }
    }
    let Some(failing) = FailingExercises::among(failing.into_iter().cloned()) else {
        return Ok(own);
    };
    let mut earlier = exercise.prerequisites.iter();
    if !earlier.all(|unit| course.has_solution(&unit.id)) {
        own.stands_on_failures = true;
        own.verdict.inherits_faults = true;
        own.verdict.notes.push(Note::BuildsOnFailing(failing));
        return Ok(own);
    }

    let recipe = Recipe {
        package: own.recipe.package.clone(),
        ..Work::Solution.recipe(course, exercise)?
    };
    let mut helped = attempt::make(runner, exercise, recipe, filter)?;
    let (alone, with_help) = (Merit::of(&own.verdict), Merit::of(&helped.verdict));
    // A `main.rs` that compiles in neither must not cost the library its chance.
    let mut parts = helped.parts.iter().zip(&own.parts);
    let is_built = parts
        .all(|(helped, own)| helped.built.compiled().is_some() || own.built.failure().is_some());
    if !(is_built && with_help > alone) {
        own.stands_on_failures = with_help != alone;
        own.verdict.inherits_faults = !is_built;
        return Ok(own);
    }
    // What the compiler said about this build may quote the solutions.
    for (part, own) in helped.parts.iter_mut().zip(own.parts) {
        match &mut part.built {
            Built::Compiled(program) => program.take_messages_from(own.built.compiled()),
            Built::Failed(_) => part.built = own.built,
        }
    }
    helped.built = helped.parts[0].built.clone();
    (helped.verdict, _) = attempt::judge(runner, exercise, &helped.parts, &helped.trials)?;
    helped.verdict.notes.push(Note::CheckedOnSolutions(failing));
    Ok(helped)
}
