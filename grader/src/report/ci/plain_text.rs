//! Failures as plain text of bounded length, and other text that is safe to give to a CI service.

use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use crate::report::terminal::{self, Layout};
use crate::report::wording;
use crate::support::words::{join, printable, shorten};
use serde::Serialize;

/// The columns that text is laid out for, as there is no terminal to ask.
pub const WIDTH: usize = 100;

/// The limit for one failure, so that a long one cannot push the others past a platform's limit.
const MAX_CHARS: usize = 8_000;
const MAX_COMPILE_ERRORS: usize = 3;

/// Spells out the control characters of anyone's text, and bounds its length.
pub fn bounded(text: &str) -> String {
    shorten(&printable(text.trim_end()), MAX_CHARS)
}

/// Tells a student of a fault of the course or the machine.
pub fn not_graded(fault: &str) -> String {
    bounded(&format!(
        "Not graded. This is no verdict on the code: if it happens again, tell the course's \
         staff.\n\n{fault}"
    ))
}

/// Says in one line what became of a case.
pub fn headline(case: &CaseVerdict) -> String {
    printable(&format!("{} {}", case.function, wording::headline(case)))
}

/// Draws a failure as the terminal shows it, without colour.
pub fn drawing(verdict: &ExerciseVerdict, case: &CaseVerdict) -> String {
    let layout = Layout {
        width: WIDTH,
        blocks: verdict.blocks,
    };
    terminal::plain(&terminal::failure::render(case, layout))
}

/// Says why a case fails. The compiler's errors go with an exercise's first case alone.
pub fn explanation(verdict: &ExerciseVerdict, case: &CaseVerdict) -> String {
    let is_first = std::ptr::eq(case, &verdict.cases[0]);
    bounded(&match &verdict.compile_failure {
        Some(failure) if is_first => {
            let errors = failure.errors.iter().take(MAX_COMPILE_ERRORS);
            let errors = errors.map(|error| error.with_advice().trim_end().to_owned());
            let errors = join(errors, "\n\n");
            format!("{} does not compile.\n\n{errors}", failure.folder)
        }
        Some(failure) => format!(
            "{} does not compile. The errors are with this exercise's first test.",
            failure.folder
        ),
        None if case.failure().is_some() => drawing(verdict, case),
        None => headline(case),
    })
}

/// Makes a Markdown code block, whose fence is longer than any run of backticks in the text.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}

/// Writes JSON that is safe to print in a log, where Actions obeys `##[` anywhere in a line.
pub fn json(document: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(document).expect("a report has only plain data");
    json_for_log(&text) + "\n"
}

/// Does the same for JSON that is written already.
pub fn json_for_log(json: &str) -> String {
    json.replace("##[", "##\\u005b")
}
