//! What a harness and a student's own program share: how they are started, heard, and seen to die.

use super::call::Call;
use super::libtest::{self, TestRun};
use super::outcome::{Outcome, Printed, Stop};
use super::requests;
use super::stopwatch::{MAX_THREADS_BRIEFLY, TICK};
use crate::build::Program;
use crate::confine::{self, Bounds, Scratch};
use crate::course::FunctionKind;
use crate::course::callers::PROGRAM_VARIABLE;
use crate::support::files;
use anyhow::Result;
use grader_kit::harness::STACK_BYTES;
use std::io::{PipeReader, Read};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

const MIB: u64 = 1024 * 1024;
/// The most bytes that the answers of one list of calls may take together.
const MAX_TOTAL_ANSWER_BYTES: usize = 8 * 1024 * 1024;
/// How long the last output of a process that has ended may take to arrive.
const LAST_OUTPUT: Duration = Duration::from_secs(2);
/// How many reads of a pipe may wait for the grader before the process has to.
pub const QUEUED_READS: usize = 64;
const MAX_FILE_BYTES: u64 = 16 * MIB;
/// Room for the runtime and for the stacks of a few threads, beside the call's own memory.
const OVERHEAD_BYTES: u64 = STACK_BYTES as u64 + 16 * MIB;
/// The standard library gives a thread 2 MiB, and its runtime adds a little.
const THREAD_STACK_BYTES: u64 = 2 * MIB;
const THREAD_EXTRA_BYTES: u64 = MIB / 16;

const LIBRARY_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

/// The variable that `std::env::temp_dir` looks at first.
const TEMPORARY_FOLDER: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// What the grader has seen of one call.
pub struct ObservedCall {
    pub outcome: Outcome,
    pub doubt: Option<Doubt>,
}

/// Why an outcome may not be the code's doing.
pub enum Doubt {
    /// The grader fell behind, as after Ctrl-Z, and cannot tell how much time this call took.
    Time,
    /// The process was ended or kept paused by this signal.
    Signal(String),
}

impl Doubt {
    pub fn kept_paused() -> Self {
        Self::Signal("SIGSTOP".into())
    }

    /// There is a doubt if the process has ended by a signal that comes from outside.
    pub fn about_exit(status: ExitStatus) -> Option<Self> {
        let signal = confine::signal_name(status)?;
        confine::was_killed_from_outside(status).then_some(Self::Signal(signal))
    }
}

/// How many bytes of answers may still come, so that a program cannot fill the grader's memory.
pub struct AnswerRoom {
    bytes: usize,
}

impl Default for AnswerRoom {
    fn default() -> Self {
        Self {
            bytes: MAX_TOTAL_ANSWER_BYTES,
        }
    }
}

impl AnswerRoom {
    /// Makes room for an answer, and says whether there was enough.
    pub fn take(&mut self, answer: &[u8]) -> bool {
        let fits = answer.len() <= self.bytes;
        if fits {
            self.bytes -= answer.len();
        }
        fits
    }
}

/// Makes the command that starts a program. It gets no more of the environment than it needs, and
/// a temporary folder of its own.
pub fn command(program: &Program, scratch: &mut Scratch) -> Result<Command> {
    let mut command = Command::new(scratch.admit(&program.executable)?);
    command.env_clear().env(LIBRARY_PATH, &program.std_folder);
    command.envs(program.variables.iter().cloned());
    command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
    let temporary = scratch.home().join("tmp");
    files::create_folder(&temporary)?;
    command.env(TEMPORARY_FOLDER, temporary);
    Ok(command)
}

/// Writes the calls into the scratch folder, and makes the command that answers them. A test must
/// be the only call, and its run comes with the command.
pub fn harness_command(
    program: &Program,
    calls: &[&Call],
    scratch: &mut Scratch,
) -> Result<(Command, Option<TestRun>)> {
    let mut command = command(program, scratch)?;
    requests::prepare(program, calls, scratch.home())?;
    command.current_dir(scratch.home());
    let Some(name) = calls[0].function.libtest_name() else {
        return Ok((command, None));
    };
    let folder = requests::working_folder(calls[0], 0, scratch.home());
    command.env("CARGO_MANIFEST_DIR", folder);
    if let Some(companion) = &program.companion {
        let companion = scratch.admit(companion)?;
        let name = companion.file_stem().unwrap_or_default().to_string_lossy();
        for name in [name.replace('_', "-"), name.to_string()] {
            command.env(format!("{PROGRAM_VARIABLE}{name}"), &companion);
        }
        // Windows finds the standard library on the same path.
        let others = if cfg!(windows) {
            &program.std_folder
        } else {
            Path::new("/usr/bin")
        };
        let folders = companion.parent().into_iter().chain([others]);
        command.env("PATH", std::env::join_paths(folders)?);
    }
    let run = TestRun::prepare(name, &mut command);
    Ok((command, Some(run)))
}

/// The bounds of a process that starts no threads, and whose calls may use this much memory.
pub fn bounds(memory_mb: u32) -> Bounds {
    Bounds {
        memory_bytes: Some(u64::from(memory_mb) * MIB + OVERHEAD_BYTES),
        stack_bytes: None,
        file_bytes: Some(MAX_FILE_BYTES),
        cpu_time: None,
        grants: Default::default(),
    }
}

/// The bounds of a process that makes these calls.
pub fn bounds_of(calls: &[&Call]) -> Bounds {
    let memory_mb = calls.iter().map(|call| call.limits.memory_mb).max();
    let may_start_threads = calls.iter().any(|call| call.may_start_threads);
    let is_test = calls[0].function.kind == FunctionKind::Test;
    let thread_stack = if is_test {
        libtest::STACK_BYTES
    } else {
        THREAD_STACK_BYTES
    };
    let grants = calls[0].grants;
    let all_time = || calls.iter().map(|call| call.limits.time).sum();
    Bounds {
        stack_bytes: may_start_threads
            .then_some(MAX_THREADS_BRIEFLY * (thread_stack + THREAD_EXTRA_BYTES)),
        // Only the first process is timed by the grader, so the system must end the others.
        cpu_time: grants.processes.then(all_time),
        grants,
        ..bounds(memory_mb.unwrap_or_default())
    }
}

/// Reads a pipe on a thread, since waiting for one with a time limit is not portable.
pub fn forward<T: Send + 'static>(
    mut pipe: PipeReader,
    sender: SyncSender<T>,
    wrap: fn(Vec<u8>) -> T,
) -> Result<()> {
    std::thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && sender.send(wrap(buffer[..count].to_vec())).is_ok()
        {}
    })?;
    Ok(())
}

/// Waits for the next output of a process that has ended. The wait is counted in ticks, so a pause
/// of the grader does not use it up.
pub fn last_output<T>(output: &Receiver<T>) -> Option<T> {
    let ticks = 0..LAST_OUTPUT.as_millis() / TICK.as_millis();
    let mut heard = ticks.map(|_| output.recv_timeout(TICK));
    heard
        .find(|received| !matches!(received, Err(RecvTimeoutError::Timeout)))?
        .ok()
}

/// Says how a process has ended. Stack overflow, failed allocation and `abort` end alike, and only
/// the runtime's last words differ. Those are cut from `printed`.
pub fn cause_of_exit(status: ExitStatus, printed: &mut Printed) -> Stop {
    let Some(signal) = confine::signal_name(status) else {
        return Stop::Exited(status.code().unwrap_or_default());
    };
    if confine::was_killed_from_outside(status) {
        Stop::Killed(signal)
    } else if printed.cut_from("has overflowed its stack") {
        Stop::StackOverflow
    } else if printed.cut_from("memory allocation of") {
        Stop::OutOfMemory
    } else {
        Stop::Killed(signal)
    }
}
