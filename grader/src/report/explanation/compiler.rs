//! What the compiler said, without what would mislead a beginner.

use crate::build::CompileFailure;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::judge::verdict::ExerciseVerdict;
use crate::support::words::shorten;

const MAX_MESSAGE_LINES: usize = 40;
const MAX_LINE_CHARS: usize = 400;
const ADVICE_WIDTH: usize = 78;

/// What stands before the errors.
pub fn introduction(verdict: &ExerciseVerdict, failure: &CompileFailure) -> String {
    match failure.folder == verdict.folder {
        true => {
            "It does not compile. Start with the first error: the others may follow from it.".into()
        }
        false => format!("It uses {}, which does not compile.", failure.folder),
    }
}

/// The compiler's own words, as it lays them out.
pub fn lines(message: &Diagnostic) -> Vec<String> {
    let lines = for_a_beginner(message).take(MAX_MESSAGE_LINES);
    let mut lines = Vec::from_iter(lines.map(|line| shorten(line, MAX_LINE_CHARS)));
    if let Some(advice) = &message.advice {
        let layout = (textwrap::Options::new(ADVICE_WIDTH))
            .initial_indent("advice: ")
            .subsequent_indent("        ");
        let advice = shorten(advice, MAX_LINE_CHARS);
        lines.extend(
            textwrap::wrap(&advice, layout)
                .into_iter()
                .map(String::from),
        );
    }
    lines
}

/// For an error in the course's file, which the compiler's help would have the student change.
pub fn lines_without_help(message: &Diagnostic) -> Vec<String> {
    let mut all = lines(message);
    all.truncate(
        all.iter()
            .position(|line| line.starts_with("help:"))
            .unwrap_or(all.len()),
    );
    all
}

/// The lines of a message without those that mislead: notes on the standard library's own source,
/// and advice on how to silence a warning that points at a bug.
fn for_a_beginner(message: &Diagnostic) -> impl Iterator<Item = &str> {
    let mut parts: Vec<Vec<&str>> = Vec::new();
    for line in message.rendered.trim_end().lines() {
        let line = match message.is_error {
            true => line,
            false => line
                .split(" help: if this is intentional")
                .next()
                .unwrap_or(line),
        };
        match parts.last_mut() {
            Some(part) if !line.starts_with("help:") && !line.starts_with("note:") => {
                part.push(line)
            }
            _ => parts.push(vec![line]),
        }
    }
    let is_useful = |(number, part): &(usize, Vec<&str>)| {
        *number == 0 || (message.is_error && !part.iter().any(|line| line.contains("/rustc/")))
    };
    let lines = parts
        .into_iter()
        .enumerate()
        .filter(is_useful)
        .flat_map(|(_, part)| part);
    lines.filter(|line| !line.contains("= note: `#[warn("))
}
