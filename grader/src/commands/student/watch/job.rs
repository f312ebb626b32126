//! Runs another `grader` command as a child, and collects what it prints.

use crate::build::rustc::diagnostic::Location;
use crate::confine::interruption;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use tempfile::NamedTempFile;

pub struct Launcher {
    grader: PathBuf,
    pub course: PathBuf,
}

/// A command that is running. Dropping this cancels the command, with all that it has started.
pub struct ChildJob {
    child: Child,
    /// The output goes to files, as a pipe would fill up and hold the child.
    stdout: NamedTempFile,
    stderr: NamedTempFile,
    /// A check writes the line to work on to this file.
    place: Option<NamedTempFile>,
    /// How much of `stdout` has been passed on.
    bytes_seen: u64,
}

pub struct JobOutput {
    pub status: ExitStatus,
    pub stdout: String,
    stderr: String,
}

impl Launcher {
    pub fn new(course: &Path) -> Result<Self> {
        Ok(Self {
            grader: std::env::current_exe().context("cannot find the grader's own program")?,
            course: course.into(),
        })
    }

    /// Runs a command and waits for it. It stays in this process group, as only that may read the keys.
    pub fn run_on_terminal(&self, words: &[&str]) -> Result<ExitStatus> {
        let mut command = Command::new(&self.grader);
        let status = command.args(words).current_dir(&self.course).status();
        status.with_context(|| format!("cannot run {}; was it moved?", self.grader.display()))
    }

    /// Starts a command in the background, which lays its text out for this width.
    pub fn start(&self, words: &[&str], width: usize) -> Result<ChildJob> {
        self.start_with(words, width, None)
    }

    /// Starts a check, which also tells the line to work on.
    pub fn start_check(&self, words: &[&str], width: usize) -> Result<ChildJob> {
        self.start_with(words, width, Some(temporary_file()?))
    }

    fn start_with(
        &self,
        words: &[&str],
        width: usize,
        place: Option<NamedTempFile>,
    ) -> Result<ChildJob> {
        let stdout = temporary_file()?;
        let stderr = temporary_file()?;
        let mut command = Command::new(&self.grader);
        command.args(words);
        if let Some(place) = &place {
            command.arg("--place-file").arg(place.path());
        }
        command
            .current_dir(&self.course)
            .env("COLUMNS", width.to_string())
            // The screen drops the colours where they are not wanted.
            .env("CLICOLOR_FORCE", "1")
            .env_remove("NO_COLOR")
            .env("CARGO_TERM_COLOR", "never")
            .stdin(Stdio::null())
            .stdout(stdout.reopen()?)
            .stderr(stderr.reopen()?);
        let child = interruption::start_delegate(&mut command).with_context(|| {
            let grader = self.grader.display();
            let course = self.course.display();
            format!("cannot run {grader} in {course}; was one of them moved?")
        })?;
        Ok(ChildJob {
            child,
            stdout,
            stderr,
            place,
            bytes_seen: 0,
        })
    }
}

fn temporary_file() -> Result<NamedTempFile> {
    NamedTempFile::new().context("cannot make a temporary file")
}

/// Opens the file anew by its name, so that the position at which the child writes stays.
fn read(file: &NamedTempFile) -> Result<String> {
    Ok(String::from_utf8_lossy(&std::fs::read(file)?).into())
}

impl ChildJob {
    /// Returns all that the command has printed, if there is more than last time.
    pub fn news(&mut self) -> Result<Option<String>> {
        let bytes = self.stdout.as_file().metadata()?.len();
        let bytes_before = std::mem::replace(&mut self.bytes_seen, bytes);
        (bytes > bytes_before)
            .then(|| read(&self.stdout))
            .transpose()
    }

    /// The line that the check's latest report points to, if it points to any.
    pub fn place(&self) -> Option<Location> {
        serde_json::from_str(&read(self.place.as_ref()?).ok()?).ok()
    }

    pub fn finished(&mut self) -> Result<Option<JobOutput>> {
        let Some(status) = self.child.try_wait()? else {
            return Ok(None);
        };
        Ok(Some(JobOutput {
            status,
            stdout: read(&self.stdout)?,
            stderr: read(&self.stderr)?,
        }))
    }
}

impl Drop for ChildJob {
    fn drop(&mut self) {
        interruption::stop_delegate(&mut self.child);
    }
}

impl JobOutput {
    /// Returns all that the command wrote, with its errors first.
    pub fn text(&self) -> String {
        match self.status.code() {
            Some(_) => format!("{}{}", self.stderr, self.stdout),
            None => format!("It was ended ({}). Press c to try again.\n", self.status),
        }
    }
}
