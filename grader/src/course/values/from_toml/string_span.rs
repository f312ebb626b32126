//! Where a part of a TOML string is written, which quotes and escapes shift.

use std::ops::Range;

/// The bytes of `written` that stand for `part` of `text`. Bare text is written as it is.
pub fn find(written: &str, text: &str, part: Range<usize>) -> Range<usize> {
    if written == text {
        return part;
    }
    let mut spans = character_spans(written).skip(text[..part.start].chars().count());
    let first = spans.next().unwrap_or(0..written.len());
    match text[part].chars().count() {
        0 => first.start..first.start,
        1 => first,
        length => first.start..spans.nth(length - 2).map_or(first.end, |last| last.end),
    }
}

/// One for each character of a valid string, and then for its closing quotes.
fn character_spans(written: &str) -> impl Iterator<Item = Range<usize>> {
    let has_escapes = written.starts_with('"');
    let openings = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"];
    let inside = openings.iter().find_map(|it| written.strip_prefix(it));
    let mut rest = inside.unwrap_or(written);
    std::iter::from_fn(move || {
        let escape = |text: &str| {
            text.strip_prefix('\\')
                .filter(|_| has_escapes)?
                .chars()
                .next()
        };
        // A backslash at the end of a line joins it to the next.
        while escape(rest).is_some_and(char::is_whitespace) {
            rest = rest[1..].trim_start_matches([' ', '\t', '\r', '\n']);
        }
        let length = match escape(rest) {
            Some('x') => 4,
            Some('u') => 6,
            Some('U') => 10,
            Some(_) => 2,
            None => rest.chars().next()?.len_utf8(),
        };
        let start = written.len() - rest.len();
        rest = rest.get(length..)?;
        Some(start..start + length)
    })
}
