//! Runs the tests that a student has written on the solution, and on each known mistake.
//!
//! The tests are a crate of their own, so they see neither the solution's text nor its private
//! items. Nothing that they print or that the compiler says of them is shown, as that could carry
//! the solution out. A test catches a mistake only if it fails on it twice, and has passed twice on
//! the solution, so one that fails by chance hardly pays.

use super::failure;
use crate::build::{Package, Program};
use crate::checking::work::Work;
use crate::course::fixtures::mistake::Mistake;
use crate::course::fixtures::test_file;
use crate::course::rust::sources::LIB;
use crate::course::rust::tokens::Token::{self, Close, Open, Punct};
use crate::course::{Exercise, Function, Sources, TextFile};
use crate::judge::verdict::{Failure, Finding, ReviewFailure};
use crate::run::outcome::End;
use crate::run::{self, Call, Runner, Signals, grants_of, list_tests};
use anyhow::{Context, Result};
use std::sync::Arc;

const MAX_TESTS: usize = 200;
const RUNS: usize = 2;

pub struct OwnTests<'e> {
    exercise: &'e Exercise,
    mistakes: Vec<Mistake>,
    standing: Standing,
}

enum Standing {
    /// Each test has passed on the solution.
    Sound {
        file: Arc<TextFile>,
        tests: Vec<Arc<Function>>,
    },
    /// They can catch nothing, for this reason.
    Unfit(Box<Failure>),
}

impl<'e> OwnTests<'e> {
    /// Finds the tests in the student's `code`, and tries them on the solution.
    pub fn of(runner: &Runner, exercise: &'e Exercise, code: &Package) -> Result<Self> {
        Ok(Self {
            exercise,
            mistakes: runner.course.mistakes(exercise)?,
            standing: standing_of(runner, exercise, code)?,
        })
    }

    /// There is no failure if they catch the mistake of this name.
    pub fn against(&self, runner: &Runner, name: &str) -> Result<Option<Failure>> {
        let (file, tests) = match &self.standing {
            Standing::Sound { file, tests } => (file, tests),
            Standing::Unfit(failure) => return Ok(Some(*failure.clone())),
        };
        let mistake = self.mistakes.iter().find(|mistake| mistake.name == name);
        let mistake = mistake.context("the known mistakes changed while they were in use")?;
        if let Some(mut program) = build(runner, self.exercise, &mistake.sources, file)? {
            program.functions = tests.clone();
            let mut catching = tests.clone();
            for _ in 0..RUNS {
                catching = failing(runner, self.exercise, &program, &catching)?;
            }
            if !catching.is_empty() {
                return Ok(None);
            }
        }
        let sentences = [
            &format!("All your tests pass on code that has the mistake `{name}`."),
            &format!("Whoever makes that mistake is told: {}", mistake.hint),
            "Write a test that such code fails.",
        ];
        let findings = sentences.map(Finding::saying).into();
        Ok(Some(failure(ReviewFailure::MissesMistake, findings)))
    }
}

fn standing_of(runner: &Runner, exercise: &Exercise, code: &Package) -> Result<Standing> {
    let unfit = |how, sentence: &str| {
        let failure = failure(how, vec![Finding::saying(sentence)]);
        Ok(Standing::Unfit(Box::new(failure)))
    };
    let no_tests = || {
        let sentence = format!("Write them in a `#[cfg(test)] mod tests {{ … }}` in {LIB}.");
        unfit(ReviewFailure::NoTests, &sentence)
    };
    let Some(file) = as_a_crate(code) else {
        return no_tests();
    };
    let solution = runner.course.solution(exercise.id())?;
    let Some(mut program) = build(runner, exercise, &solution, &file)? else {
        return unfit(
            ReviewFailure::WrongTests,
            "They do not compile with the course's solution. They may use only the public items \
             that the stub has, and what stands in their own module.",
        );
    };
    let names = list_tests(&program, &file, &runner.builder.store)?;
    let Some(names) = names.filter(|names| names.len() <= MAX_TESTS) else {
        let sentence = format!("They cannot be listed, or there are more than {MAX_TESTS}.");
        return unfit(ReviewFailure::WrongTests, &sentence);
    };
    if names.is_empty() {
        return no_tests();
    }
    let tests = Vec::from_iter(
        names
            .into_iter()
            .map(|name| test_file::bare_test(&file, name)),
    );
    program.functions = tests.clone();
    for _ in 0..RUNS {
        if let Some(test) = failing(runner, exercise, &program, &tests)?.first() {
            runner.check_running(exercise.limits)?;
            let sentence = format!(
                "`{}` fails on the course's solution, so it asks for something that the exercise \
                 does not.",
                test.path.within
            );
            return unfit(ReviewFailure::WrongTests, &sentence);
        }
    }
    Ok(Standing::Sound { file, tests })
}

/// The modules of tests at the root of the student's library, as a crate that passes on all public
/// items of that library. So `super::*` and `crate::` mean there what they did.
fn as_a_crate(code: &Package) -> Option<Arc<TextFile>> {
    let tokens = code.sources.0.get(LIB)?.tokens_with_tests();
    let module_at = |(at, _)| {
        let [
            Punct('#'),
            Open('['),
            cfg,
            Open('('),
            test,
            Close,
            Close,
            ..,
        ] = &tokens.list[at..]
        else {
            return None;
        };
        let is_in_head =
            |token: &Token| matches!(token, Punct('#') | Open('[' | '(')) || token.is("pub");
        let (keyword, word) = tokens.siblings(at).find(|(_, token)| !is_in_head(token))?;
        (cfg.is("cfg") && test.is("test") && word.is("mod")).then_some(())?;
        let end = tokens.bytes_of_tree(tokens.body(keyword)?).end;
        Some(&tokens.text()[tokens.bytes(at).start..end])
    };
    let modules = Vec::from_iter(tokens.siblings(0).filter_map(module_at));
    // `use super::*` brings a library's private imports along too.
    let import_at = |(at, token): (usize, &Token)| {
        let is_foreign = |first: &str| {
            first == "std" || code.uses.iter().any(|name| name == first) || first == "grader_kit"
        };
        (token.is("use") && is_foreign(tokens.list.get(at + 1)?.word()?)).then_some(())?;
        Some(tokens.written(at..tokens.semicolon(at)? + 1))
    };
    let imports = Vec::from_iter(tokens.siblings(0).filter_map(import_at));
    (!modules.is_empty()).then(|| {
        Arc::new(TextFile {
            path: format!("{}/tests/own.rs", code.folder),
            text: format!(
                "pub use ::{}::*;\n{}\n{}\n",
                code.name,
                imports.join("\n"),
                modules.join("\n")
            ),
        })
    })
}

/// There is no program if the tests do not compile with this version of the solution.
fn build(
    runner: &Runner,
    exercise: &Exercise,
    version: &Sources,
    tests: &TextFile,
) -> Result<Option<Program>> {
    // Every version is built under the same folder's name, so no path tells them apart.
    let recipe = Work::Variant(version).recipe(runner.course, exercise)?;
    runner.builder.build_own_tests(&recipe, &tests.text)
}

/// After a test that uses up a limit, the others are not run, and are not among these.
fn failing(
    runner: &Runner,
    exercise: &Exercise,
    program: &Program,
    tests: &[Arc<Function>],
) -> Result<Vec<Arc<Function>>> {
    let call = |test| Call {
        grants: grants_of(exercise),
        may_start_threads: true,
        ..Call::new(test, &[], exercise.limits)
    };
    let calls = Vec::from_iter(tests.iter().map(|test| call(test)));
    let outcomes = run::run(program, &calls, &runner.builder.store, Signals::MaySend)?;
    let results = tests.iter().zip(outcomes);
    let failed =
        results.filter(|(_, outcome)| !matches!(outcome.end, End::Returned(_) | End::NotRun));
    Ok(failed.map(|(test, _)| test.clone()).collect())
}
