//! One process of a harness, from its first call until it ends or must be stopped.

use super::outcome::{Answer, End, Outcome, Stop};
use super::process::{self, Doubt, QUEUED_READS};
use super::stopwatch::{Audit, Stopwatch, TICK};
use super::stream::{Piece, Stream};
use super::{Call, codec, requests};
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

pub struct Session<'a> {
    program: &'a Program,
    process: Process,
    output: Receiver<Vec<u8>>,
    stream: Stream,
    /// Shares its position with the process's standard input.
    input: File,
    overrun: Option<Stop>,
    doubt: Option<Doubt>,
    /// Whether the process has only one call, so that all of its CPU time is that call's.
    is_alone: bool,
    audit: Audit,
    last_look: Instant,
    /// Whether the process has run for a while unwatched.
    fell_behind: bool,
    /// Asked once for each read, as one read may bring the answers of many calls.
    cpu_when_heard: Option<Duration>,
    /// Whether the process can take another call.
    pub alive: bool,
}

impl<'a> Session<'a> {
    /// Starts a process on `calls` in an empty scratch folder.
    pub fn start(program: &'a Program, calls: &[&Call], scratch: &mut Scratch) -> Result<Self> {
        let mut command = process::command(program, scratch)?;
        let home = scratch.home();
        requests::prepare(program, calls, home)?;
        std::fs::write(home.join("input"), "\n")?;
        let input = File::open(home.join("input"))?;

        let (reader, writer) = std::io::pipe()?;
        command
            .arg(requests::FILE)
            .current_dir(home)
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
            stream: Stream::default(),
            input,
            overrun: None,
            doubt: None,
            is_alone: calls.len() == 1,
            audit: Audit::start(),
            last_look: started,
            fell_behind: false,
            cpu_when_heard: None,
            alive: true,
        })
    }

    /// Follows the process until `call` is over. `answer_room` is how many bytes of answers may
    /// still come.
    pub fn outcome(
        &mut self,
        call: &Call,
        answer_room: &mut usize,
    ) -> Result<(Outcome, Option<Doubt>)> {
        let outcome = self.follow(call, answer_room)?;
        self.alive &= self.doubt.is_none();
        Ok((outcome, self.doubt.take()))
    }

    fn follow(&mut self, call: &Call, answer_room: &mut usize) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        let cpu_at_start = self.cpu_when_heard.unwrap_or_default();
        let mut stopwatch = Stopwatch::start(cpu_at_start);
        let stop = loop {
            match self.stream.next_piece() {
                Some(Piece::Printed(text)) => outcome.printed.push(&text, call.printed_room),
                Some(Piece::Message(Message::Drew(draw))) if outcome.draws.len() < MAX_DRAWS => {
                    outcome.draws.push(draw);
                }
                Some(Piece::Message(Message::Showed(rows)))
                    if outcome.pictures.len() < MAX_PICTURES =>
                {
                    outcome.pictures.push(rows);
                }
                Some(Piece::Message(Message::Returned { answer, micros })) => {
                    let room = answer_room.checked_sub(answer.len());
                    *answer_room = room.unwrap_or(*answer_room);
                    let answer = room.and_then(|_| read_answer(call, &answer));
                    let Some(answer) = answer else {
                        break Stop::TooLarge;
                    };
                    outcome.time = Duration::from_micros(micros);
                    let used = self
                        .cpu_when_heard
                        .map(|now| now.saturating_sub(cpu_at_start));
                    outcome.cpu_time = used.unwrap_or(Duration::MAX).min(outcome.time);
                    if let Some(stop) = self.overran_unseen(outcome.time, call.limits) {
                        break stop;
                    }
                    return Ok(Outcome {
                        end: End::Returned(answer),
                        ..outcome
                    });
                }
                Some(Piece::Message(Message::Panicked(panic))) => {
                    return Ok(Outcome {
                        end: End::Panicked(panic),
                        ..outcome
                    });
                }
                Some(Piece::Message(Message::TooLarge)) => break Stop::TooLarge,
                Some(Piece::Message(Message::ReadInput)) => break Stop::ReadInput,
                Some(Piece::Message(_) | Piece::Garbage) => break Stop::Garbled,
                None => {
                    if let Some(stop) = self.listen(call, &mut outcome, &mut stopwatch)? {
                        break stop;
                    }
                }
            }
        };
        self.alive = false;
        self.process.stop()?;
        let read_input = self.input.stream_position()? > 0;
        Ok(Outcome {
            end: End::Stopped(if read_input { Stop::ReadInput } else { stop }),
            ..outcome
        })
    }

    /// For a call that has answered after this long by the wall clock. The stopwatch may not have
    /// seen all of that time.
    fn overran_unseen(&mut self, took: Duration, limits: Limits) -> Option<Stop> {
        // The answer has overruled what the stopwatch made of the silence.
        self.doubt = None;
        if self.fell_behind && took > limits.waiting_time() {
            self.doubt = Some(Doubt::Time);
        }
        let threads = match self.fell_behind {
            true => parallel::cores() as u32,
            false => 1,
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
                return Ok(Some(process::death(
                    status,
                    &mut outcome.printed,
                    &mut self.doubt,
                )));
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
                self.doubt = Some(Doubt::Signal("SIGSTOP".into()));
            }
            // If the grader has fallen behind, the answer is on its way and the time is the next
            // call's. Only the end of the output shows that it is not.
            let cpu = self.process.cpu_time();
            self.alive = false;
            self.process.stop()?;
            for _ in 0..2 * QUEUED_READS {
                let Some(bytes) = process::last_output(&self.output) else {
                    break;
                };
                self.take_in(&bytes, cpu);
            }
        }
        Ok(None)
    }

    fn take_in(&mut self, bytes: &[u8], cpu: Option<Duration>) {
        self.audit.bytes_heard += bytes.len() as u64;
        self.cpu_when_heard = cpu.or(self.cpu_when_heard);
        self.stream.feed(bytes);
    }
}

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
