//! What a recording tells about a failure: the loop or the call that does not end, how a panic
//! came about, and where a `true` or `false` came from. It says only what was seen.

use super::map::SiteKind;
use super::trace::{Cut, Frame, State, Step, Trace, Turn, Variable};
use super::{MAX_DEPTH, Recorder};
use crate::build::Recipe;
use crate::course::{Exercise, Value};
use crate::judge::verdict::{CaseVerdict, Failure, Fault, Finding, Subject};
use crate::run::Runner;
use crate::run::listening::Heard;
use crate::run::outcome::Stop;
use crate::support::words::{join, shorten};
use anyhow::Result;

/// Fewer turns than these are no sign of an endless loop. A `for` nearly always has an end.
const MANY_TURNS: usize = 20;
const MANY_TURNS_OF_FOR: usize = 1_000;
const MAX_VALUE_CHARS: usize = 60;
const MAX_VARIABLES: usize = 6;
const MAX_CALLERS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Question<'f> {
    WhatDoesNotEnd,
    HowItPanics(&'f str),
    WhichReturn(bool),
}

fn question(failure: &Failure) -> Option<Question<'_>> {
    use Stop::{Flooded, OutOfMemory, OutOfTime, StackOverflow};
    match &failure.fault {
        Fault::Panicked { message } => Some(Question::HowItPanics(message)),
        Fault::Stopped {
            stop: OutOfTime { .. } | Flooded | OutOfMemory | StackOverflow,
            ..
        } => Some(Question::WhatDoesNotEnd),
        Fault::WrongAnswer(differences) => differences.iter().find_map(|it| match it.actual() {
            Some(&Value::Bool(answer)) if it.subject == Subject::Result => {
                Some(Question::WhichReturn(answer))
            }
            _ => None,
        }),
        _ => None,
    }
}

/// Whether [`find`] may have something to say.
pub(crate) fn may_explain(failure: &Failure) -> bool {
    question(failure).is_some()
}

/// `recipe` is that of the code that fails so.
pub(crate) fn find(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    verdict: &CaseVerdict,
) -> Result<Vec<Finding>> {
    let mut visible = exercise.cases.iter().filter(|case| case.is_visible());
    let case = visible.find(|it| it.function.name == verdict.function && it.name == verdict.name);
    let (Some(case), Some(failure)) = (case, verdict.failure()) else {
        return Ok(Vec::new());
    };
    if let Some(question) = question(failure)
        && let Some(recorder) = Recorder::new(runner, recipe, &case.function)?
        && let call = (case, &case.examples[failure.example()])
        && let Some(trace) =
            recorder.record(exercise, call, question != Question::WhatDoesNotEnd)?
    {
        return Ok(in_trace(&trace, failure));
    }
    Ok(Vec::new())
}

/// `trace` is of the call that fails so.
pub(crate) fn in_trace(trace: &Trace, failure: &Failure) -> Vec<Finding> {
    let may_be_slow = matches!(
        failure.fault,
        Fault::Stopped {
            too_slow: Some(_),
            ..
        }
    );
    let found = question(failure).and_then(|question| match question {
        Question::WhatDoesNotEnd if trace.cut == Some(Cut::Depth) => recursion(trace),
        Question::WhatDoesNotEnd if trace.heard == Heard::Returned => None,
        Question::WhatDoesNotEnd => endless_loop(trace, may_be_slow),
        Question::HowItPanics(message) => panic(trace, message, failure),
        Question::WhichReturn(answer) => returned(trace, answer),
    });
    Vec::from_iter(found)
}

fn recursion(trace: &Trace) -> Option<Finding> {
    let is_function = |frame: &&Frame| trace.map.functions[frame.function].within.is_none();
    let stack = Vec::from_iter(trace.last().frame.stack().filter(is_function));
    let calls_of = |of: &Frame| {
        let function = of.function;
        stack.iter().filter(move |it| it.function == function)
    };
    // The innermost may be a helper.
    let repeating = stack.iter().find(|it| calls_of(it).count() > MANY_TURNS)?;
    let calls = Vec::from_iter(calls_of(repeating));
    let (last, before) = (calls[0], calls[1]);
    let same = |(a, b): &(&Variable, &Variable)| a.is_exact() && a.text == b.text;
    let pairs = || last.arguments.iter().zip(before.arguments.iter());
    let is_constant = |at: usize| {
        let text = |call: &&&Frame| Some(call.arguments.get(at)?.text.clone());
        calls[..MANY_TURNS].iter().all(|it| text(it) == text(&last))
    };
    let constant = pairs()
        .enumerate()
        .filter(|(at, it)| same(it) && is_constant(*at));
    let constant = Vec::from_iter(constant.map(|(_, (it, _))| it));
    let name = &trace.map.functions[last.function].name;
    let mut sentence =
        format!("`{name}` is called again and again, {MAX_DEPTH} calls deep and more");
    if constant.len() == last.arguments.len() && !constant.is_empty() {
        sentence += &format!(", always with {}.", values(trace, &constant));
    } else {
        let (before, last) = (trace.call(before), trace.call(last));
        sentence += &match before == last {
            true => format!(": `{last}`."),
            false => format!(": `{before}` leads to `{last}`."),
        };
        if !constant.is_empty() {
            sentence += &format!(
                " From call to call, this stays the same: {}.",
                values(trace, &constant)
            );
        }
    }
    Some(Finding::saying(sentence).at(Some(trace.location(before))))
}

/// The innermost loop that has run since the first half of the recording, for many turns. Slow
/// code has such loops too, so there it is named only if nothing in its conditions changes.
fn endless_loop(trace: &Trace, may_be_slow: bool) -> Option<Finding> {
    let (end, loops) = (trace.last(), &trace.map.loops);
    let is_endless = |turn: &&Turn| {
        let many = match loops[turn.of_loop].is_for {
            true => MANY_TURNS_OF_FOR,
            false => MANY_TURNS,
        };
        turn.first_step <= end.number / 2 && turn.count >= many
    };
    let mut stack = end.frame.stack();
    let (frame, turn) = stack.find_map(|it| Some((it, it.turns.iter().rfind(is_endless)?)))?;
    let the_loop = &loops[turn.of_loop];
    // Those of a turn's own may not be there at its start.
    let is_its_start = |step: &&Step| {
        let site = trace.site(&step.frame);
        step.frame.first_step == frame.first_step
            && (site.kind, site.loops.last()) == (SiteKind::Turn, Some(&turn.of_loop))
    };
    let start = trace.steps.iter().rfind(is_its_start);
    let mut deciding = trace.variables(start.map_or(frame, |step| &step.frame));
    let inside = trace.variables(frame);
    let is_seen = |name: &String| deciding.iter().any(|it| trace.name(it) == name);
    let has_own = (inside.iter().map(|it| trace.name(it).to_owned()))
        .any(|name| the_loop.deciding.contains(&name) && !is_seen(&name));
    deciding.retain(|it| the_loop.deciding.contains(trace.name(it)));
    let (still, moving): (Vec<_>, Vec<_>) = (deciding.into_iter().filter(|it| it.is_exact()))
        .partition(|it| it.since <= end.number / 2);
    if may_be_slow && (still.is_empty() || !moving.is_empty() || has_own) {
        return None;
    }
    let (line, count) = (the_loop.line, turn.count);
    let mut sentence = format!("The loop on line {line} is still running after {count} turns.");
    if !still.is_empty() {
        sentence += &format!(
            " In its conditions, this stays the same: {}.",
            values(trace, &still)
        );
    }
    if !moving.is_empty() {
        sentence += &format!(" This changes, and by then is: {}.", values(trace, &moving));
    }
    Some(Finding::saying(sentence).at(Some(trace.map.location(the_loop.file, line))))
}

fn panic(trace: &Trace, message: &str, failure: &Failure) -> Option<Finding> {
    let is_the_same = match &trace.heard {
        Heard::Panicked(panic) => panic.message == message,
        // A program's goes to standard error.
        _ => trace.last().printed.contains(message.lines().next()?),
    };
    let frame = &trace.last().frame;
    if !is_the_same || trace.cut.is_some() || trace.last().result.is_some() {
        return None;
    }
    let (site, at) = (trace.site(frame), trace.location(frame));
    // A statement may go on below its first line.
    let own = (failure.location.as_ref()).filter(|it| it.file == at.file && it.line >= at.line);
    let line = own.map_or(site.line, |it| it.line);
    let text = trace.map.files[site.file]
        .text
        .lines()
        .nth(line as usize - 1)?;
    let code = text.split("//").next()?;
    let words = Vec::from_iter(code.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut named = trace.variables(frame);
    named.retain(|it| it.state == State::Known && words.contains(&trace.name(it)));

    let mut sentences = Vec::new();
    if !named.is_empty() {
        sentences.push(format!("On line {line}, {}.", values(trace, &named)));
    }
    let is_function = |it: &&Frame| trace.map.functions[it.function].within.is_none();
    let stack = Vec::from_iter(frame.stack().filter(is_function));
    if let [innermost, callers @ ..] = &stack[..]
        && !callers.is_empty()
    {
        let from = |it: &&Frame| {
            let place = trace.location(it);
            let place = match place.file == at.file {
                true => format!("line {}", place.line),
                false => place.to_string(),
            };
            format!("`{}` on {place}", trace.call(it))
        };
        let mut named = Vec::from_iter(callers.iter().take(MAX_CALLERS).map(from));
        let more = callers.len() - named.len();
        named.extend((more > 0).then(|| format!("{more} more")));
        let (call, callers) = (trace.call(innermost), join(named, ", called by "));
        sentences.push(format!("That is in `{call}`, called by {callers}."));
    }
    (!sentences.is_empty()).then(|| Finding::saying(sentences.join(" ")))
}

fn returned(trace: &Trace, answer: bool) -> Option<Finding> {
    let step = trace.last();
    let (frame, site) = (&step.frame, trace.site(&step.frame));
    let is_the_answer = step.result.as_deref()? == answer.to_string() && frame.depth == 1;
    if !is_the_answer || trace.heard != Heard::Returned || site.kind == SiteKind::OnlyResult {
        return None;
    }
    let mut sentence = match site.kind {
        SiteKind::Return => format!(
            "The `{answer}` comes from the `return` on line {}",
            site.line
        ),
        _ => format!("The `{answer}` comes from line {}", site.line),
    };
    for turn in &frame.turns {
        let the_loop = &trace.map.loops[turn.of_loop];
        sentence += &format!(
            ", on turn {} of the loop on line {}",
            turn.count, the_loop.line
        );
        let mut own = trace.variables(frame);
        own.retain(|it| the_loop.variables.contains(&it.number) && it.state == State::Known);
        if !own.is_empty() {
            sentence += &format!(" ({})", values(trace, &own));
        }
    }
    Some(Finding::saying(sentence + "."))
}

/// Such as `i = 3`, `n = 5`.
fn values(trace: &Trace, variables: &[&Variable]) -> String {
    let value = |it: &&Variable| {
        format!(
            "`{} = {}`",
            trace.name(it),
            shorten(&it.text, MAX_VALUE_CHARS)
        )
    };
    join(variables.iter().take(MAX_VARIABLES).map(value), ", ")
}
