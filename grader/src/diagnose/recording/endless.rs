//! Names the loop or the recursion in which a call was stopped.

use super::map::{ProbedLoop, SiteKind};
use super::trace::{CallFrame, MAX_DEPTH, Step, Trace, TracedVariable, Turn};
use crate::judge::verdict::Finding;

/// Fewer turns of a loop, or calls of a function, are no sign that it is endless.
const MANY_TURNS: usize = 20;
/// A `for` nearly always has an end, so it gets more turns.
const MANY_TURNS_OF_FOR: usize = 1_000;

/// Why a call may have reached its limit.
#[derive(Clone, Copy, PartialEq)]
pub enum Suspicion {
    Endless,
    /// The case's group tests speed, so the code may well end, only too late.
    EndlessOrSlow,
}

pub fn in_recursion(trace: &Trace) -> Option<Finding> {
    let stack = trace.calls_at_the_end();
    // The innermost call may be of a helper, so this takes the innermost function that repeats.
    let calls = stack.iter().find_map(|frame| {
        let mut calls = stack.clone();
        calls.retain(|call| call.function == frame.function);
        (calls.len() > MANY_TURNS).then_some(calls)
    })?;
    let [last, before, ..] = calls[..] else {
        return None;
    };
    let is_constant = |&(position, argument): &(usize, &TracedVariable)| {
        let passes_the_same = |call: &&CallFrame| {
            let passed = call.arguments.get(position);
            passed.is_some_and(|passed| passed.text == argument.text)
        };
        argument.is_exact() && calls[..MANY_TURNS].iter().all(passes_the_same)
    };
    let arguments = last.arguments.iter().enumerate().filter(is_constant);
    let constant: Vec<_> = arguments.map(|(_, argument)| argument).collect();
    let constant_values = trace.written_values(&constant);

    let name = trace.function_name(last);
    let mut sentence =
        format!("`{name}` is called again and again, {MAX_DEPTH} calls deep and more");
    if !constant.is_empty() && constant.len() == last.arguments.len() {
        sentence += &format!(", always with {constant_values}.");
    } else {
        let [outer, inner] = [before, last].map(|call| trace.written_call(call));
        sentence += &if outer == inner {
            format!(": `{inner}`.")
        } else {
            format!(": `{outer}` leads to `{inner}`.")
        };
        if !constant.is_empty() {
            sentence += &format!(" From call to call, this stays the same: {constant_values}.");
        }
    }
    Some(Finding::saying(sentence).at(trace.location(before)))
}

/// Names the innermost loop that has run since the first half of the recording, for many turns.
/// Slow code has such loops too. So where code may be only slow, the loop is named only if nothing
/// in its conditions changes.
pub fn in_loop(trace: &Trace, suspicion: Suspicion) -> Option<Finding> {
    let end = trace.last();
    let halfway = end.number / 2;
    let loops = &trace.map.loops;
    let is_endless =
        |turn: &&Turn| turn.first_step <= halfway && turn.count >= many_turns(&loops[turn.of_loop]);
    let mut stack = end.frame.stack();
    let (frame, turn) =
        stack.find_map(|frame| Some((frame, frame.turns.iter().rfind(is_endless)?)))?;
    let endless = &loops[turn.of_loop];

    let deciding_in = |frame| {
        let mut variables = trace.variables(frame);
        variables.retain(|variable| endless.deciding_names.contains(trace.name(variable)));
        variables
    };
    let deciding = deciding_in(start_of_turn(trace, frame, turn).unwrap_or(frame));
    // A variable that the turn itself binds is not there at its start, and may differ each time.
    let turn_binds_more = deciding_in(frame).iter().any(|inner| {
        let mut at_start = deciding.iter();
        at_start.all(|outer| trace.name(outer) != trace.name(inner))
    });
    let (still, moving): (Vec<_>, Vec<_>) = deciding
        .into_iter()
        .filter(|variable| variable.is_exact())
        .partition(|variable| variable.since <= halfway);
    let is_stuck = !still.is_empty() && moving.is_empty() && !turn_binds_more;
    if suspicion == Suspicion::EndlessOrSlow && !is_stuck {
        return None;
    }

    let mut sentence = format!(
        "The loop on line {} is still running after {} turns.",
        endless.line, turn.count
    );
    if !still.is_empty() {
        let still = trace.written_values(&still);
        sentence += &format!(" In its conditions, this stays the same: {still}.");
    }
    if !moving.is_empty() {
        let moving = trace.written_values(&moving);
        sentence += &format!(" This changes, and by then is: {moving}.");
    }
    Some(Finding::saying(sentence).at(trace.map.location(endless.file, endless.line)))
}

fn many_turns(probed: &ProbedLoop) -> usize {
    if probed.is_for {
        MANY_TURNS_OF_FOR
    } else {
        MANY_TURNS
    }
}

/// The call as it was when this turn began, if that step is kept.
fn start_of_turn<'t>(trace: &'t Trace, frame: &CallFrame, turn: &Turn) -> Option<&'t CallFrame> {
    let begins_turn = |step: &&Step| {
        let site = trace.site(&step.frame);
        step.frame.first_step == frame.first_step
            && site.kind == SiteKind::Turn
            && site.loops.last() == Some(&turn.of_loop)
    };
    Some(&trace.steps.iter().rfind(begins_turn)?.frame)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::recording::script::Script;
    use crate::run::listening::Heard;

    /// A `while row < rows` of 30 turns, in each of which `row` grows by `stride`.
    fn long_loop(stride: usize) -> Trace {
        let mut script = Script::of("fn f(rows: u8, row: u8) {\nwhile row < rows {\ng();\n}\n}");
        script.enter("f").set("rows", 99).set("row", 0);
        for turn in 1..=30 {
            script.turn(2).step(3).set("row", turn * stride);
        }
        script.finish(Heard::Stopped)
    }

    #[test]
    fn a_loop_that_may_be_only_slow_is_named_only_if_it_is_stuck() {
        let named = "The loop on line 2 is still running after 30 turns. In its conditions, this \
                     stays the same: `rows = 99`";
        let [endless, or_slow] = [Suspicion::Endless, Suspicion::EndlessOrSlow];
        let said = |suspicion, trace: &Trace| Some(in_loop(trace, suspicion)?.sentence);
        assert_eq!(
            said(or_slow, &long_loop(0)).unwrap(),
            format!("{named}, `row = 0`.")
        );
        assert_eq!(said(or_slow, &long_loop(1)), None);
        assert_eq!(
            said(endless, &long_loop(1)).unwrap(),
            format!("{named}. This changes, and by then is: `row = 29`.")
        );
    }

    #[test]
    fn endless_recursion_is_named_with_what_stays_the_same() {
        let said_of = |stride: usize| {
            let mut script = Script::of("fn from(rows: usize, row: usize) {\nfrom(rows, row);\n}");
            for depth in 0..=MAX_DEPTH {
                script.enter("from").set("rows", 2);
                script.set("row", depth * stride).step(2);
            }
            in_recursion(&script.finish(Heard::Stopped))
                .unwrap()
                .sentence
        };
        let start = "`from` is called again and again, 1000 calls deep and more";
        assert_eq!(
            said_of(0),
            format!("{start}, always with `rows = 2`, `row = 0`.")
        );
        assert_eq!(
            said_of(1),
            format!(
                "{start}: `from(rows: 2, row: 998)` leads to `from(rows: 2, row: 999)`. From call \
                 to call, this stays the same: `rows = 2`."
            )
        );
    }
}
