//! Where the result of `grader check` goes, and in which format.

use crate::commands::{Ending, describe, print};
use crate::course::Course;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::{CheckReport, ReportFormat, github};
use crate::report::rubrics::Rubrics;
use crate::report::terminal;
use crate::support::files;
use anyhow::{Context, Result, anyhow, ensure};
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

const UNFINISHED: &str = "The grader was stopped before it finished.";

#[derive(clap::Args)]
pub struct ReportDestination {
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Write the report to this file, and show it as text too
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub struct FinishedCheck {
    pub course: Course,
    pub verdicts: Vec<ExerciseVerdict>,
    pub rubrics: Rubrics,
    /// The report for a terminal.
    pub text: String,
    /// How much of `text` has been given to [`ReportDestination::show`] already.
    pub printed_bytes: usize,
}

impl ReportDestination {
    /// Runs `check`, and leaves a valid report however that ends.
    pub fn deliver(&self, check: impl FnOnce() -> Result<FinishedCheck>) -> Result<Ending> {
        self.write_unfinished()?;
        let finished = check().map_err(|error| self.deliver_fault(error))?;
        self.show(&finished.text[finished.printed_bytes..])?;
        let report = CheckReport {
            verdicts: &finished.verdicts,
            rubrics: &finished.rubrics,
            text: &finished.text,
            course_root: &finished.course.root,
            read_api: &|id| Some(finished.course.read_outline(id).ok()?.api),
        };
        self.send(|| self.format.render(&report))?;
        self.add_to_job_summary(|| github::summary(report.verdicts, report.rubrics))?;
        let all_pass = finished.verdicts.iter().all(ExerciseVerdict::passed);
        Ok(Ending::passed(all_pass))
    }

    /// Prints whole lines of the report for a terminal, unless another format goes there.
    pub fn show(&self, text: &str) -> Result<()> {
        if self.output.is_some() || self.format.mixes_with_text() {
            print(&self.safe_for_log(text))?;
        }
        Ok(())
    }

    pub fn is_text(&self) -> bool {
        self.format == ReportFormat::Text
    }

    /// Whether an editor reads the messages as they come.
    pub fn is_editor(&self) -> bool {
        self.format == ReportFormat::CargoJson && self.output.is_none()
    }

    pub fn is_grade(&self) -> bool {
        self.format.is_grade()
    }

    /// After a kill, an earlier run's report must not pass for this one's.
    fn write_unfinished(&self) -> Result<()> {
        let Some(path) = &self.output else {
            return Ok(());
        };
        let is_source = path
            .extension()
            .is_some_and(|extension| extension == "rs" || extension == "toml");
        ensure!(
            !path.exists() || (path.is_file() && !is_source),
            "--output would replace {}, which is no report; name a new file",
            path.display()
        );
        files::write(path, self.format.render_fault(UNFINISHED))
    }

    /// Leaves a report of the fault where one is expected, and returns the error to print.
    fn deliver_fault(&self, error: anyhow::Error) -> anyhow::Error {
        let fault = terminal::plain(&describe(&error));
        if self.format.is_for_ci() || self.output.is_some() {
            // If this fails too, the first fault is still the one to tell of.
            let _ = self
                .send(|| self.format.render_fault(&fault))
                .and_then(|()| self.add_to_job_summary(|| github::summary_of_fault(&fault)));
        }
        let safe = self.safe_for_log(&fault);
        if safe == fault {
            return error;
        }
        anyhow!("{}", safe.trim_start_matches("error: ").trim_end())
    }

    fn safe_for_log(&self, text: &str) -> String {
        let is_only_for_a_person =
            self.is_text() && self.output.is_none() && std::env::var_os("GITHUB_ACTIONS").is_none();
        if is_only_for_a_person {
            text.into()
        } else {
            github::defuse(text)
        }
    }

    fn send(&self, report: impl FnOnce() -> String) -> Result<()> {
        match &self.output {
            Some(path) => files::write(path, report()),
            // The text has been shown already.
            None if self.is_text() => Ok(()),
            None => print(&report()),
        }
    }

    /// GitHub Actions names a file, whose Markdown it shows on the job's page.
    fn add_to_job_summary(&self, markdown: impl FnOnce() -> String) -> Result<()> {
        if self.format == ReportFormat::Github
            && let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY")
            && !path.is_empty()
        {
            let file = File::options().create(true).append(true).open(&path);
            file.and_then(|mut file| write!(file, "\n{}", markdown()))
                .with_context(|| format!("cannot write the step summary {}", path.display()))?;
        }
        Ok(())
    }
}
