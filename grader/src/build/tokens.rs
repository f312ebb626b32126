//! Questions about a crate's tokens, for choosing how to build it.

use crate::course::rust::sources::Sources;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// What `question` says of a file's top-level tokens, unless they cannot be read.
pub fn ask<T: Send>(code: &str, question: impl FnOnce(&[TokenTree]) -> T + Send) -> Option<T> {
    // The compiler skips a shebang line and this lexer does not, so one could hide code from it.
    if code.starts_with("#!") && !code.starts_with("#![") {
        return None;
    }
    let answer = || {
        let tokens = Vec::from_iter(code.parse::<TokenStream>().ok()?);
        Some(question(&tokens))
    };
    // The lexer keeps every text that a thread has given it, until that thread ends.
    std::thread::scope(|scope| scope.spawn(answer).join().ok()?)
}

/// Whether `test` holds anywhere, for the tokens from there to the closing bracket.
pub fn anywhere(top: &[TokenTree], test: impl Fn(&[TokenTree]) -> bool) -> bool {
    // No recursion: brackets can be nested deeply enough to overflow the stack.
    let mut waiting = vec![top.to_vec()];
    while let Some(tokens) = waiting.pop() {
        for (position, token) in tokens.iter().enumerate() {
            if test(&tokens[position..]) {
                return true;
            }
            if let TokenTree::Group(group) = token {
                waiting.push(group.stream().into_iter().collect());
            }
        }
    }
    false
}

/// Whether the code has one of these words, outside comments and strings. In doubt it has.
/// Code can include a file of any name, so only a lesson that is not Rust is passed over.
pub fn mentions(sources: &Sources, words: &[&str]) -> bool {
    sources.0.iter().any(|(name, bytes)| {
        let holds = |word: &&str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
        if !words.iter().any(holds) {
            return false;
        }
        let has_one = |top: &[TokenTree]| anywhere(top, |rest| is_one_of(&rest[0], words));
        let code = sources.text(name).unwrap_or_default();
        ask(&code, has_one).unwrap_or(!name.ends_with(".md") || code.starts_with("#!"))
    })
}

/// Whether text can be added safely. A doc comment or attribute left dangling at the end is an
/// error, which what follows would hide.
pub fn end_with_an_item(top: &[TokenTree]) -> bool {
    let ends_one =
        |last: &TokenTree| is_mark(last, ';') || inside(last, Delimiter::Brace).is_some();
    top.last().is_some_and(ends_one)
}

pub fn inside(token: &TokenTree, delimiter: Delimiter) -> Option<Vec<TokenTree>> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => {
            Some(group.stream().into_iter().collect())
        }
        _ => None,
    }
}

pub fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub fn is_one_of(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(word) if words.contains(&word.to_string().trim_start_matches("r#")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_mentions_a_word() {
        for (name, text, is_mentioned) in [
            ("src/lib.rs", "fn f() { { unsafe {} } }", true),
            ("src/lib.rs", "fn r#unsafe() {}", true),
            (
                "src/lib.rs",
                "// unsafe\nconst A: &str = \"unsafe\";",
                false,
            ),
            ("src/lib.rs", "fn not_unsafe() {}", false),
            ("src/lib.rs", "fn f( // unsafe", true),
            ("README.md", "Do not write `unsafe`.", false),
            ("README.md", "unsafe fn f() {}", true),
            ("README.md", "#!`\nunsafe fn f() {}", true),
        ] {
            let sources = Sources::from_texts([(name, text)]);
            assert_eq!(mentions(&sources, &["unsafe"]), is_mentioned, "{text}");
        }
    }
}
