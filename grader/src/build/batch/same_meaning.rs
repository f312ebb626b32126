//! Decides, by its tokens, whether a crate's code can be compiled as a module, or linked to one.
//!
//! Code cannot be a module if it has a word that could tell a module from a crate, such as `crate`,
//! `mod` or `self::`. Test modules do not count, as they are never compiled here.
//!
//! A module may implement what its neighbours declare, and its impls hold in all of them. So it may
//! have only `impl Trait` in types, and top-level impls on its own structs and enums without
//! parameters, of traits without arguments. The compiler looks at such an impl only for that type.
//! Any other could reach a neighbour's types or its type inference, or overlap only across crates.
//!
//! Code with such an impl, or that could hide one, cannot be linked to the modules as a library
//! either, as an impl of a trait would still hold in every module.

use crate::course::rust::tokens::Token::{self, Close, Open, Punct, Text, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeSet;

/// Starts the name by which a joint program knows a library, so that no module can name it.
pub const LIBRARY_PREFIX: &str = "grader_library_";

const TELLING_WORDS: [&str; 15] = [
    // Paths that start from a module would reach its neighbours.
    "crate",
    "super",
    "mod",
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

/// Other attributes, such as `non_exhaustive` and `macro_export`, may depend on where a crate ends.
const HARMLESS_ATTRIBUTES: [&str; 7] = [
    "allow", "default", "derive", "inline", "must_use", "rustfmt", "test",
];

/// Whether code means the same as a module as it does as a crate, and ends with an item, so that
/// another can follow it. In doubt the answer is no, and costs only time.
pub fn means_the_same(tokens: &Tokens) -> bool {
    let own_types = own_types(tokens);
    let starts_an_import = import_starts(tokens);
    let tells = |at: usize, is_top_level: bool| match &tokens.list[at..] {
        [Punct('#'), rest @ ..] => !is_harmless(rest),
        // It fails only where it is used, which may be in another crate.
        [word, Open('{'), ..] if word.is("const") => true,
        [word, Open('('), scope, ..] if word.is("pub") => scope.is_one_of(&["self", "in"]),
        [word, Punct(':'), Punct(':'), ..] if word.is("self") => true,
        [word, ..] if word.is("self") => starts_an_import[at],
        [word, head @ ..] if word.is("impl") => {
            let is_on_own_type = is_top_level && is_on_one_of(head, &own_types);
            !is_on_own_type && !is_a_type(&tokens.list[..at])
        }
        [Word(word), ..] if word.starts_with(LIBRARY_PREFIX) => true,
        _ => tokens.list[at].is_one_of(&TELLING_WORDS),
    };
    tokens.ends_with_an_item() && nothing_tells(tokens, tells)
}

/// Whether modules that do not use this crate are none the wiser if it is linked to them. Only an
/// impl of a trait could reach them, as `impl Add<Own> for Vec<u8>` does.
pub fn can_stand_beside(tokens: &Tokens) -> bool {
    let own_types = own_types(tokens);
    let tells = |at: usize, is_top_level: bool| match &tokens.list[at..] {
        [word, head @ ..] if word.is("impl") => {
            !(is_a_type(&tokens.list[..at])
                || has_no_trait(head)
                || is_top_level && is_on_one_of(head, &own_types))
        }
        // These can bring an impl that is not seen here, or take away a type that is.
        [word, _, Punct(';'), ..] if word.is("mod") => true,
        _ => tokens.list[at].is_one_of(&["macro_rules", "include", "cfg", "cfg_attr"]),
    };
    nothing_tells(tokens, tells)
}

/// `tells` gets each position outside test modules, and whether it is outside all brackets.
fn nothing_tells(tokens: &Tokens, tells: impl Fn(usize, bool) -> bool) -> bool {
    let mut at = 0;
    while at < tokens.list.len() {
        at = match after_test_module(tokens, at) {
            Some(after) => after,
            None if (at..tokens.after(at)).any(|inner| tells(inner, inner == at)) => return false,
            None => tokens.after(at),
        };
    }
    true
}

/// For each position, whether it is in a `use` line with no path before its braces. A `self` there
/// may be the module itself, as in `use self as me`.
fn import_starts(tokens: &Tokens) -> Vec<bool> {
    let list = &tokens.list;
    let mut unprefixed = vec![false; list.len()];
    let mut at = 0;
    while at < list.len() {
        // `use<'a>` is a part of a type.
        if !list[at].is("use") || list.get(at + 1) == Some(&Punct('<')) {
            at += 1;
            continue;
        }
        let line = tokens
            .siblings(at)
            .take_while(|(_, token)| **token != Punct(';'));
        let end = line.last().map_or(at + 1, |(last, _)| tokens.after(last));
        unprefixed[at..end].fill(true);
        // In `fmt::{self, Display}` it is `fmt`.
        for open in at..end {
            if let [.., Word(_), Punct(':'), Punct(':'), Open('{')] = &list[at + 1..=open] {
                for (inner, _) in tokens.siblings(open + 1) {
                    unprefixed[inner] = false;
                }
            }
        }
        at = end;
    }
    unprefixed
}

/// The position after the test module that starts at `at`, if one does.
fn after_test_module(tokens: &Tokens, at: usize) -> Option<usize> {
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

/// Whether the attribute is harmless whose `#` stands before `rest`.
fn is_harmless(rest: &[Token]) -> bool {
    match rest.strip_prefix(&[Punct('!')]).unwrap_or(rest) {
        [Open('['), name, Punct('='), Text(_), Close, ..] if name.is("doc") => true,
        [Open('['), name, ..] => name.is_one_of(&HARMLESS_ATTRIBUTES),
        _ => false,
    }
}

/// The top-level structs and enums without parameters. At the top level, and only there, nothing
/// else can have one of these names.
fn own_types(tokens: &Tokens) -> BTreeSet<&str> {
    let declared = |(at, _)| match &tokens.list[at..] {
        [keyword, Word(name), Open(_) | Punct(';'), ..] => {
            keyword.is_one_of(&["struct", "enum"]).then_some(&**name)
        }
        _ => None,
    };
    tokens.siblings(0).filter_map(declared).collect()
}

/// Whether `head`, which follows an `impl`, starts as `Own {` or `a::Trait for Own {`.
///
/// Parameters, bounds and a trait's arguments are left out. With those, whether two impls overlap
/// depends on which crate a type comes from, and an alias can hide that type.
fn is_on_one_of(head: &[Token], types: &BTreeSet<&str>) -> bool {
    let (_, after_path) = split_head(head, |token| matches!(token, Word(_) | Punct(':')));
    let after_trait = match after_path {
        [word, rest @ ..] if word.is("for") => rest,
        _ => head,
    };
    matches!(after_trait, [Word(name), Open('{'), ..] if types.contains(&**name))
}

/// Whether `head`, which follows an `impl`, surely reaches its body without a `for`.
fn has_no_trait(head: &[Token]) -> bool {
    let (plain, rest) = split_head(head, |token| matches!(token, Word(_) | Punct(_)));
    // After anything else, the brace may be a trait's argument.
    matches!((plain, rest), ([.., Word(_) | Punct('>')], [Open('{'), ..]))
}

/// Whether an `impl` that follows these tokens is a type. No item can start after any of them.
fn is_a_type(before: &[Token]) -> bool {
    match before {
        [.., Punct(':' | '&' | '<' | ',' | '=') | Open('(' | '[')]
        | [.., Punct('-'), Punct('>')]
        | [.., Punct('\''), Word(_)] => true,
        [.., word] => word.is("mut"),
        [] => false,
    }
}

/// Splits at the first token that does not `fit`, or is a `for`. Stopping at the next `impl` keeps
/// a file that is full of them quick to read.
fn split_head(head: &[Token], fits: fn(&Token) -> bool) -> (&[Token], &[Token]) {
    let goes_on = |token: &&Token| fits(token) && !token.is_one_of(&["for", "impl"]);
    head.split_at(head.iter().take_while(goes_on).count())
}

#[cfg(test)]
mod tests {
    use crate::course::rust::tokens::Tokens;

    fn means_the_same(code: &str) -> bool {
        Tokens::exact(code).is_some_and(|tokens| super::means_the_same(&tokens))
    }

    fn can_stand_beside(code: &str) -> bool {
        Tokens::exact(code).is_some_and(|tokens| super::can_stand_beside(&tokens))
    }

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
    fn methods_and_impl_types_can_be_in_a_module() {
        for code in [
            "struct A; impl A { fn f(&self, a: Self) { self.g() } fn g(self: &Self) {} }",
            "impl E { fn f(self) -> u8 { self as u8 } } pub enum E { A }",
            "struct A(u8); impl ::std::fmt::Display for A {} impl Drop for A {}",
            "use std::{fmt::{self, Display}, io::{Read, self as input}};",
            "fn f(a: impl A, b: &impl B, c: &mut impl C, d: &'a impl D) -> impl E {}",
            "fn f(a: Vec<impl A>, b: (impl B, impl C)) -> impl Iterator<Item = impl D> {}",
            "struct A; impl A { fn f(&self) -> impl B + use<> { self.0 } }",
        ] {
            assert!(means_the_same(code), "{code}");
        }
    }

    #[test]
    fn whatever_can_tell_a_module_from_a_crate_cannot() {
        for code in [
            "use super::*;",
            "use self::earlier::f;",
            "pub(crate) fn f() {}",
            "impl earlier::Cell {}",
            "use self as me;",
            "use {self as me};",
            "use ::{self as me};",
            "fn f() { use {std::{fmt}, {self as me}}; }",
            "use grader_library_earlier::f;",
            "pub(self) fn f() {}",
            "pub(in earlier) fn f() {}",
            "fn f() { const { } }",
            "use earlier::Cell; impl Cell {}",
            "struct A; fn f() { impl A {} }",
            "struct A; fn f() { #[allow(x)] impl A {} }",
            "struct A; cfg_select! { _ => impl A {} }",
            "fn f() { struct A; } impl A {}",
            "struct A<T = u8>(T); impl A {}",
            "struct A; impl<A> B for A {}",
            "struct A; impl B for &A {}",
            "struct A; impl B for A where C: D {}",
            "struct A; impl From<B> for A {}",
            "struct A; impl B for earlier::A {}",
            "struct A; impl A { fn f() { super::f() } }",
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
    fn a_library_beside_modules_has_no_impl_that_could_reach_them() {
        let code = "pub(crate) struct A; impl Drop for A {} mod m { impl<T: C> B<T> { } }";
        assert!(can_stand_beside(code));
        for code in [
            "struct A; impl Add<A> for u8 {}",
            "struct A; impl B<{ 1 }, A> for u8 {}",
            "struct A; impl B<m! { A }> for u8 {}",
            "struct A; mod m { type A = Box<B>; impl Neg for A {} }",
            "#[cfg(any())] struct A; type A = Box<B>; impl Neg for A {}",
            "macro_rules! m { ($i:tt) => { $i Add<A> for u8 {} } } m!(impl);",
            "mod other;",
            "include!(\"other.rs\");",
        ] {
            assert!(!can_stand_beside(code), "{code}");
        }
    }

    #[test]
    fn deep_brackets_do_not_overflow_the_stack() {
        let (open, close) = ("{".repeat(200_000), "}".repeat(200_000));
        assert!(!means_the_same(&format!("fn f() {open}super{close}")));
    }
}
