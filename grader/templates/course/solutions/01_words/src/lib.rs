//! Words in a text. White space of any kind and length divides them.

/// How many words `text` has.
pub fn count_words(text: &str) -> usize {
    text.split_whitespace().count()
}

/// A word of `text` with the most letters, or `None` if it has no words.
pub fn longest_word(text: &str) -> Option<&str> {
    let words = text.split_whitespace();
    words.max_by_key(|word| word.chars().count())
}
