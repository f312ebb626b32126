//! Asks the course's rules about answers.

use super::Trial;
use super::finding::{Finding, Pointer, Subject};
use crate::build::Program;
use crate::build::store::Store;
use crate::course::fixtures::rule::{CallPart, RuleBinding, RuleUse};
use crate::course::{Function, Limits, Param, Type, Value};
use crate::run::outcome::{Answer, End, Outcome};
use crate::run::{self, Call, Signals};
use crate::support::digest::Digest;
use anyhow::Result;

/// A rule, and the call that it is asked about.
pub struct Question<'a> {
    pub rule: &'a RuleUse,
    pub function: &'a Function,
    pub args: &'a [Value],
    pub answer: &'a Answer,
}

pub enum Reply {
    Nothing,
    Found(Finding),
    /// The rule is about the content of an `Option` or `Result`, and this is what came instead.
    NoContent(Value),
    /// The rule itself failed, in this way.
    Failed(String),
}

impl Trial<'_> {
    /// One for each rule, or none if the example got no answer.
    pub(crate) fn questions<'q>(
        &'q self,
        example: usize,
        rules: &'q [RuleUse],
    ) -> Vec<Question<'q>> {
        let Some(answer) = self.outcomes.get(example).and_then(Outcome::answer) else {
            return Vec::new();
        };
        let question = |rule| Question {
            rule,
            function: &self.case.function,
            args: &self.case.examples[example].args,
            answer,
        };
        rules.iter().map(question).collect()
    }
}

impl Question<'_> {
    /// The rule's arguments, or the value that has no content for it.
    fn arguments(&self) -> Result<Vec<Value>, Value> {
        let argument = |(binding, param): (&RuleBinding, &Param)| {
            let value = match binding.source {
                CallPart::Before(position) => self.args[position].clone(),
                CallPart::After(position) => self.answer.after[&position].clone(),
                CallPart::Result => self.answer.returned.clone(),
                CallPart::Seed => Value::Int(self.function.seed(self.args).unwrap_or(0).into()),
            };
            if !binding.unwrapped {
                return Ok(value);
            }
            let given = match binding.source {
                CallPart::Before(at) | CallPart::After(at) => &self.function.params[at].ty,
                _ => &self.function.returns,
            };
            // The grid in `Ok(Some(grid))` lies two deep.
            let depth = wrappers(given) - wrappers(&param.ty);
            let content = (0..depth).try_fold(&value, |outer, _| outer.success());
            content.cloned().ok_or(value)
        };
        (self.rule.bindings.iter().zip(&self.rule.rule.params))
            .map(argument)
            .collect()
    }

    fn reply(&self, end: End) -> Reply {
        let returned = match end {
            End::Returned(answer) => answer.returned,
            End::Panicked(panic) => {
                return Reply::Failed(format!(
                    "it panicked at {}:{}: {}",
                    panic.site.file, panic.site.line, panic.message
                ));
            }
            other => return Reply::Failed(format!("it did not return ({other:?})")),
        };
        let fields = returned.success().map(Value::parts).unwrap_or_default();
        let [Value::Text(sentence), Value::List(cells)] = fields[..] else {
            return Reply::Nothing;
        };
        let cell = |cell: &Value| {
            let number =
                |position: usize| usize::try_from(cell.parts().get(position)?.as_int()?).ok();
            Some((number(0)?, number(1)?))
        };
        let cells: Vec<_> = cells.iter().filter_map(cell).collect();
        let grid = self.rule.marked_grid();
        let grid = grid.and_then(|source| subject(self.function, source));
        Reply::Found(Finding {
            sentence: sentence.clone(),
            points_at: (!cells.is_empty()).then_some(Pointer::Cells { grid, cells }),
        })
    }
}

/// How many `Option`s and `Result`s lie around its content.
fn wrappers(ty: &Type) -> usize {
    std::iter::successors(ty.success(), |outer| outer.success()).count()
}

fn subject(function: &Function, source: CallPart) -> Option<Subject> {
    match source {
        CallPart::Before(position) => {
            Some(Subject::Argument(function.params[position].name.clone()))
        }
        CallPart::After(position) => Some(Subject::After(function.params[position].name.clone())),
        CallPart::Result => Some(Subject::Result),
        CallPart::Seed => None,
    }
}

/// Of all that the rules are told.
pub(super) fn digest(questions: &[Question]) -> Digest {
    let one = |it: &Question| Digest::of((&it.rule.rule.name, it.arguments()));
    Digest::of(Vec::from_iter(questions.iter().map(one)))
}

/// One reply for each question.
pub fn ask(rules: &Program, store: &Store, questions: &[Question]) -> Result<Vec<Reply>> {
    let arguments: Vec<_> = questions.iter().map(Question::arguments).collect();
    let calls = (questions.iter().zip(&arguments)).filter_map(|(question, arguments)| {
        let arguments = arguments.as_ref().ok()?;
        Some(Call::new(&question.rule.rule, arguments, Limits::GENEROUS))
    });
    let mut outcomes = run::run(
        rules,
        &calls.collect::<Vec<_>>(),
        store,
        Signals::CannotSend,
    )?
    .into_iter();
    let reply = |(question, arguments): (&Question, Result<_, Value>)| match arguments {
        Ok(_) => question.reply(outcomes.next().unwrap_or_default().end),
        Err(value) => Reply::NoContent(value),
    };
    Ok(questions.iter().zip(arguments).map(reply).collect())
}

/// For each outcome of each trial, what the first of its case's rules to object has replied.
/// If such a rule fails, the course is at fault.
pub(crate) fn objections(
    trials: &[Trial],
    ask: impl FnOnce(&[Question]) -> Result<Vec<Reply>>,
) -> Result<Vec<Vec<Reply>>> {
    let (mut questions, mut asked_for) = (Vec::new(), Vec::new());
    for (number, trial) in trials.iter().enumerate() {
        for example in 0..trial.outcomes.len() {
            questions.extend(trial.questions(example, &trial.case.rules));
            asked_for.resize(questions.len(), (number, example));
        }
    }
    let none_yet = |trial: &Trial| trial.outcomes.iter().map(|_| Reply::Nothing).collect();
    let mut all: Vec<Vec<Reply>> = trials.iter().map(none_yet).collect();
    let replies = questions.iter().zip(ask(&questions)?);
    for ((Question { rule, .. }, reply), (number, example)) in replies.zip(asked_for) {
        // A later rule may take for granted what an earlier one has checked.
        let first @ Reply::Nothing = &mut all[number][example] else {
            continue;
        };
        if let Reply::Failed(how) = reply {
            let name = &rule.rule.name;
            let message = format!("the rule `{name}` could not judge an answer: {how}");
            let help = "a rule must cope with any value of its types, empty and ragged ones too";
            return Err(rule.place.problem(message, help).into());
        }
        *first = reply;
    }
    Ok(all)
}
