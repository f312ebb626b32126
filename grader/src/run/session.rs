//! One process of a harness, from its first call until it ends or must be stopped.

use super::outcome::{Answer, End, Outcome, Stop};
use super::stopwatch::{Audit, Stopwatch, TICK};
use super::stream::{Piece, Stream};
use super::{Call, codec, requests};
use crate::build::{Flavor, Program};
use crate::confine::{self, Bounds, Cell, Process, Role};
use anyhow::{Result, bail};
use grader_kit::harness::message::Message;
use grader_kit::harness::record::{MAX_DRAWS, MAX_PICTURES};
use grader_kit::harness::{Reader, STACK_BYTES};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::process::Command;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

const MIB: u64 = 1024 * 1024;
/// A call that prints more is stopped, and tried again with printing turned off.
const FLOOD_BYTES: u64 = 4 * MIB;
const QUEUED_READS: usize = 64;
const MAX_FILE_BYTES: u64 = 16 * MIB;
/// Room for the runtime and for the stacks of a few threads, beside the call's own memory.
const OVERHEAD_BYTES: u64 = STACK_BYTES as u64 + 16 * MIB;

const LIBRARY_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

pub struct Session<'a> {
    program: &'a Program,
    process: Process,
    output: Receiver<Vec<u8>>,
    stream: Stream,
    /// Shares its position with the process's standard input.
    input: File,
    overrun: Option<Stop>,
    is_confined: bool,
    audit: Audit,
    /// Asked once for each read, as one read may bring the answers of many calls.
    cpu_when_heard: Option<Duration>,
    /// Whether the process can take another call.
    pub alive: bool,
}

impl<'a> Session<'a> {
    /// Starts a process on `calls` in an empty cell.
    pub fn start(program: &'a Program, calls: &[&Call], cell: &mut Cell) -> Result<Self> {
        let executable = cell.admit(&program.executable)?;
        let scratch = cell.home();
        requests::prepare(program, calls, scratch)?;
        std::fs::write(scratch.join("input"), "\n")?;
        let input = File::open(scratch.join("input"))?;

        let (reader, writer) = std::io::pipe()?;
        let mut command = Command::new(executable);
        command
            .arg(requests::FILE)
            .current_dir(scratch)
            .env_clear()
            .env(LIBRARY_PATH, &program.std_folder);
        command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        command
            .stdin(input.try_clone()?)
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let memory_mb = calls
            .iter()
            .map(|call| call.limits.memory_mb)
            .max()
            .unwrap_or(0);
        let bounds = Bounds {
            memory_bytes: Some(u64::from(memory_mb) * MIB + OVERHEAD_BYTES),
            file_bytes: Some(MAX_FILE_BYTES),
            cpu_time: None,
        };
        let process = cell.start(command, bounds, Role::Program)?;
        Ok(Self {
            program,
            process,
            output: forward(reader)?,
            stream: Stream::default(),
            input,
            overrun: None,
            is_confined: cell.is_confined(),
            audit: Audit::start(),
            cpu_when_heard: None,
            alive: true,
        })
    }

    /// Follows the process until `call` is over. `answer_room` is how many bytes of answers may
    /// still come.
    pub fn outcome(&mut self, call: &Call, answer_room: &mut usize) -> Result<Outcome> {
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
        if outcome.printed.total_bytes > FLOOD_BYTES && self.program.flavor != Flavor::Muted {
            return Ok(Some(Stop::Flooded));
        }
        match self.output.recv_timeout(TICK) {
            Ok(bytes) => {
                self.audit.bytes_heard += bytes.len() as u64;
                self.cpu_when_heard = self.process.cpu_time().or(self.cpu_when_heard);
                self.stream.feed(&bytes);
            }
            Err(silence) if self.process.has_ended()? => {
                // A process that it started may hold the pipe open.
                let status = self.process.stop()?;
                if silence == RecvTimeoutError::Timeout
                    && let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(2))
                {
                    self.stream.feed(&bytes);
                    return Ok(None);
                }
                return death(status, outcome, self.is_confined).map(Some);
            }
            Err(RecvTimeoutError::Disconnected) => std::thread::sleep(Duration::from_millis(1)),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(excess) = self.audit.excess(&self.process) {
            return Ok(Some(excess));
        }
        self.overrun = stopwatch.overrun(&self.process, call.limits);
        if self.overrun.is_some() {
            // If the grader has fallen behind, the answer is here already and the time is the
            // next call's.
            self.alive = false;
            self.output
                .try_iter()
                .take(QUEUED_READS)
                .for_each(|bytes| self.stream.feed(&bytes));
        }
        Ok(None)
    }
}

/// Reads a pipe on a thread, since waiting for one with a time limit is not portable.
fn forward(mut pipe: std::io::PipeReader) -> Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = sync_channel(QUEUED_READS);
    std::thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && sender.send(buffer[..count].to_vec()).is_ok()
        {}
    })?;
    Ok(receiver)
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

/// Stack overflow, failed allocation and `abort` end alike; only their last words differ.
fn death(
    status: std::process::ExitStatus,
    outcome: &mut Outcome,
    is_confined: bool,
) -> Result<Stop> {
    let printed = &mut outcome.printed;
    // In a sandbox a trial has shown that programs start, so there the loader's words are a fake.
    if !is_confined && confine::lacked_a_library(status, &printed.text()) {
        bail!(
            "the toolchain's standard library cannot be loaded ({status}): {}",
            printed.text().trim()
        );
    }
    let signal = confine::signal_name(status);
    let abnormal = signal.is_some();
    Ok(match signal {
        _ if abnormal && printed.cut_from("has overflowed its stack") => Stop::StackOverflow,
        _ if abnormal && printed.cut_from("memory allocation of") => Stop::OutOfMemory,
        // Confined code cannot send these signals, not even to itself.
        Some(signal) if is_confined && confine::was_killed_from_outside(status) => {
            bail!("a program was ended from outside ({signal}); the machine may be short of memory")
        }
        Some(signal) => Stop::Killed(signal),
        None => Stop::Exited(status.code().unwrap_or_default()),
    })
}
