//! Advice for results that do not leave their function as they should.

use super::error_in_file::{ErrorInFile, TypeMismatch};
use crate::course::rust::tokens::Token::{self, Close, Open, Punct, Word};

/// A variable's `let` is looked for this far above the error.
const MAX_LINES_BACK: usize = 40;

pub fn advise(error: &ErrorInFile) -> Option<String> {
    let message = error.message();
    if error.code() == Some("E0282") {
        on_dropped_result(error)
    } else if message.starts_with("`?` couldn't convert the error") {
        let wanted = error.quoted(1).filter(|wanted| !wanted.contains(':'))?;
        Some(format!(
            "`?` passes an error on as it is, and this one is no `{wanted}`. Say which `{wanted}` \
             it means, with `match` or with `.map_err(|_| …)` before the `?`."
        ))
    } else if message.starts_with("the `?` operator can only be used in a function") {
        let sentence = "`?` returns a `None` or an `Err`, and this function can return neither. \
                        Keep its signature, and deal with both cases by `match` or `if let`.";
        Some(sentence.into())
    } else if let Some(TypeMismatch {
        expected,
        found: "()",
    }) = error.mismatch()
    {
        on_missing_value(error, expected)
    } else {
        None
    }
}

/// The compiler asks for a type where an `Err(..);` lacks its `return`.
fn on_dropped_result(error: &ErrorInFile) -> Option<String> {
    match &error.main_tokens()[..] {
        [Word(name), .., Punct(';')] if ["Err", "Ok", "None"].contains(&&**name) => Some(format!(
            "No type is missing: this `{name}` is made and thrown away. To leave the function with \
             it, put `return` in front."
        )),
        _ => None,
    }
}

fn on_missing_value(error: &ErrorInFile, expected: &str) -> Option<String> {
    if expected == "String" && is_in_a_function_that_prints(error) {
        let sentence = "Printing shows text on the screen, and gives nothing back. Build the \
                        `String` with `format!` or `push_str`, and let it be the function's last \
                        value, with no `;`.";
        Some(sentence.into())
    } else if error.says("loops evaluate to unit type") {
        let sentence =
            "A loop has no value. Put the answer on a line of its own after the loop, with no `;`.";
        Some(sentence.into())
    } else {
        let variable = error.marked_code()?;
        let method = last_method_called(&declaration_of(error, &variable)?)?;
        Some(format!(
            "`{method}` does its work in place and gives nothing back, so `{variable}` holds \
             nothing. Call it on a line of its own, and go on with what it has changed."
        ))
    }
}

fn is_in_a_function_that_prints(error: &ErrorInFile) -> bool {
    let tokens = error.file.tokens();
    let mut functions = error.file.definitions().functions.iter();
    let around = functions.rfind(|function| tokens.line(function.keyword) <= error.main_line());
    let is_print = |token: &Token| token.is_one_of(&["print", "println"]);
    around.is_some_and(|function| tokens.list[function.block.clone()].iter().any(is_print))
}

/// The nearest line above the error that begins with a `let` of this variable.
fn declaration_of(error: &ErrorInFile, variable: &str) -> Option<Vec<Token>> {
    let declares = |tokens: &Vec<Token>| {
        let mut start = tokens.iter().filter(|token| !token.is("mut"));
        ["let", variable]
            .iter()
            .all(|word| start.next().is_some_and(|token| token.is(word)))
    };
    let above = (1..error.main_line()).rev().take(MAX_LINES_BACK);
    above.map(|line| error.tokens_of_line(line)).find(declares)
}

/// The last method that a statement calls outside brackets, if the statement ends with a call.
fn last_method_called(statement: &[Token]) -> Option<String> {
    if !statement.ends_with(&[Close, Punct(';')]) {
        return None;
    }
    let mut depth = 0;
    let mut last = None;
    for triple in statement.windows(3) {
        match triple {
            [Punct('.'), Word(method), Open('(')] if depth == 0 => last = Some(method),
            [Open(_), ..] => depth += 1,
            [Close, ..] => depth -= 1,
            _ => {}
        }
    }
    last.cloned()
}
