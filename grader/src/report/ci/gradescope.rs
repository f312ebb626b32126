//! `--format gradescope`: its `results.json`, with one test for each group of cases.

use super::scoresheet::{Scoresheet, Test};
use super::{Check, shared};
use serde::Serialize;
use serde_json::{Value as Json, json};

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

pub(super) fn render(check: &Check) -> String {
    match check.verdicts {
        Ok(verdicts) => results(
            &Scoresheet::of(verdicts, &check.rubrics()),
            Visibility::default(),
        ),
        // Any number would pass for a grade, and Gradescope requires a score or tests.
        Err(fault) => shared::json(&json!({
            "output": shared::fault_text(fault),
            "output_format": "text",
            "stdout_visibility": Visibility::Hidden,
            "extra_data": { "complete": false },
        })),
    }
}

/// `hidden_results` is for the tests of hidden groups. A group that staff mark is only in the
/// notes, as Gradescope adds its own questions for those to this score.
pub(crate) fn results(sheet: &Scoresheet, hidden_results: Visibility) -> String {
    let mut notes = sheet.notes();
    if hidden_results != Visibility::Visible && sheet.tests.iter().any(|test| test.hidden) {
        let note = "Hidden cases carry points too. Their results are not shown on submission.";
        notes.push(note.into());
    }
    let tests = sheet.tests.iter().map(|test| entry(test, hidden_results));
    shared::json(&json!({
        "score": sheet.score(),
        "output": notes.join("\n\n"),
        // The default for `output` is HTML, in which `Vec<u8>` is a tag.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": Visibility::Hidden,
        "extra_data": { "complete": true },
        "tests": Vec::from_iter(tests),
    }))
}

fn entry(test: &Test, hidden_results: Visibility) -> Json {
    json!({
        "name": test.name(),
        "score": test.score(),
        "max_score": test.in_max(),
        "status": if test.passed { "passed" } else { "failed" },
        "output": test.output,
        "visibility": if test.hidden { hidden_results } else { Visibility::Visible },
    })
}
