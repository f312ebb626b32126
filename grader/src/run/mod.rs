//! Stage 3: feeds a program its calls in a child process, under limits, and says what became of
//! each. Expected values never come here, so the process has nothing to find or to forge.

pub mod codec;
pub mod outcome;
mod requests;
mod session;
pub mod stopwatch;
mod stream;

use crate::build::Program;
use crate::build::store::Store;
use crate::course::api::Function;
use crate::course::case::Files;
use crate::course::settings::Limits;
use crate::course::value::Value;
use anyhow::Result;
pub use grader_kit::harness::message::Recording;
use outcome::{End, Outcome};
use session::Session;

/// The most bytes that the answers of one run may take together.
const MAX_TOTAL_ANSWER_BYTES: usize = 8 * 1024 * 1024;
/// Reading the line tables takes memory of its own.
const BACKTRACE_MB: u32 = 256;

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
pub fn run(program: &Program, calls: &[Call], store: &Store) -> Result<Vec<Outcome>> {
    let mut outcomes = vec![Outcome::default(); calls.len()];
    let mut waiting: Vec<usize> = (0..calls.len()).collect();
    let mut answer_room = MAX_TOTAL_ANSWER_BYTES;
    while !waiting.is_empty() {
        let mut scratch = store.cell()?;
        let batch: Vec<&Call> = waiting.iter().map(|&index| &calls[index]).collect();
        let mut session = Session::start(program, &batch, &mut scratch)?;
        let mut done = 0;
        while session.alive && done < batch.len() {
            outcomes[waiting[done]] = session.outcome(batch[done], &mut answer_room)?;
            done += 1;
        }
        drop(session);
        for (number, (call, &index)) in batch.iter().zip(&waiting).take(done).enumerate() {
            if let End::Returned(answer) = &mut outcomes[index].end {
                answer.files = requests::files_left(call, number, scratch.home());
            }
        }
        let last = waiting[done - 1];
        waiting.drain(..done);
        if matches!(&outcomes[last].end, End::Stopped(stop) if stop.is_costly()) {
            waiting.retain(|&index| calls[index].group != calls[last].group);
        }
    }
    Ok(outcomes)
}
