//! Lists, tuples and text beside their expected values.

use super::page::{BAD, FAINT, GOOD, Page, clip, paint};
use crate::course::value::Value;
use crate::support::words::{count, join, printable, shorten};
use anstyle::Style;
use similar::{Algorithm, ChangeTag, DiffTag, TextDiff};
use textwrap::core::display_width;

const LABELS: [&str; 2] = ["expected  ", "yours     "];
/// Aligning takes time that grows with the square of the length.
const MAX_ALIGNED: usize = 1_000;
const MAX_LINES: usize = 30;

/// Which items of either list the other lacks at that place.
pub fn unmatched<T: std::hash::Hash + Eq>(
    expected: &[T],
    actual: &[T],
    by_position: bool,
) -> [Vec<bool>; 2] {
    let mut marks = [vec![true; expected.len()], vec![true; actual.len()]];
    if by_position || expected.len().max(actual.len()) > MAX_ALIGNED {
        for (position, (a, b)) in expected.iter().zip(actual).enumerate() {
            (marks[0][position], marks[1][position]) = (a != b, a != b);
        }
        return marks;
    }
    for change in similar::capture_diff_slices(Algorithm::Myers, expected, actual) {
        if change.tag() == DiffTag::Equal {
            marks[0][change.old_range()].fill(false);
            marks[1][change.new_range()].fill(false);
        }
    }
    marks
}

/// Two lines of items, with carets under those that differ. `frame` is what stands before,
/// between and after them. Returns whether every item found room.
fn two_lines(
    page: &mut Page,
    items: [&[String]; 2],
    marks: &[Vec<bool>; 2],
    frame: [&str; 3],
) -> bool {
    let [open, separator, close] = frame;
    let room = page.room() - LABELS[0].len() - close.len() - 3;
    let first_mark = marks
        .iter()
        .filter_map(|marks| marks.iter().position(|&mark| mark))
        .min()
        .unwrap_or(0);
    let width = |item: &String| display_width(item).min(room / 2) + separator.len();
    let fits = |start: usize| {
        let up_to_mark = |items: &[String]| {
            items
                .iter()
                .take(first_mark + 1)
                .skip(start)
                .map(width)
                .sum::<usize>()
        };
        let all = items
            .iter()
            .all(|items| items.iter().map(width).sum::<usize>() <= room);
        all || items
            .into_iter()
            .all(|items| up_to_mark(items) <= room * 2 / 3)
    };
    let start = (first_mark.saturating_sub(room)..first_mark)
        .find(|&start| fits(start))
        .unwrap_or(first_mark);
    let mut whole = start == 0;
    for (side, style) in [GOOD, BAD].into_iter().enumerate() {
        let mut line = if start == 0 {
            open.to_owned()
        } else {
            format!("{open}…{separator}")
        };
        let mut carets = String::new();
        for (position, item) in items[side].iter().enumerate().skip(start) {
            line += if position > start { separator } else { "" };
            let (item, used) = (clip(item, room / 2), display_width(&line));
            if used + display_width(&item) > room {
                line.push('…');
                whole = false;
                break;
            }
            if marks[side][position] {
                carets = super::page::pad(&carets, used) + &"^".repeat(display_width(&item));
            }
            line += &paint(
                if marks[side][position] {
                    style
                } else {
                    Style::new()
                },
                item,
            );
        }
        page.line(&format!("{}{line}{close}", LABELS[side]));
        // Under an expected item a caret is needed only if yours has nothing in its place.
        if !carets.is_empty() && (side == 1 || items[0].len() != items[1].len() || open == "{") {
            page.line(&format!(
                "{}{}",
                " ".repeat(LABELS[0].len()),
                paint(style, carets)
            ));
        }
    }
    whole
}

/// The items of lists, tuples, sets and maps. `false` if these are none of those.
pub fn items(page: &mut Page, expected: &Value, actual: &Value, tolerance: f64) -> bool {
    let spelled = |value: &Value| -> Vec<String> {
        match value {
            Value::Map(pairs) => pairs
                .iter()
                .map(|(key, value)| printable(&format!("{key}: {value}")))
                .collect(),
            _ => value
                .parts()
                .iter()
                .map(|part| printable(&part.to_string()))
                .collect(),
        }
    };
    let (open, close, ordered) = match expected {
        Value::List(_) => ("[", "]", true),
        Value::Tuple(_) => ("(", ")", true),
        Value::Set(_) | Value::Map(_) => ("{", "}", false),
        _ => return false,
    };
    let (wanted, got) = (spelled(expected), spelled(actual));
    // For comparing, an item that is near enough counts as the expected one.
    let mut compared = got.clone();
    let step = if matches!(expected, Value::Map(_)) {
        2
    } else {
        1
    };
    let (wanted_parts, got_parts) = (expected.parts(), actual.parts());
    for (position, (a, b)) in wanted_parts
        .chunks(step)
        .zip(got_parts.chunks(step))
        .enumerate()
    {
        if a.iter().zip(b).all(|(a, b)| b.matches(a, tolerance)) {
            compared[position].clone_from(&wanted[position]);
        }
    }
    let marks = unmatched(&wanted, &compared, ordered && wanted.len() == got.len());
    let whole = two_lines(page, [&wanted, &got], &marks, [open, ", ", close]);
    let marked = |items: &[String], marks: &[bool]| {
        let items = items.iter().zip(marks).filter(|(_, marked)| **marked);
        shorten(&join(items.map(|(item, _)| item), ", "), 50)
    };
    let sizes = format!(
        "Yours has {}, not {}",
        count(got.len(), "item"),
        wanted.len()
    );
    let first = wanted
        .iter()
        .zip(&compared)
        .position(|(a, b)| a != b)
        .unwrap_or(0);
    let sentence = match (&*marked(&wanted, &marks[0]), &*marked(&got, &marks[1])) {
        (missing, "") => format!("{sizes}: it lacks {missing}."),
        ("", extra) => format!("{sizes}: it also holds {extra}."),
        _ if wanted.len() != got.len() => format!("{sizes}."),
        _ if !whole && ordered => format!("The first difference is at index {first}."),
        _ => return true,
    };
    page.gap();
    page.paragraph(&sentence);
    true
}

/// Text, with what cannot be seen spelled out.
pub fn text(page: &mut Page, expected: &str, actual: &str) {
    if expected.lines().count().max(actual.lines().count()) <= 1 {
        return characters(page, expected, actual);
    }
    let head = |text: &'_ str| -> String { text.split_inclusive('\n').take(MAX_ALIGNED).collect() };
    let (expected, actual) = (head(expected), head(actual));
    let diff = TextDiff::from_lines(&expected, &actual);
    let changes = diff
        .grouped_ops(2)
        .into_iter()
        .flatten()
        .flat_map(|op| diff.iter_changes(&op));
    let changes: Vec<_> = changes.collect();
    page.line(&format!(
        "{}  {}  {}",
        paint(GOOD, "- expected"),
        paint(BAD, "+ yours"),
        paint(FAINT, "¶ ends a line")
    ));
    for change in changes.iter().take(MAX_LINES) {
        let (sign, style) = match change.tag() {
            ChangeTag::Equal => (' ', Style::new()),
            ChangeTag::Delete => ('-', GOOD),
            ChangeTag::Insert => ('+', BAD),
        };
        let number = change.old_index().or(change.new_index()).unwrap_or(0) + 1;
        let line = printable(&change.value().replace('\n', "¶").replace('\t', "\\t"));
        let line = clip(&line, page.room() - 6);
        page.line(&format!(
            "{} {}",
            paint(FAINT, format!("{number:>3}")),
            paint(style, format!("{sign} {line}"))
        ));
    }
    if changes.len() > MAX_LINES {
        page.line("…");
    }
    if expected.trim_end() == actual.trim_end() {
        page.gap();
        page.paragraph(
            "They differ only in the spaces or line ends after the last visible character.",
        );
    }
}

fn characters(page: &mut Page, expected: &str, actual: &str) {
    let spelled = |text: &str| -> Vec<String> {
        text.chars()
            .map(|c| {
                if c == '\'' {
                    c.to_string()
                } else {
                    c.escape_debug().to_string()
                }
            })
            .collect()
    };
    let (wanted, got) = (spelled(expected), spelled(actual));
    let marks = unmatched(&wanted, &got, wanted.len() == got.len());
    two_lines(page, [&wanted, &got], &marks, ["\"", "", "\""]);
}
