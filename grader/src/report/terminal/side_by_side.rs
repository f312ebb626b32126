//! Two versions of a source file, with the lines that they share kept level.

use super::page::{FAINT, Page, STRONG, pad, paint};
use crate::support::diff;
use crate::support::words::printable;
use anstyle::Style;
use similar::Algorithm;
use textwrap::core::display_width;

/// Code that wraps in a narrower column is harder to read than one version below the other.
const MIN_WRAPPING_COLUMN: usize = 46;
const DIVIDER: &str = " │ ";

pub struct Version<'a> {
    pub title: String,
    pub text: &'a str,
}

pub fn draw(page: &mut Page, versions: [Version; 2]) {
    let texts = versions.each_ref().map(|version| printable(version.text));
    // Both have the stub's documentation, which the student has read.
    let is_shared_doc = |line: &str| {
        (line.starts_with("///") || line.starts_with("//!"))
            && (texts.iter()).all(|text| text.lines().any(|other| other == line))
    };
    let sides = texts.each_ref().map(|text| {
        let lines = text.lines().filter(|line| !is_shared_doc(line));
        let lines = lines.map(str::trim_end).skip_while(|line| line.is_empty());
        lines.collect::<Vec<&str>>()
    });
    let column = (page.room() - display_width(DIVIDER)) / 2;
    let fits = (sides.iter().flatten()).all(|line| display_width(line) <= column);
    if !fits && column < MIN_WRAPPING_COLUMN {
        for (version, lines) in versions.iter().zip(&sides) {
            page.gap();
            page.line(&paint(STRONG, &version.title));
            for line in lines {
                page.line(&format!("{} {line}", paint(FAINT, "│")));
            }
        }
        return;
    }
    page.gap();
    let [left, right] = &sides;
    let mut row = |style, left: &str, right: &str| {
        let [left, right] = [left, right].map(|line| wrapped(line, column));
        for at in 0..left.len().max(right.len()) {
            let part = |lines: &[String]| paint(style, lines.get(at).map_or("", String::as_str));
            let divider = paint(FAINT, DIVIDER);
            page.line(&(pad(&part(&left), column) + &divider + &part(&right)));
        }
    };
    row(STRONG, &versions[0].title, &versions[1].title);
    for stretch in diff::stretches(Algorithm::Patience, left, right) {
        let (left, right) = (&left[stretch.old_range()], &right[stretch.new_range()]);
        for at in 0..left.len().max(right.len()) {
            let [left, right] = [left, right].map(|lines| *lines.get(at).unwrap_or(&""));
            row(Style::new(), left, right);
        }
    }
}

fn wrapped(line: &str, width: usize) -> Vec<String> {
    let indent = (line.len() - line.trim_start().len()).min(width / 2);
    let hanging = " ".repeat(indent) + "  ↳ ";
    let options = textwrap::Options::new(width)
        .subsequent_indent(&hanging)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(line, options).into_iter();
    lines.map(String::from).collect()
}
