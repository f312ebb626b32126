//! Records a call line by line, with its variables.
//!
//! Recordings serve `grader replay`, and add [`findings`] to the first failure once the search has
//! run. No hidden case is recorded. A recording never decides anything: how a call ends is always
//! taken from the build without probes.
//!
//! 1. [`probes`] are spliced into a copy of the code. They stay on the lines that they belong to, so
//!    panics and `dbg!` keep their lines. The [`map`] says what their numbers stand for.
//! 2. The compiler is first asked about one of the [`copies`], with questions in place of the probes. Its errors
//!    tell where each variable is moved or lent.
//! 3. Any further probe that it refuses is dropped. After five builds, or an error at no probe, only
//!    lines are recorded.
//! 4. The program writes each event among what it prints (`build/libraries/recorder.rs`). It keeps
//!    nothing, so a crash loses little, and printing stays in order.
//! 5. [`events`] turns that output into a [`trace`], and ends the process at its limit. [`keeping`]
//!    chooses the steps of a long call, and [`facts`] says what is true of each variable.

mod copies;
mod endless;
mod events;
pub(crate) mod facts;
pub(crate) mod findings;
pub(crate) mod keeping;
mod lines;
pub(crate) mod map;
mod origin;
mod probes;
#[cfg(test)]
pub(crate) mod script;
pub(crate) mod trace;

use crate::build::{Package, Program, Recipe};
use crate::course::rust::nesting;
use crate::course::{Case, Example, Exercise, Function};
use crate::run::{self, Call, Recording, Runner, Signals, call_of, listening};
use anyhow::Result;
use copies::{CopyBuilder, ProbedBuild};
use events::TraceBuilder;
use keeping::Keeping;
use map::CodeMap;
use probes::splicing::CopyPurpose;
use std::sync::Arc;
use std::time::Duration;
use trace::{Detail, Trace};

/// Without one of these, nothing changes behind a shared reference.
const SIGNS_OF_SHARED_STATE: [&str; 9] = [
    "sync", "Cell", "RefCell", "OnceCell", "Rc", "Arc", "Mutex", "RwLock", "unsafe",
];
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
        let mut plan = nesting::with_deep_stack(|| probes::plan(&recipe.package))?;
        let shares = |package: &Package| package.sources.mentions(&SIGNS_OF_SHARED_STATE);
        plan.map.may_share_state = recipe.packages().any(shares);
        let copies = CopyBuilder {
            runner,
            recipe: recipe.part_for(function),
            function,
        };
        copies.ask(&mut plan)?;
        let (built, detail) = match copies.with_variables(&mut plan)? {
            Some(program) => (ProbedBuild::Ready(program), Detail::Variables),
            None => (
                copies.build(&plan.spliced(CopyPurpose::StepsOnly))?,
                Detail::LinesOnly,
            ),
        };
        Ok(match built {
            ProbedBuild::Ready(program) => Some(Self {
                runner,
                map: Arc::new(plan.map),
                program,
                detail,
            }),
            ProbedBuild::Refused(_) => None,
        })
    }

    /// Records one example of a case. There is no trace if the call runs no line of the code.
    pub fn record(
        &self,
        exercise: &Exercise,
        case: &Case,
        example: &Example,
        length: CallLength,
        keeping: Keeping,
    ) -> Result<Option<Trace>> {
        let mut call = call_of(exercise, case, example).recording(Recording::Pictures);
        call.limits.time = TIME_LIMIT;
        let mut trace = TraceBuilder::new(self.map.clone(), length.max_steps(), keeping);
        let store = &self.runner.builder.store;
        let heard = listening::listen(&self.program, &call, store, |sound| trace.hear(sound))?;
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
