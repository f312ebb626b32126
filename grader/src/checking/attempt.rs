//! One build of some code, run and judged.

use super::{Filter, Work, inspection};
use crate::build::{Flavor, ProgramBuild, Recipe};
use crate::course::fixtures::mistake::Mistake;
use crate::course::{Case, Exercise};
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict, Fault, Subject};
use crate::judge::{self, Attempt};
use crate::run::outcome::Stop;
use crate::run::rules::{self, Reply};
use crate::run::{Runner, Trial};
use crate::support::parallel;
use anyhow::Result;

/// Builds, runs and judges, and explains nothing.
pub(crate) fn make<'e>(
    runner: &Runner,
    exercise: &'e Exercise,
    recipe: Recipe,
    filter: &Filter,
) -> Result<Attempt<'e>> {
    let cases = Vec::from_iter(exercise.cases.iter().filter(|case| filter.admits(case)));
    let parts = build(runner, exercise, &recipe, &cases)?;
    let run = || -> Result<_> {
        let trials = runner.run_cases(exercise, &parts, &cases)?;
        let (verdict, replies) = judge(runner, exercise, &parts, &trials)?;
        Ok((trials, verdict, replies))
    };
    let (mut trials, mut verdict, mut replies) = run()?;
    // Such a failure counts only if it comes again, on a machine that runs right code.
    if trials.iter().zip(&verdict.cases).any(is_doubtful) {
        (trials, verdict, replies) = run()?;
        if trials.iter().zip(&verdict.cases).any(is_doubtful) {
            runner.check_running(exercise.limits)?;
        }
    }
    Ok(Attempt {
        recipe,
        built: parts[0].built.clone(),
        parts,
        trials,
        verdict,
        replies,
        stands_on_failures: false,
    })
}

fn build(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    cases: &[&Case],
) -> Result<Vec<ProgramBuild>> {
    let functions = cases.iter().map(|case| &*case.function);
    let build = || (runner.builder).build_parts(recipe, functions, Flavor::Plain);
    let rules = cases.iter().flat_map(|case| &case.rules);
    let rules = Vec::from_iter(rules.map(|it| &*it.rule.name));
    if rules.is_empty() || !recipe.package.being_edited {
        return build();
    }
    // Someone waits, so the rules get ready meanwhile. An error is met again when they are asked.
    let get_ready = || runner.support_program(&runner.course.rules, rules, exercise);
    parallel::both(build, get_ready).0
}

/// A known mistake on the visible cases of its function.
pub(crate) fn of_mistake<'e>(
    runner: &Runner,
    exercise: &'e Exercise,
    mistake: &Mistake,
) -> Result<Attempt<'e>> {
    let recipe = Work::Variant(&mistake.sources).recipe(runner.course, exercise)?;
    let filter = Filter {
        function: Some(mistake.function.clone()),
        visible_only: true,
        ..Filter::default()
    };
    make(runner, exercise, recipe, &filter)
}

/// Asks the cases' rules about these outcomes, and hands both to the judge.
pub(crate) fn judge(
    runner: &Runner,
    exercise: &Exercise,
    parts: &[ProgramBuild],
    trials: &[Trial],
) -> Result<(ExerciseVerdict, Vec<Vec<Reply>>)> {
    let replies = rules::objections(trials, |questions| runner.ask(exercise, questions))?;
    let stub = || runner.course.stub(exercise.id()).ok();
    let mut verdict = judge::decide(&stub, exercise, parts, trials, &replies);
    inspection::apply(runner, exercise, parts, trials, &mut verdict)?;
    verdict.withheld_points = runner.course.reference(exercise.id()).withheld_points();
    Ok((verdict, replies))
}

/// Whether right code could fail so on a machine that is short of memory, threads or disk.
fn is_doubtful((trial, verdict): (&Trial, &CaseVerdict)) -> bool {
    use Stop::{Exited, Garbled, Killed, OutOfMemory};
    let has_files = !trial.case.files.is_empty() || !trial.case.files_after.is_empty();
    match verdict.fault() {
        Some(Fault::Stopped { stop, .. }) => {
            matches!(stop, Exited(_) | Garbled | Killed(_) | OutOfMemory)
        }
        Some(Fault::Panicked { message }) => {
            has_files || message.contains("Os {") || message.contains("(os error")
        }
        Some(Fault::WrongAnswer(differences)) => {
            // A program may meet an error of the system, and end with a code for that.
            let mut subjects = differences.iter().map(|it| &it.subject);
            has_files
                || (trial.case.function.is_program()
                    && subjects.any(|it| matches!(it, Subject::After(_))))
        }
        Some(
            Fault::MissingPanic { .. }
            | Fault::WrongPanic { .. }
            | Fault::FailedTest(_)
            | Fault::Unfinished,
        ) => has_files,
        _ => false,
    }
}
