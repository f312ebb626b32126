//! One mistake costs once: code that fails on failing earlier exercises is tried on their
//! solutions too, and the better result counts. What the compiler says about that second build is
//! never shown, as it may quote the solutions.

use super::filter::Filter;
use super::work::Work;
use super::{attempt, review};
use crate::build::{Built, ProgramBuild, Recipe};
use crate::course::{Exercise, ExerciseId};
use crate::judge::Attempt;
use crate::judge::note::{ExerciseNote, FailingExercises};
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict, Fault};
use crate::run::Runner;
use anyhow::Result;
use std::cmp::Reverse;

/// Orders the results of one piece of code, from worse to better.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    score: u32,
    passed_cases: usize,
    /// The cases that an earlier exercise can keep from being tried at all. Fewer are better.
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

/// Makes an attempt, and a second one if earlier exercises may be at fault. `passes` says whether
/// the same person's code for an earlier exercise does.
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
    for earlier in &exercise.prerequisites {
        if !passes(&earlier.id)? {
            failing.push(earlier.id.clone());
        }
    }
    let Some(failing) = FailingExercises::among(failing) else {
        return Ok(own);
    };
    let mut prerequisites = exercise.prerequisites.iter();
    if !prerequisites.all(|earlier| course.has_solution(&earlier.id)) {
        own.stands_on_failures = true;
        own.verdict.inherits_faults = true;
        own.verdict
            .notes
            .push(ExerciseNote::BuildsOnFailing(failing));
        return Ok(own);
    }

    let on_solutions = Recipe {
        package: own.recipe.package.clone(),
        ..Work::Solution.recipe(course, exercise)?
    };
    let mut helped = attempt::make(runner, exercise, on_solutions, filter)?;
    let own_merit = Merit::of(&own.verdict);
    let helped_merit = Merit::of(&helped.verdict);
    let fits_solutions = builds_as_much(&helped.parts, &own.parts);
    if !fits_solutions || helped_merit <= own_merit {
        own.stands_on_failures = helped_merit != own_merit;
        own.verdict.inherits_faults = !fits_solutions;
        return Ok(own);
    }
    replace_messages(&mut helped.parts, own.parts);
    helped.verdict = attempt::judge(runner, exercise, &helped.parts, &helped.trials)?;
    review::apply(runner, exercise, &mut helped)?;
    helped
        .verdict
        .notes
        .push(ExerciseNote::CheckedOnSolutions(failing));
    Ok(helped)
}

/// Whether every part that compiles on the person's own exercises also does on the solutions. A
/// `main.rs` that compiles on neither must not cost the library its chance.
fn builds_as_much(helped: &[ProgramBuild], own: &[ProgramBuild]) -> bool {
    let mut parts = helped.iter().zip(own);
    parts.all(|(helped, own)| helped.built.compiled().is_some() || own.built.failure().is_some())
}

/// Replaces all that the compiler has said about the build on the solutions.
fn replace_messages(helped: &mut [ProgramBuild], own: Vec<ProgramBuild>) {
    for (helped, own) in helped.iter_mut().zip(own) {
        match &mut helped.built {
            Built::Compiled(program) => program.take_messages_from(own.built.compiled()),
            Built::Failed(_) => helped.built = own.built,
        }
    }
}
