//! Text beside the expected text, with what cannot be seen spelled out.

use super::aligned::{Frame, MAX_ALIGNED, Side};
use super::page::{BAD, FAINT, GOOD, Page, clip, paint};
use crate::support::words::printable;
use anstyle::Style;
use similar::{Change, ChangeTag, TextDiff};
use textwrap::core::display_width;

const MAX_LINES: usize = 30;
/// Equal lines that are shown around those that differ.
const CONTEXT_LINES: usize = 2;

const IN_QUOTES: Frame = Frame {
    open: "\"",
    separator: "",
    close: "\"",
    ordered: true,
};

pub fn compare(page: &mut Page, expected: &str, actual: &str) {
    if expected.lines().count().max(actual.lines().count()) <= 1 {
        return by_character(page, expected, actual);
    }
    by_line(page, expected, actual);
    if expected.trim_end() == actual.trim_end() {
        page.gap();
        page.paragraph(
            "They differ only in the spaces or line ends after the last visible character.",
        );
    }
}

fn by_character(page: &mut Page, expected: &str, actual: &str) {
    let spell = |c: char| match c {
        '\'' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    let [wanted, got] = [expected, actual].map(|text| Vec::from_iter(text.chars().map(spell)));
    let [lacking, extra] = IN_QUOTES.unmatched(&wanted, &got);
    IN_QUOTES.draw(
        page,
        [Side::new(&wanted, &lacking), Side::new(&got, &extra)],
    );
}

fn by_line(page: &mut Page, expected: &str, actual: &str) {
    // Of long texts, only the stretch around their first difference is aligned.
    let pairs = expected
        .split_inclusive('\n')
        .zip(actual.split_inclusive('\n'));
    let equal = pairs.take_while(|(wanted, got)| wanted == got).count();
    let skipped = equal.saturating_sub(MAX_ALIGNED / 2);
    let [expected, actual] = [expected, actual].map(|text| {
        let lines = text.split_inclusive('\n').skip(skipped);
        String::from_iter(lines.take(MAX_ALIGNED))
    });
    let diff = TextDiff::from_lines(&expected, &actual);
    let stretches = diff.grouped_ops(CONTEXT_LINES).into_iter().flatten();
    let changes: Vec<_> = stretches.flat_map(|op| diff.iter_changes(&op)).collect();
    page.line(&format!(
        "{}  {}  {}",
        paint(GOOD, "- expected"),
        paint(BAD, "+ yours"),
        paint(FAINT, "¶ ends a line")
    ));
    for change in changes.iter().take(MAX_LINES) {
        draw_line(page, change, skipped);
    }
    if changes.len() > MAX_LINES {
        page.line("…");
    }
}

/// `skipped` lines stand before the first that `change` counts from.
fn draw_line(page: &mut Page, change: &Change<&str>, skipped: usize) {
    let (sign, style) = match change.tag() {
        ChangeTag::Equal => (' ', Style::new()),
        ChangeTag::Delete => ('-', GOOD),
        ChangeTag::Insert => ('+', BAD),
    };
    let number = skipped + change.old_index().or(change.new_index()).unwrap_or(0) + 1;
    let margin = paint(FAINT, format!("{number:>3}")) + " ";
    let text = printable(&change.value().replace('\n', "¶").replace('\t', "\\t"));
    let text = clip(
        &format!("{sign} {text}"),
        page.room() - display_width(&margin),
    );
    page.line(&(margin + &paint(style, text)));
}
