//! Records a call line by line, with its variables.
//!
//! Recordings serve `grader replay`, and add [`findings`] to the first failure once the search has
//! run. No hidden case is recorded. A recording never decides anything: how a call ends is always
//! taken from the build without probes.
//!
//! 1. [`probes`] are spliced into a copy of the code. They stay on the lines that they belong to, so
//!    panics and `dbg!` keep their lines. The [`map`] says what their numbers stand for.
//! 2. A probe that the compiler refuses is dropped, and its variable is marked as stale. After five
//!    builds, or an error at no probe, only lines are recorded.
//! 3. The program writes each event among what it prints (`build/libraries/recorder.rs`). It keeps
//!    nothing, so a crash loses little, and printing stays in order.
//! 4. [`events`] turns that output into a [`trace`], keeps the first and the last steps, and ends
//!    the process at its limit. So the last steps have all their variables, from one run.

mod endless;
mod events;
pub(crate) mod findings;
mod lines;
pub(crate) mod map;
mod origin;
mod probes;
#[cfg(test)]
pub(crate) mod script;
pub(crate) mod trace;

use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::{Built, Program, Recipe};
use crate::course::rust::nesting;
use crate::course::{Case, Example, Exercise, Function};
use crate::run::{self, Call, Runner, Signals, call_of, listening};
use anyhow::Result;
use events::TraceBuilder;
use map::CodeMap;
use probes::splicing::{Probe, SplicedFile};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use trace::{Detail, Trace};

/// Each build shows the errors of only one of the compiler's passes.
const MAX_BUILDS: usize = 5;
/// Only code that is slow between two steps meets this limit.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// A program with probes, which can record calls.
pub(crate) struct Recorder<'a> {
    runner: &'a Runner<'a>,
    map: Arc<CodeMap>,
    program: Program,
    detail: Detail,
}

/// What the build without probes has shown about a call's end.
#[derive(Clone, Copy)]
pub(crate) enum CallLength {
    Finite,
    PerhapsEndless,
}

/// How much a recording of a call would show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub steps: usize,
    /// How many different places the steps are at.
    pub sites: usize,
}

enum ProbedBuild {
    Ready(Program),
    Refused(Vec<Diagnostic>),
}

impl<'a> Recorder<'a> {
    /// Builds a recorder for `function` and the others of its program. There is none for code that
    /// does not compile even with the fewest probes, or that is too large to parse safely.
    pub fn new(
        runner: &'a Runner<'a>,
        recipe: &Recipe,
        function: &Function,
    ) -> Result<Option<Self>> {
        if !nesting::is_safe_to_parse(&recipe.package.sources) {
            return Ok(None);
        }
        let plan = nesting::with_deep_stack(|| probes::plan(&recipe.package))?;
        let recipe = recipe.part_for(function);
        let recorder = |map, program, detail| Self {
            runner,
            map: Arc::new(map),
            program,
            detail,
        };

        let mut refused = BTreeSet::new();
        for _ in 0..MAX_BUILDS {
            let files = plan.spliced_without(&refused);
            let errors = match build(runner, &recipe, function, &files)? {
                ProbedBuild::Ready(program) => {
                    return Ok(Some(recorder(plan.map, program, Detail::Variables)));
                }
                ProbedBuild::Refused(errors) => errors,
            };
            let known = refused.len();
            for error in &errors {
                refused.extend(files.iter().flat_map(|file| file.blamed_for(error)));
            }
            // An error at no probe may lie in a caller whose type lacks `Debug`.
            if refused.len() == known && !refused.insert(Probe::DebugBounds) {
                break;
            }
        }
        Ok(
            match build(runner, &recipe, function, &plan.spliced_with_steps_only())? {
                ProbedBuild::Ready(program) => Some(recorder(plan.map, program, Detail::LinesOnly)),
                ProbedBuild::Refused(_) => None,
            },
        )
    }

    /// Records one example of a case. There is no trace if the call runs no line of the code.
    pub fn record(
        &self,
        exercise: &Exercise,
        case: &Case,
        example: &Example,
        length: CallLength,
    ) -> Result<Option<Trace>> {
        let mut call = call_of(exercise, case, example);
        call.limits.time = TIME_LIMIT;
        let mut trace = TraceBuilder::new(self.map.clone(), length.max_steps());
        let store = &self.runner.builder.store;
        let heard = listening::listen(&self.program, &call, store, |bytes| trace.hear(bytes))?;
        Ok(trace.finish(heard, self.detail))
    }

    /// Counts the steps of each call without recording them, which is quick. The harness reports
    /// the counts, so a student's own program cannot be measured.
    pub fn measure(&self, calls: &[Call]) -> Result<Vec<Extent>> {
        let store = &self.runner.builder.store;
        let outcomes = run::run(&self.program, calls, store, Signals::MaySend)?;
        let counts = outcomes.iter().map(|outcome| outcome.step_count());
        Ok(counts
            .map(|count| Extent {
                steps: count.steps as usize,
                sites: count.reached.len(),
            })
            .collect())
    }
}

impl CallLength {
    fn max_steps(self) -> usize {
        match self {
            Self::Finite => 1_000_000,
            Self::PerhapsEndless => 100_000,
        }
    }
}

/// Builds the recipe with these files in place of its own.
fn build(
    runner: &Runner,
    recipe: &Recipe,
    function: &Function,
    files: &[SplicedFile],
) -> Result<ProbedBuild> {
    let mut recipe = recipe.clone();
    for file in files {
        if let Some(name) = recipe.package.name_of(&file.path) {
            let sources = &mut recipe.package.sources;
            sources.0.insert(name.into(), file.text.clone().into());
        }
    }
    Ok(match runner.builder.build_recorded(&recipe)? {
        Built::Compiled(program) if program.number_of(function).is_some() => {
            ProbedBuild::Ready(program)
        }
        // The course's code may pass the function a type that has no `Debug`.
        Built::Compiled(_) => ProbedBuild::Refused(Vec::new()),
        Built::Failed(failure) => ProbedBuild::Refused(failure.errors),
    })
}
