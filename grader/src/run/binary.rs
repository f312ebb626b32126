//! One run of a student's own `main`. It has no harness, so its exit status and its two streams
//! tell what became of it.

use super::outcome::{Answer, End, Outcome, Printed, Stop};
use super::process::{self, Doubt, FLOOD_BYTES, QUEUED_READS};
use super::stopwatch::{Audit, Stopwatch, TICK};
use super::{Call, Recording, requests};
use crate::build::Program;
use crate::confine::{self, Process, Role, Scratch};
use crate::course::Value;
use crate::course::rust::function::EXIT_CODE_POSITION;
use crate::course::rust::program::{self, PANIC_EXIT_CODE};
use anyhow::Result;
use grader_kit::harness::message::{Panic, Site};
use grader_kit::harness::wire::MAX_ANSWER_BYTES;
use std::collections::BTreeMap;
use std::fs::File;
use std::process::ExitStatus;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// Stands between the thread's name and the place, in the runtime's report of a panic.
const PANICKED_AT: &str = " panicked at ";
/// Enough for a long message and its backtrace.
const REPORT_ROOM: usize = 64 * 1024;
/// What the queue and two full pipes of the largest size can hold.
const LAST_READS: usize = QUEUED_READS + 64;

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

struct Run<'a> {
    call: &'a Call<'a>,
    process: Process,
    output: Receiver<Chunk>,
    audit: Audit,
    stdout: Vec<u8>,
    /// As much of it as is shown.
    stderr: Printed,
    /// More of it, to find a panic in.
    reports: Printed,
    /// At the last look.
    cpu: Option<Duration>,
    doubt: Option<Doubt>,
}

/// `answer_room` is how many bytes of answers may still come.
pub fn run(
    program: &Program,
    call: &Call,
    scratch: &mut Scratch,
    answer_room: &mut usize,
) -> Result<(Outcome, Option<Doubt>)> {
    let started = Instant::now();
    let mut run = Run::start(program, call, scratch)?;
    let ended = run.follow()?;
    let time = started.elapsed();
    let mut end = match ended {
        Ok(status) => run.end(status, answer_room),
        Err(stop) => End::Stopped(stop),
    };
    let mut printed = Printed::default();
    if let End::Returned(answer) = &mut end {
        answer.files = requests::files_left(call, 0, scratch.home())?;
        printed = run.stderr;
    } else {
        // There is no answer, so the output is shown only for what it tells of the fault.
        printed.push(&run.stdout, call.printed_room);
        printed.append(run.stderr, call.printed_room);
    }
    let outcome = Outcome {
        end,
        printed,
        time,
        cpu_time: run.cpu.unwrap_or(time),
        ..Outcome::default()
    };
    Ok((outcome, run.doubt))
}

impl<'a> Run<'a> {
    fn start(program: &Program, call: &'a Call, scratch: &mut Scratch) -> Result<Self> {
        let mut command = process::command(program, scratch)?;
        let (args, stdin) = program::inputs(call.args);
        let input = scratch.home().join("input");
        std::fs::write(&input, stdin)?;
        let (stdout, stderr) = (std::io::pipe()?, std::io::pipe()?);
        command
            .args(args)
            .current_dir(requests::prepare_folder(call, 0, scratch.home())?)
            .stdin(File::open(input)?)
            .stdout(stdout.1)
            .stderr(stderr.1);
        if call.recording == Recording::Backtrace {
            command.env("RUST_BACKTRACE", "1");
        }
        let bounds = process::bounds_of(&[call]);
        let process = scratch.start(command, bounds, Role::Program)?;
        let (sender, output) = sync_channel(QUEUED_READS);
        process::forward(stdout.0, sender.clone(), Chunk::Stdout)?;
        process::forward(stderr.0, sender, Chunk::Stderr)?;
        Ok(Self {
            call,
            process,
            output,
            audit: Audit::start(),
            stdout: Vec::new(),
            stderr: Printed::default(),
            reports: Printed::default(),
            cpu: None,
            doubt: None,
        })
    }

    /// Until the process ends by itself, or is stopped.
    fn follow(&mut self) -> Result<Result<ExitStatus, Stop>> {
        let (mut stopwatch, limits) = (Stopwatch::start(Duration::ZERO), self.call.limits);
        let stop = loop {
            match self.output.recv_timeout(TICK) {
                Ok(chunk) => self.take_in(chunk),
                Err(RecvTimeoutError::Disconnected) => std::thread::sleep(Duration::from_millis(1)),
                Err(RecvTimeoutError::Timeout) => {}
            }
            // Once the process is collected, its time can no longer be asked.
            self.cpu = self.process.cpu_time().or(self.cpu);
            if self.process.has_ended()? {
                break None;
            }
            let stop = (self.is_flooding().then_some(Stop::Flooded))
                .or_else(|| self.audit.excess(&self.process))
                .or_else(|| stopwatch.overrun(&self.process, limits));
            if stop.is_some() {
                break stop;
            }
        };
        if stopwatch.was_kept_paused(limits) {
            self.doubt = Some(Doubt::Signal("SIGSTOP".into()));
        }
        let status = self.process.stop()?;
        // A process that it started may have got away, and go on writing.
        for _ in 0..LAST_READS {
            let Some(chunk) = process::last_output(&self.output) else {
                break;
            };
            self.take_in(chunk);
        }
        // It may have passed a limit while the grader was held up.
        let overran = self.cpu > Some(limits.time + 2 * TICK);
        let stop = stop
            .or(self.is_flooding().then_some(Stop::Flooded))
            .or(overran.then_some(Stop::OutOfTime { memory_mb: None }));
        Ok(stop.map_or(Ok(status), Err))
    }

    fn is_flooding(&self) -> bool {
        self.stdout.len() as u64 > FLOOD_BYTES
    }

    fn take_in(&mut self, chunk: Chunk) {
        let (Chunk::Stdout(bytes) | Chunk::Stderr(bytes)) = &chunk;
        self.audit.bytes_heard += bytes.len() as u64;
        match chunk {
            Chunk::Stdout(bytes) => self.stdout.extend(bytes),
            Chunk::Stderr(bytes) => {
                self.stderr.push(&bytes, self.call.printed_room);
                self.reports.push(&bytes, REPORT_ROOM);
            }
        }
    }

    /// Of a process that has ended by itself.
    fn end(&mut self, status: ExitStatus, answer_room: &mut usize) -> End {
        let reports = self.reports.text();
        let code = match process::death(status, &mut self.stderr, &mut self.doubt) {
            Stop::Exited(code) if !confine::lacked_a_library(status, &reports) => code,
            stop => return End::Stopped(stop),
        };
        if code == PANIC_EXIT_CODE
            && let Some(panic) = first_panic(&reports)
        {
            while self.stderr.cut_from(PANICKED_AT) {}
            return End::Panicked(panic);
        }
        let room = answer_room.checked_sub(self.stdout.len());
        let Some(room) = room.filter(|_| self.stdout.len() <= MAX_ANSWER_BYTES) else {
            return End::Stopped(Stop::TooLarge);
        };
        *answer_room = room;
        End::Returned(Answer {
            returned: Value::Text(String::from_utf8_lossy(&self.stdout).into_owned()),
            after: BTreeMap::from([(EXIT_CODE_POSITION, Value::Int(code.into()))]),
            files: BTreeMap::new(),
        })
    }
}

/// When a thread panics, what follows is only its echo.
fn first_panic(stderr: &str) -> Option<Panic> {
    let mut reports = stderr.split("\nthread '").skip(1);
    reports.find_map(|report| {
        let (head, rest) = report.split_once('\n')?;
        let (_, place) = head.split_once(PANICKED_AT)?;
        let mut place = place.strip_suffix(':')?.rsplitn(3, ':').skip(1);
        let (line, file) = (place.next()?.parse().ok()?, place.next()?.into());
        let (message, backtrace) = rest.split_once("stack backtrace:\n").unwrap_or((rest, ""));
        let message = message.split("note: run with `RUST_BACKTRACE").next()?;
        Some(Panic {
            message: message.strip_suffix('\n').unwrap_or(message).into(),
            site: Site { file, line },
            backtrace: backtrace.into(),
        })
    })
}
