//! Records a call line by line, with its variables, in a copy of the code that has probes.
//! A recording never decides a verdict.

mod events;
pub(crate) mod findings;
pub(crate) mod map;
mod probes;
pub(crate) mod trace;

pub(crate) use events::{KEPT_STEPS, MAX_DEPTH};

use crate::build::{Built, Package, Program, Recipe};
use crate::course::rust::nesting;
use crate::course::{Case, Example, Exercise, Function};
use crate::run::outcome::Outcome;
use crate::run::{self, Call, Runner, call_of, listening};
use anyhow::Result;
use events::Listener;
use map::CodeMap;
use probes::Plan;
use probes::splicing::{self, BOUNDS, Probe};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use trace::Trace;

/// Each build shows the errors of one of the compiler's passes.
const MAX_BUILDS: usize = 5;
/// For a call that is known to end, and for one that is not.
const MOST_STEPS: usize = 1_000_000;
const MOST_STEPS_OF_ENDLESS: usize = 100_000;
/// Only code that is slow between two steps meets it.
const TIME: Duration = Duration::from_secs(2);

/// A program with probes.
pub(crate) struct Recorder<'a> {
    runner: &'a Runner<'a>,
    map: Arc<CodeMap>,
    program: Program,
    has_variables: bool,
}

/// How much a call would show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub steps: usize,
    pub sites: usize,
}

impl<'a> Recorder<'a> {
    /// For `function` and the others of its program. There is none for code that does not compile
    /// with probes, or is too large to parse safely.
    pub fn new(
        runner: &'a Runner<'a>,
        recipe: &Recipe,
        function: &Function,
    ) -> Result<Option<Self>> {
        let (package, part) = (&recipe.package, recipe.part_for(function));
        if !nesting::is_safe_to_parse(&package.sources) {
            return Ok(None);
        }
        let Plan {
            map,
            mut insertions,
        } = nesting::with_deep_stack(|| probes::plan(package))?;
        let mut refused = BTreeSet::<Probe>::new();
        let mut has_variables = true;
        for build in 1.. {
            let is_refused = |probe| refused.contains(&probe);
            let files = map.files.iter().enumerate();
            let files =
                Vec::from_iter(files.map(|it| splicing::splice(it, &insertions, is_refused)));
            let mut sources = package.sources.clone();
            for (file, spliced) in map.files.iter().zip(&files) {
                let name = &file.path[package.folder.len() + 1..];
                sources.0.insert(name.into(), spliced.text.clone().into());
            }
            let package = Package {
                sources,
                ..package.clone()
            };
            let errors = match (runner.builder).build_recorded(&Recipe {
                package,
                ..part.clone()
            })? {
                // The course's code may pass a type that has no `Debug`.
                Built::Compiled(program) if program.number_of(function).is_none() => Vec::new(),
                Built::Compiled(program) => {
                    return Ok(Some(Self {
                        runner,
                        map: Arc::new(map),
                        program,
                        has_variables,
                    }));
                }
                Built::Failed(failure) => failure.errors,
            };
            if !has_variables {
                break;
            }
            let before = refused.len();
            for error in &errors {
                refused.extend(files.iter().flat_map(|file| file.blamed_for(error)));
            }
            has_variables =
                (refused.len() > before || refused.insert(BOUNDS)) && build < MAX_BUILDS;
            if !has_variables {
                insertions.retain(|it| it.probe.is_none());
            }
        }
        Ok(None)
    }

    /// `ends` says whether the call without probes does. There is no trace if it runs no line of
    /// the code.
    pub fn record(
        &self,
        exercise: &Exercise,
        (case, example): (&Case, &Example),
        ends: bool,
    ) -> Result<Option<Trace>> {
        let mut call = call_of(exercise, case, example);
        call.limits.time = TIME;
        let most_steps = if ends {
            MOST_STEPS
        } else {
            MOST_STEPS_OF_ENDLESS
        };
        let mut listener = Listener::new(self.map.clone(), most_steps);
        let store = &self.runner.builder.store;
        let heard = listening::listen(&self.program, &call, store, |bytes| listener.hear(bytes))?;
        Ok(listener.finish(heard, self.has_variables))
    }

    /// Counts without recording, which is quick. It takes a harness, so no program can be counted.
    pub fn measure(&self, calls: &[Call]) -> Result<Vec<Extent>> {
        let extent = |outcome: Outcome| {
            let counts = outcome.pictures.last().map_or(&[][..], Vec::as_slice);
            let row = |number: usize| counts.get(number).into_iter().flatten();
            Extent {
                steps: row(0).sum::<i64>() as usize,
                sites: row(1).count(),
            }
        };
        let outcomes = run::run(
            &self.program,
            calls,
            &self.runner.builder.store,
            run::Signals::MaySend,
        )?;
        Ok(outcomes.into_iter().map(extent).collect())
    }
}
