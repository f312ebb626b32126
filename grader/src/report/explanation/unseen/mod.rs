//! Names the differences in text that the eye may miss. The eye is trusted only with printed ASCII,
//! and with whole words that are missing, so no table of look-alikes is needed.

mod pairs;
mod places;

use super::Sides;
use crate::judge::verdict::Difference;
use crate::support::words::{count, join};
use places::Place;
use std::ops::Range;
use textwrap::core::display_width;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_SENTENCES: usize = 2;
/// Different characters in a row.
const MAX_NAMED: usize = 3;
/// That are quoted to say where a place is.
const CONTEXT_CHARS: usize = 12;

/// A difference that comes again is named once.
pub fn sentences(difference: &Difference, sides: Sides) -> Vec<String> {
    let (Some(expected), Some(actual)) = (difference.expected(), difference.actual()) else {
        return Vec::new();
    };
    let (mut said, mut sentences) = (Vec::new(), Vec::new());
    for [expected, actual] in pairs::of_texts(expected, actual) {
        for Place { wanted, got } in places::between(&expected, &actual) {
            let what = what_differs(&expected[wanted], &actual[got.clone()], sides);
            if said.len() < MAX_SENTENCES && !said.contains(&what) {
                sentences.push(match position(&actual, got) {
                    Some(position) => format!("{} {what}, {position}.", sides.subject()),
                    None => format!("{} {what}.", sides.subject()),
                });
                said.push(what);
            }
        }
    }
    sentences
}

fn what_differs(wanted: &str, got: &str, sides: Sides) -> String {
    let is_assertion = sides == Sides::ASSERTION;
    let (ours, theirs) = (names(got), names(wanted));
    match (got, wanted) {
        ("", _) => format!("lacks {theirs}"),
        (_, "") => format!("also has {ours}"),
        _ if got.nfd().eq(wanted.nfd()) => {
            format!("has {ours} for {theirs}, which is the same text in another Unicode form")
        }
        _ if is_assertion => format!("has {ours} where `right` has {theirs}"),
        _ => format!("has {ours} in place of {theirs}"),
    }
}

/// There is none if the place is all of the text.
fn position(text: &str, place: Range<usize>) -> Option<String> {
    let (before, after) = (&text[..place.start], &text[place.end..]);
    let start_of_line = before.rsplit('\n').next().unwrap_or_default();
    let skipped = start_of_line.chars().count().saturating_sub(CONTEXT_CHARS);
    let left = String::from_iter(start_of_line.chars().skip(skipped));
    let right = String::from_iter(after.chars().take(CONTEXT_CHARS));
    let line = before.matches('\n').count() + 1;
    let has_lines = text.trim_end_matches('\n').contains('\n') || line > 1;
    Some(match (&*left, &*right) {
        ("", _) if has_lines => format!("at the start of line {line}"),
        ("", "") => return None,
        ("", _) => format!("before {right:?}"),
        _ if has_lines => format!("after {left:?} in line {line}"),
        _ => format!("after {left:?}"),
    })
}

fn names(text: &str) -> String {
    let characters = Vec::from_iter(text.chars());
    let mut runs = characters.chunk_by(|a, b| a == b);
    let named = runs.by_ref().take(MAX_NAMED);
    let named = join(named.map(|run| name(run[0], run.len())), " and ");
    match runs.map(<[char]>::len).sum() {
        0 => named,
        more => format!("{named} and {}", count(more, "more character")),
    }
}

fn name(c: char, times: usize) -> String {
    let some = |noun: &str| match times {
        1 => format!("a {noun}"),
        _ => count(times, noun),
    };
    let code = format!("(U+{:04X})", u32::from(c));
    match c {
        ' ' => some("space"),
        '\t' => some("tab"),
        '\n' => some("line end"),
        '\r' => some("carriage return") + r" (\r)",
        _ if c.is_control() => format!("{} {code}", some("control character")),
        _ if c.is_whitespace() => format!("{} {code}", some("special space")),
        _ if is_combining_mark(c) => format!("{} {code}", some("combining mark")),
        _ if display_width(&c.to_string()) == 0 => {
            format!("{} {code}", some("zero-width character"))
        }
        _ if times == 1 => format!("{c:?} {code}"),
        _ => format!("{times} times {c:?} {code}"),
    }
}

#[cfg(test)]
mod tests;
