//! What a finder may look at.

use super::reference::ReferenceRuns;
use super::{Remark, Remarks};
use crate::course::exercise::Exercise;
use crate::course::fixtures::case::Example;
use crate::course::rust::function::Function;
use crate::judge::Attempt;
use crate::judge::code::FunctionIndex;
use crate::judge::verdict::{CaseVerdict, Failure};
use crate::run::{Call, Runner, Trial, call_of};
use std::sync::Arc;

pub(crate) struct Evidence<'a> {
    /// For making a call again, or asking a rule.
    pub runner: &'a Runner<'a>,
    pub exercise: &'a Exercise,
    pub attempt: &'a Attempt<'a>,
    /// Those that misbehave on a visible case. Only visible cases may lead to a finding about a
    /// whole function, as students read it.
    pub functions: Vec<FailingFunction>,
}

pub(crate) struct FailingFunction {
    pub function: Arc<Function>,
    /// Another failing function that this one calls.
    pub failing_callee: Option<String>,
    /// Empty if it has such a callee.
    pub reference: ReferenceRuns,
}

/// A case whose function was called, and did something wrong.
#[derive(Clone, Copy)]
pub(crate) struct Failed<'a> {
    /// Its place in the verdict.
    pub number: usize,
    pub trial: &'a Trial<'a>,
    pub case: &'a CaseVerdict,
    pub failure: &'a Failure,
}

impl<'a> Evidence<'a> {
    /// All but the reference runs, which are costly, and which the caller fills in.
    pub fn gather(runner: &'a Runner, exercise: &'a Exercise, attempt: &'a Attempt) -> Self {
        let mut failing = exercise.functions();
        failing.retain(|function| {
            let mut cases = attempt.verdict.cases.iter();
            cases.any(|it| {
                it.function == function.name && it.is_visible() && misbehaviour(it).is_some()
            })
        });
        let code = FunctionIndex::of(&attempt.recipe.package);
        let calls = |caller: &Function, callee: &Function| code.reaches(&caller.name, &callee.name);
        let functions = failing.iter().map(|function| FailingFunction {
            function: function.clone(),
            failing_callee: (failing.iter())
                .find(|other| calls(function, other) && !calls(other, function))
                .map(|callee| callee.name.clone()),
            reference: ReferenceRuns::default(),
        });
        Self {
            runner,
            exercise,
            attempt,
            functions: functions.collect(),
        }
    }

    /// Hidden ones too, which staff can see.
    pub fn failures(&self) -> impl Iterator<Item = Failed<'a>> + use<'a> {
        let cases = self.attempt.trials.iter().zip(&self.attempt.verdict.cases);
        cases.enumerate().filter_map(|(number, (trial, case))| {
            Some(Failed {
                number,
                trial,
                case,
                failure: misbehaviour(case)?,
            })
        })
    }

    pub fn failures_of(&self, failing: &FailingFunction) -> impl Iterator<Item = Failed<'a>> {
        (self.failures()).filter(|failed| failed.case.function == failing.function.name)
    }

    /// The same remark on every failure of a function.
    pub fn on_all(&self, failing: &FailingFunction, remark: Remark) -> Remarks {
        let with_remark = |failed: Failed| (failed.number, remark.clone());
        self.failures_of(failing).map(with_remark).collect()
    }
}

/// A broken constraint needs no explaining, and says nothing about the answers.
fn misbehaviour(case: &CaseVerdict) -> Option<&Failure> {
    let failure = case.failure()?;
    (case.status().misbehaved() && !case.breaks_constraint()).then_some(failure)
}

impl<'a> Failed<'a> {
    pub fn example(&self) -> &'a Example {
        &self.trial.case.examples[self.failure.example()]
    }

    /// The call that failed, to make it again.
    pub fn call(&self, exercise: &Exercise) -> Call<'a> {
        call_of(exercise, self.trial.case, self.example())
    }
}
