//! What the formats for CI share: failures as plain text, and text that is safe to print.

use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use crate::report::rubrics::Rubrics;
use crate::report::terminal::{self, Layout};
use crate::report::wording;
use crate::support::words::{join, printable, shorten};
use serde::Serialize;

/// The columns that text is laid out for, as no terminal says.
pub const WIDTH: usize = 100;
pub const UNFINISHED: &str = "The grader was stopped before it finished.";

/// For one failure, so that a long one cannot push the others past a platform's limit.
const MAX_CHARS: usize = 8_000;
const MAX_COMPILE_ERRORS: usize = 3;

/// Anyone's text without control characters, and of bounded length.
pub fn bounded(text: &str) -> String {
    shorten(&printable(text.trim_end()), MAX_CHARS)
}

pub fn fault_text(fault: &str) -> String {
    bounded(&format!(
        "Not graded. This is no verdict on the code: if it happens again, tell the course's staff.\n\n{fault}"
    ))
}

pub(super) fn staff_note(rubrics: &Rubrics) -> Option<String> {
    let lines = rubrics.lines().join("\n");
    (!lines.is_empty()).then(|| format!("Marked by staff, outside this score:\n{lines}"))
}

pub fn headline(case: &CaseVerdict) -> String {
    printable(&format!("{} {}", case.function, wording::headline(case)))
}

/// A failure as the terminal shows it, without colour.
pub fn drawing(verdict: &ExerciseVerdict, case: &CaseVerdict) -> String {
    let (width, blocks) = (WIDTH, verdict.blocks);
    terminal::plain(&terminal::failure::render(case, Layout { width, blocks }))
}

/// Why a case fails. The compiler's errors go with an exercise's first case alone.
pub fn explanation(verdict: &ExerciseVerdict, case: &CaseVerdict) -> String {
    let is_first = std::ptr::eq(case, &verdict.cases[0]);
    bounded(&match (&verdict.compile_failure, case.failure()) {
        (Some(failure), _) if is_first => {
            let errors = failure.errors.iter().take(MAX_COMPILE_ERRORS);
            let errors = join(
                errors.map(|error| error.with_advice().trim_end().to_owned()),
                "\n\n",
            );
            format!("{} does not compile.\n\n{errors}", failure.folder)
        }
        (Some(failure), _) => format!(
            "{} does not compile. The errors are with this exercise's first test.",
            failure.folder
        ),
        (None, Some(_)) => drawing(verdict, case),
        (None, None) => headline(case),
    })
}

/// A code block whose fence is longer than any run of backticks in it.
pub(super) fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}

/// JSON that is safe to print in a log: Actions obeys `##[` anywhere in a line.
pub fn json(document: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(document).expect("a report has only plain data");
    text.replace("##[", "##\\u005b") + "\n"
}
