//! Where a line of prose may break.

use textwrap::core::Word;

/// The longest stretch in brackets or backticks that is kept on one line.
const UNBROKEN_CHARS: usize = 36;

pub fn wrapping(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width)
        .word_separator(textwrap::WordSeparator::Custom(words))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// The pieces between which a line may break. A coordinate such as `(2, 5)` is one piece, and so
/// is a command or other code in backticks.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut rest = line;
    Box::new(std::iter::from_fn(move || {
        let mut end = 0;
        while let Some(next) = rest[end..].chars().next().filter(|&next| next != ' ') {
            end += unbroken(&rest[end..]).unwrap_or(next.len_utf8());
        }
        let word;
        (word, rest) = rest.split_at(rest.len() - rest[end..].trim_start_matches(' ').len());
        (!word.is_empty()).then(|| Word::from(word))
    }))
}

/// The length of the coordinate or code that `text` starts with.
fn unbroken(text: &str) -> Option<usize> {
    let inside = |open: char, close: char| {
        let (inside, _) = text.strip_prefix(open)?.split_once(close)?;
        Some(inside).filter(|inside| inside.len() <= UNBROKEN_CHARS)
    };
    let is_numbers = |inside: &&str| {
        inside
            .chars()
            .all(|c| c.is_ascii_digit() || ", -".contains(c))
    };
    let is_code = |inside: &&str| inside.trim() == *inside;
    let found = inside('(', ')')
        .filter(is_numbers)
        .or(inside('`', '`').filter(is_code));
    found.map(|inside| inside.len() + 2)
}
