//! Runs commands, and times them.

use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

/// What Cargo sets for a benchmark, and what would move a build, hide its messages or slow it down.
const NOT_INHERITED: [&str; 10] = [
    "CARGO",
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_BUILD_TARGET_DIR",
    "CARGO_INCREMENTAL",
    "CARGO_MAKEFLAGS",
    "CARGO_TARGET_DIR",
    "CARGO_TERM_COLOR",
    "CARGO_TERM_QUIET",
    "LD_LIBRARY_PATH",
    "RUST_BACKTRACE",
];

/// Rounds that fill the caches, and do not count.
pub const WARM_UP: usize = 3;

pub struct Finished {
    pub time: Duration,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The most memory that the process itself held, if it was watched.
    pub peak_bytes: Option<u64>,
    command: String,
}

pub fn command(program: impl AsRef<OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    for variable in NOT_INHERITED {
        command.env_remove(variable);
    }
    command
}

pub fn run(command: &mut Command) -> Result<Finished> {
    let start = Instant::now();
    let output = command.output();
    Finished::new(command, output, start.elapsed())
}

/// Also reads the kernel's high-water mark of the process's memory, which leaves out its children.
pub fn run_watched(command: &mut Command) -> Result<Finished> {
    const PAUSE: Duration = Duration::from_millis(10);
    let start = Instant::now();
    let child = command
        .spawn()
        .with_context(|| format!("cannot run {command:?}"))?;
    let status = format!("/proc/{}/status", child.id());
    let read = move || -> Option<u64> {
        let text = std::fs::read_to_string(&status).ok()?;
        let line = text.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        line.split_whitespace().next()?.parse().ok()
    };
    // The readings end with the process.
    let watcher = thread::spawn(move || {
        std::iter::from_fn(read)
            .inspect(|_| thread::sleep(PAUSE))
            .max()
    });
    let output = child.wait_with_output();
    let mut run = Finished::new(command, output, start.elapsed())?;
    run.peak_bytes = watcher.join().ok().flatten().map(|kib| kib * 1024);
    Ok(run)
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Applies `work` to every item, with one worker for each core, and keeps the items' order.
pub fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::from_iter(items.iter().map(|_| None));
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    thread::scope(|scope| {
        for _ in 0..cores() {
            scope.spawn(|| {
                while let Some((item, result)) = next() {
                    *result = Some(work(item));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}

impl Finished {
    fn new(command: &Command, output: std::io::Result<Output>, time: Duration) -> Result<Self> {
        let words = [command.get_program()]
            .into_iter()
            .chain(command.get_args());
        let command = Vec::from_iter(words.map(OsStr::to_string_lossy)).join(" ");
        let output = output.with_context(|| format!("cannot run `{command}`"))?;
        Ok(Self {
            time,
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
            peak_bytes: None,
            command,
        })
    }

    /// A time counts only if the command did the work that the row claims.
    pub fn require(&self, holds: bool, duty: &str) -> Result<()> {
        let Self {
            command,
            stdout,
            stderr,
            ..
        } = self;
        ensure!(holds, "`{command}` should {duty}:\n{stdout}\n{stderr}");
        Ok(())
    }

    pub fn exited(self, code: i32) -> Result<Self> {
        self.require(self.code == Some(code), &format!("exit with {code}"))?;
        Ok(self)
    }
}

/// The times of what is measured, and of what it is measured against.
#[derive(Default)]
pub struct Times {
    pub ours: Vec<Duration>,
    pub baseline: Vec<Duration>,
}

/// Runs both sides in each round. They take turns to go first.
pub fn interleave(
    rounds: usize,
    mut ours: impl FnMut(usize) -> Result<Duration>,
    mut baseline: impl FnMut(usize) -> Result<Duration>,
) -> Result<Times> {
    let mut times = Times::default();
    for round in 0..rounds {
        let ours_first = round % 2 == 0;
        if ours_first {
            times.ours.push(ours(round)?);
        }
        times.baseline.push(baseline(round)?);
        if !ours_first {
            times.ours.push(ours(round)?);
        }
    }
    Ok(times)
}

/// Does as [`interleave`] does, after the rounds of [`WARM_UP`].
pub fn interleave_warm(
    rounds: usize,
    ours: impl FnMut(usize) -> Result<Duration>,
    baseline: impl FnMut(usize) -> Result<Duration>,
) -> Result<Times> {
    let mut times = interleave(WARM_UP + rounds, ours, baseline)?;
    times.ours.drain(..WARM_UP);
    times.baseline.drain(..WARM_UP);
    Ok(times)
}
