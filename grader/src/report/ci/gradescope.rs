//! `--format gradescope`: its `results.json`, with one test for each group of cases.

use super::plain_text;
use super::scoresheet::{ScoredTest, Scoresheet};
use serde::Serialize;
use serde_json::{Value as Json, json};

/// When students see a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum TestVisibility {
    Visible,
    AfterDueDate,
    #[default]
    AfterPublished,
    Hidden,
}

/// There is no score, as any number would pass for a grade. Gradescope requires a score or tests,
/// and so shows that the grader has failed.
pub(super) fn render_fault(fault: &str) -> String {
    plain_text::json(&json!({
        "output": plain_text::not_graded(fault),
        "output_format": "text",
        "stdout_visibility": TestVisibility::Hidden,
        "extra_data": { "complete": false },
    }))
}

/// `hidden_results` is for the tests of hidden groups. A group that staff mark is only in the
/// notes, as Gradescope adds its own questions for those to this score.
pub(crate) fn results(sheet: &Scoresheet, hidden_results: TestVisibility) -> String {
    let mut notes = sheet.notes();
    if hidden_results != TestVisibility::Visible && sheet.tests.iter().any(|test| test.hidden) {
        let note = "Hidden cases carry points too. Their results are not shown on submission.";
        notes.push(note.into());
    }
    let tests = sheet
        .tests
        .iter()
        .map(|test| test_result(test, hidden_results));
    plain_text::json(&json!({
        "score": sheet.score(),
        "output": notes.join("\n\n"),
        // The default for `output` is HTML, in which `Vec<u8>` is a tag.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": TestVisibility::Hidden,
        "extra_data": { "complete": true },
        "tests": Vec::from_iter(tests),
    }))
}

fn test_result(test: &ScoredTest, hidden_results: TestVisibility) -> Json {
    json!({
        "name": test.name(),
        "score": test.score(),
        "max_score": test.in_max(),
        "status": if test.passed { "passed" } else { "failed" },
        "output": test.output,
        "visibility": if test.hidden { hidden_results } else { TestVisibility::Visible },
    })
}
