//! The compiler's messages without what would mislead a beginner, and lines of the student's code
//! drawn as the compiler would draw them.

use crate::build::CompileFailure;
use crate::build::rustc::diagnostic::{Diagnostic, OwnershipPicture};
use crate::judge::suspect::{MarkedLine, Suspect};
use crate::judge::verdict::ExerciseVerdict;
use crate::support::words::shorten;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

const MAX_MESSAGE_LINES: usize = 40;
const MAX_LINE_CHARS: usize = 400;
const ADVICE_WIDTH: usize = 78;
const PICTURE_CODE_CHARS: usize = 42;
const MARKED_LINE_WIDTH: usize = 80;

/// Returns the sentence that stands before the errors.
pub fn introduction(verdict: &ExerciseVerdict, failure: &CompileFailure) -> String {
    if failure.folder == verdict.folder {
        "It does not compile. Start with the first error: the others may follow from it.".into()
    } else {
        format!("It uses {}, which does not compile.", failure.folder)
    }
}

/// Returns the compiler's own words as it lays them out, and then the grader's advice.
pub fn lines(message: &Diagnostic) -> Vec<String> {
    let mut lines: Vec<String> = lines_for_a_beginner(message)
        .take(MAX_MESSAGE_LINES)
        .map(|line| shorten(line, MAX_LINE_CHARS))
        .collect();
    lines.extend(
        message
            .picture
            .as_deref()
            .into_iter()
            .flat_map(picture_lines),
    );
    if let Some(advice) = &message.advice {
        let layout = textwrap::Options::new(ADVICE_WIDTH)
            .initial_indent("advice: ")
            .subsequent_indent("        ");
        let advice = shorten(advice, MAX_LINE_CHARS);
        let wrapped = textwrap::wrap(&advice, layout);
        lines.extend(wrapped.into_iter().map(String::from));
    }
    lines
}

/// Draws a variable's life between the numbers of the lines and their code.
fn picture_lines(OwnershipPicture { lifeline, code }: &OwnershipPicture) -> Vec<String> {
    let last = code.last().map_or(0, |&(line, _)| line);
    let digits = last.to_string().len();
    let texts = Vec::from_iter(
        code.iter()
            .map(|(_, text)| shorten(text.trim(), PICTURE_CODE_CHARS)),
    );
    let width = texts
        .iter()
        .map(|text| text.chars().count())
        .max()
        .unwrap_or(0);
    let mut lines = vec![format!("the life of `{}`:", lifeline.name)];
    for (position, (&(line, _), text)) in code.iter().zip(&texts).enumerate() {
        let sign = |line| lifeline.sign(line, last).unwrap_or(' ');
        if position > 0 && code[position - 1].0 + 1 < line {
            lines.push(format!("  {:digits$} {} …", "", sign(line - 1)));
        }
        let words = lifeline.words(line).unwrap_or_default();
        let drawn = format!("  {line:>digits$} {} {text:width$}  {words}", sign(line));
        lines.push(drawn.trim_end().into());
    }
    lines
}

/// This suits an error in the course's file, which the compiler's help would have the student change.
pub fn lines_without_help(message: &Diagnostic) -> Vec<String> {
    let lines = lines(message).into_iter();
    lines
        .take_while(|line| !line.starts_with("help:"))
        .collect()
}

/// Leaves out notes on the standard library's own source, guesses about syntax, and advice on how to
/// silence a warning that points at a bug.
fn lines_for_a_beginner(message: &Diagnostic) -> impl Iterator<Item = &str> {
    let mut lines: Vec<&str> = message.rendered.trim_end().lines().collect();
    if !message.is_error {
        for line in &mut lines {
            if let Some((kept, _)) = line.split_once(" help: if this is intentional") {
                *line = kept;
            }
        }
    }
    let starts_addition = |line: &str| line.starts_with("help:") || line.starts_with("note:");
    let mut sections = lines.chunk_by(|_, next| !starts_addition(next));
    let mut kept = sections.next().unwrap_or_default().to_vec();
    // The parser only guesses what was meant, and there is advice where the grader knows.
    let is_guesswork = message.code.is_none() && message.advice.is_some();
    for addition in sections.filter(|_| !is_guesswork) {
        if message.is_error && !addition.iter().any(|line| line.contains("/rustc/")) {
            kept.extend(addition);
        }
    }
    kept.into_iter()
        .filter(|line| !line.contains("= note: `#[warn("))
}

pub fn suspect_line(suspect: &Suspect) -> Vec<String> {
    marked_line(&suspect.line, "look here", &suspect.words())
}

pub fn panic_line(line: &MarkedLine) -> Vec<String> {
    marked_line(line, "note", "the panic comes from this line")
}

fn marked_line(line: &MarkedLine, label: &str, words: &str) -> Vec<String> {
    let snippet = Snippet::source(&line.text)
        .path(&line.location.file)
        .line_start(line.location.line as usize)
        .annotation(AnnotationKind::Primary.span(line.marked.clone()));
    let title = Level::NOTE.with_name(label).primary_title(words);
    let drawing = Renderer::plain()
        .term_width(MARKED_LINE_WIDTH)
        .render(&[Group::with_title(title).element(snippet)]);
    drawing.lines().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_beginner_sees_neither_the_standard_library_nor_how_to_silence_a_warning() {
        let rendered = "title\n  ^ help: if this is intentional, say so\n  = note: `#[warn(x)]` is on\n\
                        note: defined here\n --> /rustc/abc/vec.rs\nhelp: borrow it\n  + &\n";
        let mut message = Diagnostic {
            rendered: rendered.into(),
            ..Diagnostic::error(String::new())
        };
        assert_eq!(lines(&message)[2..], ["help: borrow it", "  + &"]);
        assert_eq!(lines_without_help(&message).len(), 2);
        message.is_error = false;
        assert_eq!(lines(&message), ["title", "  ^"]);
    }
}
