//! Replays other people's code, and counts how much of it can be stepped through.

use crate::process;
use crate::table::{Figure, Row};
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Default, Deserialize)]
struct Recording {
    has_values: bool,
    notes: Vec<String>,
    steps: Vec<ReplayStep>,
}

#[derive(Deserialize)]
struct ReplayStep {
    function: String,
    values: BTreeMap<String, String>,
    #[serde(default)]
    unknown: Vec<String>,
}

#[derive(Default)]
pub struct Tally {
    stepped: usize,
    all: usize,
    /// The variables that show a value. Each variable counts once for its function.
    readable: usize,
    variables: usize,
}

impl Tally {
    /// The code is in the course already. It does not count unless it compiles.
    pub fn add(&mut self, grader: &Path, course: &Path, exercise: &str, name: &str) -> Result<()> {
        let mut command = process::command(grader, course);
        let run = process::run(command.args(["replay", exercise, "--format", "json"]))?;
        run.require(matches!(run.code, Some(0 | 1)), "give steps or a reason")?;
        if run.code == Some(1) && run.stderr.contains("error") {
            return Ok(());
        }
        let recording: Recording = serde_json::from_str(&run.stdout).unwrap_or_default();
        let mut variables = BTreeMap::new();
        for step in &recording.steps {
            for name in &step.unknown {
                variables.entry((&step.function, name)).or_insert(false);
            }
            for (name, text) in &step.values {
                let is_readable = !text.starts_with('<');
                *variables.entry((&step.function, name)).or_insert(false) |= is_readable;
            }
        }
        let readable = variables.values().filter(|&&shows| shows).count();
        let goes_otherwise = recording
            .notes
            .iter()
            .any(|note| note.starts_with("Unlike"));
        let is_stepped =
            recording.has_values && !goes_otherwise && (readable > 0 || variables.is_empty());
        let steps = recording.steps.len();
        let all = variables.len();
        let verdict = if is_stepped { "" } else { ", NOT stepped" };
        eprintln!("{name}: {steps} steps, {readable} of {all} variables{verdict}");
        self.all += 1;
        self.stepped += usize::from(is_stepped);
        self.readable += readable;
        self.variables += all;
        Ok(())
    }

    pub fn rows(&self, name: &'static str, what: &str) -> Vec<Row> {
        let row = |work: String, some, all| Row {
            name,
            work,
            figure: Figure::Share(some, all),
            target: None,
        };
        vec![
            row(
                format!("{what} that step with their variables"),
                self.stepped,
                self.all,
            ),
            row(
                "their variables whose values show".into(),
                self.readable,
                self.variables,
            ),
        ]
    }
}
