//! Runs a solution, which must pass every case, each time, and with time to spare.

use super::constants;
use crate::build::Built;
use crate::checking::attempt;
use crate::checking::generated;
use crate::checking::inspection::Callers;
use crate::checking::inspection::constraints::ConstraintCheck;
use crate::checking::{Checker, Filter, Work, listing};
use crate::confine::{Confinement, Refusal};
use crate::course::constraints::Constraint;
use crate::course::fixtures::test_file::TestFile;
use crate::course::settings::Permission;
use crate::course::{Case, Exercise, FunctionKind, Problem};
use crate::judge::Attempt;
use crate::judge::verdict::CaseVerdict;
use crate::report::terminal::{self, Layout};
use crate::report::wording::{self, duration};
use crate::run::Runner;
use crate::support::words;
use anyhow::Result;

/// How many times its own need a solution must be allowed, so that a slower machine passes too.
const TIME_MARGIN: u32 = 10;
/// The width of a failure that is drawn inside a gap's help.
const DRAWING_WIDTH: usize = 70;

pub fn gaps(checker: &Checker, exercise: &Exercise) -> Result<Vec<Problem>> {
    let run = || {
        let recipe = Work::Solution.recipe(checker.course, exercise)?;
        attempt::make(&checker.runner, exercise, recipe, &Filter::default())
    };
    let first = run()?;
    let second = run()?;
    if let Some(gap) = sandbox_gap(checker, exercise, &first)? {
        return Ok(vec![gap]);
    }
    if let Some(gap) = compile_gap(&first, &format!("the solution of {}", exercise.id())) {
        return Ok(vec![gap]);
    }
    let verdicts = first.verdict.cases.iter().zip(&second.verdict.cases);
    let mut gaps = Vec::new();
    for (case, (once, again)) in exercise.cases.iter().zip(verdicts) {
        gaps.extend(case_gap(exercise, case, once, again));
    }
    gaps.extend(overlooked_tests(checker, exercise)?);
    gaps.extend(idle_constraints(checker, exercise, &first)?);
    if first.verdict.passed() {
        gaps.extend(constants::gaps(checker, exercise, &first)?);
        gaps.extend(unrepeatable_cases(checker, exercise)?);
    }
    Ok(gaps)
}

/// The tests of a plain file are read off its text. This holds them against libtest's own list.
fn overlooked_tests(checker: &Checker, exercise: &Exercise) -> Result<Vec<Problem>> {
    let mut files = checker.course.read_outline(exercise.id())?.test_files;
    let is_completed =
        |file: &TestFile| (file.tests.iter()).any(|test| test.function.is_completed_by_student());
    files.retain(|file| !file.needs_listing && !is_completed(file));
    let texts = Vec::from_iter(files.iter().map(|file| file.file.clone()));
    let mut gaps = Vec::new();
    if !texts.is_empty() {
        for (file, tests) in listing::list(&checker.runner, exercise, &texts)? {
            let is_a_case = |test: &&String| {
                (exercise.cases.iter())
                    .any(|case| case.function.name == file && case.name == **test)
            };
            gaps.extend(tests.iter().filter(|test| !is_a_case(test)).map(|test| {
                Problem::new(
                    format!(
                        "the grader has overlooked the test `{test}` in {}/{file}",
                        exercise.id().fixture_folder()
                    ),
                    "write it as a function with a plain `#[test]`",
                )
            }));
        }
    }
    Ok(gaps)
}

/// Gives a gap if the code, which `what` names, does not compile or cannot be called.
pub fn compile_gap(attempt: &Attempt, what: &str) -> Option<Problem> {
    let help = attempt.parts.iter().find_map(|part| match &part.built {
        Built::Failed(failure) => {
            let first = failure.errors.first();
            Some(first.map_or("", |error| error.rendered.trim_end()).into())
        }
        Built::Compiled(program) => {
            let name = program.misfits.keys().next()?;
            Some(match program.signature_error_cause(name) {
                Some(error) if part.recipe.kind() != FunctionKind::Own => {
                    error.rendered.trim_end().into()
                }
                _ => format!("`{name}` cannot be called with the solution's signature"),
            })
        }
    })?;
    Some(Problem::new(format!("{what} does not compile"), help))
}

/// Gives a gap for each constraint that no case could ever see broken.
fn idle_constraints(
    checker: &Checker,
    exercise: &Exercise,
    solution: &Attempt,
) -> Result<Vec<Problem>> {
    let mut gaps = Vec::new();
    if let Some(held) = ConstraintCheck::of(&checker.runner, exercise, &solution.recipe.package)? {
        let functions = exercise.cases.iter().map(|case| &*case.function);
        for Constraint {
            function, place, ..
        } in held.idle(&Callers::of(&solution.parts, functions))?
        {
            gaps.push(place.problem(
                format!("no case, driver or test calls `{function}`, so this fails no group"),
                "add one that calls it, or put `forbid` on a function that is called",
            ));
        }
    }
    Ok(gaps)
}

fn unrepeatable_cases(checker: &Checker, exercise: &Exercise) -> Result<Vec<Problem>> {
    let mut gaps = Vec::new();
    for case in generated::unrepeatable_cases(&checker.runner, checker.generator_seed, exercise)? {
        gaps.push(case.place.problem(
            "generating this case again gives other inputs or answers",
            "take all chance in the generator from its seed; if many answers are right, let \
                 `rules` judge",
        ));
    }
    Ok(gaps)
}

/// Gives a gap if the sandbox keeps the solution, or its tests, from doing something.
fn sandbox_gap(
    checker: &Checker,
    exercise: &Exercise,
    confined: &Attempt,
) -> Result<Option<Problem>> {
    const OTHER_WAY: &str = "or give --no-sandbox to both `verify` and `grade`";
    // Even if the solution copes, the same refusal would put every failure in doubt.
    for trial in &confined.trials {
        if let Some(refusal) = trial.outcomes.iter().find_map(|outcome| outcome.refusal) {
            let permission = match refusal {
                Refusal::Process if exercise.settings.allow.contains(&Permission::Processes) => {
                    "; or start fewer, as their number is limited"
                }
                Refusal::Process => "; or put `allow = [\"processes\"]` in exercise.toml",
                Refusal::Socket => "; or put `allow = [\"loopback\"]` in exercise.toml",
                Refusal::ProcessOrSocket | Refusal::SharedFolder => "",
            };
            return Ok(Some(Problem::new(
                format!("in {}, the solution or a test {refusal}", exercise.id()),
                format!("{}{permission}; {OTHER_WAY}", refusal.cure()),
            )));
        }
    }
    if confined.verdict.passed() || checker.runner.confinement() == Confinement::default() {
        return Ok(None);
    }
    let runner = Runner::new(checker.course)?;
    let recipe = confined.recipe.clone();
    let free = attempt::make(&runner, exercise, recipe, &Filter::default())?;
    let mut cases =
        (exercise.cases.iter()).zip(confined.verdict.cases.iter().zip(&free.verdict.cases));
    let lost = cases.find(|(_, (confined, free))| confined.failure().is_some() && free.passed());
    Ok(lost.map(|(case, _)| {
        case.place.problem(
            "the solution passes here only outside the sandbox",
            format!(
                "use no file but those of the case and under `std::env::temp_dir()`; {OTHER_WAY}. \
                 `grader check {} --solution --sandbox --reveal` shows the failure",
                exercise.id().digits()
            ),
        )
    }))
}

fn case_gap(
    exercise: &Exercise,
    case: &Case,
    once: &CaseVerdict,
    again: &CaseVerdict,
) -> Option<Problem> {
    if once.status() != again.status() {
        return Some(case.place.problem(
            "two runs of the solution get different verdicts here",
            "take all chance from `&mut Rng`, and no order from a HashMap; or let `rules` judge",
        ));
    }
    if let Some(failure) = once.failure().filter(|_| once.breaks_constraint()) {
        let at = words::join(&failure.location, "");
        return Some(Problem::new(
            format!("the solution breaks a constraint at {at}"),
            format!(
                "{} Mend the solution, or `forbid` in exercise.toml",
                failure.findings[0].sentence
            ),
        ));
    }
    if once.failure().is_some() {
        let message = format!("the solution {}", wording::headline(once));
        return Some(case.place.problem(message, failure_help(exercise, once)));
    }
    let limit = exercise.group(case).limits.time;
    let time = once.cpu_time.min(again.cpu_time);
    (time * TIME_MARGIN > limit).then(|| {
        let [time, limit] = [time, limit].map(duration);
        case.place.problem(
            format!("the solution takes {time} here, over a tenth of the limit of {limit}"),
            "raise `time_ms`, set `optimize = true`, or use a smaller input",
        )
    })
}

fn failure_help(exercise: &Exercise, case: &CaseVerdict) -> String {
    let layout = Layout {
        width: DRAWING_WIDTH,
        blocks: exercise.settings.blocks,
    };
    let drawn = terminal::plain(&terminal::failure::render(case, layout));
    if case.is_test() {
        return format!("mend the solution, or the test\n\n{}", drawn.trim_end());
    }
    format!(
        "mend the solution; or, if it is right, run `grader bless {} --overwrite`\n\n{}",
        exercise.id().digits(),
        drawn.trim_end()
    )
}
