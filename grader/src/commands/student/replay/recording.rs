//! Records the chosen call, line by line and as a film, and says what is missing.

use super::choice::{self, Choice};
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
use crate::student::own_calls::Caller;
use anyhow::Result;

pub struct Recording {
    title: String,
    notes: Vec<String>,
    blocks: bool,
    lines: Option<LineReplay>,
    film: Option<Film>,
}

impl Recording {
    pub fn make(runner: &Runner, exercise: &Exercise, choice: Choice) -> Result<Self> {
        let (case, verdict, title) = (&choice.case, &choice.verdict, title(&choice));
        let ending = (!verdict.passed()).then(|| wording::headline(verdict));
        let ending = ending.as_ref().map(|it| it.trim_end_matches('.'));
        let mut notes = Vec::from_iter(ending.map(|it| format!("The call {it}.")));

        let length = match verdict.status() {
            CaseStatus::TimedOut | CaseStatus::OutOfMemory => CallLength::PerhapsEndless,
            _ => CallLength::Finite,
        };
        let trace = match Recorder::new(runner, &choice.recipe, &case.function)? {
            Some(recorder) => (recorder.record(exercise, case, &case.examples[0], length)?)
                .ok_or("The call runs no line of this exercise that can be recorded."),
            None => Err("The code is too large or too unusual to be recorded line by line."),
        };
        notes.extend(trace.iter().flat_map(|trace| remarks(trace, &choice)));
        let lines =
            trace.map(|trace| LineReplay::new(trace, ending.map(|it| format!("the call {it}"))));
        notes.extend(
            lines
                .as_ref()
                .map_or_else(|why| vec![(*why).into()], LineReplay::notes),
        );

        let caller = Caller {
            runner,
            exercise,
            recipe: choice.recipe,
        };
        let film = choice::films(&caller, vec![choice.case])?.pop().flatten();
        notes.extend(film.as_ref().and_then(Film::note));
        Ok(Self {
            title,
            notes,
            blocks: exercise.settings.blocks,
            lines: lines.ok(),
            film,
        })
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
}

fn title(Choice { case, origin, .. }: &Choice) -> String {
    let written = call::written(&case.function, &case.examples[0].args);
    match (case.function.kind, origin) {
        (FunctionKind::Test, _) => format!("the test {} in {}", case.name, case.function.name),
        (_, choice::Origin::Own) => written,
        (_, choice::Origin::Case { .. }) => format!("{}: {written}", case.name),
    }
}

/// What does not end, or that the probes have changed how the call goes.
fn remarks(trace: &Trace, choice: &Choice) -> Vec<String> {
    match (choice.verdict.failure(), &trace.heard) {
        (Some(failure), _) if matches!(failure.fault, Fault::Stopped { .. }) => {
            let found = findings::in_trace(trace, failure).into_iter();
            found.map(|it| it.sentence).collect()
        }
        (None, Heard::Panicked(panic))
            if choice.origin != (choice::Origin::Case { panics: true }) =>
        {
            let message = &panic.message;
            vec![format!(
                "Unlike the checked call, the recorded one panics: {message}"
            )]
        }
        _ => Vec::new(),
    }
}
