//! Names the differences in text that the eye may miss.
//!
//! The eye is trusted only with printed ASCII, and with whole words that are missing, so no table
//! of look-alikes is needed. Texts are aligned by words, and then by characters. Any other
//! character that differs is named, and so is a gap between matching words. Nothing is named where
//! one side has at least two letters more, both at that place and in all.

mod pairs;
mod places;

use super::{Both, Sides};
use crate::judge::verdict::Difference;
use crate::support::words::{count, join};
use std::ops::Range;
use textwrap::core::display_width;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_SENTENCES: usize = 2;
/// The most different characters in a row that a sentence names.
const MAX_NAMED: usize = 3;
/// This many characters are quoted to say where a place is.
const CONTEXT_CHARS: usize = 12;

/// A difference that comes again is named once.
pub fn sentences(difference: &Difference, sides: Sides) -> Vec<String> {
    let Some((expected, actual)) = difference.unequal_sides() else {
        return Vec::new();
    };
    let mut said = Vec::new();
    let mut sentences = Vec::new();
    for texts in pairs::of_texts(expected, actual) {
        let texts = texts.as_ref().map(String::as_str);
        for place in places::between(texts) {
            let what = what_differs(place.text_in(texts), sides);
            if said.len() < MAX_SENTENCES && !said.contains(&what) {
                sentences.push(match position(texts.actual, place.got) {
                    Some(position) => format!("{} {what}, {position}.", sides.subject()),
                    None => format!("{} {what}.", sides.subject()),
                });
                said.push(what);
            }
        }
    }
    sentences
}

fn what_differs(texts: Both<&str>, sides: Sides) -> String {
    let wanted = names(texts.expected);
    let got = names(texts.actual);
    if texts.actual.is_empty() {
        format!("lacks {wanted}")
    } else if texts.expected.is_empty() {
        format!("also has {got}")
    } else if texts.actual.nfd().eq(texts.expected.nfd()) {
        format!("has {got} for {wanted}, which is the same text in another Unicode form")
    } else {
        match sides {
            Sides::Answers => format!("has {got} in place of {wanted}"),
            Sides::Assertion => format!("has {got} where `right` has {wanted}"),
        }
    }
}

/// Says where in the text a place is, unless it is all of the text.
fn position(text: &str, place: Range<usize>) -> Option<String> {
    let before = &text[..place.start];
    let after = &text[place.end..];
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
