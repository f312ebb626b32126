//! Asks the course's rules about answers. They run in a process of their own.

use super::verdict::{Finding, Subject};
use crate::build::Program;
use crate::build::store::Store;
use crate::course::api::Function;
use crate::course::rule::{Binding, RuleUse, Source};
use crate::course::settings::Limits;
use crate::course::value::Value;
use crate::run::outcome::{Answer, End};
use crate::run::{self, Call, Signals};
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

impl Question<'_> {
    /// The rule's arguments, or the value that has no content for it.
    fn arguments(&self) -> Result<Vec<Value>, Value> {
        let argument = |binding: &Binding| {
            let value = match binding.source {
                Source::Before(position) => self.args[position].clone(),
                Source::After(position) => self.answer.after[&position].clone(),
                Source::Result => self.answer.returned.clone(),
                Source::Seed => Value::Int(self.function.seed(self.args).unwrap_or(0).into()),
            };
            if binding.unwrapped {
                value.success().cloned().ok_or(value)
            } else {
                Ok(value)
            }
        };
        self.rule.bindings.iter().map(argument).collect()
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
        Reply::Found(Finding {
            sentence: sentence.clone(),
            cells: cells.iter().filter_map(cell).collect(),
            subject: self
                .rule
                .marked_grid()
                .and_then(|source| subject(self.function, source)),
            location: None,
        })
    }
}

fn subject(function: &Function, source: Source) -> Option<Subject> {
    match source {
        Source::Before(position) => Some(Subject::Argument(function.params[position].name.clone())),
        Source::After(position) => Some(Subject::After(function.params[position].name.clone())),
        Source::Result => Some(Subject::Result),
        Source::Seed => None,
    }
}

/// One reply for each question.
pub fn ask(rules: &Program, store: &Store, questions: &[Question]) -> Result<Vec<Reply>> {
    let arguments: Vec<_> = questions.iter().map(Question::arguments).collect();
    let calls = (questions.iter().zip(&arguments)).filter_map(|(question, arguments)| {
        let arguments = arguments.as_ref().ok()?;
        Some(Call::new(&question.rule.rule, arguments, Limits::GENEROUS))
    });
    let mut outcomes = run::run_with(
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
