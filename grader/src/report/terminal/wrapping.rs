//! Decides where a line of prose may break: at spaces, but not within a coordinate such as `(2, 5)`
//! or within a command or other code in backticks.

use textwrap::core::Word;

/// A longer stretch in brackets or backticks may break like any other words.
const MAX_UNBROKEN_BYTES: usize = 36;

pub fn prose_wrapping(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width)
        .word_separator(textwrap::WordSeparator::Custom(words))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// Cuts a line into the pieces between which it may break, each with the spaces that follow it.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut words = Vec::new();
    let mut rest = line;
    while !rest.is_empty() {
        let (word, after) = split_off_word(rest);
        words.push(Word::from(word));
        rest = after;
    }
    Box::new(words.into_iter())
}

fn split_off_word(text: &str) -> (&str, &str) {
    let mut rest = text;
    while let Some(next) = rest.chars().next()
        && next != ' '
    {
        rest = after_coordinate(rest)
            .or_else(|| after_code(rest))
            .unwrap_or(&rest[next.len_utf8()..]);
    }
    text.split_at(text.len() - rest.trim_start_matches(' ').len())
}

/// What follows the coordinate that `text` starts with, if it starts with one.
fn after_coordinate(text: &str) -> Option<&str> {
    let (inside, after) = text.strip_prefix('(')?.split_once(')')?;
    let is_numbers = inside
        .chars()
        .all(|c| c.is_ascii_digit() || ", -".contains(c));
    (is_numbers && inside.len() <= MAX_UNBROKEN_BYTES).then_some(after)
}

/// What follows the code that `text` starts with, if it starts with some.
fn after_code(text: &str) -> Option<&str> {
    let (inside, after) = text.strip_prefix('`')?.split_once('`')?;
    // What has a space at either end lies between two pieces of code.
    let is_code = inside.trim() == inside;
    (is_code && inside.len() <= MAX_UNBROKEN_BYTES).then_some(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_and_code_stay_whole() {
        let pieces: Vec<&str> = words("at (2, 5), run `grader hint 7` (or not)")
            .map(|piece| piece.word)
            .collect();
        assert_eq!(
            pieces,
            ["at", "(2, 5),", "run", "`grader hint 7`", "(or", "not)"]
        );
    }
}
