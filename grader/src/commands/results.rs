//! Where the result of `grader check` goes, and in which format.

use super::{Ending, describe, print};
use crate::judge::verdict::ExerciseVerdict;
use crate::report::unattended::{Checked, UNFINISHED};
use crate::report::{classroom50, github, gradescope, json, junit, terminal};
use crate::support::files;
use anyhow::{Context, Result, anyhow, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Destination {
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write the report to this file, and show it as text too
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Github,
    Gradescope,
    Classroom50,
}

pub enum Finished {
    Fresh(Marked),
    /// It has no verdicts, so it serves only [`Destination::is_only_for_a_person`].
    Remembered(Shown),
}

/// What an earlier run showed.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Shown {
    pub text: String,
    pub passed: bool,
}

pub struct Marked {
    pub verdicts: Vec<ExerciseVerdict>,
    /// The report for a terminal.
    pub text: String,
    pub course_root: PathBuf,
}

impl Marked {
    pub fn passed(&self) -> bool {
        self.verdicts.iter().all(ExerciseVerdict::passed)
    }
}

impl Destination {
    /// Whether only a person reads the result.
    pub fn is_only_for_a_person(&self) -> bool {
        self.format == Format::Text
            && self.output.is_none()
            && std::env::var_os("GITHUB_ACTIONS").is_none()
    }

    fn shows_text(&self) -> bool {
        self.output.is_some() || matches!(self.format, Format::Text | Format::Github)
    }

    /// Runs `check`, and leaves a valid result however that ends.
    pub fn deliver(&self, check: impl FnOnce() -> Result<Finished>) -> Result<Ending> {
        self.write_unfinished()?;
        match check().map_err(|error| self.deliver_fault(error))? {
            Finished::Remembered(Shown { text, passed }) => {
                print(&text)?;
                Ok(Ending::passed(passed))
            }
            Finished::Fresh(marked) => {
                if self.shows_text() {
                    print(&self.for_log(&marked.text))?;
                }
                self.send(Ok(&marked.verdicts), &marked.text, &marked.course_root)?;
                Ok(Ending::passed(marked.passed()))
            }
        }
    }

    /// After a kill, an earlier run's result must not pass for this one's.
    fn write_unfinished(&self) -> Result<()> {
        let Some(path) = &self.output else {
            return Ok(());
        };
        let is_source = (path.extension()).is_some_and(|end| end == "rs" || end == "toml");
        ensure!(
            !path.exists() || (path.is_file() && !is_source),
            "--output would replace {}, which is no report; name a new file",
            path.display()
        );
        let unfinished = self.document(Err(UNFINISHED), UNFINISHED, "".as_ref());
        files::write(path, unfinished)
    }

    fn deliver_fault(&self, error: anyhow::Error) -> anyhow::Error {
        let fault = terminal::plain(&describe(&error));
        let is_for_ci = !matches!(self.format, Format::Text | Format::Json);
        if is_for_ci || self.output.is_some() {
            // The first fault is the one to report.
            let _ = self.send(Err(&fault), &fault, "".as_ref());
        }
        match self.for_log(&fault) {
            safe if safe == fault => error,
            safe => anyhow!("{}", safe.trim_start_matches("error: ").trim_end()),
        }
    }

    fn for_log(&self, text: &str) -> String {
        match self.is_only_for_a_person() {
            true => text.into(),
            false => github::defuse(text),
        }
    }

    fn send(&self, checked: Checked, text: &str, course_root: &Path) -> Result<()> {
        match &self.output {
            Some(path) => files::write(path, self.document(checked, text, course_root))?,
            None if self.format == Format::Text => {}
            None => print(&self.document(checked, text, course_root))?,
        }
        let summary = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
        if let (Format::Github, Some(path)) = (self.format, summary) {
            let file = std::fs::File::options()
                .create(true)
                .append(true)
                .open(&path);
            file.and_then(|mut file| write!(file, "\n{}", github::summary(checked)))
                .with_context(|| format!("cannot write the step summary {}", path.display()))?;
        }
        Ok(())
    }

    fn document(&self, checked: Checked, text: &str, course_root: &Path) -> String {
        match self.format {
            Format::Text => self.for_log(&terminal::plain(text)),
            Format::Json => json::render(checked),
            Format::Junit => junit::render(checked),
            Format::Github => github::annotations(checked, &within_repository(course_root)),
            Format::Gradescope => gradescope::render(checked),
            Format::Classroom50 => classroom50::render(checked),
        }
    }
}

/// Annotations name files from the repository's root, and the course may lie deeper.
fn within_repository(course_root: &Path) -> PathBuf {
    let within = || {
        let repository = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize();
        let course = course_root.canonicalize().ok()?;
        Some(course.strip_prefix(repository.ok()?).ok()?.to_owned())
    };
    within().unwrap_or_default()
}
