//! A recording's steps as JSON, for other programs.

use super::RecordedCall;
use super::grids::Cells;
use super::lines::{LineReplay, ShownVariable};
use crate::diagnose::recording::trace::Detail;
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
    stale: Vec<&'t str>,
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
        "steps": steps,
    });
    format!("{report}\n")
}

fn step_report(lines: &LineReplay, at: usize) -> StepReport<'_> {
    let step = lines.step(at);
    let location = lines.trace.location(&step.frame);
    let variables = lines.variables(at);
    let names_where = |holds: fn(&ShownVariable) -> bool| {
        let chosen = variables.iter().filter(|variable| holds(variable));
        chosen.map(|variable| variable.name).collect()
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
        values: variables
            .iter()
            .map(|variable| (variable.name.into(), variable.text.into()))
            .collect(),
        changed: names_where(|variable| variable.changed),
        stale: names_where(|variable| variable.stale),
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
