//! Draws a student's code beside the course's solution, with the lines that they share kept level.

use super::page::{FAINT, Page, STRONG, pad, paint};
use crate::course::Sources;
use crate::support::diff;
use crate::support::words::printable;
use anstyle::Style;
use similar::Algorithm;
use std::collections::BTreeSet;
use textwrap::core::display_width;

/// Code that wraps in a narrower column is harder to read than one version below the other.
const MIN_WRAPPING_COLUMN: usize = 46;
const DIVIDER: &str = " │ ";

/// One person's version of a source file.
struct FileVersion<'a> {
    title: String,
    lines: Vec<&'a str>,
}

/// Draws every file that either side has.
pub fn draw_sources(page: &mut Page, own_code: &Sources, solution: &Sources) {
    let names: BTreeSet<&String> = own_code.0.keys().chain(solution.0.keys()).collect();
    for name in names {
        let text_in =
            |code: &Sources| printable(code.text(name).as_deref().unwrap_or("(no such file)"));
        let own_text = text_in(own_code);
        let solution_text = text_in(solution);
        let left = FileVersion {
            title: format!("yours: {name}"),
            lines: lines_worth_showing(&own_text, &solution_text),
        };
        let right = FileVersion {
            title: format!("the course's: {name}"),
            lines: lines_worth_showing(&solution_text, &own_text),
        };
        draw_versions(page, &left, &right);
    }
}

/// Leaves out the documentation that both versions have: it is the stub's, which the student has
/// read.
fn lines_worth_showing<'a>(text: &'a str, other_text: &str) -> Vec<&'a str> {
    let is_shared_documentation = |line: &str| {
        let is_documentation = line.starts_with("///") || line.starts_with("//!");
        is_documentation && other_text.lines().any(|other| other == line)
    };
    text.lines()
        .filter(|line| !is_shared_documentation(line))
        .map(str::trim_end)
        .skip_while(|line| line.is_empty())
        .collect()
}

fn draw_versions(page: &mut Page, left: &FileVersion, right: &FileVersion) {
    let column = (page.room() - display_width(DIVIDER)) / 2;
    let mut all_lines = left.lines.iter().chain(&right.lines);
    let must_wrap = all_lines.any(|line| display_width(line) > column);
    if must_wrap && column < MIN_WRAPPING_COLUMN {
        draw_alone(page, left);
        draw_alone(page, right);
        return;
    }
    page.gap();
    draw_row(page, column, STRONG, [&left.title, &right.title]);
    for stretch in diff::stretches(Algorithm::Patience, &left.lines, &right.lines) {
        let sides = [
            &left.lines[stretch.old_range()],
            &right.lines[stretch.new_range()],
        ];
        for row in 0..sides[0].len().max(sides[1].len()) {
            let texts = sides.map(|lines| lines.get(row).copied().unwrap_or_default());
            draw_row(page, column, Style::new(), texts);
        }
    }
}

fn draw_alone(page: &mut Page, version: &FileVersion) {
    page.gap();
    page.line(&paint(STRONG, &version.title));
    for line in &version.lines {
        page.line(&format!("{} {line}", paint(FAINT, "│")));
    }
}

/// Draws two texts beside each other, on as many lines as the longer one needs.
fn draw_row(page: &mut Page, column: usize, style: Style, texts: [&str; 2]) {
    let [left, right] = texts.map(|text| wrap_code(text, column));
    let divider = paint(FAINT, DIVIDER);
    for row in 0..left.len().max(right.len()) {
        let painted = |lines: &[String]| paint(style, lines.get(row).map_or("", String::as_str));
        page.line(&(pad(&painted(&left), column) + &divider + &painted(&right)));
    }
}

fn wrap_code(line: &str, width: usize) -> Vec<String> {
    let indent = (line.len() - line.trim_start().len()).min(width / 2);
    let hanging = " ".repeat(indent) + "  ↳ ";
    let options = textwrap::Options::new(width)
        .subsequent_indent(&hanging)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(line, options);
    lines.into_iter().map(String::from).collect()
}
