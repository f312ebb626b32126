//! One process of a harness, from its first call until it ends or must be stopped.
//!
//! The harness reads its calls from a file and answers on standard output. Standard error shares
//! that pipe, so the text between two answers is what one call printed. Standard input is a file
//! of one byte: if its position moves, the code has read it. None of this needs an extra file
//! descriptor, so it is the same on every system.

use super::call::Call;
use super::codec;
use super::libtest::TestRun;
use super::outcome::{Answer, End, Outcome, Stop};
use super::process::{self, AnswerRoom, Doubt, ObservedCall, QUEUED_READS};
use super::stopwatch::{Audit, Stopwatch, TICK};
use super::stream::{OutputPiece, OutputStream};
use crate::build::{Flavor, Program};
use crate::confine::{Process, Role, Scratch};
use crate::course::Limits;
use crate::support::parallel;
use anyhow::Result;
use grader_kit::harness::Reader;
use grader_kit::harness::message::Message;
use grader_kit::harness::record::{MAX_DRAWS, MAX_PICTURES};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Seek;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// A longer time between two looks at a process means that the grader was held up.
const LONGEST_GAP: Duration = Duration::from_millis(250);
/// A call that prints more than this, and so many times what is kept of it, is stopped. It is tried
/// again with printing turned off.
const LEAST_FLOOD_BYTES: u64 = 256 * 1024;
const FLOOD_FACTOR: u64 = 8;
/// libtest's summary may stand among what such threads print that a test has left running.
const SUMMARY_ROOM: usize = LEAST_FLOOD_BYTES as usize;

pub struct Session<'a> {
    program: &'a Program,
    process: Process,
    output: Receiver<Vec<u8>>,
    stream: OutputStream,
    /// This is there if the process runs a test.
    test: Option<TestRun>,
    /// This file shares its position with the process's standard input.
    input: File,
    /// The limit for which the process was stopped. It counts once all output is read, unless that
    /// holds the call's answer.
    overrun: Option<Stop>,
    doubt: Option<Doubt>,
    /// Whether the process has only one call, so that all of its CPU time is that call's.
    is_alone: bool,
    audit: Audit,
    last_look: Instant,
    /// Whether the process has run for a while unwatched.
    fell_behind: bool,
    /// The CPU time of the process at the last read, which may bring the answers of many calls.
    cpu_when_heard: Option<Duration>,
    can_go_on: bool,
}

impl<'a> Session<'a> {
    /// Starts a process on `calls` in an empty scratch folder.
    pub fn start(program: &'a Program, calls: &[&Call], scratch: &mut Scratch) -> Result<Self> {
        let (mut command, test) = process::harness_command(program, calls, scratch)?;
        let home = scratch.home();
        std::fs::write(home.join("input"), "\n")?;
        let input = File::open(home.join("input"))?;

        let (reader, writer) = std::io::pipe()?;
        command
            .stdin(input.try_clone()?)
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let started = Instant::now();
        let process = scratch.start(command, process::bounds_of(calls), Role::Program)?;
        let (sender, output) = sync_channel(QUEUED_READS);
        process::forward(reader, sender, |bytes| bytes)?;
        Ok(Self {
            program,
            process,
            output,
            stream: OutputStream::default(),
            test,
            input,
            overrun: None,
            doubt: None,
            is_alone: calls.len() == 1,
            audit: Audit::start(),
            last_look: started,
            fell_behind: false,
            cpu_when_heard: None,
            can_go_on: true,
        })
    }

    /// Whether the process can take another call.
    pub fn can_go_on(&self) -> bool {
        self.can_go_on
    }

    /// Follows the process until `call` is over.
    pub fn observe(&mut self, call: &Call, answer_room: &mut AnswerRoom) -> Result<ObservedCall> {
        let outcome = self.follow(call, answer_room)?;
        let doubt = self.doubt.take();
        self.can_go_on &= doubt.is_none();
        Ok(ObservedCall { outcome, doubt })
    }

    fn follow(&mut self, call: &Call, answer_room: &mut AnswerRoom) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        let cpu_at_start = self.cpu_when_heard.unwrap_or_default();
        let mut stopwatch = Stopwatch::start(cpu_at_start);
        let stop = loop {
            match self.stream.next_piece() {
                Some(OutputPiece::Printed(mut text)) => {
                    if let Some(test) = &mut self.test {
                        text = test.own_part(&text);
                    }
                    outcome.printed.push(&text, call.printed_room);
                }
                Some(OutputPiece::Message(Message::Drew(draw)))
                    if outcome.draws.len() < MAX_DRAWS =>
                {
                    outcome.draws.push(draw);
                }
                Some(OutputPiece::Message(Message::Showed(rows)))
                    if outcome.pictures.len() < MAX_PICTURES =>
                {
                    outcome.pictures.push(rows);
                }
                Some(OutputPiece::Message(Message::Returned { answer, micros })) => {
                    if !answer_room.take(&answer) {
                        break Stop::TooLarge;
                    }
                    let Some(answer) = read_answer(call, &answer) else {
                        break Stop::TooLarge;
                    };
                    outcome.time = Duration::from_micros(micros);
                    outcome.cpu_time = match self.cpu_when_heard {
                        Some(cpu) => cpu.saturating_sub(cpu_at_start).min(outcome.time),
                        None => outcome.time,
                    };
                    if let Some(stop) = self.overran_unseen(outcome.time, call.limits) {
                        break stop;
                    }
                    self.add_last_of_test(call, &mut outcome);
                    outcome.end = match self.test.take() {
                        Some(test) => self.end_of_test(test, answer, call, &mut stopwatch)?,
                        None => End::Returned(answer),
                    };
                    return Ok(outcome);
                }
                Some(OutputPiece::Message(Message::Panicked(panic)))
                    if let Some(test) = &mut self.test =>
                {
                    test.panic = Some(panic);
                }
                Some(OutputPiece::Message(Message::Panicked(panic))) => {
                    return Ok(Outcome {
                        end: End::Panicked(panic),
                        ..outcome
                    });
                }
                Some(OutputPiece::Message(Message::TooLarge)) => break Stop::TooLarge,
                Some(OutputPiece::Message(Message::ReadInput)) => break Stop::ReadInput,
                Some(OutputPiece::Message(_) | OutputPiece::Garbage) => break Stop::Garbled,
                None => {
                    if let Some(stop) = self.listen(call, &mut outcome, &mut stopwatch)? {
                        break stop;
                    }
                }
            }
        };
        self.add_last_of_test(call, &mut outcome);
        self.can_go_on = false;
        self.process.stop()?;
        let read_input = self.input.stream_position()? > 0;
        Ok(Outcome {
            end: End::Stopped(if read_input { Stop::ReadInput } else { stop }),
            ..outcome
        })
    }

    fn add_last_of_test(&mut self, call: &Call, outcome: &mut Outcome) {
        if let Some(test) = &mut self.test {
            outcome.printed.push(&test.last_part(), call.printed_room);
        }
    }

    /// Hears libtest out, once the test itself is over.
    fn end_of_test(
        &mut self,
        test: TestRun,
        answer: Answer,
        call: &Call,
        stopwatch: &mut Stopwatch,
    ) -> Result<End> {
        self.can_go_on = false;
        let mut summary = Outcome::default();
        let stop = loop {
            match self.stream.next_piece() {
                Some(OutputPiece::Printed(text)) => summary.printed.push(&text, SUMMARY_ROOM),
                // A thread that the test has left may still draw or show.
                Some(OutputPiece::Message(_)) => {}
                Some(OutputPiece::Garbage) => break Stop::Garbled,
                None => {
                    if let Some(stop) = self.listen(call, &mut summary, stopwatch)? {
                        break stop;
                    }
                }
            }
        };
        Ok(test.end(answer, &summary.printed.text(), stop))
    }

    /// Looks again at a call that has answered after this long by the wall clock, as the stopwatch
    /// may not have seen all of that time.
    fn overran_unseen(&mut self, took: Duration, limits: Limits) -> Option<Stop> {
        // The answer has overruled what the stopwatch made of the silence.
        self.doubt = None;
        if self.fell_behind && took > limits.waiting_time() {
            self.doubt = Some(Doubt::Time);
        }
        let threads = if self.fell_behind {
            parallel::cores() as u32
        } else {
            1
        };
        let at_most = self.cpu_when_heard?.min(took.saturating_mul(threads));
        if at_most <= limits.time + 2 * TICK {
            return None;
        }
        self.doubt = Some(Doubt::Time);
        self.is_alone.then_some(Stop::OutOfTime { memory_mb: None })
    }

    /// Waits briefly for more output, and says if the call is over for another reason.
    fn listen(
        &mut self,
        call: &Call,
        outcome: &mut Outcome,
        stopwatch: &mut Stopwatch,
    ) -> Result<Option<Stop>> {
        if self.overrun.is_some() {
            return Ok(self.overrun.take());
        }
        let flood = LEAST_FLOOD_BYTES.max(FLOOD_FACTOR * call.printed_room as u64);
        if outcome.printed.total_bytes > flood && self.program.flavor != Flavor::Muted {
            return Ok(Some(Stop::Flooded));
        }
        let heard = self.output.recv_timeout(TICK);
        // Once the process is collected, its time can no longer be asked.
        let cpu = self.process.cpu_time();
        self.fell_behind |= self.last_look.elapsed() > LONGEST_GAP;
        self.last_look = Instant::now();
        match heard {
            Ok(bytes) => self.take_in(&bytes, cpu),
            Err(_) if self.process.has_ended()? => {
                // A process that it started may hold the pipe open.
                let status = self.process.stop()?;
                if let Some(bytes) = process::last_output(&self.output) {
                    self.take_in(&bytes, cpu);
                    return Ok(None);
                }
                self.add_last_of_test(call, outcome);
                self.doubt = Doubt::about_exit(status).or(self.doubt.take());
                return Ok(Some(process::cause_of_exit(status, &mut outcome.printed)));
            }
            Err(RecvTimeoutError::Disconnected) => std::thread::sleep(Duration::from_millis(1)),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(excess) = self.audit.excess(&self.process) {
            return Ok(Some(excess));
        }
        self.overrun = stopwatch.overrun(&self.process, call.limits);
        if self.overrun.is_some() {
            if stopwatch.was_kept_paused(call.limits) {
                self.doubt = Some(Doubt::kept_paused());
            }
            self.stop_and_read_on()?;
        }
        Ok(None)
    }

    /// If the grader has fallen behind, a call's answer is on its way and the time that seems to be
    /// its own is the next call's. Only the end of the output shows that it is not.
    fn stop_and_read_on(&mut self) -> Result<()> {
        let cpu = self.process.cpu_time();
        self.can_go_on = false;
        self.process.stop()?;
        for _ in 0..2 * QUEUED_READS {
            let Some(bytes) = process::last_output(&self.output) else {
                break;
            };
            self.take_in(&bytes, cpu);
        }
        Ok(())
    }

    fn take_in(&mut self, bytes: &[u8], cpu: Option<Duration>) {
        self.audit.bytes_heard += bytes.len() as u64;
        self.cpu_when_heard = cpu.or(self.cpu_when_heard);
        self.stream.feed(bytes);
    }
}

/// Reads the result, and then each `&mut` argument as the call has left it.
fn read_answer(call: &Call, bytes: &[u8]) -> Option<Answer> {
    let input = &mut Reader::new(bytes);
    let returned = codec::decode(input, &call.function.returns)?;
    let mut after = BTreeMap::new();
    for (position, param) in call.function.params.iter().enumerate() {
        if param.is_changeable() {
            after.insert(position, codec::decode(input, &param.ty)?);
        }
    }
    input.is_done().then_some(Answer {
        returned,
        after,
        files: BTreeMap::new(),
    })
}
