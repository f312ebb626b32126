//! Searches for the faulty line. If a small edit makes every visible case pass, or clearly mends one
//! of several faults, its line is a suspect.
//!
//! The search starts once the verdict is shown. It uses no solution and no hidden case, and its
//! edits are never shown or stored: the builds go to a temporary store, and only the suspects are
//! cached. A `todo!()` that a call reaches is a suspect without a search.
//!
//! The [`searcher`] takes these steps for one function:
//!
//! 1. The [`baseline`] runs the code as it is, rewritten to count its steps and note its statements.
//! 2. The [`candidates`] are the [`edits`] of every function that a failing call runs.
//! 3. The [`search`] tries them in rounds, the likeliest first. One [`batch`] holds many edited
//!    copies of a function in one build, which [`rewriting`] writes.
//! 4. An edit must pass its [`trials`]: every visible call of the function, and every passing call
//!    that runs the edited code.
//! 5. The lines of the edits that pass are scored, and the best become the [`suspects`].
//! 6. If none passes, each edit's [`progress`] is measured, to find a [`partial`] repair.
//!
//! | not searched | why |
//! | --- | --- |
//! | code on an earlier exercise that fails | an edit could make up for that fault, and must not be built against a solution. The earlier exercise is searched instead |
//! | without a sandbox, code or tests that could reach outside | nobody wrote the edited code; see [`harm`] |
//! | tests with blanks | the fault may be in the test, and an edit of the code could hide it |
//! | `const` functions | they cannot count steps |
//! | functions whose `impl Trait` is only a part of their result, or cannot be boxed | each copy would return another type |
//! | over 128 KiB of code, or nesting over 2,000 tokens | the parser is recursive |

mod baseline;
mod batch;
mod candidates;
mod code;
mod counting;
mod edits;
mod harm;
mod likeness;
mod located;
mod partial;
mod progress;
mod rewriting;
mod search;
mod searcher;
mod setting;
mod suspects;
mod trials;

pub(crate) use located::Located;

use super::reference::KnownMistake;
use crate::build::Recipe;
use crate::course::Exercise;
use crate::course::rust::nesting;
use crate::judge::note::SearchLimit;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict};
use crate::run::Runner;
use anyhow::Result;
use baseline::RequiredCase;
use searcher::{Searched, Searcher};
use std::collections::BTreeMap;
use trials::Tester;

/// The failure to search for, which is the one that a student is shown first.
pub(crate) fn subject(verdict: &ExerciseVerdict) -> Option<&CaseVerdict> {
    verdict.first_failure().filter(|first| is_searched(first))
}

/// The first visible misbehaviour of each function, from the [`subject`] on.
pub(crate) fn subjects(verdict: &ExerciseVerdict) -> Vec<&CaseVerdict> {
    let mut subjects = Vec::from_iter(subject(verdict));
    for case in verdict.cases.iter().filter(|case| is_searched(case)) {
        let mut functions = subjects.iter().map(|earlier| &earlier.function);
        if !subjects.is_empty() && functions.all(|function| *function != case.function) {
            subjects.push(case);
        }
    }
    subjects
}

fn is_searched(case: &CaseVerdict) -> bool {
    case.is_visible() && !case.is_review() && case.status().misbehaved()
}

/// Searches for what makes `function` fail. `recipe` is that of the code with this verdict, and
/// `known` are the function's known mistakes.
pub(crate) fn locate(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    verdict: &ExerciseVerdict,
    function: &str,
    known: &[KnownMistake],
) -> Result<Located> {
    let mut of_function = (exercise.cases.iter()).filter(|case| case.function.name == function);
    if of_function.any(|case| case.function.is_completed_by_student()) {
        return Ok(Located::at(function, Vec::new()));
    }
    if !nesting::is_safe_to_parse(&recipe.package.sources) {
        return Ok(Located::limited(function, SearchLimit::TooLarge));
    }
    let cases = &required_cases(exercise, verdict, function);
    let guarded = runner.guarded();
    let callers = cases.iter().map(|required| &*required.case.function);
    if guarded.is_none() && !harm::is_ruled_out(runner.course, exercise, recipe, callers)? {
        return Ok(Located::limited(function, SearchLimit::CouldHarm));
    }
    let runner = guarded.as_ref().unwrap_or(runner);
    let builder = &runner.builder.disposable(recipe)?;
    let tester = &Tester {
        runner,
        exercise,
        store: builder.store(),
    };
    let searcher = Searcher {
        recipe,
        cases,
        known,
        builder,
        tester,
    };
    Ok(match nesting::with_deep_stack(|| searcher.search())?? {
        Searched::Suspects(suspects) => Located::at(function, suspects),
        Searched::Limited(limit) => Located::limited(function, limit),
    })
}

/// The visible cases that an edit must pass: those of the function, and those that pass already.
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
        .filter(|case| case.review().is_none())
        .filter_map(|case| {
            let status = *statuses.get(&(&case.function.name, &case.name))?;
            let is_written = status.ran() || status == CaseStatus::NotRun;
            let is_own = case.function.name == function && is_written;
            // A program would take a build of its own in every round.
            let guards = status == CaseStatus::Passed && !case.function.is_program();
            (is_own || guards).then_some(RequiredCase { case, status })
        })
        .collect()
}
