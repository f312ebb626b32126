//! Advice for Python and C that is written in Rust.

use super::error_in_file::ErrorInFile;
use crate::course::rust::tokens::Token::{self, Close, Open, Punct, Word};

pub fn advise(error: &ErrorInFile) -> Option<String> {
    let Some(code) = error.code() else {
        return on_syntax(error).map(String::from);
    };
    let sentence = match code {
        "E0423" | "E0425" if error.message().contains("function") => {
            on_pythons_function(error.quoted(0)?)?
        }
        "E0369" if error.says("cannot multiply `Vec<") => {
            "`*` does not repeat a list in Rust: `vec![item; count]` repeats an item."
        }
        "E0369" if error.says("cannot add `Vec<") => {
            "`+` does not join lists in Rust: `extend` adds the items of one to the other."
        }
        "E0061" if error.says("unexpected argument #2") && error.main_line_has("push") => {
            "`push` adds one item. Two values that belong together are a tuple, with brackets of \
             its own: `push((a, b))`."
        }
        "E0614" if has_power_operator(&error.main_tokens()) => {
            "Rust has no `**`: write `a * a`, or `a.pow(2)`."
        }
        "E0308" if error.says("expected `&mut Vec<") && error.main_line_has("append") => {
            "In Rust, `append` empties a whole `Vec` into another. `push` adds one item."
        }
        _ => return None,
    };
    Some(sentence.into())
}

fn on_pythons_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "Rust has no `range`: `0..n` counts from 0 up to, but without, `n`.",
        "str" => "`str` converts nothing in Rust: `value.to_string()` gives a value's text.",
        "int" => "Rust has no `int`: `as` converts a number, and `.parse()` reads one from text.",
        "list" => "Rust has no `list`: `.collect()` gathers items into a `Vec`.",
        "enumerate" => "In Rust, `enumerate` is a method: `items.iter().enumerate()`.",
        "sum" => "In Rust, `sum` is a method: `items.iter().sum()`.",
        "sorted" => "Rust has no `sorted`: `items.sort()` sorts a `Vec` where it is.",
        _ => return None,
    })
}

fn on_syntax(error: &ErrorInFile) -> Option<&'static str> {
    let tokens = error.main_tokens();
    let message = error.message();
    let found = |what: &str| message.contains("found") && message.ends_with(&format!("`{what}`"));
    Some(match &tokens[..] {
        _ if error.lines().any(|line| divides_with_slashes(error, line)) => {
            "`//` starts a comment in Rust, so the rest of that line is ignored. One `/` divides, \
             and on whole numbers it drops the remainder."
        }
        _ if error
            .lines()
            .any(|line| opens_a_block_with_a_colon(error, line)) =>
        {
            "This is Python's layout. In Rust a block stands between `{` and `}` with no `:`, \
             a statement ends with `;`, and a new variable starts with `let`."
        }
        _ if error.main_line_has("elif") => "Rust has no `elif`: write `else if`.",
        [Punct('#'), Word(_), ..] => "A comment starts with `//` in Rust, not with `#`.",
        [first, Open('('), rest @ ..] if first.is("for") && rest.contains(&Punct(';')) => {
            "Rust has no `for (…; …; …)`: `for i in 0..n { … }` counts from 0 up to `n - 1`."
        }
        [first, ..] if first.is("return") && found(",") => {
            "Several values are returned as a tuple, which needs brackets: `return (a, b);`."
        }
        _ if tokens
            .windows(2)
            .any(|pair| pair[0].is("not") && pair[1].is("in")) =>
        {
            "Rust has no `not in`: `!items.contains(&item)` says that an item is not there."
        }
        _ if found("in") => {
            "`in` belongs only to `for`: `items.contains(&item)` looks for an item."
        }
        _ if found("for") && has_in_square_brackets(&tokens, &Word("for".into())) => {
            "Rust has no list comprehension: push the items onto a `Vec` in a `for` loop."
        }
        _ if found(":") && has_in_square_brackets(&tokens, &Punct(':')) => {
            "A slice is written with `..` in Rust, not with `:`, as in `&items[1..3]`."
        }
        [first, rest @ ..]
            if found("if") && !first.is("if") && rest.iter().any(|token| token.is("else")) =>
        {
            "In Rust the condition comes first: `if condition { a } else { b }`."
        }
        _ => return None,
    })
}

/// Whether a value is cut off by a comment that reads like the rest of a calculation.
fn divides_with_slashes(error: &ErrorInFile, line: usize) -> bool {
    let text = error.text_of_line(line);
    let Some((code, comment)) = text.and_then(|text| text.split_once("//")) else {
        return false;
    };
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let ends_in_a_value = code
        .trim_end()
        .ends_with(|c| is_in_word(c) || c == ')' || c == ']');
    let reads_like_code = comment
        .split(|c| !is_in_word(c))
        .filter(|word| !word.is_empty())
        .all(|word| word.parse::<u64>().is_ok() || error.file.tokens().has_one_of(&[word]));
    ends_in_a_value && reads_like_code && !comment.trim().is_empty()
}

fn opens_a_block_with_a_colon(error: &ErrorInFile, line: usize) -> bool {
    match &error.tokens_of_line(line)[..] {
        [first, .., Punct(':')] => first.is_one_of(&["for", "if", "elif", "else", "while"]),
        _ => false,
    }
}

fn has_power_operator(tokens: &[Token]) -> bool {
    let mut triples = tokens.windows(3);
    triples.any(|triple| matches!(triple, [Word(_) | Close, Punct('*'), Punct('*')]))
}

/// Whether the wanted token stands directly between `[` and `]`.
fn has_in_square_brackets(tokens: &[Token], wanted: &Token) -> bool {
    let mut open = Vec::new();
    for token in tokens {
        match token {
            Open(bracket) => open.push(*bracket),
            Close => {
                open.pop();
            }
            _ if token == wanted && open.last() == Some(&'[') => return true,
            _ => {}
        }
    }
    false
}
