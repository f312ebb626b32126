//! What a recording tells about a failure: the loop or the call that does not end, how a panic
//! came about, what a suspect line does, and where a wrong value came from. A finding says only what
//! was seen.

use super::map::{ProbedLoop, SiteKind};
use super::trace::{CallFrame, Cut, MAX_DEPTH, Step, Trace, TracedVariable, Turn, ValueState};
use super::{CallLength, Recorder, lines, origin};
use crate::build::Recipe;
use crate::build::rustc::diagnostic::Location;
use crate::course::{Exercise, Value};
use crate::judge::verdict::{CaseVerdict, Difference, Failure, Fault, Finding, Subject};
use crate::run::Runner;
use crate::run::listening::Heard;
use crate::run::outcome::Stop;
use crate::support::words::{join, shorten};
use anyhow::Result;

/// Fewer turns of a loop, or calls of a function, are no sign that it is endless.
const MANY_TURNS: usize = 20;
/// A `for` nearly always has an end, so it gets more turns.
const MANY_TURNS_OF_FOR: usize = 1_000;
const MAX_VALUE_CHARS: usize = 60;
const MAX_VARIABLES: usize = 6;
const MAX_CALLERS: usize = 3;

/// What a recording could tell about a failure.
#[derive(Clone, Copy)]
enum Inquiry<'f> {
    WhatDoesNotEnd(Suspicion),
    HowItPanics {
        message: &'f str,
        location: Option<&'f Location>,
    },
    WhereItReturns {
        answer: bool,
    },
}

/// Why a call may have reached its limit.
#[derive(Clone, Copy, PartialEq)]
enum Suspicion {
    Endless,
    /// The case's group tests speed, so the code may well end, only too late.
    EndlessOrSlow,
}

/// Whether [`find`] may have something to say.
pub(crate) fn may_explain(failure: &Failure) -> bool {
    Inquiry::about(failure).is_some() || is_wrong_value(failure)
}

fn is_wrong_value(failure: &Failure) -> bool {
    matches!(failure.fault, Fault::WrongAnswer(_) | Fault::FailedTest(_))
}

/// Records the call that fails a visible case. `recipe` is that of the code with this verdict, and
/// `suspect` is the line that the search has found.
pub(crate) fn find(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    verdict: &CaseVerdict,
    suspect: Option<&Location>,
) -> Result<Vec<Finding>> {
    let case = exercise.cases.iter().find(|case| {
        case.is_visible() && case.function.name == verdict.function && case.name == verdict.name
    });
    if let Some(case) = case
        && let Some(failure) = verdict.failure().filter(|failure| may_explain(failure))
        && let Some(recorder) = Recorder::new(runner, recipe, &case.function)?
    {
        let example = &case.examples[failure.example()];
        let length = Inquiry::about(failure).map_or(CallLength::Finite, Inquiry::call_length);
        if let Some(trace) = recorder.record(exercise, case, example, length)? {
            let mut findings = Vec::from_iter(in_trace(&trace, failure));
            if findings.is_empty() && is_wrong_value(failure) && trace.has_every_step() {
                findings = about_wrong_value(&trace, failure, suspect);
            }
            return Ok(findings);
        }
    }
    Ok(Vec::new())
}

fn about_wrong_value(trace: &Trace, failure: &Failure, suspect: Option<&Location>) -> Vec<Finding> {
    match (suspect, &failure.fault) {
        (Some(line), _) => Vec::from_iter(lines::describe(trace, line)),
        (None, Fault::WrongAnswer(differences)) => origin::find(trace, differences.first()),
        (None, _) => origin::find(trace, None),
    }
}

/// Says what the trace of a failing call tells about its failure.
pub(crate) fn in_trace(trace: &Trace, failure: &Failure) -> Option<Finding> {
    Inquiry::about(failure)?.answer(trace)
}

impl<'f> Inquiry<'f> {
    fn about(failure: &'f Failure) -> Option<Self> {
        match &failure.fault {
            Fault::Panicked { message } => Some(Self::HowItPanics {
                message,
                location: failure.location.as_ref(),
            }),
            Fault::Stopped {
                stop:
                    Stop::OutOfTime { .. } | Stop::Flooded | Stop::OutOfMemory | Stop::StackOverflow,
                too_slow,
                ..
            } => Some(Self::WhatDoesNotEnd(match too_slow {
                Some(_) => Suspicion::EndlessOrSlow,
                None => Suspicion::Endless,
            })),
            Fault::WrongAnswer(differences) => differences.iter().find_map(Self::about_answer),
            // A recording has nothing to add to any other fault.
            _ => None,
        }
    }

    fn about_answer(difference: &Difference) -> Option<Self> {
        match (&difference.subject, difference.actual()?) {
            (Subject::Result, &Value::Bool(answer)) => Some(Self::WhereItReturns { answer }),
            _ => None,
        }
    }

    fn call_length(self) -> CallLength {
        match self {
            Self::WhatDoesNotEnd(_) => CallLength::PerhapsEndless,
            Self::HowItPanics { .. } | Self::WhereItReturns { .. } => CallLength::Finite,
        }
    }

    fn answer(self, trace: &Trace) -> Option<Finding> {
        match self {
            Self::WhatDoesNotEnd(_) if trace.cut == Some(Cut::Depth) => endless_recursion(trace),
            Self::WhatDoesNotEnd(_) if trace.heard == Heard::Returned => None,
            Self::WhatDoesNotEnd(suspicion) => endless_loop(trace, suspicion),
            Self::HowItPanics { message, location } => state_at_panic(trace, message, location),
            Self::WhereItReturns { answer } => source_of_answer(trace, answer),
        }
    }
}

fn endless_recursion(trace: &Trace) -> Option<Finding> {
    let stack = function_calls(trace);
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
    let constant_values = values(trace, &constant);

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
fn endless_loop(trace: &Trace, suspicion: Suspicion) -> Option<Finding> {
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
        let still = values(trace, &still);
        sentence += &format!(" In its conditions, this stays the same: {still}.");
    }
    if !moving.is_empty() {
        let moving = values(trace, &moving);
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

/// Gives the variables on the line of a panic, and the calls that have led there. `message` and
/// `location` are those of the panic without probes.
fn state_at_panic(trace: &Trace, message: &str, location: Option<&Location>) -> Option<Finding> {
    let end = trace.last();
    let is_same_panic = match &trace.heard {
        Heard::Panicked(panic) => panic.message == message,
        // A student's own program writes its panic to standard error.
        Heard::Returned | Heard::Ended | Heard::Stopped | Heard::PastItsLimits => {
            end.printed.contains(message.lines().next()?)
        }
    };
    if !is_same_panic || trace.cut.is_some() || end.result.is_some() {
        return None;
    }
    let statement = trace.location(&end.frame);
    // A statement may go on below its first line.
    let line = location
        .filter(|panic| panic.file == statement.file && panic.line >= statement.line)
        .map_or(statement.line, |panic| panic.line);

    let file = &trace.map.files[trace.site(&end.frame).file];
    let text = file.text.lines().nth(line as usize - 1)?;
    let words = lines::words_of(text);
    let mut named = trace.variables(&end.frame);
    named.retain(|variable| {
        variable.state == ValueState::Known && words.contains(&trace.name(variable))
    });

    let mut sentences = Vec::new();
    if !named.is_empty() {
        sentences.push(format!("On line {line}, {}.", values(trace, &named)));
    }
    sentences.extend(chain_of_callers(trace, &statement.file));
    (!sentences.is_empty()).then(|| Finding::saying(sentences.join(" ")))
}

/// Says which calls have led to the last step, if there is more than one. Only a place outside
/// `file` is given with its path.
fn chain_of_callers(trace: &Trace, file: &str) -> Option<String> {
    let stack = function_calls(trace);
    let [innermost, callers @ ..] = &stack[..] else {
        return None;
    };
    if callers.is_empty() {
        return None;
    }
    let described = |caller: &&CallFrame| {
        let call = trace.written_call(caller);
        let place = trace.location(caller);
        if place.file == file {
            format!("`{call}` on line {}", place.line)
        } else {
            format!("`{call}` on {place}")
        }
    };
    let mut named: Vec<_> = callers.iter().take(MAX_CALLERS).map(described).collect();
    if callers.len() > MAX_CALLERS {
        named.push(format!("{} more", callers.len() - MAX_CALLERS));
    }
    Some(format!(
        "That is in `{}`, called by {}.",
        trace.written_call(innermost),
        named.join(", called by ")
    ))
}

fn source_of_answer(trace: &Trace, answer: bool) -> Option<Finding> {
    let end = trace.last();
    let is_the_answer = end.shown_result()? == answer.to_string() && end.frame.depth == 1;
    if !is_the_answer || trace.heard != Heard::Returned {
        return None;
    }
    let site = trace.site(&end.frame);
    let source = match site.kind {
        // The answer could have come from nowhere else.
        SiteKind::OnlyResult => return None,
        SiteKind::Return => "the `return` on line",
        SiteKind::Statement | SiteKind::Turn | SiteKind::End => "line",
    };
    let mut sentence = format!("The `{answer}` comes from {source} {}", site.line);
    for turn in &end.frame.turns {
        let around = &trace.map.loops[turn.of_loop];
        sentence += &format!(
            ", on turn {} of the loop on line {}",
            turn.count, around.line
        );
        let mut bound = trace.variables(&end.frame);
        bound.retain(|variable| {
            variable.state == ValueState::Known && around.variables.contains(&variable.id)
        });
        if !bound.is_empty() {
            sentence += &format!(" ({})", values(trace, &bound));
        }
    }
    Some(Finding::saying(sentence + "."))
}

/// The calls under way at the last step, the innermost first and without closures.
fn function_calls(trace: &Trace) -> Vec<&CallFrame> {
    let stack = trace.last().frame.stack();
    stack
        .filter(|frame| trace.map.functions[frame.function].within.is_none())
        .collect()
}

/// Writes variables as "`i = 3`, `n = 5`".
fn values(trace: &Trace, variables: &[&TracedVariable]) -> String {
    let written = variables.iter().take(MAX_VARIABLES).map(|variable| {
        let value = shorten(&variable.text, MAX_VALUE_CHARS);
        format!("`{} = {value}`", trace.name(variable))
    });
    join(written, ", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::recording::script::Script;

    fn said(inquiry: Inquiry, trace: &Trace) -> Option<String> {
        Some(inquiry.answer(trace)?.sentence)
    }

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
        let [endless, or_slow] =
            [Suspicion::Endless, Suspicion::EndlessOrSlow].map(Inquiry::WhatDoesNotEnd);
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
            let inquiry = Inquiry::WhatDoesNotEnd(Suspicion::Endless);
            said(inquiry, &script.finish(Heard::Stopped)).unwrap()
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

    #[test]
    fn a_wrong_bool_is_traced_to_its_return_and_its_turn() {
        let code =
            "fn f() -> bool {\nfor row in 0..4 {\nif row == 1 {\nreturn false;\n}\n}\ntrue }";
        let mut script = Script::of(code);
        script.enter("f").step(2);
        script.set("row", 0).turn(2).step(3);
        script.set("row", 1).turn(2).step(3).step(4).returns(false);
        let trace = script.finish(Heard::Returned);
        assert_eq!(
            said(Inquiry::WhereItReturns { answer: false }, &trace).unwrap(),
            "The `false` comes from the `return` on line 4, on turn 2 of the loop on line 2 \
             (`row = 1`)."
        );
        assert_eq!(said(Inquiry::WhereItReturns { answer: true }, &trace), None);
    }

    #[test]
    fn a_functions_only_result_needs_no_explaining() {
        let mut script = Script::of("fn f() -> bool {\ng()\n}");
        script.enter("f").step(2).returns(true);
        let trace = script.finish(Heard::Returned);
        assert_eq!(said(Inquiry::WhereItReturns { answer: true }, &trace), None);
    }
}
