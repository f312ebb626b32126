//! Finds the places at which two texts differ in more than the eye is sure to see.

use crate::support::diff;
use similar::{Algorithm, DiffTag};
use std::ops::Range;
use textwrap::core::display_width;
use unicode_normalization::UnicodeNormalization;

/// From the first difference on. Aligning takes time that grows with the square of this.
const MAX_ALIGNED: usize = 200;

/// The bytes of the expected text, and those that the actual one has for them.
pub struct Place {
    pub wanted: Range<usize>,
    pub got: Range<usize>,
}

/// Words are aligned first, so that no space is blamed for what a wrong word has shifted.
pub fn between(expected: &str, actual: &str) -> Vec<Place> {
    let whole = Place {
        wanted: 0..expected.len(),
        got: 0..actual.len(),
    };
    let texts = |place: &Place| [&expected[place.wanted.clone()], &actual[place.got.clone()]];
    // Texts that look alike can have different words, and then those are aligned by chance.
    let (may_look_alike, mut found) = (are_as_long(expected, actual), Vec::new());
    for words in changes([expected, actual], &whole, words_and_gaps) {
        let [wanted, got] = texts(&words);
        let is_only_gaps = wanted.trim().is_empty() && got.trim().is_empty();
        if may_look_alike || are_as_long(wanted, got) {
            let places = changes([expected, actual], &words, characters).into_iter();
            found.extend(
                places.filter(|place| is_only_gaps || !texts(place).into_iter().all(is_plain)),
            );
        }
    }
    found
}

fn is_plain(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_graphic() || c == ' ' || c == '\n')
}

/// Within one letter, as the eye would count them, however they are encoded.
fn are_as_long(a: &str, b: &str) -> bool {
    let takes_room = |c: &char| c.is_ascii() || display_width(&c.to_string()) > 0;
    let letters = |text: &str| match text.is_ascii() {
        true => text.bytes().filter(u8::is_ascii_alphanumeric).count(),
        false => (text
            .nfkc()
            .filter(|c| c.is_alphanumeric())
            .filter(takes_room))
        .count(),
    };
    letters(a).abs_diff(letters(b)) <= 1
}

fn characters(text: &str) -> Vec<&str> {
    text.split_inclusive(|_| true).collect()
}

fn words_and_gaps(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|c: char| c.is_whitespace() != first.is_whitespace());
        let (part, rest) = text.split_at(end.unwrap_or(text.len()));
        parts.push(part);
        text = rest;
    }
    parts
}

/// The stretches within a place that differ, when it is split into these parts.
fn changes(texts: [&str; 2], within: &Place, split: fn(&str) -> Vec<&str>) -> Vec<Place> {
    let old = split(&texts[0][within.wanted.clone()]);
    let new = split(&texts[1][within.got.clone()]);
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let skipped: usize = old[..same].iter().map(|part| part.len()).sum();
    let is_cut = old.len().max(new.len()) > same + MAX_ALIGNED;
    let [old, new] = [&old, &new].map(|parts| &parts[same..parts.len().min(same + MAX_ALIGNED)]);
    let bytes = |parts: &[&str], start: usize, stretch: Range<usize>| {
        let offset = |end: usize| start + skipped + parts[..end].concat().len();
        offset(stretch.start)..offset(stretch.end)
    };
    let mut stretches = diff::stretches(Algorithm::Myers, old, new);
    // The last may differ only in where each text was cut.
    if is_cut && stretches.len() > 1 {
        stretches.pop();
    }
    stretches.retain(|stretch| stretch.tag() != DiffTag::Equal);
    let place = |stretch: similar::DiffOp| Place {
        wanted: bytes(old, within.wanted.start, stretch.old_range()),
        got: bytes(new, within.got.start, stretch.new_range()),
    };
    stretches.into_iter().map(place).collect()
}
