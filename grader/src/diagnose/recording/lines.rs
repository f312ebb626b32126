//! What a recording shows of one line: the variables that it names, and their values there.

use super::map::{SiteKind, VariableId};
use super::trace::{Step, Trace, TracedVariable};
use crate::build::rustc::diagnostic::Location;
use crate::judge::verdict::Finding;
use crate::support::words::{count, join, shorten, split_into_names};

const MAX_VARIABLES: usize = 3;
/// A longer value is more than a sentence can hold.
const MAX_VALUE_CHARS: usize = 24;

/// The words of a line of code, without its comment.
pub(super) fn words_of(line: &str) -> Vec<&str> {
    let code = line.split_once("//").map_or(line, |(code, _)| code);
    split_into_names(code).collect()
}

/// The variables on a step's line whose values are known in full.
pub(super) fn named_on_line<'t>(trace: &Trace, step: &'t Step) -> Vec<&'t TracedVariable> {
    let site = trace.site(&step.frame);
    let mut lines = trace.map.files[site.file].text.lines();
    let words = words_of(lines.nth(site.line as usize - 1).unwrap_or_default());
    let mut named = trace.variables(&step.frame);
    named.retain(|variable| {
        let name = trace.name(variable);
        variable.is_exact() && name != "rng" && words.contains(&name)
    });
    named
}

/// Whether a step starts a turn in which its loop's body runs. A `while` has one more step of that
/// kind, at which its condition fails. The trace must have every step.
pub(super) fn enters_loop_body(trace: &Trace, step: &Step) -> bool {
    let site = trace.site(&step.frame);
    let Some(&own_loop) = site.loops.last().filter(|_| site.kind == SiteKind::Turn) else {
        return false;
    };
    let mut later = trace.steps[step.number..].iter();
    let next = later.find(|next| next.frame.first_step == step.frame.first_step);
    let stays = next.is_some_and(|next| trace.site(&next.frame).loops.contains(&own_loop));
    step.result.is_none() && (stays || trace.map.loops[own_loop].is_for)
}

/// Says "`row` goes from 0 to 7" or "`size` is 3" of these steps, if the values are short.
pub(super) fn span_of(trace: &Trace, steps: &[&Step], id: VariableId) -> Option<String> {
    let mut values = Vec::new();
    for step in steps {
        let mut variables = trace.variables(&step.frame).into_iter();
        values.push(variables.find(|variable| variable.id == id && variable.is_exact())?);
    }
    let [first, last] = [values.first()?, values.last()?].map(|variable| &*variable.text);
    let name = trace.name(values[0]);
    if [first, last].map(|text| shorten(text, MAX_VALUE_CHARS)) != [first, last] {
        None
    } else if first != last {
        let numbers = values.iter().map(|value| value.text.parse().ok());
        let numbers: Option<Vec<i128>> = numbers.collect();
        let is_steady = |all: Vec<i128>| all.is_sorted() || all.iter().rev().is_sorted();
        Some(if numbers.is_some_and(is_steady) {
            format!("`{name}` goes from {first} to {last}")
        } else {
            format!("`{name}` is first {first} and last {last}")
        })
    } else {
        let is_constant = values.iter().all(|value| *value.text == *first);
        is_constant.then(|| format!("`{name}` is {first}"))
    }
}

/// Says what a line does on the recorded call. The trace must have every step.
pub(super) fn describe(trace: &Trace, line: &Location) -> Option<Finding> {
    let mut steps = Vec::from_iter(&trace.steps);
    // A step with a result only repeats the place of the one before it.
    steps.retain(|step| step.result.is_none() && trace.location(&step.frame) == *line);
    // A loop's line has a step before the loop, and one for each turn. A statement's line may have
    // further steps in its closures.
    let is_turn = |step: &&Step| trace.site(&step.frame).kind == SiteKind::Turn;
    let first_turn = steps.iter().copied().find(is_turn);
    let site = first_turn.or(steps.first().copied())?.frame.site;
    steps.retain(|step| step.frame.site == site);

    let named = named_on_line(trace, steps[0]).into_iter().rev();
    let spans = named.filter_map(|variable| span_of(trace, &steps, variable.id));
    let spans = join(spans.take(MAX_VARIABLES), ", ");
    let runs = if first_turn.is_some() {
        let turns = steps.iter().filter(|step| enters_loop_body(trace, step));
        let turns = count(turns.count(), "turn");
        format!("the loop on line {} makes {turns} in all", line.line)
    } else {
        format!("line {} runs {}", line.line, count(steps.len(), "time"))
    };
    Some(Finding::saying(match spans.is_empty() {
        true if steps.len() == 1 && first_turn.is_none() => return None,
        true => format!("On this call, {runs}."),
        false if first_turn.is_some() => format!("On this call, {runs}: {spans}."),
        false if steps.len() == 1 => format!(
            "On this call, just before line {} runs, {spans}.",
            line.line
        ),
        false => format!("On this call, {runs}. At the start of each run, {spans}."),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::recording::script::Script;
    use crate::run::listening::Heard;

    #[test]
    fn a_line_is_told_with_the_values_that_it_meets() {
        let mut script = Script::of("fn f(n: u8) {\nfor row in 0..n {\ng(n); // row\n}\n}");
        script.enter("f").set("n", 8).step(2);
        for row in 0..8 {
            script.set("row", row).turn(2).step(3);
        }
        script.returns("()");
        let trace = script.finish(Heard::Returned);
        let said = |line| Some(describe(&trace, &trace.map.location(0, line))?.sentence);
        assert_eq!(
            said(2).unwrap(),
            "On this call, the loop on line 2 makes 8 turns in all: `row` goes from 0 to 7, `n` is 8."
        );
        assert_eq!(
            said(3).unwrap(),
            "On this call, line 3 runs 8 times. At the start of each run, `n` is 8."
        );
        assert_eq!(said(4), None);
    }

    #[test]
    fn the_test_that_ends_a_while_is_no_turn() {
        let mut script = Script::of("fn f(n: u8) {\nwhile n < 2 {\ng();\n}\nh();\n}");
        script.enter("f").set("n", 0).turn(2).step(3);
        script.set("n", 1).turn(2).step(3);
        script.set("n", 2).turn(2).step(5).returns("()");
        let trace = script.finish(Heard::Returned);
        assert_eq!(
            describe(&trace, &trace.map.location(0, 2))
                .unwrap()
                .sentence,
            "On this call, the loop on line 2 makes 2 turns in all: `n` goes from 0 to 2."
        );
    }
}
