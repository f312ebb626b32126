//! Searches for the faulty line. If a small edit makes every visible case pass, its line is a
//! suspect.
//!
//! The search starts once the verdict is shown, for the function that fails first. It uses no
//! solution and no hidden case, and its edits are never shown or stored: the builds go to a
//! temporary store, and only the suspects are cached. A `todo!()` that a call reaches is a suspect
//! without a search.
//!
//! 1. The [`baseline`] runs the code as it is, rewritten to count its steps and note its statements.
//! 2. The [`candidates`] are the [`edits`] of every function that a failing call runs.
//! 3. The [`search`] tries them in rounds, the likeliest first. One [`batch`] holds many edited
//!    copies of a function in one build, which [`rewriting`] writes.
//! 4. An edit must pass its [`trials`]: every visible call of the function, and every passing call
//!    that runs the edited code.
//! 5. The lines of the edits that pass are scored, and the best become the [`suspects`].
//!
//! | not searched | why |
//! | --- | --- |
//! | code on an earlier exercise that fails | an edit could make up for that fault, and must not be built against a solution |
//! | without a sandbox, code or tests that could reach outside | nobody wrote the edited code; see [`harm`] |
//! | a program's cases | edited code prints nothing |
//! | tests with blanks | the fault may be in the test, and an edit of the code could hide it |
//! | `const` and `async` functions, and those that return `impl Trait` | they cannot count steps, or cannot be copied |
//! | over 128 KiB of code, or nesting over 2,000 tokens | the parser is recursive |

mod baseline;
mod batch;
mod candidates;
mod code;
mod counting;
mod edits;
mod harm;
mod located;
mod rewriting;
mod search;
mod suspects;
mod trials;

pub(crate) use located::Located;

use crate::build::Recipe;
use crate::course::rust::{modules, nesting};
use crate::course::{Exercise, FunctionKind};
use crate::judge::note::SearchLimit;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict};
use crate::run::Runner;
use anyhow::Result;
use baseline::{BaselineResult, RequiredCase};
use batch::BatchBuilder;
use code::SearchedCode;
use rewriting::Rewriter;
use search::SearchResult;
use std::collections::BTreeMap;
use trials::Tester;

/// The failure to search for, which is the one that a student is shown first.
pub(crate) fn subject(verdict: &ExerciseVerdict) -> Option<&CaseVerdict> {
    let first = verdict.first_failure()?;
    (first.is_visible() && !first.is_review() && first.status().misbehaved()).then_some(first)
}

/// Searches for what makes `function` fail. `recipe` is that of the code with this verdict.
pub(crate) fn locate(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    verdict: &ExerciseVerdict,
    function: &str,
) -> Result<Located> {
    let mut of_function = (exercise.cases.iter()).filter(|case| case.function.name == function);
    if of_function.any(|case| case.function.is_completed_by_student()) {
        return Ok(Located::at(function, Vec::new()));
    }
    let cases = required_cases(exercise, verdict, function);
    let is_own = |required: &RequiredCase| required.case.function.name == function;
    if !cases.iter().any(is_own) {
        return Ok(Located::limited(function, SearchLimit::Program));
    }
    nesting::with_deep_stack(|| search_in(runner, exercise, recipe, function, &cases))?
}

/// The visible cases that an edit must pass: those of the function, and all that pass already.
fn required_cases<'a>(
    exercise: &'a Exercise,
    verdict: &ExerciseVerdict,
    function: &str,
) -> Vec<RequiredCase<'a>> {
    let mut statuses = BTreeMap::new();
    for case in verdict.cases.iter().filter(|case| case.is_visible()) {
        let key = (&case.function, &case.name);
        statuses.entry(key).or_insert(case.status());
    }
    let visible = exercise.cases.iter().filter(|case| case.is_visible());
    visible
        // A program's answer is what it prints, and edited code prints nothing.
        .filter(|case| case.function.kind != FunctionKind::Program && case.review().is_none())
        .filter_map(|case| {
            let status = *statuses.get(&(&case.function.name, &case.name))?;
            let is_written = status.ran() || status == CaseStatus::NotRun;
            let is_own = case.function.name == function && is_written;
            (is_own || status == CaseStatus::Passed).then_some(RequiredCase { case, status })
        })
        .collect()
}

fn search_in(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    function: &str,
    cases: &[RequiredCase],
) -> Result<Located> {
    let limited = |limit| Ok(Located::limited(function, limit));
    let package = &recipe.package;
    if !nesting::is_safe_to_parse(&package.sources) {
        return limited(SearchLimit::TooLarge);
    }
    let Ok(modules) = modules::parse_crate(&package.sources, &package.folder) else {
        return limited(SearchLimit::TooLarge);
    };
    let guarded = runner.guarded();
    let callers = cases.iter().map(|required| &*required.case.function);
    if guarded.is_none() && !harm::is_ruled_out(runner.course, exercise, recipe, callers)? {
        return limited(SearchLimit::CouldHarm);
    }
    let runner = guarded.as_ref().unwrap_or(runner);

    let code = SearchedCode::of(&modules);
    let rewriter = Rewriter::new(&code, recipe);
    let builder = runner.builder.disposable(recipe)?;
    let tester = Tester {
        runner,
        exercise,
        store: builder.store(),
    };
    let baseline = match baseline::run(cases, &rewriter, &builder, &tester)? {
        BaselineResult::Failing(baseline) => baseline,
        BaselineResult::NothingFails => return Ok(Located::at(function, Vec::new())),
        BaselineResult::Limited(limit) => return limited(limit),
    };
    let candidates = candidates::likeliest_first(&code, &baseline, cases);
    let batches = BatchBuilder {
        rewriter: &rewriter,
        builder: &builder,
        baseline: &baseline,
    };
    match search::run(&candidates, &batches, &tester)? {
        SearchResult::Mended(passing) => {
            Ok(Located::at(function, suspects::choose(&code, passing)))
        }
        SearchResult::NoEditPasses => Ok(Located::at(function, Vec::new())),
        SearchResult::OutOfBudget { tried } => limited(SearchLimit::Cut { tried }),
    }
}
