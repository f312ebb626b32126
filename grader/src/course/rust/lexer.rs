//! Cuts any text into the pieces that Rust is made of, with the compiler's own lexer.
//!
//! The lexer never fails and never recurses, so a student's file cannot stop it. Highlighting uses
//! its pieces as they are, and everything else uses them through `tokens`.

use ra_ap_rustc_lexer::{DocStyle, FrontmatterAllowed, LiteralKind, TokenKind};

/// A piece of a text. The lexemes of a text add up to all of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme<'t> {
    pub kind: LexemeKind,
    pub text: &'t str,
    /// Whether it is a character that Rust does not have, or a literal or a comment that is never
    /// closed.
    pub is_flawed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LexemeKind {
    Whitespace,
    Comment,
    /// An inner doc comment, such as `//!`, describes the item that it stands in.
    DocComment {
        is_inner: bool,
    },
    /// A name or a keyword, perhaps after `r#`.
    Word,
    /// A lifetime or a label, with its quote.
    Lifetime,
    Number,
    String,
    RawString,
    /// A character, a byte, a byte string or a C string.
    OtherQuoted,
    /// One character of any other kind, such as a bracket.
    Mark,
}

pub(crate) fn lexemes(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let token = ra_ap_rustc_lexer::tokenize(rest, FrontmatterAllowed::No).next()?;
        // Editions before 2024 read `#"` as a mark and the start of a string, and 2024 refuses it.
        let length = match token.kind {
            TokenKind::GuardedStrPrefix => "#".len(),
            _ => token.len as usize,
        };
        let (text, after) = rest.split_at(length);
        rest = after;
        Some(Lexeme {
            kind: kind_of(token.kind),
            text,
            is_flawed: is_flawed(token.kind),
        })
    })
}

/// The length in bytes of a first line such as `#!/bin/sh`, which the compiler skips.
pub(super) fn shebang_length(text: &str) -> Option<usize> {
    ra_ap_rustc_lexer::strip_shebang(text)
}

impl Lexeme<'_> {
    /// The value of a string literal. Anything else has none, nor has a string with a wrong escape.
    pub fn string_value(&self) -> Option<String> {
        if self.is_flawed || !matches!(self.kind, LexemeKind::String | LexemeKind::RawString) {
            return None;
        }
        let (_, after_quote) = self.text.split_once('"')?;
        let (content, _) = after_quote.rsplit_once('"')?;
        if self.kind == LexemeKind::RawString || !content.contains('\\') {
            return Some(content.into());
        }
        let mut value = String::new();
        let mut is_valid = true;
        rustc_literal_escaper::unescape_str(content, |_, unescaped| match unescaped {
            Ok(character) => value.push(character),
            Err(error) => is_valid &= !error.is_fatal(),
        });
        is_valid.then_some(value)
    }
}

fn kind_of(token: TokenKind) -> LexemeKind {
    match token {
        TokenKind::Whitespace => LexemeKind::Whitespace,
        TokenKind::LineComment { doc_style } | TokenKind::BlockComment { doc_style, .. } => {
            doc_style.map_or(LexemeKind::Comment, |style| LexemeKind::DocComment {
                is_inner: style == DocStyle::Inner,
            })
        }
        TokenKind::Ident
        | TokenKind::RawIdent
        | TokenKind::InvalidIdent
        | TokenKind::UnknownPrefix => LexemeKind::Word,
        TokenKind::Lifetime { .. } | TokenKind::RawLifetime | TokenKind::UnknownPrefixLifetime => {
            LexemeKind::Lifetime
        }
        TokenKind::Literal { kind, .. } => match kind {
            LiteralKind::Int { .. } | LiteralKind::Float { .. } => LexemeKind::Number,
            LiteralKind::Str { .. } => LexemeKind::String,
            LiteralKind::RawStr { .. } => LexemeKind::RawString,
            _ => LexemeKind::OtherQuoted,
        },
        _ => LexemeKind::Mark,
    }
}

fn is_flawed(token: TokenKind) -> bool {
    match token {
        TokenKind::Unknown | TokenKind::InvalidIdent => true,
        TokenKind::BlockComment { terminated, .. } => !terminated,
        TokenKind::Lifetime { starts_with_number } => starts_with_number,
        TokenKind::Literal { kind, .. } => match kind {
            LiteralKind::Int { .. } | LiteralKind::Float { .. } => false,
            LiteralKind::Char { terminated }
            | LiteralKind::Byte { terminated }
            | LiteralKind::Str { terminated }
            | LiteralKind::ByteStr { terminated }
            | LiteralKind::CStr { terminated } => !terminated,
            LiteralKind::RawStr { n_hashes }
            | LiteralKind::RawByteStr { n_hashes }
            | LiteralKind::RawCStr { n_hashes } => n_hashes.is_none(),
        },
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_has_its_value() {
        for (literal, value) in [
            (r#""a\n\u{e9}\"""#, Some("a\né\"")),
            ("\"a\\\n\n  b\"", Some("ab")),
            (r##"r#"a"\n"#"##, Some(r#"a"\n"#)),
            (r#""\q""#, None),
            (r#""open\""#, None),
            (r#"b"bytes""#, None),
        ] {
            let lexeme = lexemes(literal).next().unwrap();
            assert_eq!(lexeme.string_value().as_deref(), value, "{literal}");
        }
    }

    #[test]
    fn a_string_may_follow_a_hash() {
        let texts: Vec<_> = lexemes("#\"a\"b").map(|lexeme| lexeme.text).collect();
        assert_eq!(texts, ["#", "\"a\"b"]);
    }

    proptest::proptest! {
        #[test]
        fn the_lexemes_of_any_text_add_up_to_it(letters in proptest::collection::vec(0..13_usize, 0..30)) {
            let alphabet = ['/', '*', '"', '\'', '\\', 'r', 'b', '#', 'é', '→', '\n', ' ', '\0'];
            let code: String = letters.into_iter().map(|letter| alphabet[letter]).collect();
            assert_eq!(lexemes(&code).map(|lexeme| lexeme.text).collect::<String>(), code);
        }
    }
}
