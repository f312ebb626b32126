//! Changes stretches of a text all at once, so that each change counts bytes in the original.

use std::ops::Range;

/// The bytes to replace, and the text that takes their place.
pub type Edit = (Range<usize>, String);

/// Where stretches overlap, all of each is removed.
pub fn apply(text: &str, edits: Vec<Edit>) -> String {
    apply_within(text, 0..text.len(), edits)
}

/// Gives only `part` of the edited text. The edits count bytes from the start of the whole.
pub fn apply_within(text: &str, part: Range<usize>, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let mut result = String::new();
    let mut done = part.start;
    for (bytes, replacement) in edits {
        result += &text[done..bytes.start.max(done)];
        result += &replacement;
        done = bytes.end.max(done);
    }
    result + &text[done..part.end.max(done)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_may_come_in_any_order_and_overlap() {
        let edits = vec![(4..5, "E".into()), (1..3, "".into()), (0..2, "A".into())];
        assert_eq!(apply("abcdef", edits), "AdEf");
    }

    #[test]
    fn a_part_is_edited_by_the_bytes_of_the_whole() {
        assert_eq!(
            apply_within("abcdef", 2..5, vec![(3..4, "D".into())]),
            "cDe"
        );
    }
}
