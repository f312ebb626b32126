//! Tells code that means the same as a module of a larger crate as it does as a crate of its own.
//! In doubt the answer is no, and costs only time.

use crate::course::rust::tokens::{Token, Tokens};

const TELLING_WORDS: [&str; 17] = [
    // Paths that start from a module would reach its neighbours.
    "crate",
    "self",
    "super",
    "mod",
    // A crate may not implement what another crate declares; a module may.
    "impl",
    // A macro can put together what this looks for.
    "macro_rules",
    // These see files, or the crate's name.
    "include",
    "include_bytes",
    "include_str",
    "env",
    "option_env",
    "module_path",
    "type_name",
    "type_name_of_val",
    "PhantomData",
    // Only the joint program has these crates.
    "extern",
    "grader_generics",
];

/// Others, such as `non_exhaustive` and `macro_export`, may depend on where a crate ends.
const HARMLESS_ATTRIBUTES: [&str; 7] = [
    "allow", "default", "derive", "inline", "must_use", "rustfmt", "test",
];

/// Also requires that the code ends with an item, so that another can follow it.
pub fn means_the_same(code: &str) -> bool {
    let Some(tokens) = Tokens::exact(code).filter(Tokens::ends_with_an_item) else {
        return false;
    };
    let tells = |at: usize| {
        let token = &tokens.list[at];
        token.is_one_of(&TELLING_WORDS)
            || (*token == Token::Punct('#') && !is_harmless(&tokens.list[at + 1..]))
    };
    let mut at = 0;
    while at < tokens.list.len() {
        at = match after_test_module(&tokens, at) {
            Some(after) => after,
            None if (at..tokens.after(at)).any(tells) => return false,
            None => tokens.after(at),
        };
    }
    true
}

/// Test modules usually say `use super::*`, and are never compiled here.
fn after_test_module(tokens: &Tokens, at: usize) -> Option<usize> {
    use Token::{Close, Open, Punct, Word};
    let [
        Punct('#'),
        Open('['),
        cfg,
        Open('('),
        test,
        Close,
        Close,
        item @ ..,
    ] = &tokens.list[at..]
    else {
        return None;
    };
    let is_module = matches!(item, [keyword, Word(_), Open('{'), ..] if keyword.is("mod"));
    let body = tokens.list.len() - item.len() + 2;
    (cfg.is("cfg") && test.is("test") && is_module).then(|| tokens.after(body))
}

/// `rest` is what follows an attribute's `#`.
fn is_harmless(rest: &[Token]) -> bool {
    use Token::{Close, Open, OtherLiteral, Punct};
    match rest.strip_prefix(&[Punct('!')]).unwrap_or(rest) {
        [Open('['), name, Punct('='), OtherLiteral(_), Close, ..] if name.is("doc") => true,
        [Open('['), name, ..] => name.is_one_of(&HARMLESS_ATTRIBUTES),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::means_the_same;

    #[test]
    fn a_beginners_code_can_be_a_module() {
        let code = "//! The crate for 01.
            #![allow(unused)]
            use earlier::Grid;
            #[derive(Debug)] pub struct Cell;
            /// Includes itself; `impl` is only a word here.
            pub fn f(grid: &Grid) { println!(\"super {grid:#?}\"); }
            #[cfg(test)] mod tests { use super::*; impl Cell {} } // the end";
        assert!(means_the_same(code));
    }

    #[test]
    fn whatever_can_tell_a_module_from_a_crate_cannot() {
        for code in [
            "use super::*;",
            "use self::earlier::f;",
            "pub(crate) fn f() {}",
            "impl earlier::Cell {}",
            "mod other;",
            "#[cfg(not(test))] mod other { use super::*; }",
            "#[cfg(any(test, unix))] mod other { use super::*; }",
            "#[cfg(test)] mod tests {} use super::*;",
            "fn f() { r#include_str!(\"lib.rs\"); }",
            "use std::include_str as vec;",
            "#[non_exhaustive] pub enum E {}",
            "# /* */ ! [no_std] fn f() {}",
            "fn f() { #[deny(unused)] let a = 1; }",
            "fn f() {} /// dangling",
            "fn f() {} pub",
            "#![doc(alias = \"other\")] fn f() {}",
            "#!![allow(x)] /*\nuse super::*;\n// */ fn f() {}",
            "fn f() { /* never closed }",
            "",
        ] {
            assert!(!means_the_same(code), "{code}");
        }
    }

    #[test]
    fn deep_brackets_do_not_overflow_the_stack() {
        let (open, close) = ("{".repeat(200_000), "}".repeat(200_000));
        assert!(!means_the_same(&format!("fn f() {open}super{close}")));
    }
}
