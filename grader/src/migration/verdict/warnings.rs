//! Converts stored messages of the compiler, and the lines that were stored in their form.
//!
//! A suspect line and the line of a panic were warnings with codes of their own, and all but their
//! file and line number was kept only as a drawing.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use textwrap::core::display_width;

/// What stood between the compiler's drawing and the grader's advice.
const ADVICE: &str = "\nadvice: ";
/// Words and codes of the errors that a faulty machine could give for right code.
const DOUBTFUL_WORDS: [&str; 2] = ["the compiler could not finish with this code", "(os error"];
const DOUBTFUL_CODES: [&str; 6] = ["E0460", "E0461", "E0463", "E0464", "E0514", "E0786"];
/// A drawing has this in place of a tab.
const DRAWN_TAB: &str = "    ";

/// Each slip, with the words that were stored for it.
const SLIPS: &[(&str, &str)] = &[
    ("range", "this range starts or stops too early or too late"),
    ("direction", "this loop takes its items in the wrong order"),
    (
        "nesting",
        "this loop and the next visit things in the wrong order",
    ),
    ("comparison", "this comparison is not the right one"),
    (
        "condition",
        "this condition does not hold just when it should",
    ),
    ("condition_lacks", "this condition overlooks a case"),
    ("calculation", "this does not give the value that is needed"),
    ("index", "this does not pick the right item"),
    ("value", "this is not the right value here"),
    ("start", "this is not the right value to start with"),
    ("variable", "this is not the one that is needed here"),
    ("order", "these are mixed up"),
    ("call", "this call does not do what is needed here"),
    ("assignment", "this does not leave the right value behind"),
    (
        "overwritten",
        "this writes over a value that is still needed",
    ),
    (
        "nothing_stored",
        "this works something out, and nothing keeps it",
    ),
    (
        "too_much",
        "this does something that should not happen here",
    ),
    ("exit", "this leaves, or goes on, at the wrong time"),
    ("branch", "this does not run just when it should"),
    ("misplaced", "this runs at the wrong time"),
    ("never_reset", "this keeps its old value for too long"),
    (
        "missing_in_loop",
        "something is missing before this loop starts again",
    ),
    ("missing_here", "something is missing around here"),
    ("missing_case", "some input needs care before this is done"),
    (
        "unfinished",
        "this is still to be written, or to be removed",
    ),
    ("unclear", "something is wrong here"),
];

#[derive(Deserialize)]
pub struct OldDiagnostic {
    is_error: bool,
    /// It is empty if there is none.
    code: String,
    message: String,
    rendered: String,
    locations: Vec<Json>,
}

/// The warnings of one failure, sorted by what they are.
#[derive(Default)]
pub struct SortedWarnings {
    pub of_compiler: Vec<Json>,
    pub suspects: Vec<Json>,
    pub panic_line: Option<Json>,
}

impl SortedWarnings {
    pub fn of(warnings: &[OldDiagnostic]) -> Result<Self> {
        let mut sorted = Self::default();
        for warning in warnings {
            match warning.code.as_str() {
                "suspect" => sorted.suspects.extend(warning.suspect()?),
                "panic" => sorted.panic_line = warning.marked_line(),
                _ => sorted.of_compiler.push(warning.upgrade()),
            }
        }
        Ok(sorted)
    }
}

impl OldDiagnostic {
    pub fn upgrade(&self) -> Json {
        let (rendered, advice) = match self.rendered.trim_end().rsplit_once(ADVICE) {
            Some((drawing, advice)) => (drawing, Some(advice)),
            None => (self.rendered.as_str(), None),
        };
        // The error of a driver or a test had a code of the grader's in place of its own.
        let has_code = !self.code.is_empty() && !self.code.starts_with("grader::");
        let is_doubtful = DOUBTFUL_CODES.contains(&self.code.as_str())
            || DOUBTFUL_WORDS
                .iter()
                .any(|words| self.message.contains(words));
        json!({
            "is_error": self.is_error,
            "code": has_code.then_some(&self.code),
            "message": self.message,
            "rendered": rendered,
            "locations": self.locations,
            "column": self.column(),
            "advice": advice,
            "is_doubtful": is_doubtful,
        })
    }

    fn suspect(&self) -> Result<Option<Json>> {
        let known = SLIPS.iter().find(|(_, words)| *words == self.message);
        let (slip, _) =
            known.with_context(|| format!("no release wrote this of a line: {}", self.message))?;
        Ok(self
            .marked_line()
            .map(|line| json!({ "line": line, "slip": slip, "blame": "whole" })))
    }

    /// The column in the drawing's line ` --> file:line:column`, counted from 1.
    fn column(&self) -> Option<usize> {
        let mut lines = self.rendered.lines();
        let place = lines.find_map(|line| line.trim_start().strip_prefix("--> "))?;
        place.rsplit(':').next()?.parse().ok()
    }

    /// Reads the line of code and its underline, with which the drawing ends. The student's code
    /// shaped the drawing, so one that cannot be read costs only this line, and not the verdict.
    fn marked_line(&self) -> Option<Json> {
        let drawing: Vec<&str> = self.rendered.lines().collect();
        let [.., code, underline] = drawing[..] else {
            return None;
        };
        let code = after_margin(code)?;
        let underline = after_margin(underline)?;
        let start = byte_at_width(code, underline.find('^')?);
        let end = byte_at_width(code, underline.len());
        let before = with_length(&code[..start], self.column()?.saturating_sub(1));
        Some(json!({
            "location": self.locations.first()?,
            "text": before.clone() + &code[start..],
            "marked": { "start": before.len(), "end": before.len() + end - start },
        }))
    }
}

/// What follows the line number and the bar in a line of a drawing.
fn after_margin(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once('|')?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

/// The first byte of `text` that is drawn at least this many columns from its start.
fn byte_at_width(text: &str, width: usize) -> usize {
    let mut drawn = 0;
    for (byte, character) in text.char_indices() {
        if drawn >= width {
            return byte;
        }
        drawn += display_width(character.encode_utf8(&mut [0; 4]));
    }
    text.len()
}

/// Gives the drawn start of a line the number of characters that it had, so that the mark keeps
/// its column. A drawing is longer if it has widened tabs, and shorter if it has left out the start
/// of a long line. That start is lost, and the next drawing leaves it out again.
fn with_length(drawn: &str, characters: usize) -> String {
    let length = drawn.chars().count();
    let tabs = length.saturating_sub(characters) / (DRAWN_TAB.len() - 1);
    ".".repeat(characters.saturating_sub(length)) + &drawn.replacen(DRAWN_TAB, "\t", tabs)
}
