//! Calls that are made to be looked at. Nothing is expected of them, and they earn nothing.

use crate::build::{Built, Flavor, ProgramBuild, Recipe};
use crate::checking::attempt;
use crate::course::fixtures::case::Files;
use crate::course::{Case, Example, Exercise, Function, Value, Visibility};
use crate::judge::verdict::ExerciseVerdict;
use crate::run::outcome::{End, Outcome};
use crate::run::{Call, Recording, Runner, Trial, call_of};
use crate::support::words::join;
use anyhow::{Context, Result, bail};
use std::sync::Arc;
use std::time::Duration;

/// This many bytes of printed text are kept, at the start and again at the end.
const PRINTED_ROOM: usize = 512 * 1024;
const MAX_LISTED_CASES: usize = 20;

/// Calls one piece of code for one exercise.
pub(crate) struct OwnCaller<'a> {
    pub runner: &'a Runner<'a>,
    pub exercise: &'a Exercise,
    pub recipe: Recipe,
}

pub struct OwnCallResult {
    /// The case has one example, and expects nothing.
    pub case: Case,
    pub outcome: Outcome,
}

impl OwnCaller<'_> {
    pub fn call_one(&self, case: Case, recording: Recording) -> Result<OwnCallResult> {
        Ok(self.call_each(vec![case], recording)?.remove(0))
    }

    /// Makes the one call of each case. If the code does not offer a call, its outcome is that it
    /// has not run.
    pub fn call_each(&self, cases: Vec<Case>, recording: Recording) -> Result<Vec<OwnCallResult>> {
        let flavor = if matches!(recording, Recording::Backtrace) {
            Flavor::Traceable
        } else {
            Flavor::Plain
        };
        let functions = cases.iter().map(|case| &*case.function);
        let builder = &self.runner.builder;
        let parts = builder.build_parts(&self.recipe, functions, flavor)?;
        let not_run = |case| OwnCallResult {
            case,
            outcome: Outcome::default(),
        };
        let mut results: Vec<OwnCallResult> = cases.into_iter().map(not_run).collect();
        for part in &parts {
            let Built::Compiled(program) = &part.built else {
                continue;
            };
            let is_offered = |result: &&mut OwnCallResult| {
                let function = &result.case.function;
                std::ptr::eq(ProgramBuild::of(&parts, function), part)
                    && part.calling(function).is_some()
            };
            let offered: Vec<&mut OwnCallResult> = results.iter_mut().filter(is_offered).collect();
            let calls: Vec<Call> = offered
                .iter()
                .map(|OwnCallResult { case, .. }| Call {
                    printed_room: PRINTED_ROOM,
                    ..call_of(self.exercise, case, &case.examples[0]).recording(recording)
                })
                .collect();
            let outcomes = self.runner.run_calls(&part.recipe, program, &calls)?;
            for (result, outcome) in offered.into_iter().zip(outcomes) {
                result.outcome = outcome;
            }
        }
        Ok(results)
    }

    /// Gives the verdict on one call, which passes if it returned at all. What the call printed is
    /// left out, as the commands show all of that by itself.
    pub fn judge(&self, result: &OwnCallResult) -> Result<ExerciseVerdict> {
        let function = &*result.case.function;
        let builder = &self.runner.builder;
        let parts = builder.build_parts(&self.recipe, [function], Flavor::Plain)?;
        let trial = Trial {
            case: &result.case,
            outcomes: vec![Outcome {
                end: self.end_at_own_line(result)?,
                ..Outcome::default()
            }],
        };
        attempt::judge(self.runner, self.exercise, &parts, &[trial])
    }

    /// Only a backtrace leads from a panic inside a library to the student's line, so such a call
    /// is made again for one.
    fn end_at_own_line(&self, result: &OwnCallResult) -> Result<End> {
        if let End::Panicked(panic) = &result.outcome.end
            && !panic.site.file.contains(&self.exercise.id().folder_name())
        {
            let traced = self.call_one(result.case.clone(), Recording::Backtrace)?;
            if matches!(traced.outcome.end, End::Panicked(_)) {
                return Ok(traced.outcome.end);
            }
        }
        Ok(result.outcome.end.clone())
    }
}

/// Finds the exercise's function of this name, or says why it cannot be called.
pub fn function(exercise: &Exercise, name: &str) -> Result<Arc<Function>> {
    let found = exercise.api.named(name).with_context(|| {
        let help = exercise.api.suggest(name);
        format!("{} has no function `{name}`; {help}", exercise.id())
    })?;
    Ok(found.callable.clone()?)
}

/// Makes a case for a call of the student's own. It is in none of the exercise's groups.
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
        leniency: Default::default(),
        expectations: Vec::new(),
        examples: vec![Example::of(args)],
        generate: None,
    }
}

/// Takes a case's first call, without what it expects.
pub fn first_call(case: &Case) -> Option<Case> {
    Some(Case {
        examples: vec![Example::of(case.examples.first()?.args.clone())],
        expectations: Vec::new(),
        generate: None,
        hint: None,
        ..case.clone()
    })
}

/// Finds the visible case that a student means by `text`, a part of its name. Nothing that the
/// errors say depends on a hidden case.
pub(crate) fn named_case<'e>(
    exercise: &'e Exercise,
    function: Option<&str>,
    text: &str,
) -> Result<&'e Case> {
    let mut visible = Vec::from_iter(exercise.cases.iter().filter(|case| case.is_visible()));
    let mut owner = exercise.id().to_string();
    if let Some(name) = function {
        self::function(exercise, name)?;
        visible.retain(|case| case.function.name == name);
        owner = format!("`{name}`");
    }
    let mut found = visible.clone();
    let best = visible
        .iter()
        .filter_map(|case| NameMatch::of(&case.name, text))
        .min();
    found.retain(|case| best.is_some() && NameMatch::of(&case.name, text) == best);
    match found[..] {
        [case] => Ok(case),
        [] if visible.is_empty() => bail!("{owner} has no visible case; leave --case out"),
        [] => bail!(
            "no visible case of {owner} has `{text}` in its name; choose from:{}",
            list_cases(&visible)
        ),
        _ => bail!(
            "{} cases of {owner} have `{text}` in their names; \
             give more of the name, or the function too:{}",
            found.len(),
            list_cases(&found)
        ),
    }
}

/// How well a text names a case. The best kind sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    Exact,
    InOtherCapitals,
    Part,
}

impl NameMatch {
    fn of(name: &str, text: &str) -> Option<Self> {
        let [lower_name, lower_text] = [name, text].map(str::to_lowercase);
        if name == text {
            Some(Self::Exact)
        } else if lower_name == lower_text {
            Some(Self::InOtherCapitals)
        } else {
            lower_name.contains(&lower_text).then_some(Self::Part)
        }
    }
}

fn list_cases(cases: &[&Case]) -> String {
    let line = |case: &&Case| format!("\n  {} --case {:?}", case.function.name, case.name);
    let mut list = join(cases.iter().take(MAX_LISTED_CASES).map(line), "");
    if cases.len() > MAX_LISTED_CASES {
        list += &format!("\n  and {} more", cases.len() - MAX_LISTED_CASES);
    }
    list
}

/// Changes the exercise's time limit, and that of each of its groups.
pub fn change_time_limits(exercise: &mut Exercise, change: impl Fn(Duration) -> Duration) {
    exercise.limits.time = change(exercise.limits.time);
    for group in &mut exercise.groups {
        group.limits.time = change(group.limits.time);
    }
}
