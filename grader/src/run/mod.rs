//! Stage 3: feeds a program its calls in a child process, under limits, and says what became of
//! each. Expected values never come here, so the process has nothing to find or to forge.

mod binary;
pub mod codec;
pub mod finding;
pub(crate) mod listening;
mod machine;
pub mod outcome;
mod process;
mod requests;
pub(crate) mod rules;
pub(crate) mod runner;
mod session;
pub mod stopwatch;
mod stream;

pub(crate) use runner::{Progress, Runner, Trial, call_of};

use crate::build::Program;
use crate::build::store::Store;
use crate::confine::Scratch;
use crate::course::fixtures::case::Files;
use crate::course::{Function, Limits, Value};
use anyhow::{Result, bail};
pub use grader_kit::harness::message::Recording;
use outcome::{End, Outcome};
use process::Doubt;
use session::Session;

/// The most bytes that the answers of one run may take together.
const MAX_TOTAL_ANSWER_BYTES: usize = 8 * 1024 * 1024;
/// Reading the line tables takes memory of its own.
const BACKTRACE_MB: u32 = 256;
/// How often a call is made again when a signal has ended it.
const TRIES_ALONE: u32 = 2;

/// Whether a signal that ends or pauses a program can have come from the program itself.
#[derive(Clone, Copy)]
pub(crate) enum Signals {
    MaySend,
    CannotSend,
}

#[derive(Clone)]
pub struct Call<'a> {
    pub function: &'a Function,
    pub args: &'a [Value],
    pub limits: Limits,
    pub recording: Recording,
    pub files: &'a Files,
    /// The files to read back.
    pub wanted_files: Vec<&'a str>,
    /// Once a call runs out of time or memory, the later ones with its number are not run.
    pub group: usize,
    /// How many bytes of printed text to keep, at the start and again at the end.
    pub printed_room: usize,
    pub may_start_threads: bool,
}

impl<'a> Call<'a> {
    pub fn new(function: &'a Function, args: &'a [Value], limits: Limits) -> Self {
        static NO_FILES: Files = Files::new();
        Self {
            function,
            args,
            limits,
            recording: Recording::Nothing,
            files: &NO_FILES,
            wanted_files: Vec::new(),
            group: 0,
            printed_room: 2_000,
            may_start_threads: false,
        }
    }

    pub fn recording(mut self, recording: Recording) -> Self {
        if recording == Recording::Backtrace {
            self.limits.memory_mb += BACKTRACE_MB;
        }
        Self { recording, ..self }
    }
}

/// One outcome for each call. They share a process until one of them ends it.
pub fn run(
    program: &Program,
    calls: &[Call],
    store: &Store,
    signals: Signals,
) -> Result<Vec<Outcome>> {
    run_telling(program, calls, store, signals, &|_, _| {})
}

/// Is told a call's number when it starts, and again with its outcome unless that is in doubt.
type Tell<'a> = &'a dyn Fn(usize, Option<&Outcome>);

fn run_telling(
    program: &Program,
    calls: &[Call],
    store: &Store,
    signals: Signals,
    tell: Tell,
) -> Result<Vec<Outcome>> {
    let build = store.build_of(&program.executable)?;
    let mut batch = Batch {
        program,
        store,
        signals: match store.confinement().seccomp {
            true => Signals::CannotSend,
            false => signals,
        },
        answer_room: MAX_TOTAL_ANSWER_BYTES,
    };
    let outcomes = batch.all(calls, tell);
    build.map_or(Ok(()), |build| build.require_unchanged())?;
    outcomes
}

struct Batch<'a> {
    program: &'a Program,
    store: &'a Store,
    signals: Signals,
    /// How many bytes of answers may still come.
    answer_room: usize,
}

impl Batch<'_> {
    fn all(&mut self, calls: &[Call], tell: Tell) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::default(); calls.len()];
        let mut waiting: Vec<usize> = (0..calls.len()).collect();
        while !waiting.is_empty() {
            let next: Vec<&Call> = waiting.iter().map(|&index| &calls[index]).collect();
            let heard = self.in_one_process(&next, &|at, outcome| tell(waiting[at], outcome))?;
            let (done, last) = (heard.len(), waiting[heard.len() - 1]);
            for (index, (outcome, doubt)) in waiting.drain(..done).zip(heard) {
                outcomes[index] = match doubt {
                    None => outcome,
                    Some(_) => self.alone(&calls[index])?,
                };
            }
            if matches!(&outcomes[last].end, End::Stopped(stop) if stop.is_costly()) {
                waiting.retain(|&index| calls[index].group != calls[last].group);
            }
        }
        Ok(outcomes)
    }

    /// What became of the first few calls: at least one, and none after one that is in doubt.
    fn in_one_process(
        &mut self,
        calls: &[&Call],
        tell: Tell,
    ) -> Result<Vec<(Outcome, Option<Doubt>)>> {
        let mut scratch = self.store.scratch_for_program()?;
        let mut heard = self.in_folder(&mut scratch, calls, tell)?;
        for (outcome, _) in &mut heard {
            outcome.refusal = scratch.refusal();
        }
        Ok(heard)
    }

    fn in_folder(
        &mut self,
        scratch: &mut Scratch,
        calls: &[&Call],
        tell: Tell,
    ) -> Result<Vec<(Outcome, Option<Doubt>)>> {
        if calls[0].function.is_program() {
            tell(0, None);
            let room = &mut self.answer_room;
            return Ok(vec![binary::run(self.program, calls[0], scratch, room)?]);
        }
        let mut session = Session::start(self.program, calls, scratch)?;
        let mut heard = Vec::new();
        while session.alive && heard.len() < calls.len() {
            tell(heard.len(), None);
            let (outcome, doubt) = session.outcome(calls[heard.len()], &mut self.answer_room)?;
            tell(heard.len(), Some(&outcome).filter(|_| doubt.is_none()));
            heard.push((outcome, doubt));
        }
        drop(session);
        for (number, (call, (outcome, _))) in calls.iter().zip(&mut heard).enumerate() {
            if let End::Returned(answer) = &mut outcome.end {
                answer.files = requests::files_left(call, number, scratch.home())?;
            }
        }
        Ok(heard)
    }

    /// Settles a doubt. In a process of its own, all the CPU time is the call's, and code that
    /// signals itself does so every time.
    fn alone(&mut self, call: &Call) -> Result<Outcome> {
        let mut tries = 1;
        loop {
            let (outcome, doubt) = self.in_one_process(&[call], &|_, _| {})?.remove(0);
            match (doubt, self.signals) {
                (None | Some(Doubt::Time), _) => return Ok(outcome),
                (Some(Doubt::Signal(_)), _) if tries < TRIES_ALONE => tries += 1,
                (Some(Doubt::Signal(_)), Signals::MaySend) => return Ok(outcome),
                (Some(Doubt::Signal(signal)), Signals::CannotSend) => bail!(
                    "a program was stopped from outside again and again ({signal}); \
                     the machine may be short of memory"
                ),
            }
        }
    }
}
