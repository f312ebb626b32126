//! What a finder may look at.

use super::reference::ReferenceRuns;
use super::remark::{Remark, Remarks};
use crate::build::Program;
use crate::course::exercise::Exercise;
use crate::course::fixtures::case::Example;
use crate::course::rust::function::Function;
use crate::judge::Attempt;
use crate::judge::code::FunctionIndex;
use crate::judge::verdict::{CaseVerdict, Failure};
use crate::run::outcome::Outcome;
use crate::run::{self, Call, Runner, Signals, Trial, call_of};
use anyhow::Result;
use std::sync::Arc;

pub(crate) struct Evidence<'a> {
    /// The runner can make a call again, or ask a rule.
    pub runner: &'a Runner<'a>,
    pub exercise: &'a Exercise,
    pub attempt: &'a Attempt<'a>,
    /// The functions that misbehave on a visible case. Students read what is said of a whole
    /// function, so no hidden case may lead to it.
    pub functions: Vec<FailingFunction>,
}

pub(crate) struct FailingFunction {
    pub function: Arc<Function>,
    pub blame: Blame,
}

pub(crate) enum Blame {
    /// The fault seems to be the function's own, so it is held against the reference.
    Own(ReferenceRuns),
    /// The function calls the failing one of this name, so its answers say nothing about itself.
    Callee(String),
}

/// One case of the attempt.
#[derive(Clone, Copy)]
pub(crate) struct TriedCase<'a> {
    /// The position of the case in the verdict.
    pub position: usize,
    pub trial: &'a Trial<'a>,
    pub verdict: &'a CaseVerdict,
}

/// A case whose function was called, and did something wrong.
#[derive(Clone, Copy)]
pub(crate) struct MisbehavingCase<'a> {
    /// The position of the case in the verdict.
    pub position: usize,
    pub trial: &'a Trial<'a>,
    pub verdict: &'a CaseVerdict,
    pub failure: &'a Failure,
}

impl<'a> Evidence<'a> {
    /// `reference_runs` is costly, and is asked only about the functions that need it.
    pub fn gather(
        runner: &'a Runner,
        exercise: &'a Exercise,
        attempt: &'a Attempt,
        reference_runs: impl Fn(&Function) -> Result<ReferenceRuns>,
    ) -> Result<Self> {
        let mut evidence = Self {
            runner,
            exercise,
            attempt,
            functions: Vec::new(),
        };
        let mut failing = exercise.functions();
        failing.retain(|function| evidence.visible_failures_of(function).next().is_some());

        let code = FunctionIndex::of(&attempt.recipe.package);
        let calls = |caller: &Function, callee: &Function| code.reaches(&caller.name, &callee.name);
        for function in &failing {
            let callee = failing
                .iter()
                .find(|other| calls(function, other) && !calls(other, function));
            let blame = match callee {
                Some(callee) => Blame::Callee(callee.name.clone()),
                None => Blame::Own(reference_runs(function)?),
            };
            let function = function.clone();
            evidence.functions.push(FailingFunction { function, blame });
        }
        Ok(evidence)
    }

    /// Every case, also the hidden ones, which staff can see.
    pub fn cases(&self) -> impl Iterator<Item = TriedCase<'a>> + use<'a> {
        let cases = self.attempt.trials.iter().zip(&self.attempt.verdict.cases);
        cases
            .enumerate()
            .map(|(position, (trial, verdict))| TriedCase {
                position,
                trial,
                verdict,
            })
    }

    /// Every case that misbehaves, also the hidden ones.
    pub fn failures(&self) -> impl Iterator<Item = MisbehavingCase<'a>> + use<'a> {
        self.cases().filter_map(TriedCase::misbehaving)
    }

    pub fn failures_of(&self, function: &Function) -> impl Iterator<Item = MisbehavingCase<'a>> {
        let failures = self.failures();
        failures.filter(|failed| failed.verdict.function == function.name)
    }

    pub fn visible_failures_of(
        &self,
        function: &Function,
    ) -> impl Iterator<Item = MisbehavingCase<'a>> {
        let failures = self.failures_of(function);
        failures.filter(|failed| failed.verdict.is_visible())
    }

    /// The same remark on every failure of a function.
    pub fn on_all_failures(&self, function: &Function, remark: &Remark) -> Remarks {
        let failures = self.failures_of(function);
        failures
            .map(|failed| remark.clone().on(failed.position))
            .collect()
    }

    /// Makes calls on a build of the student's code.
    pub fn run(&self, program: &Program, calls: &[Call]) -> Result<Vec<Outcome>> {
        run::run(program, calls, &self.runner.builder.store, Signals::MaySend)
    }
}

impl<'a> TriedCase<'a> {
    /// A broken constraint or a review needs no explaining, and says nothing about the answers.
    fn misbehaving(self) -> Option<MisbehavingCase<'a>> {
        let Self {
            position,
            trial,
            verdict,
        } = self;
        let failure = verdict.failure()?;
        let misbehaves =
            verdict.status().misbehaved() && !verdict.breaks_constraint() && !verdict.is_review();
        misbehaves.then_some(MisbehavingCase {
            position,
            trial,
            verdict,
            failure,
        })
    }
}

impl<'a> MisbehavingCase<'a> {
    /// The example that fails.
    pub fn example(&self) -> &'a Example {
        &self.trial.case.examples[self.failure.example()]
    }

    pub fn outcome(&self) -> &'a Outcome {
        &self.trial.outcomes[self.failure.example()]
    }

    /// The call that failed, to make it again.
    pub fn call(&self, exercise: &Exercise) -> Call<'a> {
        call_of(exercise, self.trial.case, self.example())
    }
}
