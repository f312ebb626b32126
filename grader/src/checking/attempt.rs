//! Builds some code once, runs it and has it judged.
//!
//! Right code can exit, crash, lack memory, panic on an error of the system or fail a case with
//! files, if the machine is short of something. Such a failure is the code's only if it comes
//! again, and a program that is known to be right then gets its memory, threads and a file.

use super::filter::Filter;
use super::{inspection, review};
use crate::build::{Flavor, ProgramBuild, Recipe};
use crate::course::{Case, Exercise};
use crate::judge::verdict::{ExerciseVerdict, Fault, Subject};
use crate::judge::{self, Attempt};
use crate::run::outcome::Stop;
use crate::run::rules::{self, RuleReply};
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
    on_build(runner, exercise, recipe, parts, &cases)
}

/// Runs and judges code that is built already.
pub(super) fn on_build<'e>(
    runner: &Runner,
    exercise: &'e Exercise,
    recipe: Recipe,
    parts: Vec<ProgramBuild>,
    cases: &[&'e Case],
) -> Result<Attempt<'e>> {
    let mut attempt = run_and_judge(runner, exercise, recipe, parts, cases)?;
    if has_doubtful_failure(&attempt) {
        attempt = run_and_judge(runner, exercise, attempt.recipe, attempt.parts, cases)?;
        if has_doubtful_failure(&attempt) {
            runner.check_running(exercise.limits)?;
        }
    }
    review::apply(runner, exercise, &mut attempt)?;
    Ok(attempt)
}

/// Gives the verdict that these outcomes earn, once the cases' rules have been asked about them.
pub(crate) fn judge(
    runner: &Runner,
    exercise: &Exercise,
    parts: &[ProgramBuild],
    trials: &[Trial],
) -> Result<ExerciseVerdict> {
    let replies = ask_rules(runner, exercise, trials)?;
    verdict_on(runner, exercise, parts, trials, &replies)
}

fn build(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    cases: &[&Case],
) -> Result<Vec<ProgramBuild>> {
    let functions = cases.iter().map(|case| &*case.function);
    let build_code = || runner.builder.build_parts(recipe, functions, Flavor::Plain);
    let rules = cases.iter().flat_map(|case| case.rules());
    let rule_names = Vec::from_iter(rules.map(|used| &*used.rule.name));
    if rule_names.is_empty() || !recipe.package.being_edited {
        return build_code();
    }
    // Someone waits, so the rules get ready meanwhile. An error is met again when they are asked.
    let build_rules = || runner.support_program(&runner.course.rules, rule_names, exercise);
    parallel::both(build_code, build_rules).0
}

fn run_and_judge<'e>(
    runner: &Runner,
    exercise: &Exercise,
    recipe: Recipe,
    parts: Vec<ProgramBuild>,
    cases: &[&'e Case],
) -> Result<Attempt<'e>> {
    let trials = runner.run_cases(exercise, &parts, cases)?;
    let replies = ask_rules(runner, exercise, &trials)?;
    let verdict = verdict_on(runner, exercise, &parts, &trials, &replies)?;
    Ok(Attempt {
        recipe,
        parts,
        trials,
        replies,
        verdict,
        stands_on_failures: false,
    })
}

fn ask_rules(
    runner: &Runner,
    exercise: &Exercise,
    trials: &[Trial],
) -> Result<Vec<Vec<RuleReply>>> {
    rules::objections(trials, |questions| runner.ask(exercise, questions))
}

fn verdict_on(
    runner: &Runner,
    exercise: &Exercise,
    parts: &[ProgramBuild],
    trials: &[Trial],
    replies: &[Vec<RuleReply>],
) -> Result<ExerciseVerdict> {
    let stub = || runner.course.stub(exercise.id()).ok();
    let mut verdict = judge::decide(&stub, exercise, parts, trials, replies);
    inspection::apply(runner, exercise, parts, trials, &mut verdict)?;
    verdict.withheld_points = runner.course.reference(exercise.id()).withheld_points();
    Ok(verdict)
}

fn has_doubtful_failure(attempt: &Attempt) -> bool {
    let mut cases = attempt.trials.iter().zip(&attempt.verdict.cases);
    cases.any(|(trial, verdict)| {
        verdict
            .fault()
            .is_some_and(|fault| is_doubtful(trial.case, fault))
    })
}

/// Whether right code could fail so on a machine that is short of memory, threads or disk.
fn is_doubtful(case: &Case, fault: &Fault) -> bool {
    let has_files = case.has_files();
    match fault {
        Fault::Stopped { stop, .. } => {
            matches!(
                stop,
                Stop::Exited(_) | Stop::Garbled | Stop::Killed(_) | Stop::OutOfMemory
            )
        }
        // These are the two ways in which the standard library prints an error of the system.
        Fault::Panicked { message } => {
            has_files || message.contains("Os {") || message.contains("(os error")
        }
        Fault::WrongAnswer(differences) => {
            // A program may meet an error of the system, and end with a code for that.
            has_files || (differences.iter()).any(|wrong| wrong.subject == Subject::ExitCode)
        }
        Fault::MissingPanic { .. }
        | Fault::WrongPanic { .. }
        | Fault::FailedTest(_)
        | Fault::Unfinished => has_files,
        Fault::NotStarted { .. }
        | Fault::PrerequisiteNotStarted { .. }
        | Fault::BrokenConstraint
        | Fault::FailedReview(_)
        | Fault::Misfit { .. }
        | Fault::StandInType(_)
        | Fault::CallerDoesNotCompile { .. }
        | Fault::DoesNotCompile => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::sample::{SampleExercise, panics, returns};
    use crate::run::outcome::End;

    #[test]
    fn a_failure_is_doubtful_if_a_faulty_machine_could_cause_it() {
        let sample = SampleExercise::new(
            "pub fn one() -> u8 { 1 }",
            "call = 'one', returns = 1\ncall = 'one', files = { a = '' }, returns = 1",
        );
        let doubts = |name, end| is_doubtful(sample.case(name), &sample.failure(name, end).fault);
        assert!(!doubts("1", returns("2")));
        assert!(doubts("2", returns("2")));
        assert!(!doubts("1", panics(1, "index out of bounds")));
        assert!(doubts(
            "1",
            panics(1, "No space left on device (os error 28)")
        ));
        assert!(!doubts("1", End::Stopped(Stop::StackOverflow)));
        assert!(doubts("1", End::Stopped(Stop::OutOfMemory)));
    }
}
