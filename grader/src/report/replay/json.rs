//! A recording's steps for other programs.

use super::RecordedCall;
use super::lines::LineReplay;
use serde_json::{Map, Value, json};

pub fn render(recorded: RecordedCall) -> String {
    let steps = |lines| (0..=LineReplay::last(lines)).map(move |at| step(lines, at));
    let trace = recorded.lines.map(|lines| &lines.trace);
    let report = json!({
        "call": recorded.title,
        "notes": recorded.notes,
        "total_steps": trace.map_or(0, |it| it.last().number),
        "cut": trace.is_some_and(|it| it.cut.is_some()),
        "has_values": trace.is_some_and(|it| it.has_variables),
        "steps": Vec::from_iter(recorded.lines.into_iter().flat_map(steps)),
    });
    format!("{report}\n")
}

/// A key is absent where it has nothing to say.
fn step(lines: &LineReplay, at: usize) -> Value {
    let (step, variables) = (lines.step(at), lines.variables(at));
    let (place, function) = (lines.trace.location(&step.frame), step.frame.function);
    let values = variables.iter().map(|it| (it.name.into(), it.text.into()));
    let mut object = json!({
        "number": step.number,
        "file": place.file,
        "line": place.line,
        "function": lines.trace.map.functions[function].name,
        "depth": step.frame.depth,
        "values": Map::from_iter(values),
    });
    let names = |changed: bool| {
        let chosen = variables
            .iter()
            .filter(|it| if changed { it.changed } else { it.stale });
        json!(Vec::from_iter(chosen.map(|it| it.name)))
    };
    let grid = lines
        .grid(at)
        .filter(|it| !it.read.is_empty() || !it.written.is_empty());
    let optional = [
        ("changed", names(true)),
        ("stale", names(false)),
        ("printed", json!(step.printed)),
        ("returns", json!(step.result.as_deref())),
        (
            "turn",
            json!(step.frame.turns.last().map(|turn| turn.count)),
        ),
        (
            "backtrack",
            json!(lines.backtracks.binary_search(&at).is_ok()),
        ),
        (
            "grid",
            json!(grid.map(|it| json!({"name": it.name, "reads": it.read, "writes": it.written}))),
        ),
    ];
    for (key, value) in optional {
        if ![json!(null), json!(false), json!(""), json!([])].contains(&value) {
            object[key] = value;
        }
    }
    object
}
