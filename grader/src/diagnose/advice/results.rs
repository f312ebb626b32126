//! Results that do not leave their function as they should.

use super::Error;
use crate::course::rust::definitions::Definitions;
use crate::course::rust::tokens::Token::{self, Punct};

const MAX_LINES_BACK: usize = 40;

pub(super) fn advise(error: &Error) -> Option<String> {
    let message = &error.diagnostic.message;
    if error.is("E0282") {
        let tokens = error.own_tokens();
        let [first, .., Punct(';')] = &tokens[..] else {
            return None;
        };
        let name = first
            .word()
            .filter(|_| first.is_one_of(&["Err", "Ok", "None"]))?;
        return Some(format!(
            "No type is missing: this `{name}` is made and thrown away. To leave the function with \
             it, put `return` in front."
        ));
    }
    if message.starts_with("`?` couldn't convert the error") {
        let wanted = error.quoted(1).filter(|it| !it.contains(':'))?;
        return Some(format!(
            "`?` passes an error on as it is, and this one is no `{wanted}`. Say which `{wanted}` \
             it means, with `match` or with `.map_err(|_| …)` before the `?`."
        ));
    }
    if message.starts_with("the `?` operator can only be used in a function") {
        let sentence = "`?` returns a `None` or an `Err`, and this function can return neither. \
                        Keep its signature, and deal with both cases by `match` or `if let`.";
        return Some(sentence.into());
    }
    let (expected, found) = error.expected_and_found()?;
    let sentence = if found != "()" {
        return None;
    } else if expected == "String" && prints(error) {
        "Printing shows text on the screen, and gives nothing back. Build the `String` with \
         `format!` or `push_str`, and let it be the function's last value, with no `;`."
    } else if error.says("loops evaluate to unit type") {
        "A loop has no value. Put the answer on a line of its own after the loop, with no `;`."
    } else if let Some(method) = method_kept(error) {
        return Some(format!(
            "`{method}` does its work in place and gives nothing back, so {} holds nothing. Call \
             it on a line of its own, and go on with what it has changed.",
            error.underlined()
        ));
    } else {
        return None;
    };
    Some(sentence.into())
}

/// The last call in the one-line `let` of the marked variable.
fn method_kept(error: &Error) -> Option<String> {
    let name = error.underlined();
    let lines = (1..error.at.line as usize).rev().take(MAX_LINES_BACK);
    let tokens = lines.map(|line| error.tokens_of(line)).find(|tokens| {
        let mut words = tokens.iter().filter(|it| !it.is("mut"));
        words.next().is_some_and(|it| it.is("let"))
            && words.next().is_some_and(|it| it.is(name.trim_matches('`')))
    })?;
    let (mut depth, mut called) = (0, None);
    for three in tokens.windows(3) {
        match three {
            [Punct('.'), Token::Word(method), Token::Open('(')] if depth == 0 => {
                called = Some(method)
            }
            [Token::Open(_), ..] => depth += 1,
            [Token::Close, ..] => depth -= 1,
            _ => {}
        }
    }
    called
        .filter(|_| tokens.ends_with(&[Token::Close, Punct(';')]))
        .cloned()
}

/// Whether the function of the error does.
fn prints(error: &Error) -> bool {
    let (tokens, line) = (error.tokens, error.at.line as usize);
    let functions = Definitions::of(tokens).functions;
    let around = functions
        .iter()
        .rfind(|function| tokens.line(function.keyword) <= line);
    let is_print = |token: &Token| token.is_one_of(&["print", "println"]);
    around.is_some_and(|function| tokens.list[function.block.clone()].iter().any(is_print))
}
