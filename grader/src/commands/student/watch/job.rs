//! Another `grader` command, run as a child.

use crate::confine::interruption;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

pub struct Launcher {
    grader: PathBuf,
    course: PathBuf,
}

/// Dropping it cancels it, with all that it has started.
pub struct Job {
    child: Child,
    /// Files, as a pipe would fill up and hold the child.
    stdout: File,
    stderr: File,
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

    pub fn start(&self, words: &[&str], width: usize) -> Result<Job> {
        let file = || tempfile::tempfile().context("cannot make a temporary file");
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
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        let child = interruption::start_delegate(&mut command).with_context(|| {
            let (grader, course) = (self.grader.display(), self.course.display());
            format!("cannot run {grader} in {course}; was one of them moved?")
        })?;
        Ok(Job {
            child,
            stdout,
            stderr,
        })
    }
}

impl Job {
    pub fn finished(&mut self) -> Result<Option<Finished>> {
        let Some(status) = self.child.try_wait()? else {
            return Ok(None);
        };
        let read = |file: &mut File| -> Result<String> {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.read_to_end(&mut bytes)?;
            Ok(String::from_utf8_lossy(&bytes).into())
        };
        Ok(Some(Finished {
            status,
            stdout: read(&mut self.stdout)?,
            stderr: read(&mut self.stderr)?,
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
