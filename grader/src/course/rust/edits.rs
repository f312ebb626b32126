//! Changes to stretches of a text, made all at once.

use std::ops::Range;

/// A stretch of text, and what takes its place.
pub type Edit = (Range<usize>, String);

/// Where stretches overlap, all of each is removed.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        result += &text[done..range.start.max(done)];
        result += &replacement;
        done = range.end.max(done);
    }
    result + &text[done..]
}
