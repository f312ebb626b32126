//! Tells code that means the same as a module of a larger crate as it does as a crate of its own.
//! In doubt the answer is no, and costs only time.

use crate::build::tokens::{self, inside, is_mark, is_one_of};
use proc_macro2::{Delimiter, TokenTree};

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
    tokens::ask(code, has_only_harmless_tokens) == Some(true)
}

fn has_only_harmless_tokens(top: &[TokenTree]) -> bool {
    let tells = |rest: &[TokenTree]| {
        is_one_of(&rest[0], &TELLING_WORDS) || (is_mark(&rest[0], '#') && !is_harmless(&rest[1..]))
    };
    tokens::end_with_an_item(top) && !tokens::anywhere(&without_test_modules(top), tells)
}

/// They usually say `use super::*`, and are never compiled here.
fn without_test_modules(mut rest: &[TokenTree]) -> Vec<TokenTree> {
    let mut kept = Vec::new();
    while let Some((first, after_first)) = rest.split_first() {
        rest = match after_first {
            [attribute, keyword, _name, body, after_module @ ..]
                if is_mark(first, '#')
                    && is_cfg_test(attribute)
                    && is_one_of(keyword, &["mod"])
                    && inside(body, Delimiter::Brace).is_some() =>
            {
                after_module
            }
            _ => {
                kept.push(first.clone());
                after_first
            }
        };
    }
    kept
}

fn is_cfg_test(attribute: &TokenTree) -> bool {
    let content = inside(attribute, Delimiter::Bracket);
    let Some([cfg, condition]) = content.as_deref() else {
        return false;
    };
    let condition = inside(condition, Delimiter::Parenthesis);
    is_one_of(cfg, &["cfg"])
        && matches!(condition.as_deref(), Some([word]) if is_one_of(word, &["test"]))
}

/// `rest` is what follows an attribute's `#`.
fn is_harmless(rest: &[TokenTree]) -> bool {
    let attribute = rest.iter().find(|token| !is_mark(token, '!'));
    let content = attribute.and_then(|attribute| inside(attribute, Delimiter::Bracket));
    match content.as_deref() {
        Some([name, equals, _comment]) if is_one_of(name, &["doc"]) => is_mark(equals, '='),
        Some([name, ..]) => is_one_of(name, &HARMLESS_ATTRIBUTES),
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
