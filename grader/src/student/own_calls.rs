//! Calls that are made to be looked at. Nothing is expected of them, and they earn nothing.

use crate::build::{Built, Flavor, ProgramBuild, Recipe};
use crate::checking::attempt;
use crate::course::Visibility;
use crate::course::fixtures::case::Files;
use crate::course::{Case, Example, Exercise, Function, Value};
use crate::judge::verdict::ExerciseVerdict;
use crate::run::Runner;
use crate::run::Trial;
use crate::run::call_of;
use crate::run::outcome::{End, Outcome};
use crate::run::{Call, Recording};
use anyhow::{Context, Result};
use std::sync::Arc;
use std::time::Duration;

/// How many bytes of printed text are kept, at the start and again at the end.
const PRINTED_ROOM: usize = 512 * 1024;

pub struct CallResult {
    /// It has one example, and expects nothing.
    pub case: Case,
    pub outcome: Outcome,
}

pub fn function(exercise: &Exercise, name: &str) -> Result<Arc<Function>> {
    let found = exercise.api.named(name).with_context(|| {
        let help = exercise.api.suggest(name);
        format!("{} has no function `{name}`; {help}", exercise.id())
    })?;
    Ok(found.callable.clone()?)
}

/// A case for a call of the student's own. It is in none of the exercise's groups.
pub(crate) fn own_case(function: Arc<Function>, args: Vec<Value>) -> Case {
    Case {
        name: "on your input".into(),
        group: "a call of your own".into(),
        visibility: Visibility::Visible,
        hint: None,
        place: function.place.clone(),
        function,
        number: 0,
        files: Files::new(),
        files_to_show: Vec::new(),
        expectations: Vec::new(),
        examples: vec![Example::of(args)],
        generate: None,
    }
}

/// A case's first call, without what it expects.
pub fn first_call(case: &Case) -> Option<Case> {
    Some(Case {
        examples: vec![Example::of(case.examples.first()?.args.clone())],
        expectations: Vec::new(),
        generate: None,
        hint: None,
        ..case.clone()
    })
}

pub fn change_time_limits(exercise: &mut Exercise, time: impl Fn(Duration) -> Duration) {
    exercise.limits.time = time(exercise.limits.time);
    for group in &mut exercise.groups {
        group.limits.time = time(group.limits.time);
    }
}

pub(crate) struct Caller<'a> {
    pub runner: &'a Runner<'a>,
    pub exercise: &'a Exercise,
    pub recipe: Recipe,
}

impl Caller<'_> {
    /// A call that the code does not offer has not run.
    pub fn watch(&self, cases: Vec<Case>, recording: Recording) -> Result<Vec<CallResult>> {
        let flavor = match recording {
            Recording::Backtrace => Flavor::Traceable,
            _ => Flavor::Plain,
        };
        let unrun = |case| CallResult {
            case,
            outcome: Outcome::default(),
        };
        let mut all: Vec<CallResult> = cases.into_iter().map(unrun).collect();
        let functions = all.iter().map(|one| &*one.case.function);
        let parts = self
            .runner
            .builder
            .build_parts(&self.recipe, functions, flavor)?;
        for part in &parts {
            let Built::Compiled(program) = &part.built else {
                continue;
            };
            let offered = |one: &&mut CallResult| {
                std::ptr::eq(ProgramBuild::of(&parts, &one.case.function), part)
                    && part.calling(&one.case.function).is_some()
            };
            let offered: Vec<&mut CallResult> = all.iter_mut().filter(offered).collect();
            let calls = offered.iter().map(|one| Call {
                printed_room: PRINTED_ROOM,
                ..call_of(self.exercise, &one.case, &one.case.examples[0]).recording(recording)
            });
            let calls: Vec<Call> = calls.collect();
            let outcomes = self.runner.run_calls(&part.recipe, program, &calls)?;
            for (one, outcome) in offered.into_iter().zip(outcomes) {
                one.outcome = outcome;
            }
        }
        Ok(all)
    }

    /// The verdict on one call, which passes if it returned at all.
    pub fn judge(&self, watched: &CallResult) -> Result<ExerciseVerdict> {
        let function = &*watched.case.function;
        let parts = (self.runner.builder).build_parts(&self.recipe, [function], Flavor::Plain)?;
        let decide = |end: &End| {
            let outcome = Outcome {
                end: end.clone(),
                ..Outcome::default()
            };
            let trial = Trial {
                case: &watched.case,
                outcomes: vec![outcome],
            };
            attempt::judge(self.runner, self.exercise, &parts, &[trial])
        };
        let own_folder = self.exercise.id().folder_name();
        // Only a backtrace leads from a panic inside a library to the student's line.
        if let End::Panicked(panic) = &watched.outcome.end
            && !panic.site.file.contains(&own_folder)
        {
            let traced = self.watch(vec![watched.case.clone()], Recording::Backtrace)?;
            if let end @ End::Panicked(_) = &traced[0].outcome.end {
                return decide(end);
            }
        }
        decide(&watched.outcome.end)
    }
}
