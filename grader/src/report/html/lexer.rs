//! Cuts Rust into tokens for colouring. Any text will do, and the tokens add up to all of it.
//! `proc_macro2` is of no use here: it drops comments, and refuses broken code.

use serde::Serialize;

/// The letters are the classes in the style sheet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "char")]
#[repr(u8)]
pub enum Kind {
    Plain = b'p',
    Comment = b'c',
    Keyword = b'k',
    Text = b's',
    Number = b'n',
    Type = b't',
}

impl From<Kind> for char {
    fn from(kind: Kind) -> Self {
        (kind as u8).into()
    }
}

pub fn tokens(mut rest: &str) -> impl Iterator<Item = (Kind, &str)> {
    std::iter::from_fn(move || {
        let (kind, length) = first_token(rest)?;
        let token;
        (token, rest) = rest.split_at(length);
        Some((kind, token))
    })
}

/// With its length in bytes. One that is not closed takes the rest.
fn first_token(code: &str) -> Option<(Kind, usize)> {
    let first = code.chars().next()?;
    let run = |belongs: fn(char) -> bool| code.find(|c| !belongs(c)).unwrap_or(code.len());
    Some(match first {
        ' ' => (Kind::Plain, run(|c| c == ' ')),
        '/' if code.starts_with("//") => (Kind::Comment, run(|c| c != '\n')),
        '/' if code.starts_with("/*") => (Kind::Comment, block_comment(code)),
        '"' => (Kind::Text, string(code)),
        '\'' if let Some(length) = character(code) => (Kind::Text, length),
        'r' | 'b' | 'c' if let Some(length) = raw_string(code) => (Kind::Text, length),
        _ if is_in_word(first) => {
            let length = run(is_in_word);
            (word_kind(&code[..length]), length)
        }
        _ => (Kind::Plain, first.len_utf8()),
    })
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[rustfmt::skip]
fn word_kind(word: &str) -> Kind {
    match word {
        "as" | "async" | "await" | "break" | "const" | "continue" | "crate" | "dyn" | "else"
        | "enum" | "extern" | "false" | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop"
        | "match" | "mod" | "move" | "mut" | "pub" | "ref" | "return" | "self" | "static"
        | "struct" | "super" | "trait" | "true" | "type" | "unsafe" | "use" | "where"
        | "while" => Kind::Keyword,
        "bool" | "char" | "str" | "f32" | "f64" | "i8" | "i16" | "i32" | "i64" | "i128" | "isize"
        | "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => Kind::Type,
        _ if word.as_bytes()[0].is_ascii_digit() => Kind::Number,
        _ if word.as_bytes()[0].is_ascii_uppercase() => Kind::Type,
        _ => Kind::Plain,
    }
}

fn block_comment(code: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    while let Some(pair) = code.as_bytes().get(at..at + 2) {
        (depth, at) = match pair {
            b"/*" => (depth + 1, at + 2),
            b"*/" if depth == 1 => return at + 2,
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    code.len()
}

fn string(code: &str) -> usize {
    let mut at = 1;
    while let Some(byte) = code.as_bytes().get(at) {
        match byte {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    code.len()
}

fn raw_string(code: &str) -> Option<usize> {
    let fenced = code
        .strip_prefix(['b', 'c'])
        .unwrap_or(code)
        .strip_prefix('r')?;
    let quoted = fenced.trim_start_matches('#');
    let content = quoted.strip_prefix('"')?;
    let end = format!("\"{}", &fenced[..fenced.len() - quoted.len()]);
    let after = content.split_once(&end).map_or("", |(_, after)| after);
    Some(code.len() - after.len())
}

/// `None` for a lifetime or a label.
fn character(code: &str) -> Option<usize> {
    let most = if code.starts_with("'\\") {
        "\\u{10ffff}".len()
    } else {
        1
    };
    let shortest = most.min(2);
    let mut ends = code.char_indices().take(most + 2).skip(shortest + 1);
    ends.find(|&(_, c)| c == '\'').map(|(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_comments_end_where_rust_ends_them() {
        let code = r##"fn f<'a>('\'', '"', r#"a"b"#, /* /* x */ */ "\"}" 0..9u8 "open"##;
        let coloured = tokens(code).filter(|(kind, _)| *kind != Kind::Plain);
        assert_eq!(
            Vec::from_iter(coloured.map(|(_, text)| text)).join(" | "),
            r##"fn | '\'' | '"' | r#"a"b"# | /* /* x */ */ | "\"}" | 0 | 9u8 | "open"##
        );
    }

    proptest::proptest! {
        #[test]
        fn the_tokens_of_any_text_add_up_to_it(letters in proptest::collection::vec(0..12_usize, 0..30)) {
            let alphabet = ['/', '*', '"', '\'', '\\', 'r', 'b', '#', 'é', '→', '\n', ' '];
            let code = String::from_iter(letters.into_iter().map(|at| alphabet[at]));
            assert_eq!(String::from_iter(tokens(&code).map(|(_, text)| text)), code);
        }
    }
}
