//! `--format gradescope`: its `results.json`, with one test for each group of cases.

use super::{Verdicts, shared};
use crate::course::id::ExerciseId;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::rubrics::Rubrics;
use serde::Serialize;

/// When students see a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    #[default]
    AfterPublished,
    Hidden,
}

#[derive(Default)]
pub struct Results {
    /// For the tests of hidden groups.
    hidden_results: Visibility,
    notes: Vec<String>,
    tests: Vec<Test>,
    is_incomplete: bool,
}

#[derive(Serialize)]
struct Test {
    name: String,
    score: u32,
    max_score: u32,
    status: Status,
    output: String,
    visibility: Visibility,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Passed,
    Failed,
}

pub fn render(verdicts: Verdicts, rubrics: &Rubrics) -> String {
    let mut results = Results::default();
    match verdicts {
        Ok(verdicts) => verdicts.iter().for_each(|verdict| results.add(verdict)),
        Err(fault) => {
            results.is_incomplete = true;
            results.note(&shared::fault_text(fault));
        }
    }
    results.note_staff_groups(rubrics);
    results.render()
}

impl Results {
    pub fn new(hidden_results: Visibility) -> Self {
        Self {
            hidden_results,
            ..Self::default()
        }
    }

    pub fn note(&mut self, note: &str) {
        self.notes.push(shared::bounded(note));
    }

    /// A note, as a test could only look passed or failed.
    pub(crate) fn note_staff_groups(&mut self, rubrics: &Rubrics) {
        if let Some(note) = shared::staff_note(rubrics) {
            self.note(&note);
        }
    }

    pub fn add(&mut self, verdict: &ExerciseVerdict) {
        for note in &verdict.notes {
            self.note(&format!("{}: {note}", verdict.step));
        }
        for group in shared::scored_groups(verdict) {
            self.tests.push(Test {
                name: group.name,
                score: group.score,
                max_score: group.max_score,
                status: match group.passed {
                    true => Status::Passed,
                    false => Status::Failed,
                },
                output: group.output,
                visibility: match group.hidden {
                    true => self.hidden_results,
                    false => Visibility::Visible,
                },
            });
        }
    }

    /// Gradescope has no score but a number, so the test's name says that this one is no grade.
    pub fn add_unmarked(&mut self, id: &ExerciseId, max_score: u32, why: &str) {
        self.is_incomplete = true;
        let why = shared::fault_text(why);
        self.add_zero(format!("{id}: not marked"), max_score, &why);
    }

    pub fn add_not_started(&mut self, id: &ExerciseId, max_score: u32, why: &str) {
        self.add_zero(format!("{id}: not started"), max_score, why);
    }

    /// One test for a whole exercise that was not run.
    fn add_zero(&mut self, name: String, max_score: u32, why: &str) {
        self.tests.push(Test {
            name,
            score: 0,
            max_score,
            status: Status::Failed,
            output: why.into(),
            visibility: Visibility::Visible,
        });
    }

    pub fn render(mut self) -> String {
        if self.is_incomplete && !self.tests.is_empty() {
            let warning = "Some exercises are not graded, so this score is incomplete.";
            self.notes.insert(0, warning.into());
        }
        let is_withheld = |test: &Test| test.visibility != Visibility::Visible;
        if self.tests.iter().any(is_withheld) {
            self.note("Hidden cases carry points too. Their results are not shown on submission.");
        }
        shared::json(&serde_json::json!({
            "score": self.tests.iter().map(|test| test.score).sum::<u32>(),
            "output": self.notes.join("\n\n"),
            // The default for `output` is HTML, in which `Vec<u8>` is a tag.
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "stdout_visibility": Visibility::Hidden,
            "extra_data": { "complete": !self.is_incomplete },
            "tests": self.tests,
        }))
    }
}
