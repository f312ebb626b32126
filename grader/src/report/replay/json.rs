//! A recording's steps as JSON, for other programs.

use super::RecordedCall;
use super::grids::Cells;
use super::lines::LineReplay;
use super::variables::{has_changed, name_of};
use crate::diagnose::recording::facts::{Ownership, VariableFact};
use crate::diagnose::recording::trace::Detail;
use crate::support::lifeline::Sharing;
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::ops::Not;

/// A key is absent where it has nothing to say.
#[derive(Serialize)]
struct StepReport<'t> {
    number: usize,
    file: String,
    line: u32,
    function: &'t str,
    depth: usize,
    values: Map<String, Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed: Vec<&'t str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    moved: Vec<&'t str>,
    /// The compiler refuses their use, though their move may not have run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    maybe_moved: Vec<&'t str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    borrowed: Vec<LoanReport<'t>>,
    /// They held a loan, which has ended with their last use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_used_again: Vec<&'t str>,
    /// They have no value for any other reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unknown: Vec<&'t str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    printed: &'t str,
    #[serde(skip_serializing_if = "Option::is_none")]
    returns: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<usize>,
    #[serde(skip_serializing_if = "Not::not")]
    backtrack: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<GridUseReport>,
}

#[derive(Serialize)]
struct LoanReport<'t> {
    name: &'t str,
    mutable: bool,
    by: Option<String>,
    line: u32,
    until: u32,
}

#[derive(Serialize)]
struct GridUseReport {
    name: String,
    reads: Cells,
    writes: Cells,
}

pub fn render(recorded: RecordedCall) -> String {
    let steps: Vec<StepReport> = match recorded.lines {
        Some(lines) => (0..=lines.last())
            .map(|at| step_report(lines, at))
            .collect(),
        None => Vec::new(),
    };
    let trace = recorded.lines.map(|lines| &lines.trace);
    let report = json!({
        "call": recorded.title,
        "notes": recorded.notes,
        "total_steps": recorded.lines.map_or(0, LineReplay::total_steps),
        "cut": trace.is_some_and(|trace| trace.cut.is_some()),
        "has_values": trace.is_some_and(|trace| trace.detail == Detail::Variables),
        "expected": recorded.lines.and_then(|lines| Some(&lines.expected.as_ref()?.expected)),
        "steps": steps,
    });
    format!("{report}\n")
}

fn step_report(lines: &LineReplay, at: usize) -> StepReport<'_> {
    let step = lines.step(at);
    let location = lines.trace.location(&step.frame);
    let facts = lines.trace.facts(step, &step.frame);
    let names_where = |holds: &dyn Fn(&VariableFact) -> bool| {
        let chosen = facts.iter().filter(|fact| holds(fact));
        chosen.map(|fact| fact.name).collect()
    };
    let used_grid = lines
        .grid(at)
        .filter(|grid| !grid.read.is_empty() || !grid.written.is_empty());
    StepReport {
        number: step.number,
        file: location.file,
        line: location.line,
        function: lines.trace.function_name(&step.frame),
        depth: step.frame.depth,
        values: facts
            .iter()
            .filter_map(|fact| Some((fact.name.into(), (*fact.value?.text).into())))
            .collect(),
        changed: names_where(&|fact| has_changed(step, fact)),
        moved: names_where(&|fact| matches!(fact.ownership, Ownership::Moved(_))),
        maybe_moved: names_where(&|fact| matches!(fact.ownership, Ownership::MaybeMoved(_))),
        borrowed: facts.iter().filter_map(loan_report).collect(),
        not_used_again: names_where(&|fact| matches!(fact.ownership, Ownership::Spent)),
        unknown: names_where(&|fact| {
            matches!(fact.ownership, Ownership::InUse(_) | Ownership::Unknown)
        }),
        printed: &step.printed,
        returns: step.shown_result(),
        turn: step.frame.turns.last().map(|turn| turn.count),
        backtrack: lines.is_backtrack(at),
        grid: used_grid.map(|grid| GridUseReport {
            name: grid.name,
            reads: grid.read,
            writes: grid.written,
        }),
    }
}

fn loan_report<'t>(fact: &VariableFact<'t>) -> Option<LoanReport<'t>> {
    let Ownership::Lent(loan) = fact.ownership else {
        return None;
    };
    Some(LoanReport {
        name: fact.name,
        mutable: loan.sharing == Sharing::Mutable,
        by: loan.holder.as_ref().map(name_of),
        line: loan.line,
        until: loan.until,
    })
}
