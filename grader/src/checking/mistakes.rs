//! Tries known mistakes on the visible cases of their functions.
//!
//! Those that can share a build do. That build only ever confirms that a mistake gives wrong answers
//! or panics. If it does not compile, or the mistake passes or meets a limit there, the mistake is
//! built alone.

use super::attempt;
use super::filter::Filter;
use super::work::Work;
use crate::build::{Built, Flavor, ProgramBuild, Recipe};
use crate::course::fixtures::mistake::Mistake;
use crate::course::fixtures::mistake::joint::{self, CHOICE_VARIABLE};
use crate::course::{Case, Exercise, Function};
use crate::judge::Attempt;
use crate::judge::verdict::CaseVerdict;
use crate::run::Runner;
use crate::support::parallel;
use anyhow::Result;

struct SharedBuild {
    parts: Vec<ProgramBuild>,
    /// The positions of the mistakes that it holds.
    members: Vec<usize>,
}

/// Gives what `look_at` makes of each mistake's attempt, in order.
pub(crate) fn try_each<'m, R: Send>(
    runner: &Runner,
    exercise: &Exercise,
    mistakes: &'m [Mistake],
    look_at: impl Fn(&'m Mistake, &Attempt) -> R + Sync,
) -> Result<Vec<Result<R>>> {
    let shared = SharedBuild::of(runner, exercise, mistakes)?;
    let numbered = Vec::from_iter(mistakes.iter().enumerate());
    Ok(parallel::map(&numbered, |&(position, mistake)| {
        let attempt = match shared.attempt(runner, exercise, position, mistake)? {
            Some(attempt) => attempt,
            None => alone(runner, exercise, mistake)?,
        };
        Ok(look_at(mistake, &attempt))
    }))
}

fn alone<'e>(runner: &Runner, exercise: &'e Exercise, mistake: &Mistake) -> Result<Attempt<'e>> {
    attempt::make(
        runner,
        exercise,
        recipe_of(runner, exercise, mistake)?,
        &filter_for(mistake),
    )
}

fn recipe_of(runner: &Runner, exercise: &Exercise, mistake: &Mistake) -> Result<Recipe> {
    Work::Variant(&mistake.sources).recipe(runner.course, exercise)
}

fn filter_for(mistake: &Mistake) -> Filter {
    Filter {
        function: Some(mistake.function.clone()),
        visible_only: true,
        ..Filter::default()
    }
}

fn cases_for<'e>(exercise: &'e Exercise, mistake: &Mistake) -> Vec<&'e Case> {
    let filter = filter_for(mistake);
    Vec::from_iter(exercise.cases.iter().filter(|case| filter.admits(case)))
}

impl SharedBuild {
    fn of(runner: &Runner, exercise: &Exercise, mistakes: &[Mistake]) -> Result<Self> {
        let joined = joint::join(&runner.course.solution(exercise.id())?, mistakes);
        let members = joined.members;
        let mut parts = Vec::new();
        if members.len() > 1 {
            let recipe = Work::Variant(&joined.sources).recipe(runner.course, exercise)?;
            let cases = members
                .iter()
                .flat_map(|&at| cases_for(exercise, &mistakes[at]));
            let functions = cases.map(|case| &*case.function);
            parts = runner
                .builder
                .build_parts(&recipe, functions, Flavor::Plain)?;
        }
        Ok(Self { parts, members })
    }

    fn attempt<'e>(
        &self,
        runner: &Runner,
        exercise: &'e Exercise,
        position: usize,
        mistake: &Mistake,
    ) -> Result<Option<Attempt<'e>>> {
        let cases = cases_for(exercise, mistake);
        let Some(first) = cases.first().filter(|_| self.members.contains(&position)) else {
            return Ok(None);
        };
        let recipe = recipe_of(runner, exercise, mistake)?;
        let Some(part) = self.part(&recipe, &first.function, position) else {
            return Ok(None);
        };
        let attempt = attempt::on_build(runner, exercise, recipe, vec![part], &cases)?;
        let is_caught = !attempt.verdict.cases.iter().all(CaseVerdict::passed);
        let meets_a_limit = attempt.trials.iter().any(|trial| trial.was_stopped());
        Ok((is_caught && !meets_a_limit).then_some(attempt))
    }

    /// The shared program with this mistake chosen. It has the mistake's own recipe, so whatever
    /// looks at the code sees that alone. A test might not pass the choice on to a program.
    fn part(&self, recipe: &Recipe, function: &Function, position: usize) -> Option<ProgramBuild> {
        let part = self
            .parts
            .iter()
            .find(|part| part.recipe.is_for(function))?;
        let mut program = part.calling(function)?.clone();
        program
            .variables
            .push((CHOICE_VARIABLE, position.to_string()));
        (program.misfits.is_empty() && program.companion.is_none()).then(|| ProgramBuild {
            recipe: recipe.part_for(function),
            built: Built::Compiled(program),
        })
    }
}
