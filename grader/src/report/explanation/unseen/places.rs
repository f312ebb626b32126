//! Finds the places at which two texts differ in more than the eye is sure to see.

use crate::report::explanation::Both;
use crate::support::diff;
use similar::{Algorithm, DiffTag};
use std::ops::Range;
use textwrap::core::display_width;
use unicode_normalization::UnicodeNormalization;

/// The most parts that are aligned, from the first difference on. Aligning takes time that grows
/// with the square of this.
const MAX_ALIGNED: usize = 200;

/// Some bytes of the expected text, and those that the actual text has for them.
pub struct ChangedPlace {
    pub wanted: Range<usize>,
    pub got: Range<usize>,
}

impl ChangedPlace {
    pub fn text_in<'t>(&self, texts: Both<&'t str>) -> Both<&'t str> {
        Both {
            expected: &texts.expected[self.wanted.clone()],
            actual: &texts.actual[self.got.clone()],
        }
    }
}

/// Words are aligned first, so that no space is blamed for what a wrong word has shifted.
pub fn between(texts: Both<&str>) -> Vec<ChangedPlace> {
    let whole = ChangedPlace {
        wanted: 0..texts.expected.len(),
        got: 0..texts.actual.len(),
    };
    // Texts that look alike can have different words, and then those are aligned by chance.
    let may_look_alike = are_as_long(texts);
    let mut found = Vec::new();
    for words in changes(texts, &whole, words_and_gaps) {
        let changed = words.text_in(texts);
        if !may_look_alike && !are_as_long(changed) {
            continue;
        }
        let is_only_gaps = changed.iter().all(|text| text.trim().is_empty());
        for place in changes(texts, &words, characters) {
            if is_only_gaps || !place.text_in(texts).iter().copied().all(is_plain) {
                found.push(place);
            }
        }
    }
    found
}

fn is_plain(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_graphic() || c == ' ' || c == '\n')
}

/// Whether the texts are equally long to within one letter.
fn are_as_long(texts: Both<&str>) -> bool {
    count_letters(texts.expected).abs_diff(count_letters(texts.actual)) <= 1
}

/// Counts letters as the eye would, however they are encoded.
fn count_letters(text: &str) -> usize {
    if text.is_ascii() {
        return text.bytes().filter(u8::is_ascii_alphanumeric).count();
    }
    let takes_room = |c: &char| c.is_ascii() || display_width(&c.to_string()) > 0;
    let letters = text.nfkc().filter(|c| c.is_alphanumeric());
    letters.filter(takes_room).count()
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

/// Finds the stretches that differ within a place, when it is split into these parts.
fn changes(
    texts: Both<&str>,
    within: &ChangedPlace,
    split: fn(&str) -> Vec<&str>,
) -> Vec<ChangedPlace> {
    let Both {
        expected: old,
        actual: new,
    } = within.text_in(texts).map(split);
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
    let place = |stretch: similar::DiffOp| ChangedPlace {
        wanted: bytes(old, within.wanted.start, stretch.old_range()),
        got: bytes(new, within.got.start, stretch.new_range()),
    };
    stretches.into_iter().map(place).collect()
}
