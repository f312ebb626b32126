//! Python and C, written in Rust.

use super::Error;
use crate::course::rust::tokens::Token::{self, Close, Open, Punct, Word};

const PYTHONS_NAMES: [(&str, &str); 7] = [
    (
        "range",
        "Rust has no `range`: `0..n` counts from 0 up to, but without, `n`.",
    ),
    (
        "str",
        "`str` converts nothing in Rust: `value.to_string()` gives a value's text.",
    ),
    (
        "int",
        "Rust has no `int`: `as` converts a number, and `.parse()` reads one from text.",
    ),
    (
        "list",
        "Rust has no `list`: `.collect()` gathers items into a `Vec`.",
    ),
    (
        "enumerate",
        "In Rust, `enumerate` is a method: `items.iter().enumerate()`.",
    ),
    ("sum", "In Rust, `sum` is a method: `items.iter().sum()`."),
    (
        "sorted",
        "Rust has no `sorted`: `items.sort()` sorts a `Vec` where it is.",
    ),
];

pub(super) fn advise(error: &Error) -> Option<String> {
    let sentence = match error.diagnostic.code.as_deref().unwrap_or_default() {
        "" if error.lines().any(|line| divides_with_slashes(error, line)) => {
            "`//` starts a comment in Rust, so the rest of that line is ignored. One `/` divides, \
             and on whole numbers it drops the remainder."
        }
        "" => in_syntax(error)?,
        "E0423" | "E0425" => {
            let name = error.quoted(0)?;
            let is_called = error.diagnostic.message.contains("function");
            PYTHONS_NAMES.iter().find(|it| is_called && it.0 == name)?.1
        }
        "E0369" if error.says("cannot multiply `Vec<") => {
            "`*` does not repeat a list in Rust: `vec![item; count]` repeats an item."
        }
        "E0369" if error.says("cannot add `Vec<") => {
            "`+` does not join lists in Rust: `extend` adds the items of one to the other."
        }
        "E0061"
            if error.says("unexpected argument #2") && has_word(&error.own_tokens(), "push") =>
        {
            "`push` adds one item. Two values that belong together are a tuple, with brackets of \
             its own: `push((a, b))`."
        }
        "E0614" if error.own_tokens().windows(3).any(is_power) => {
            "Rust has no `**`: write `a * a`, or `a.pow(2)`."
        }
        "E0308" if error.says("expected `&mut Vec<") && has_word(&error.own_tokens(), "append") => {
            "In Rust, `append` empties a whole `Vec` into another. `push` adds one item."
        }
        _ => return None,
    };
    Some(sentence.into())
}

fn in_syntax(error: &Error) -> Option<&'static str> {
    let (tokens, message) = (error.own_tokens(), &error.diagnostic.message);
    let found = |what: &str| message.ends_with(&format!("`{what}`")) && message.contains("found");
    let is_open_block = |line: &[Token]| {
        let is_head = |word: &Token| word.is_one_of(&["for", "if", "elif", "else", "while"]);
        matches!(line, [word, .., Punct(':')] if is_head(word))
    };
    Some(match &tokens[..] {
        _ if error.lines().any(|it| is_open_block(&error.tokens_of(it))) => {
            "This is Python's layout. In Rust a block stands between `{` and `}` with no `:`, \
             a statement ends with `;`, and a new variable starts with `let`."
        }
        _ if has_word(&tokens, "elif") => "Rust has no `elif`: write `else if`.",
        [Punct('#'), Word(_), ..] => "A comment starts with `//` in Rust, not with `#`.",
        [word, Open('('), rest @ ..] if word.is("for") && rest.contains(&Punct(';')) => {
            "Rust has no `for (…; …; …)`: `for i in 0..n { … }` counts from 0 up to `n - 1`."
        }
        [first, ..] if first.is("return") && found(",") => {
            "Several values are returned as a tuple, which needs brackets: `return (a, b);`."
        }
        _ if found("in") => {
            "`in` belongs only to `for`: `items.contains(&item)` looks for an item."
        }
        _ if found("for") && is_within_square_brackets(&tokens, |it| it.is("for")) => {
            "Rust has no list comprehension: push the items onto a `Vec` in a `for` loop."
        }
        _ if found(":") && is_within_square_brackets(&tokens, |it| *it == Punct(':')) => {
            "A slice is written with `..` in Rust, not with `:`, as in `&items[1..3]`."
        }
        [first, rest @ ..] if found("if") && !first.is("if") && has_word(rest, "else") => {
            "In Rust the condition comes first: `if condition { a } else { b }`."
        }
        _ => return None,
    })
}

/// Whether a value is cut off by a comment that reads like the rest of a calculation.
fn divides_with_slashes(error: &Error, line: usize) -> bool {
    let text = error.text.lines().nth(line.saturating_sub(1));
    let Some((code, comment)) = text.and_then(|text| text.split_once("//")) else {
        return false;
    };
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut words = comment
        .split(|c| !is_in_word(c))
        .filter(|it| !it.is_empty());
    let is_code = |word: &str| word.parse::<u64>().is_ok() || has_word(&error.tokens.list, word);
    (code.trim_end()).ends_with(|c| is_in_word(c) || ")]".contains(c))
        && !comment.trim().is_empty()
        && words.all(is_code)
}

fn is_power(three: &[Token]) -> bool {
    matches!(three, [Word(_) | Close, Punct('*'), Punct('*')])
}

fn has_word(tokens: &[Token], word: &str) -> bool {
    tokens.iter().any(|token| token.is(word))
}

fn is_within_square_brackets(tokens: &[Token], is_it: impl Fn(&Token) -> bool) -> bool {
    let mut open = Vec::new();
    tokens.iter().any(|token| {
        match token {
            Open(bracket) => open.push(*bracket),
            Close => drop(open.pop()),
            _ => {}
        }
        is_it(token) && open.last() == Some(&'[')
    })
}
