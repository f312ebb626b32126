//! Records the chosen call, line by line and as a film, and says what is missing.

use super::choice::{self, CallOrigin, ChosenCall};
use crate::course::{Case, Exercise, FunctionKind};
use crate::diagnose::recording::keeping::Keeping;
use crate::diagnose::recording::trace::Trace;
use crate::diagnose::recording::{CallLength, Recorder, findings};
use crate::judge::verdict::{CaseStatus, Fault, Subject};
use crate::report::replay::jumps::{Jump, Landing};
use crate::report::replay::lines::{ExpectedAnswer, LineReplay};
use crate::report::replay::{Film, RecordedCall, backtracks};
use crate::report::terminal::call;
use crate::report::wording;
use crate::run::Runner;
use crate::run::listening::Heard;
use crate::student::own_calls::OwnCaller;
use anyhow::Result;

/// Owns what a [`RecordedCall`] shows.
pub struct CallRecording<'r> {
    title: String,
    /// How the call ends, and what is missing from the recording.
    notes: Vec<String>,
    blocks: bool,
    lines: Option<LineReplay>,
    film: Option<Film>,
    repeater: Option<CallRepeater<'r>>,
}

/// The means to record the call again.
struct CallRepeater<'r> {
    recorder: Recorder<'r>,
    exercise: Exercise,
    case: Case,
    length: CallLength,
}

/// The steps that were left out cannot be had, as the call goes another way each time.
pub struct GoesOtherwise;

impl CallRepeater<'_> {
    fn record(&self, keeping: Keeping) -> Result<Option<Trace>> {
        let Self {
            exercise,
            case,
            length,
            ..
        } = self;
        (self.recorder).record(exercise, case, &case.examples[0], *length, keeping)
    }
}

impl<'r> CallRecording<'r> {
    pub fn make(runner: &'r Runner, exercise: Exercise, call: ChosenCall) -> Result<Self> {
        let mut recording = Self {
            title: title(&call),
            notes: Vec::from_iter(ending(&call).map(|ending| format!("The call {ending}."))),
            blocks: exercise.settings.blocks,
            lines: None,
            film: None,
            repeater: None,
        };
        let caller = OwnCaller {
            runner,
            exercise: &exercise,
            recipe: call.recipe.clone(),
        };
        recording.film = choice::films(&caller, vec![call.case.clone()])?.remove(0);
        recording.add_lines(runner, exercise, &call)?;
        recording
            .notes
            .extend(recording.film.as_ref().and_then(Film::note));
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

    /// Gives the number of the step at which a jump from the step at this position ends, if there is
    /// one. Where that may have been left out, the call is recorded again.
    pub fn follow(
        &mut self,
        at: usize,
        jump: Jump,
    ) -> Result<Result<Option<usize>, GoesOtherwise>> {
        let (Some(lines), Some(repeater)) = (&mut self.lines, &self.repeater) else {
            return Ok(Ok(None));
        };
        match lines.landing(at, jump) {
            Landing::At(position) => return Ok(Ok(Some(lines.step(position).number))),
            Landing::Nowhere => return Ok(Ok(None)),
            Landing::Unknown => {}
        }
        let known = lines.step(at).number;
        let fits = lines.goal(at, jump);
        let Some(again) = repeater.record(Keeping::Only(known, &fits))? else {
            return Ok(Err(GoesOtherwise));
        };
        let found = again.steps.iter().find(|step| fits(&again.map, step));
        let found = found.map(|step| step.number.min(lines.total_steps()));
        Ok(lines
            .trace
            .merge(again, known)
            .then_some(found)
            .ok_or(GoesOtherwise))
    }

    fn add_lines(
        &mut self,
        runner: &'r Runner,
        exercise: Exercise,
        call: &ChosenCall,
    ) -> Result<()> {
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
        let repeater = CallRepeater {
            recorder,
            exercise,
            case: case.clone(),
            length,
        };
        // A page cannot record again, so it gets the first backtrack from the start.
        let Some(trace) = repeater.record(Keeping::EndsAnd(&backtracks::empties_a_cell))? else {
            let why = "The call runs no line of this exercise that can be recorded.";
            self.notes.push(why.into());
            return Ok(());
        };
        self.notes.extend(remarks(&trace, call));
        let lines = LineReplay::new(
            trace,
            ending(call).map(|ending| format!("the call {ending}")),
            expected_answer(call),
        );
        self.notes.extend(lines.notes());
        self.lines = Some(lines);
        self.repeater = Some(repeater);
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

/// The first part of a wrong answer for which the case has a value.
fn expected_answer(call: &ChosenCall) -> Option<ExpectedAnswer> {
    let Fault::WrongAnswer(differences) = &call.verdict.failure()?.fault else {
        return None;
    };
    differences.iter().find_map(|difference| {
        let subject = match &difference.subject {
            Subject::Result => "result".into(),
            Subject::After(name) => format!("{name} afterwards"),
            Subject::Stdout => "output".into(),
            Subject::Argument(_) | Subject::File(_) | Subject::ExitCode => return None,
        };
        Some(ExpectedAnswer::new(
            subject,
            difference.expected()?,
            difference.actual()?,
        ))
    })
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
