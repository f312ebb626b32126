//! One run of a student's own `main`. It has no harness, so its exit status and its two streams
//! tell what became of it.

use super::call::Call;
use super::outcome::{Answer, End, Outcome, Printed, Stop};
use super::process::{self, AnswerRoom, Doubt, ObservedCall, QUEUED_READS};
use super::requests;
use super::stopwatch::{Audit, Stopwatch, TICK};
use crate::build::Program;
use crate::confine::{self, Process, Role, Scratch};
use crate::course::Value;
use crate::course::rust::function::EXIT_CODE_POSITION;
use crate::course::rust::program::{self, PANIC_EXIT_CODE};
use anyhow::Result;
use grader_kit::harness::message::{Panic, Recording, Site};
use grader_kit::harness::steps::GROUP_VARIABLE;
use grader_kit::harness::wire::MAX_ANSWER_BYTES;
use std::collections::BTreeMap;
use std::fs::File;
use std::process::ExitStatus;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// A program that prints more is stopped.
const FLOOD_BYTES: usize = 4 * 1024 * 1024;
/// In the runtime's report of a panic, these words stand between the thread's name and the place.
const PANICKED_AT: &str = " panicked at ";
/// This many bytes are enough for a long message and its backtrace.
const REPORT_ROOM: usize = 64 * 1024;
/// This many reads empty the queue and two full pipes of the largest size.
const LAST_READS: usize = QUEUED_READS + 64;

enum PipeRead {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// How the process has come to its end.
enum MainEnding {
    ByItself(ExitStatus),
    StoppedFor(Stop),
}

struct RunningMain<'a> {
    call: &'a Call<'a>,
    process: Process,
    output: Receiver<PipeRead>,
    audit: Audit,
    stdout: Vec<u8>,
    /// The part of standard error that is shown.
    stderr: Printed,
    /// More of standard error, to find a panic in.
    reports: Printed,
    /// The CPU time of the process at the last look.
    cpu: Option<Duration>,
    doubt: Option<Doubt>,
}

/// Starts the program once, for this call.
pub fn run(
    program: &Program,
    call: &Call,
    scratch: &mut Scratch,
    answer_room: &mut AnswerRoom,
) -> Result<ObservedCall> {
    let started = Instant::now();
    let mut run = RunningMain::start(program, call, scratch)?;
    let ending = run.follow()?;
    let time = started.elapsed();
    let mut end = match ending {
        MainEnding::ByItself(status) => run.end_of(status, answer_room),
        MainEnding::StoppedFor(stop) => End::Stopped(stop),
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
    Ok(ObservedCall {
        outcome,
        doubt: run.doubt,
    })
}

impl<'a> RunningMain<'a> {
    fn start(program: &Program, call: &'a Call, scratch: &mut Scratch) -> Result<Self> {
        let mut command = process::command(program, scratch)?;
        let (args, stdin) = program::inputs(call.args);
        let input = scratch.home().join("input");
        std::fs::write(&input, stdin)?;
        let (stdout_reader, stdout_writer) = std::io::pipe()?;
        let (stderr_reader, stderr_writer) = std::io::pipe()?;
        command
            .args(args)
            .current_dir(requests::prepare_folder(call, 0, scratch.home())?)
            .stdin(File::open(input)?)
            .stdout(stdout_writer)
            .stderr(stderr_writer);
        if call.recording == Recording::Backtrace {
            command.env("RUST_BACKTRACE", "1");
        }
        if call.tells_group {
            command.env(GROUP_VARIABLE, call.group.to_string());
        }
        let bounds = process::bounds_of(&[call]);
        let process = scratch.start(command, bounds, Role::Program)?;
        let (sender, output) = sync_channel(QUEUED_READS);
        process::forward(stdout_reader, sender.clone(), PipeRead::Stdout)?;
        process::forward(stderr_reader, sender, PipeRead::Stderr)?;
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

    /// Follows the process until it ends by itself, or must be stopped.
    fn follow(&mut self) -> Result<MainEnding> {
        let limits = self.call.limits;
        let mut stopwatch = Stopwatch::start(Duration::ZERO);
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
            self.doubt = Some(Doubt::kept_paused());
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
        Ok(stop.map_or(MainEnding::ByItself(status), MainEnding::StoppedFor))
    }

    fn is_flooding(&self) -> bool {
        self.stdout.len() > FLOOD_BYTES
    }

    fn take_in(&mut self, chunk: PipeRead) {
        let (PipeRead::Stdout(bytes) | PipeRead::Stderr(bytes)) = &chunk;
        self.audit.bytes_heard += bytes.len() as u64;
        match chunk {
            PipeRead::Stdout(bytes) => self.stdout.extend(bytes),
            PipeRead::Stderr(bytes) => {
                self.stderr.push(&bytes, self.call.printed_room);
                self.reports.push(&bytes, REPORT_ROOM);
            }
        }
    }

    /// Says what became of the call, if its process has ended by itself.
    fn end_of(&mut self, status: ExitStatus, answer_room: &mut AnswerRoom) -> End {
        let reports = self.reports.text();
        self.doubt = Doubt::about_exit(status).or(self.doubt.take());
        let code = match process::cause_of_exit(status, &mut self.stderr) {
            Stop::Exited(code) if !confine::lacked_a_library(status, &reports) => code,
            stop => return End::Stopped(stop),
        };
        if code == PANIC_EXIT_CODE
            && let Some(panic) = first_panic(&reports)
        {
            while self.stderr.cut_from(PANICKED_AT) {}
            return End::Panicked(panic);
        }
        if self.stdout.len() > MAX_ANSWER_BYTES || !answer_room.take(&self.stdout) {
            return End::Stopped(Stop::TooLarge);
        }
        End::Returned(Answer {
            returned: Value::Text(String::from_utf8_lossy(&self.stdout).into_owned()),
            after: BTreeMap::from([(EXIT_CODE_POSITION, Value::Int(code.into()))]),
            files: BTreeMap::new(),
        })
    }
}

/// Reads the runtime's first report of a panic. When a thread panics, later ones are only its echo.
fn first_panic(stderr: &str) -> Option<Panic> {
    let mut reports = stderr.split("\nthread '").skip(1);
    reports.find_map(|report| {
        let (head, rest) = report.split_once('\n')?;
        let (_, place) = head.split_once(PANICKED_AT)?;
        let mut place = place.strip_suffix(':')?.rsplitn(3, ':').skip(1);
        let line = place.next()?.parse().ok()?;
        let file = place.next()?.into();
        let (message, backtrace) = rest.split_once("stack backtrace:\n").unwrap_or((rest, ""));
        let message = message.split("note: run with `RUST_BACKTRACE").next()?;
        Some(Panic {
            message: message.strip_suffix('\n').unwrap_or(message).into(),
            site: Site { file, line },
            backtrace: backtrace.into(),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::first_panic;

    #[test]
    fn the_first_panic_is_read_with_its_place_and_without_the_runtimes_note() {
        let stderr = "aside\nthread 'worker' (7) panicked at C:/src/main.rs:12:5:\ntwo\nlines\n\
                      note: run with `RUST_BACKTRACE=1` to see more\n\
                      \nthread 'main' (6) panicked at src/main.rs:20:1:\necho\n";
        let panic = first_panic(stderr).unwrap();
        assert_eq!(panic.message, "two\nlines");
        assert_eq!(panic.site.file, "C:/src/main.rs");
        assert_eq!(panic.site.line, 12);
        assert!(first_panic("\nthread 'main' is only mentioned\n").is_none());
    }
}
