//! Asks the course's rules about answers.
//!
//! A rule is a function of the course's that looks at a call and may object to it. A case's own
//! rules decide, and those under `explain` only add findings. If a deciding rule itself fails,
//! there is no verdict: that is an error in the course.

use super::batch::{self, Signals};
use super::call::{Call, Trial};
use super::finding::{Finding, Pointer, Subject};
use super::outcome::{Answer, End, Outcome};
use crate::build::Program;
use crate::build::store::Store;
use crate::course::fixtures::rule::{CallPart, RuleBinding, RuleUse};
use crate::course::{Function, Limits, Param, Type, Value};
use anyhow::Result;

/// A rule, and the call that it is asked about.
pub struct RuleQuestion<'a> {
    pub rule: &'a RuleUse,
    pub function: &'a Function,
    pub args: &'a [Value],
    pub answer: &'a Answer,
}

/// What a rule says to one question.
#[derive(Clone, Debug, PartialEq)]
pub enum RuleReply {
    /// The rule has no objection.
    Nothing,
    Found(Finding),
    /// The rule is about the content of an `Option` or `Result`, and this is what came instead.
    NoContent(Value),
    /// The rule itself failed, in this way.
    Failed(String),
}

/// A value such as `None`, which has no content for a rule to look at.
#[derive(Hash)]
struct WithoutContent(Value);

impl Trial<'_> {
    /// Gives one question for each rule, or none if the example got no answer.
    pub(crate) fn questions<'q>(
        &'q self,
        example: usize,
        rules: impl IntoIterator<Item = &'q RuleUse>,
    ) -> Vec<RuleQuestion<'q>> {
        let Some(answer) = self.outcomes.get(example).and_then(Outcome::answer) else {
            return Vec::new();
        };
        let question = |rule| RuleQuestion {
            rule,
            function: &self.case.function,
            args: &self.case.examples[example].args,
            answer,
        };
        rules.into_iter().map(question).collect()
    }
}

impl RuleQuestion<'_> {
    fn arguments(&self) -> Result<Vec<Value>, WithoutContent> {
        let bound = self.rule.bindings.iter().zip(&self.rule.rule.params);
        bound
            .map(|(binding, param)| self.argument(binding, param))
            .collect()
    }

    /// Takes the value for one of the rule's parameters from the call.
    fn argument(&self, binding: &RuleBinding, param: &Param) -> Result<Value, WithoutContent> {
        let value = match binding.source {
            CallPart::Before(position) => self.args[position].clone(),
            CallPart::After(position) => self.answer.after[&position].clone(),
            CallPart::Result => self.answer.returned.clone(),
            CallPart::Seed => Value::Int(self.function.seed(self.args).unwrap_or_default().into()),
        };
        if !binding.unwrapped {
            return Ok(value);
        }
        let given_type = match binding.source {
            CallPart::Before(position) | CallPart::After(position) => {
                &self.function.params[position].ty
            }
            CallPart::Result | CallPart::Seed => &self.function.returns,
        };
        // The grid in `Ok(Some(grid))` lies two deep.
        let depth = count_wrappers(given_type) - count_wrappers(&param.ty);
        let content = (0..depth).try_fold(&value, |outer, _| outer.success());
        content.cloned().ok_or(WithoutContent(value))
    }

    /// Reads the reply from the way in which the call of the rule has ended.
    fn reply(&self, end: End) -> RuleReply {
        match end {
            End::Returned(answer) => self
                .finding_in(&answer.returned)
                .map_or(RuleReply::Nothing, RuleReply::Found),
            End::Panicked(panic) => RuleReply::Failed(format!(
                "it panicked at {}:{}: {}",
                panic.site.file, panic.site.line, panic.message
            )),
            End::FailedTest(_) | End::Stopped(_) | End::NotRun => {
                RuleReply::Failed(format!("it did not return ({end:?})"))
            }
        }
    }

    /// A rule returns `None`, or `Some` of a sentence and a list of cells.
    fn finding_in(&self, returned: &Value) -> Option<Finding> {
        let [Value::Text(sentence), Value::List(cells)] = returned.success()?.parts()[..] else {
            return None;
        };
        let cells: Vec<_> = cells.iter().filter_map(row_and_column).collect();
        let grid = self.rule.marked_grid().and_then(|part| self.subject(part));
        Some(Finding {
            sentence: sentence.clone(),
            points_at: (!cells.is_empty()).then_some(Pointer::Cells { grid, cells }),
        })
    }

    fn subject(&self, part: CallPart) -> Option<Subject> {
        let function = self.function;
        match part {
            CallPart::Before(position) => {
                Some(Subject::Argument(function.params[position].name.clone()))
            }
            CallPart::After(position) => Some(Subject::left_by(function, position)),
            CallPart::Result => Some(Subject::returned_by(function)),
            CallPart::Seed => None,
        }
    }
}

fn row_and_column(cell: &Value) -> Option<(usize, usize)> {
    let number = |position: usize| usize::try_from(cell.parts().get(position)?.as_int()?).ok();
    Some((number(0)?, number(1)?))
}

/// Counts the `Option`s and `Result`s that lie around a type's content.
fn count_wrappers(ty: &Type) -> usize {
    std::iter::successors(ty.success(), |outer| outer.success()).count()
}

/// Gives one reply for each question, from a program that can call their rules.
pub(super) fn ask(
    program: &Program,
    store: &Store,
    questions: &[RuleQuestion],
) -> Result<Vec<RuleReply>> {
    let arguments: Vec<_> = questions.iter().map(RuleQuestion::arguments).collect();
    let mut calls = Vec::new();
    for (question, arguments) in questions.iter().zip(&arguments) {
        if let Ok(arguments) = arguments {
            calls.push(Call::new(&question.rule.rule, arguments, Limits::GENEROUS));
        }
    }
    let mut outcomes = batch::run(program, &calls, store, Signals::CannotSend)?.into_iter();
    let replies = questions
        .iter()
        .zip(arguments)
        .map(|(question, arguments)| match arguments {
            Ok(_) => question.reply(outcomes.next().unwrap_or_default().end),
            Err(WithoutContent(value)) => RuleReply::NoContent(value),
        });
    Ok(replies.collect())
}

/// Gives, for each outcome of each trial, the reply of the first of its case's rules to object.
/// If such a rule fails, the course is at fault.
pub(crate) fn objections(
    trials: &[Trial],
    ask: impl FnOnce(&[RuleQuestion]) -> Result<Vec<RuleReply>>,
) -> Result<Vec<Vec<RuleReply>>> {
    let mut questions = Vec::new();
    // Each question has its trial's position here, and its example's.
    let mut origins = Vec::new();
    for (position, trial) in trials.iter().enumerate() {
        for example in 0..trial.outcomes.len() {
            questions.extend(trial.questions(example, trial.case.rules()));
            origins.resize(questions.len(), (position, example));
        }
    }
    let none_yet = |trial: &Trial| vec![RuleReply::Nothing; trial.outcomes.len()];
    let mut objections: Vec<Vec<RuleReply>> = trials.iter().map(none_yet).collect();
    let replies = questions.iter().zip(ask(&questions)?);
    for ((RuleQuestion { rule, .. }, reply), (trial, example)) in replies.zip(origins) {
        // A later rule may take for granted what an earlier one has checked.
        let first @ RuleReply::Nothing = &mut objections[trial][example] else {
            continue;
        };
        if let RuleReply::Failed(how) = reply {
            let name = &rule.rule.name;
            let message = format!("the rule `{name}` could not judge an answer: {how}");
            let help = "a rule must cope with any value of its types, empty and ragged ones too";
            return Err(rule.place.problem(message, help).into());
        }
        *first = reply;
    }
    Ok(objections)
}
