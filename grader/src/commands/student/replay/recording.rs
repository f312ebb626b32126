//! Records the chosen call, line by line and as a film, and says what is missing.

use super::choice::{self, CallOrigin, ChosenCall};
use crate::course::{Exercise, FunctionKind};
use crate::diagnose::recording::trace::Trace;
use crate::diagnose::recording::{CallLength, Recorder, findings};
use crate::judge::verdict::{CaseStatus, Fault};
use crate::report::replay::lines::LineReplay;
use crate::report::replay::{Film, RecordedCall};
use crate::report::terminal::call;
use crate::report::wording;
use crate::run::Runner;
use crate::run::listening::Heard;
use crate::student::own_calls::OwnCaller;
use anyhow::Result;

/// Owns what a [`RecordedCall`] shows.
pub struct CallRecording {
    title: String,
    /// How the call ends, and what is missing from the recording.
    notes: Vec<String>,
    blocks: bool,
    lines: Option<LineReplay>,
    film: Option<Film>,
}

impl CallRecording {
    pub fn make(runner: &Runner, exercise: &Exercise, call: ChosenCall) -> Result<Self> {
        let mut recording = Self {
            title: title(&call),
            notes: Vec::from_iter(ending(&call).map(|ending| format!("The call {ending}."))),
            blocks: exercise.settings.blocks,
            lines: None,
            film: None,
        };
        recording.add_lines(runner, exercise, &call)?;
        recording.add_film(runner, exercise, call)?;
        Ok(recording)
    }

    /// Whether there is nothing to play. The notes then say why.
    pub fn is_empty(&self) -> bool {
        self.lines.is_none() && self.film.is_none()
    }

    pub fn recorded(&self) -> RecordedCall<'_> {
        RecordedCall {
            title: &self.title,
            notes: &self.notes,
            blocks: self.blocks,
            lines: self.lines.as_ref(),
            film: self.film.as_ref(),
        }
    }

    fn add_lines(&mut self, runner: &Runner, exercise: &Exercise, call: &ChosenCall) -> Result<()> {
        let case = &call.case;
        let Some(recorder) = Recorder::new(runner, &call.recipe, &case.function)? else {
            let why = "The code is too large or too unusual to be recorded line by line.";
            self.notes.push(why.into());
            return Ok(());
        };
        let length = match call.verdict.status() {
            CaseStatus::TimedOut | CaseStatus::OutOfMemory => CallLength::PerhapsEndless,
            _ => CallLength::Finite,
        };
        let Some(trace) = recorder.record(exercise, case, &case.examples[0], length)? else {
            let why = "The call runs no line of this exercise that can be recorded.";
            self.notes.push(why.into());
            return Ok(());
        };
        self.notes.extend(remarks(&trace, call));
        let lines = LineReplay::new(
            trace,
            ending(call).map(|ending| format!("the call {ending}")),
        );
        self.notes.extend(lines.notes());
        self.lines = Some(lines);
        Ok(())
    }

    fn add_film(&mut self, runner: &Runner, exercise: &Exercise, call: ChosenCall) -> Result<()> {
        let caller = OwnCaller {
            runner,
            exercise,
            recipe: call.recipe,
        };
        self.film = choice::films(&caller, vec![call.case])?.remove(0);
        self.notes.extend(self.film.as_ref().and_then(Film::note));
        Ok(())
    }
}

fn title(ChosenCall { case, origin, .. }: &ChosenCall) -> String {
    if case.function.kind == FunctionKind::Test {
        return format!("the test {} in {}", case.name, case.function.name);
    }
    let written = call::written(&case.function, &case.examples[0].args);
    match origin {
        CallOrigin::CommandLine => written,
        CallOrigin::Case | CallOrigin::CaseThatMustPanic => format!("{}: {written}", case.name),
    }
}

/// Says how the call fails, if it does, in words that follow "the call".
fn ending(call: &ChosenCall) -> Option<String> {
    let headline = (!call.verdict.passed()).then(|| wording::headline(&call.verdict))?;
    Some(headline.trim_end_matches('.').into())
}

/// Says what keeps the call from ending, or that the probes have changed how it goes.
fn remarks(trace: &Trace, call: &ChosenCall) -> Vec<String> {
    match (call.verdict.failure(), &trace.heard) {
        (Some(failure), _) if matches!(failure.fault, Fault::Stopped { .. }) => {
            let found = findings::in_trace(trace, failure).into_iter();
            found.map(|finding| finding.sentence).collect()
        }
        (None, Heard::Panicked(panic)) if call.origin != CallOrigin::CaseThatMustPanic => {
            vec![format!(
                "Unlike the checked call, the recorded one panics: {}",
                panic.message
            )]
        }
        _ => Vec::new(),
    }
}
