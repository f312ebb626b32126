//! What a recording tells about a failure: the loop or the call that does not end, how a panic
//! came about, what a suspect line does, and where a wrong value came from. A finding says only what
//! was seen.

use super::endless::{self, Suspicion};
use super::keeping::Keeping;
use super::map::SiteKind;
use super::trace::{CallFrame, Cut, Trace, ValueKind};
use super::{CallLength, Recorder, lines, origin};
use crate::build::Recipe;
use crate::build::rustc::diagnostic::Location;
use crate::course::{Exercise, Value};
use crate::judge::verdict::{CaseVerdict, Difference, Failure, Fault, Finding, Subject};
use crate::run::Runner;
use crate::run::listening::Heard;
use crate::run::outcome::Stop;
use anyhow::Result;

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

/// Whether [`find`] may have something to say.
pub(crate) fn may_explain(failure: &Failure) -> bool {
    Inquiry::about(failure).is_some() || is_wrong_value(failure)
}

fn is_wrong_value(failure: &Failure) -> bool {
    matches!(failure.fault, Fault::WrongAnswer(_) | Fault::FailedTest(_))
}

/// Records the call that fails a visible case, if that may explain it. `recipe` is that of the code
/// with this verdict.
pub(crate) fn record(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    verdict: &CaseVerdict,
) -> Result<Option<Trace>> {
    let case = exercise.cases.iter().find(|case| {
        case.is_visible() && case.function.name == verdict.function && case.name == verdict.name
    });
    if let Some(case) = case
        && let Some(failure) = verdict.failure().filter(|failure| may_explain(failure))
        && let Some(recorder) = Recorder::new(runner, recipe, &case.function)?
    {
        let example = &case.examples[failure.example()];
        let length = Inquiry::about(failure).map_or(CallLength::Finite, Inquiry::call_length);
        return recorder.record(exercise, case, example, length, Keeping::Ends);
    }
    Ok(None)
}

/// `suspect` is the line that the search has found.
pub(crate) fn find(trace: &Trace, failure: &Failure, suspect: Option<&Location>) -> Vec<Finding> {
    match in_trace(trace, failure) {
        Some(finding) => vec![finding],
        None if is_wrong_value(failure) && trace.has_every_step() => {
            about_wrong_value(trace, failure, suspect)
        }
        None => Vec::new(),
    }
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
            Self::WhatDoesNotEnd(_) if trace.cut == Some(Cut::Depth) => {
                endless::in_recursion(trace)
            }
            Self::WhatDoesNotEnd(_) if trace.heard == Heard::Returned => None,
            Self::WhatDoesNotEnd(suspicion) => endless::in_loop(trace, suspicion),
            Self::HowItPanics { message, location } => state_at_panic(trace, message, location),
            Self::WhereItReturns { answer } => source_of_answer(trace, answer),
        }
    }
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
        variable.kind != ValueKind::Opaque && words.contains(&trace.name(variable))
    });

    let mut sentences = Vec::new();
    if !named.is_empty() {
        sentences.push(format!("On line {line}, {}.", trace.written_values(&named)));
    }
    sentences.extend(chain_of_callers(trace, &statement.file));
    (!sentences.is_empty()).then(|| Finding::saying(sentences.join(" ")))
}

/// Says which calls have led to the last step, if there is more than one. Only a place outside
/// `file` is given with its path.
fn chain_of_callers(trace: &Trace, file: &str) -> Option<String> {
    let stack = trace.calls_at_the_end();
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
        SiteKind::Statement | SiteKind::Turn | SiteKind::AfterResult | SiteKind::End => "line",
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
            variable.kind != ValueKind::Opaque && around.variables.contains(&variable.id)
        });
        if !bound.is_empty() {
            sentence += &format!(" ({})", trace.written_values(&bound));
        }
    }
    Some(Finding::saying(sentence + "."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::recording::script::Script;

    fn said(inquiry: Inquiry, trace: &Trace) -> Option<String> {
        Some(inquiry.answer(trace)?.sentence)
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
