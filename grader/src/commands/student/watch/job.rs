//! Another `grader` command, run as a child.

use crate::confine::interruption;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use tempfile::NamedTempFile;

pub struct Launcher {
    grader: PathBuf,
    course: PathBuf,
}

/// Dropping it cancels it, with all that it has started.
pub struct Job {
    child: Child,
    /// Files, as a pipe would fill up and hold the child.
    stdout: NamedTempFile,
    stderr: NamedTempFile,
    /// How much of `stdout` has been passed on.
    seen: u64,
}

pub struct Finished {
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

    /// Waits for it. It stays in this process group, as only that may read the keys.
    pub fn run_on_terminal(&self, words: &[&str]) -> Result<ExitStatus> {
        let mut command = Command::new(&self.grader);
        let status = command.args(words).current_dir(&self.course).status();
        status.with_context(|| format!("cannot run {}; was it moved?", self.grader.display()))
    }

    pub fn start(&self, words: &[&str], width: usize) -> Result<Job> {
        let file = || NamedTempFile::new().context("cannot make a temporary file");
        let (stdout, stderr) = (file()?, file()?);
        let mut command = Command::new(&self.grader);
        command
            .args(words)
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
            let (grader, course) = (self.grader.display(), self.course.display());
            format!("cannot run {grader} in {course}; was one of them moved?")
        })?;
        Ok(Job {
            child,
            stdout,
            stderr,
            seen: 0,
        })
    }
}

/// By its name, so that the position at which the child writes stays.
fn read(file: &NamedTempFile) -> Result<String> {
    Ok(String::from_utf8_lossy(&std::fs::read(file)?).into())
}

impl Job {
    /// All that it has printed, if there is more than last time.
    pub fn news(&mut self) -> Result<Option<String>> {
        let before = std::mem::replace(&mut self.seen, self.stdout.as_file().metadata()?.len());
        (self.seen > before).then(|| read(&self.stdout)).transpose()
    }

    pub fn finished(&mut self) -> Result<Option<Finished>> {
        let Some(status) = self.child.try_wait()? else {
            return Ok(None);
        };
        Ok(Some(Finished {
            status,
            stdout: read(&self.stdout)?,
            stderr: read(&self.stderr)?,
        }))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        interruption::stop_delegate(&mut self.child);
    }
}

impl Finished {
    /// All that it wrote, errors first.
    pub fn text(&self) -> String {
        match self.status.code() {
            Some(_) => format!("{}{}", self.stderr, self.stdout),
            None => format!("It was ended ({}). Press c to try again.\n", self.status),
        }
    }
}
