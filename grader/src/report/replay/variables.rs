//! The variables of a call as the players list them: a struct by its fields, and each with a few
//! words on who owns it.

use super::grids::{MAX_STRUCT_DEPTH, grid_of};
use crate::course::values::from_debug;
use crate::diagnose::recording::facts::{Ownership, VariableFact};
use crate::diagnose::recording::map::{Loan, Receiver, ValueMove};
use crate::diagnose::recording::trace::{CallFrame, Step, Trace};
use crate::support::lifeline::{LifeEvent, Lifeline, Sharing};
use serde::Serialize;

/// A shorter struct is easier to read in one piece.
const MAX_WHOLE_STRUCT_CHARS: usize = 36;

/// A variable, or a field of one.
#[derive(Serialize)]
pub(crate) struct ShownVariable<'t> {
    /// A field has the name of its variable before its own, as in `game.board`.
    pub name: String,
    /// There is no text unless it is true at this step.
    pub text: Option<&'t str>,
    /// Whether the call's line before has changed it.
    pub changed: bool,
    /// Says where it has moved, to whom it is lent, or why it has no text.
    pub note: Option<String>,
    pub sign: Option<char>,
}

impl<'t> ShownVariable<'t> {
    pub fn plain(name: String, text: &'t str) -> Self {
        Self {
            name,
            text: Some(text),
            changed: false,
            note: None,
            sign: None,
        }
    }
}

/// Whether the line before this step has changed a variable of the step's own call.
pub fn has_changed(step: &Step, fact: &VariableFact) -> bool {
    // The calls that a line makes lie between two steps of its own call.
    let first_new_step = match &step.earlier {
        Some(earlier) => earlier.latest_step + 1,
        None => step.frame.first_step,
    };
    fact.value
        .is_some_and(|value| value.since >= first_new_step)
}

pub fn of_call<'t>(
    trace: &'t Trace,
    step: &'t Step,
    frame: &'t CallFrame,
) -> Vec<ShownVariable<'t>> {
    let mut rows = Vec::new();
    for fact in trace.facts(step, frame) {
        let changed = frame.depth == step.frame.depth && has_changed(step, &fact);
        let first = rows.len();
        let whole = ShownVariable {
            name: fact.name.into(),
            text: fact.value.map(|value| &*value.text),
            changed,
            note: None,
            sign: None,
        };
        let earlier = step
            .earlier
            .as_ref()
            .and_then(|earlier| trace.variable(earlier, fact.id));
        add_by_fields(
            &mut rows,
            whole,
            earlier.map(|old| &*old.text),
            MAX_STRUCT_DEPTH,
        );
        rows[first].note = note(fact.ownership);
        rows[first].sign = match fact.ownership {
            Ownership::Lent(_) => Some('&'),
            Ownership::Moved(_) | Ownership::MaybeMoved(_) => Some('→'),
            _ => None,
        };
    }
    rows
}

/// `old` is the value's text a step before.
fn add_by_fields<'t>(
    rows: &mut Vec<ShownVariable<'t>>,
    whole: ShownVariable<'t>,
    old: Option<&str>,
    depth: usize,
) {
    let is_large = |text: &&str| text.len() > MAX_WHOLE_STRUCT_CHARS || text.contains("[[");
    let parts = whole.text.filter(is_large).and_then(from_debug::fields);
    let Some((_, fields)) = parts.filter(|_| depth > 0) else {
        return rows.push(whole);
    };
    let old_fields = old.and_then(from_debug::fields).unwrap_or_default().1;
    for (field, text) in fields {
        let old = old_fields
            .iter()
            .find(|(own, _)| *own == field)
            .map(|&(_, text)| text);
        let part = ShownVariable {
            changed: whole.changed && old != Some(text),
            ..ShownVariable::plain(format!("{}.{field}", whole.name), text)
        };
        add_by_fields(rows, part, old, depth - 1);
    }
}

/// A grid of digits in one line, as `try` takes it.
pub fn brief_grid(text: &str) -> Option<String> {
    let digit = |&cell: &i128| char::from_digit(cell.try_into().ok()?, 10);
    let row = |row: &Vec<i128>| row.iter().map(digit).collect::<Option<String>>();
    let rows: Option<Vec<String>> = grid_of(text)?.iter().map(row).collect();
    let is_long = text.len() > MAX_WHOLE_STRUCT_CHARS && text.starts_with('[');
    Some(rows.filter(|_| is_long)?.join("/").replace('0', "."))
}

fn note(ownership: Ownership) -> Option<String> {
    Some(match ownership {
        Ownership::Live => return None,
        Ownership::Lent(loan) => about_loan(loan),
        Ownership::Moved(moved) => format!("{} on line {}", about_move(moved), moved.line),
        Ownership::MaybeMoved(moved) => {
            format!("cannot be used, as line {} may move it", moved.line)
        }
        Ownership::Spent => "not used again".into(),
        Ownership::InUse(line) => format!("in use on line {line}"),
        Ownership::Unknown => "not known".into(),
    })
}

fn about_move(moved: &ValueMove) -> String {
    let verb = if moved.is_partial {
        "partly moved"
    } else {
        "moved"
    };
    match &moved.to {
        Some(receiver) => format!("{verb} to {}", name_of(receiver)),
        None => verb.into(),
    }
}

fn about_loan(loan: &Loan) -> String {
    let how = match loan.sharing {
        Sharing::Shared => "shared",
        Sharing::Mutable => "lent mutably",
    };
    match (&loan.holder, loan.sharing) {
        (Some(holder), Sharing::Shared) => {
            format!("{how} with {} until line {}", name_of(holder), loan.until)
        }
        (Some(holder), Sharing::Mutable) => {
            format!("{how} to {} until line {}", name_of(holder), loan.until)
        }
        (None, _) => format!("{how} until line {}", loan.until),
    }
}

pub fn name_of(receiver: &Receiver) -> String {
    match receiver {
        Receiver::Variable(name) => name.clone(),
        Receiver::Call(name) => format!("{name}()"),
        Receiver::Macro(name) => format!("{name}!"),
        Receiver::Loop => "the loop".into(),
        Receiver::Closure => "a closure".into(),
        Receiver::Caller => "the result".into(),
    }
}

/// The life of the variable of this call that was moved or lent on the latest line.
pub fn lifeline(trace: &Trace, step: &Step, frame: &CallFrame) -> Option<Lifeline> {
    let lifelines = trace.facts(step, frame).into_iter().filter_map(|fact| {
        let mut events = vec![(trace.map.variables[fact.id].line, LifeEvent::Starts)];
        match fact.ownership {
            Ownership::Moved(moved) => events.push((moved.line, LifeEvent::Moves)),
            Ownership::Lent(loan) => events.extend([
                (loan.line, LifeEvent::IsLent(Some(loan.sharing))),
                (loan.until, LifeEvent::LoanEnds),
            ]),
            _ => return None,
        }
        let name = fact.name.into();
        Some(Lifeline { name, events })
    });
    lifelines.max_by_key(|lifeline| lifeline.events[1].0)
}
