//! Runs the search for the faulty line on one wrong answer, and counts how often it is right.

use crate::files;
use crate::process;
use crate::reports::{CaseReport, Place, Report, Status};
use crate::table::{Figure, Row};
use anyhow::{Context, Result};
use std::path::Path;
use std::time::Duration;

/// What `check` made of one wrong answer.
pub struct Searched {
    pub compiles: bool,
    pub passes: bool,
    /// Whether a call ran out of time or memory, so that `cargo test` might never end.
    pub is_stopped: bool,
    pub first_suspect: Option<Place>,
    /// The lines that the findings of the first failure point at.
    pub lines_of_findings: Vec<Place>,
    pub time: Duration,
}

/// The code is in the handout already. What a student would read is kept under `name`.
pub fn search(grader: &Path, handout: &Path, exercise: &str, name: &str) -> Result<Searched> {
    let check = |flags: &[&str]| {
        let mut command = process::command(grader, handout);
        let run = process::run(command.args(["check", exercise]).args(flags))?;
        run.require(matches!(run.code, Some(0 | 1)), "give a verdict")?;
        anyhow::Ok(run)
    };
    check(&["--no-locate"])?;
    let searched = check(&["--format", "json"])?;
    // Both are remembered now, but a panic or a timeout is run again, and that is not the search.
    let again = check(&[])?;
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("feedback/{name}.txt"));
    files::write(&kept, &again.stdout)?;
    let mut report: Report = serde_json::from_str(&searched.stdout)?;
    let report = report.exercises.pop().context("the report is empty")?;
    let is_stopped =
        |case: &CaseReport| matches!(case.status, Status::TimedOut | Status::OutOfMemory);
    let first_failure = (report.cases.iter()).find(|case| case.status != Status::Passed);
    let findings = first_failure.iter().flat_map(|case| &case.failure.findings);
    Ok(Searched {
        lines_of_findings: Vec::from_iter(findings.filter_map(|finding| finding.location.clone())),
        compiles: report.compile_errors.is_empty(),
        passes: searched.code == Some(0),
        is_stopped: report.cases.iter().any(is_stopped),
        first_suspect: report
            .cases
            .into_iter()
            .flat_map(|case| case.suspects)
            .next(),
        time: searched.time.saturating_sub(again.time),
    })
}

#[derive(Default)]
pub struct Tally {
    right: usize,
    wrong: usize,
    all: usize,
}

impl Tally {
    /// `is_faulty` is asked of the first suspect.
    pub fn add(&mut self, name: &str, searched: &Searched, is_faulty: impl Fn(&Place) -> bool) {
        self.all += 1;
        let word = match searched.first_suspect.as_ref().map(is_faulty) {
            Some(true) => {
                self.right += 1;
                "a faulty line"
            }
            Some(false) => {
                self.wrong += 1;
                "a false line"
            }
            None => "no line",
        };
        eprintln!("{name}: {word}, in {:.2?}", searched.time);
    }

    pub fn rows(&self, name: &'static str) -> Vec<Row> {
        let row = |work: &str, some, all| Row {
            name,
            work: work.into(),
            figure: Figure::Share(some, all),
            target: None,
        };
        vec![
            row("the first suspect is a faulty line", self.right, self.all),
            row("false, of those named", self.wrong, self.right + self.wrong),
        ]
    }
}
