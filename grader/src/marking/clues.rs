//! What the solution and the known mistakes do on a function's visible cases. It is worked out
//! when a failure first needs it; a handout has it ready, as it has neither.

use super::trials::call_of;
use super::{Marker, Work};
use crate::course::api::Function;
use crate::course::exercise::Exercise;
use crate::judge::draws::Step;
use crate::judge::marks::{KnownMistake, Marks, call_key};
use crate::run::{self, Call, Recording, Signals};
use crate::support::{cached, digest::Digest, files, parallel};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Clues {
    pub mistakes: Vec<KnownMistake>,
    /// How the solution uses its generator, by the call's key.
    pub draws: BTreeMap<u32, Vec<Step>>,
}

/// Within an exercise's derived data.
pub fn file_name(function: &Function) -> String {
    format!("clues/{}.json", function.name)
}

impl Marker<'_> {
    pub fn clues(&self, exercise: &Exercise, function: &Function) -> Result<Clues> {
        if exercise.is_handout {
            let folder = self.course.root.join(exercise.step().derived_folder());
            let text = fs::read(folder.join(file_name(function))).unwrap_or_default();
            return Ok(serde_json::from_str(&files::decode(&text)?).unwrap_or_default());
        }
        let solution = self.verdict_key(exercise.step(), Work::Solution)?;
        let key = Digest::of((solution, &function.name));
        let path = self.builder.store.derived_path(key, "clues.json");
        // Several students may fail at once, and the first works it out for all.
        let _one_at_a_time = self.working_on_clues.lock();
        if let Some(clues) = cached::read_json(&path) {
            return Ok(clues);
        }
        let clues = Clues {
            mistakes: self.known_mistakes(exercise, function)?,
            draws: self.solution_draws(exercise, function)?,
        };
        (self.builder.store).keep_derived(&path, &serde_json::to_vec(&clues)?)?;
        Ok(clues)
    }

    fn known_mistakes(
        &self,
        exercise: &Exercise,
        function: &Function,
    ) -> Result<Vec<KnownMistake>> {
        // Hints never decide, so a broken file of mistakes costs a student no verdict.
        // `grader verify` reports it.
        let mut mistakes = self.course.mistakes(exercise).unwrap_or_default();
        mistakes.retain(|mistake| mistake.function == function.name);
        let known = parallel::map(&mistakes, |mistake| {
            let attempt = self.attempt_mistake(exercise, mistake)?;
            let marks = Marks::of(function, &attempt.trials, &attempt.verdict.cases);
            Ok(KnownMistake {
                name: mistake.name.clone(),
                hint: mistake.hint.clone(),
                marks,
            })
        });
        known.into_iter().collect()
    }

    fn solution_draws(
        &self,
        exercise: &Exercise,
        function: &Function,
    ) -> Result<BTreeMap<u32, Vec<Step>>> {
        let seeded = function.params.iter().any(|param| param.is_rng());
        // Where rules judge, any use of the generator is right.
        let cases = exercise.cases.iter().filter(|case| {
            seeded && case.function.name == function.name && !case.hidden && case.rules.is_empty()
        });
        let examples =
            cases.flat_map(|case| case.examples.iter().map(move |example| (case, example)));
        let (keys, calls): (Vec<u32>, Vec<Call>) = examples
            .map(|(case, example)| {
                let call = call_of(exercise, case, example).recording(Recording::Draws);
                (call_key(case, example), call)
            })
            .unzip();
        if calls.is_empty() {
            return Ok(BTreeMap::new());
        }
        let solution = self
            .builder
            .build_trusted(&Work::Solution.recipe(self.course, exercise)?)?;
        let outcomes = keys.into_iter().zip(run::run_with(
            &solution,
            &calls,
            &self.builder.store,
            Signals::CannotSend,
        )?);
        let answered = outcomes.filter(|(_, outcome)| outcome.answer().is_some());
        Ok(answered
            .map(|(key, outcome)| (key, outcome.draws.iter().map(Step::of).collect()))
            .collect())
    }
}
