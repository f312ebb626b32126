//! The checker as one type with every method, and the judge that asks the rules itself.

use crate::build::{Built, Flavor, Part, Program, Recipe};
use crate::checking::{Checker, Filter, Work, attempt, generated};
use crate::confine::Confinement;
use crate::course::fixtures::mistake::Mistake;
use crate::course::{Case, Example, Exercise, ExerciseId, Function};
use crate::diagnose::draws::Step;
use crate::diagnose::fingerprint::KnownMistake;
use crate::diagnose::{self, ReferenceRuns, explaining_rules};
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use crate::judge::{self, Attempt};
use crate::run::outcome::{Answer, Outcome};
use crate::run::rules::{self, Question, Reply};
use crate::run::{Call, Recording, Runner, Trial};
use crate::student::own_calls::{self, CallResult};
use anyhow::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Clues {
    pub mistakes: Vec<KnownMistake>,
    pub draws: BTreeMap<u32, Vec<Step>>,
}

/// Keeps `marker.builder`.
#[doc(hidden)]
impl<'c> Deref for Checker<'c> {
    type Target = Runner<'c>;

    fn deref(&self) -> &Runner<'c> {
        &self.runner
    }
}

#[doc(hidden)]
impl DerefMut for Checker<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.runner
    }
}

#[doc(hidden)]
#[deprecated]
impl Checker<'_> {
    pub fn mark(
        &self,
        exercise: &Exercise,
        work: Work,
        filter: &Filter,
    ) -> Result<ExerciseVerdict> {
        self.check(exercise, work, filter)
    }

    pub fn current_step(&self, work: Work) -> Result<Option<ExerciseId>> {
        self.current_exercise(work)
    }

    pub fn attempt<'e>(
        &self,
        exercise: &'e Exercise,
        recipe: Recipe,
        filter: &Filter,
    ) -> Result<Attempt<'e>> {
        attempt::make(&self.runner, exercise, recipe, filter)
    }

    pub fn attempt_mistake<'e>(
        &self,
        exercise: &'e Exercise,
        mistake: &Mistake,
    ) -> Result<Attempt<'e>> {
        attempt::of_mistake(&self.runner, exercise, mistake)
    }

    pub fn decide(
        &self,
        exercise: &Exercise,
        recipe: &Recipe,
        built: &Built,
        trials: &[Trial],
    ) -> Result<ExerciseVerdict> {
        let parts = self.parts(recipe, built, trials.iter().map(|trial| trial.case))?;
        Ok(attempt::judge(&self.runner, exercise, &parts, trials)?.0)
    }

    pub fn diagnose(&self, exercise: &Exercise, attempt: &mut Attempt) -> Result<()> {
        let remarks = self.remarks(exercise, attempt)?;
        diagnose::add_to(&mut attempt.verdict.cases, remarks);
        Ok(())
    }

    pub fn clues(&self, exercise: &Exercise, function: &Function) -> Result<Clues> {
        let ReferenceRuns {
            mistakes, draws, ..
        } = self.reference_runs(exercise, function)?;
        Ok(Clues { mistakes, draws })
    }

    pub fn unrepeatable_cases<'e>(&self, exercise: &'e Exercise) -> Result<Vec<&'e Case>> {
        generated::unrepeatable_cases(&self.runner, self.generator_seed, exercise)
    }

    pub fn answers_of(
        &self,
        solution: &Program,
        exercise: &Exercise,
        case: &Case,
        examples: &[Example],
    ) -> Result<Vec<Answer>> {
        match solution.number_of(&case.function) {
            Some(_) => generated::answers_of(&self.runner, solution, exercise, case, examples),
            None => generated::solutions_answers(&self.runner, exercise, case, examples),
        }
    }

    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        steps: &[ExerciseId],
        work: Work,
        question: impl Hash,
        make: impl FnOnce() -> Result<(T, bool)>,
    ) -> Result<T> {
        let (store, question) = (&self.runner.builder.store, ("remembered", question));
        let entry = (self.cache).entry(store, self.setup(), steps, work, question)?;
        if let Some(known) = entry.read() {
            return Ok(known);
        }
        let (result, is_worth_keeping) = make()?;
        if is_worth_keeping {
            entry.write_if_repeatable(&result)?;
        }
        Ok(result)
    }

    pub fn confine(&mut self, private: &[PathBuf]) -> Result<Confinement> {
        self.runner.confine(private)
    }

    pub fn confinement(&self) -> Confinement {
        self.runner.confinement()
    }

    pub fn ask(&self, exercise: &Exercise, questions: &[Question]) -> Result<Vec<Reply>> {
        self.runner.ask(exercise, questions)
    }

    pub fn run_cases<'a>(
        &self,
        exercise: &Exercise,
        recipe: &Recipe,
        built: &Built,
        cases: &[&'a Case],
    ) -> Result<Vec<Trial<'a>>> {
        let parts = self.parts(recipe, built, cases.iter().copied())?;
        self.runner.run_cases(exercise, &parts, cases)
    }

    /// `built` is for the recipe's first function. Provided ones are in another program.
    fn parts<'a>(
        &self,
        recipe: &Recipe,
        built: &Built,
        cases: impl Iterator<Item = &'a Case>,
    ) -> Result<Vec<Part>> {
        let mut parts = vec![only_part(recipe, built)];
        let first = recipe.functions.first();
        let others = Vec::from_iter(
            cases
                .map(|case| &*case.function)
                .filter(|it| first.is_some_and(|first| !first.shares_program_with(it))),
        );
        if !others.is_empty() {
            parts.extend(
                self.runner
                    .builder
                    .build_parts(recipe, others, Flavor::Plain)?,
            );
        }
        Ok(parts)
    }

    pub fn run_calls(
        &self,
        recipe: &Recipe,
        program: &Program,
        calls: &[Call],
    ) -> Result<Vec<Outcome>> {
        self.runner.run_calls(recipe, program, calls)
    }
}

fn only_part(recipe: &Recipe, built: &Built) -> Part {
    Part {
        recipe: recipe.clone(),
        built: built.clone(),
    }
}

type Ask<'a> = &'a dyn Fn(&[Question]) -> Result<Vec<Reply>>;

#[deprecated]
pub struct Judge<'a> {
    pub exercise: &'a Exercise,
    pub recipe: &'a Recipe,
    pub built: &'a Built,
    pub ask: Ask<'a>,
}

impl Judge<'_> {
    pub fn decide(&self, trials: &[Trial]) -> Result<Vec<CaseVerdict>> {
        let replies = rules::objections(trials, self.ask)?;
        Ok(judge::decide(
            self.exercise,
            &[only_part(self.recipe, self.built)],
            trials,
            &replies,
        )
        .cases)
    }

    pub fn explain(&self, trials: &[Trial], verdicts: &mut [CaseVerdict]) -> Result<()> {
        let remarks = explaining_rules::explain(self.exercise, trials, verdicts, self.ask)?;
        diagnose::add_to(verdicts, remarks);
        Ok(())
    }
}

#[deprecated]
pub struct Caller<'a> {
    pub marker: &'a Checker<'a>,
    pub exercise: &'a Exercise,
    pub recipe: Recipe,
}

impl Caller<'_> {
    pub fn watch(&self, cases: Vec<Case>, recording: Recording) -> Result<Vec<CallResult>> {
        self.current().watch(cases, recording)
    }

    pub fn judge(&self, watched: &CallResult) -> Result<ExerciseVerdict> {
        self.current().judge(watched)
    }

    fn current(&self) -> own_calls::Caller<'_> {
        own_calls::Caller {
            runner: &self.marker.runner,
            exercise: self.exercise,
            recipe: self.recipe.clone(),
        }
    }
}
