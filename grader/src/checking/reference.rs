//! What follows from an exercise's solution. It is worked out when it is first needed, and
//! cached; a handout has no solution, and carries it ready.

use super::cache::CacheSlot;
use super::staleness::Setup;
use super::work::Work;
use super::{generated, generated_file};
use crate::course::fixtures::mistake::Mistake;
use crate::course::reference::Reference;
use crate::course::{Case, Exercise, Function};
use crate::diagnose::reference::{
    CallKey, Fingerprint, GeneratorUse, KnownMistake, MistakeLines, ReferenceRuns,
};
use crate::run::{self, Call, Recording, Runner, Signals, call_of};
use crate::support::digest::Digest;
use crate::support::parallel::Memo;
use crate::support::{cached, files};
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::Mutex;

#[derive(Default)]
pub(super) struct ReferenceData {
    /// Several students may fail at once, and the first works the runs out for all.
    making_runs: Memo<Digest, Mutex<()>>,
}

/// Names the file of a function's [`ReferenceRuns`], within an exercise's derived data.
pub fn file_name(function: &Function) -> String {
    // Windows allows no colon in a file's name.
    format!("reference_runs/{}.json", function.name.replace("::", "."))
}

/// Gives the generated cases their examples, and their private twins if `setup` has those.
pub(super) fn fill_examples(runner: &Runner, setup: &Setup, exercise: &mut Exercise) -> Result<()> {
    if exercise.cases.iter().all(|case| case.generate.is_none()) {
        return Ok(());
    }
    if let Reference::Handout(derived) = runner.course.reference(exercise.id()) {
        let path = derived.join(generated_file::FILE_NAME);
        let name = files::relative(&path, &runner.course.root);
        let bytes = files::read(&path)?;
        return Ok(generated_file::read(&name, &bytes, &mut exercise.cases)?);
    }
    exercise.cases = with_examples(runner, setup, exercise, exercise.cases.clone())?;
    if setup.has_private_inputs {
        let twins = Vec::from_iter(exercise.cases.iter().filter_map(Case::private_twin));
        let mut twins = with_examples(runner, setup, exercise, twins)?.into_iter();
        // Each twin follows its own case.
        for case in std::mem::take(&mut exercise.cases) {
            let twin = case.private_twin().and_then(|_| twins.next());
            exercise.cases.push(case);
            exercise.cases.extend(twin);
        }
    }
    Ok(())
}

impl ReferenceData {
    /// Finds out what the solution and the known mistakes do on a function's visible cases. `slot`
    /// finds their place in the cache, which a handout does not need. The function's mistakes may have been `tried` already.
    pub fn runs<'a>(
        &self,
        runner: &Runner,
        slot: impl FnOnce() -> Result<CacheSlot<'a>>,
        exercise: &Exercise,
        function: &Function,
        tried: Option<Vec<KnownMistake>>,
    ) -> Result<ReferenceRuns> {
        if !runner.course.reference(exercise.id()).is_solution() {
            // Hints never decide, so a file that cannot be read costs only them.
            let stored = runner
                .course
                .derived_text(exercise.id(), &file_name(function));
            let runs = stored.ok().flatten();
            let runs = runs.and_then(|text| serde_json::from_str(&text).ok());
            return Ok(runs.unwrap_or_default());
        }
        let slot = slot()?;
        let turn = self
            .making_runs
            .get_or_make(slot.key, || Ok(Mutex::default()))?;
        let _one_at_a_time = turn.lock();
        if let Some(runs) = slot.read() {
            return Ok(runs);
        }
        // Hints never decide, so a broken file of mistakes costs a student no verdict.
        // `grader verify` reports it.
        let mut mistakes = runner.course.mistakes(exercise).unwrap_or_default();
        mistakes.retain(|mistake| mistake.function == function.name);
        let solution = runner.course.solution(exercise.id())?;
        let lines = |mistake: &Mistake| {
            (
                mistake.name.clone(),
                MistakeLines::of(&mistake.sources, &solution),
            )
        };
        let runs = ReferenceRuns {
            mistakes: match tried {
                Some(tried) => tried,
                None => known_mistakes(runner, exercise, function, &mistakes)?,
            },
            lines: mistakes.iter().map(lines).collect(),
            draws: solution_draws(runner, exercise, function)?,
        };
        slot.write(&runs)?;
        Ok(runs)
    }
}

/// Gives these cases of the exercise their examples, from the cache or else from the solution.
fn with_examples(
    runner: &Runner,
    setup: &Setup,
    exercise: &Exercise,
    mut cases: Vec<Case>,
) -> Result<Vec<Case>> {
    let course = runner.course;
    let store = &runner.builder.store;
    let key = generated::key(course, setup, exercise, &cases)?;
    let path = store.derived_path(key, generated_file::FILE_NAME);
    if let Some(bytes) = cached::read(&path) {
        generated_file::read(&files::relative(&path, &course.root), &bytes, &mut cases)?;
        return Ok(cases);
    }
    generated::fill(runner, setup.generator_seed, exercise, &mut cases)?;
    store.keep_derived(&path, &generated_file::write(&cases))?;
    Ok(cases)
}

/// Runs each of these mistakes, and takes its fingerprint.
fn known_mistakes(
    runner: &Runner,
    exercise: &Exercise,
    function: &Function,
    mistakes: &[Mistake],
) -> Result<Vec<KnownMistake>> {
    // A test may act on a wrong answer, and whoever is checking has not asked for these.
    let guarded = mistakes.first().and_then(|_| runner.guarded());
    let runner = guarded.as_ref().unwrap_or(runner);
    let known = super::mistakes::try_each(runner, exercise, mistakes, |mistake, attempt| {
        KnownMistake::of(mistake, Fingerprint::of_attempt(function, attempt))
    })?;
    known.into_iter().collect()
}

/// Records how the solution uses its random generator in each visible call of the function.
fn solution_draws(
    runner: &Runner,
    exercise: &Exercise,
    function: &Function,
) -> Result<BTreeMap<CallKey, Vec<GeneratorUse>>> {
    let seeded = function.params.iter().any(|param| param.is_rng());
    // Where rules judge, any use of the generator is right.
    let cases = exercise.cases.iter().filter(|case| {
        seeded && case.function.name == function.name && case.is_visible() && !case.has_rules()
    });
    let examples = cases.flat_map(|case| case.examples.iter().map(move |example| (case, example)));
    let (keys, calls): (Vec<CallKey>, Vec<Call>) = examples
        .map(|(case, example)| {
            let call = call_of(exercise, case, example).recording(Recording::Draws);
            (CallKey::of(case, example), call)
        })
        .unzip();
    if calls.is_empty() {
        return Ok(BTreeMap::new());
    }
    let recipe = Work::Solution.recipe(runner.course, exercise)?;
    let solution = runner.builder.build_trusted(&recipe.part_for(function))?;
    let outcomes = run::run(
        &solution,
        &calls,
        &runner.builder.store,
        Signals::CannotSend,
    )?;
    let outcomes = keys.into_iter().zip(outcomes);
    let answered = outcomes.filter(|(_, outcome)| outcome.answer().is_some());
    Ok(answered
        .map(|(key, outcome)| (key, outcome.draws.iter().map(GeneratorUse::of).collect()))
        .collect())
}
