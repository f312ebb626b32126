//! Where the result of `grader check` goes, and in which format.

use crate::commands::{Ending, describe, print};
use crate::course::Course;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::shared::UNFINISHED;
use crate::report::ci::{Check, FORMATS, Format, GITHUB, JSON, TEXT, github};
use crate::report::terminal;
use crate::support::files;
use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::PossibleValue;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Destination {
    /// How to write the report
    #[arg(long, value_enum, default_value_t = TEXT)]
    format: Format,
    /// Write the report to this file, and show it as text too
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl clap::ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        FORMATS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name))
    }
}

pub struct Finished {
    pub course: Course,
    pub verdicts: Vec<ExerciseVerdict>,
    /// The report for a terminal.
    pub text: String,
    /// How many of its bytes have been given to [`Destination::show`].
    pub shown: usize,
}

impl Destination {
    /// Runs `check`, and leaves a valid result however that ends.
    pub fn deliver(&self, check: impl FnOnce() -> Result<Finished>) -> Result<Ending> {
        self.write_unfinished()?;
        let finished = check().map_err(|error| self.deliver_fault(error))?;
        self.show(&finished.text[finished.shown..])?;
        self.send(&Check {
            verdicts: Ok(&finished.verdicts),
            text: &finished.text,
            course: Some(&finished.course),
        })?;
        Ok(Ending::passed(
            finished.verdicts.iter().all(ExerciseVerdict::passed),
        ))
    }

    /// Prints whole lines of the report for a terminal, unless another format goes there.
    pub fn show(&self, text: &str) -> Result<()> {
        match self.output.is_some() || [TEXT, GITHUB].contains(&self.format) {
            true => print(&self.for_log(text)),
            false => Ok(()),
        }
    }

    pub fn is_text(&self) -> bool {
        self.format == TEXT
    }

    pub fn is_grade(&self) -> bool {
        self.format.is_grade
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
        files::write(path, (self.format.render)(&Check::fault(UNFINISHED)))
    }

    fn deliver_fault(&self, error: anyhow::Error) -> anyhow::Error {
        let fault = terminal::plain(&describe(&error));
        let is_for_ci = ![TEXT, JSON].contains(&self.format);
        if is_for_ci || self.output.is_some() {
            // The first fault is the one to report.
            let _ = self.send(&Check::fault(&fault));
        }
        match self.for_log(&fault) {
            safe if safe == fault => error,
            safe => anyhow!("{}", safe.trim_start_matches("error: ").trim_end()),
        }
    }

    fn for_log(&self, text: &str) -> String {
        let is_only_for_a_person = self.format == TEXT
            && self.output.is_none()
            && std::env::var_os("GITHUB_ACTIONS").is_none();
        match is_only_for_a_person {
            true => text.into(),
            false => github::defuse(text),
        }
    }

    fn send(&self, check: &Check) -> Result<()> {
        match &self.output {
            Some(path) => files::write(path, (self.format.render)(check))?,
            None if self.format == TEXT => {}
            None => print(&(self.format.render)(check))?,
        }
        let summary = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
        if let Some(path) = summary.filter(|_| self.format == GITHUB) {
            let text = github::summary(check.verdicts, &check.rubrics());
            let file = std::fs::File::options()
                .create(true)
                .append(true)
                .open(&path);
            file.and_then(|mut file| write!(file, "\n{text}"))
                .with_context(|| format!("cannot write the step summary {}", path.display()))?;
        }
        Ok(())
    }
}
