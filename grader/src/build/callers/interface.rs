//! Finds all of a crate that its callers' machine code can depend on.
//!
//! That is the crate's text outside its functions' bodies, unless a function is generic, `const` or
//! `inline`, or may use another crate's macro. After an edit that leaves this text as it was, the
//! programs that call the crate are only linked again.

use crate::build::Recipe;
use crate::course::rust::sources::LIB;
use crate::course::rust::tokens::Token::{self, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use crate::support::digest::Digest;

/// With these, a body may be compiled where it is called, or may declare something for others.
const TELLING_WORDS: [&str; 8] = [
    "inline",
    "async",
    "trait",
    "macro_rules",
    "include",
    "unsafe",
    "extern",
    "Location",
];

/// A digest of the crate's text without its functions' bodies. There is none unless the crate is
/// one file, and each function is compiled in the crate itself. In doubt there is none, which costs
/// only time.
pub fn of(recipe: &Recipe) -> Option<Digest> {
    // Another crate's macro can hide anything.
    let has_no_macros = |name: &String| {
        let mut prerequisites = recipe.prerequisites.iter();
        let used = prerequisites.find(|package| package.name == *name);
        used.is_some_and(|package| !package.sources.mentions(&["macro_export"]))
    };
    let code = recipe.package.sources.text(LIB)?;
    let mut used = recipe.packages().flat_map(|package| &package.uses);
    if !used.all(has_no_macros) {
        return None;
    }
    without_bodies(&code).map(Digest::of)
}

fn without_bodies(code: &str) -> Option<Vec<&str>> {
    let tokens = Tokens::exact(code)?;
    let tells = |rest: &[Token]| match rest {
        [keyword, Word(_), Punct(';')] if keyword.is("mod") => true,
        _ => rest[0].is_one_of(&TELLING_WORDS),
    };
    if tokens.list.windows(3).any(tells) {
        return None;
    }
    let mut kept = Vec::new();
    let mut start = 0;
    let mut at = 0;
    while at < tokens.list.len() {
        match &tokens.list[at..] {
            [first, second, ..] if first.is("const") && second.is("fn") => return None,
            [keyword, Word(_), rest @ ..] if keyword.is("fn") => {
                let body = tokens.body(at + 2).filter(|_| !is_generic(rest))?;
                let end = tokens.after(body);
                let is_an_argument = matches!(tokens.list[body - 1], Punct('<' | ',' | '='));
                let has_an_impl = tokens.list[at..end].iter().any(|token| token.is("impl"));
                if is_an_argument || has_an_impl {
                    return None;
                }
                kept.push(code.get(start..tokens.bytes(body).start)?);
                start = tokens.bytes(end - 1).end;
                at = end;
                continue;
            }
            [keyword, rest @ ..] if keyword.is("impl") && is_generic(rest) => return None,
            // A macro or a closure in a constant can hold its line's number, which a body moves.
            [Word(_), Punct('!'), Open(_), ..] | [Punct('|'), ..] => return None,
            _ => {}
        }
        at += 1;
    }
    kept.push(code.get(start..)?);
    Some(kept)
}

/// Whether these tokens start with parameters other than lifetimes.
fn is_generic(tokens: &[Token]) -> bool {
    let mut pairs = tokens.windows(2).take_while(|pair| pair[1] != Punct('>'));
    tokens.first() == Some(&Punct('<'))
        && pairs.any(|pair| pair[1].word().is_some() && pair[0] != Punct('\''))
}

#[cfg(test)]
mod tests {
    use super::without_bodies;

    #[test]
    fn only_bodies_that_no_caller_compiles_are_left_out() {
        let of = |code: &str| without_bodies(code).map(|parts| parts.concat());
        assert_eq!(
            of("const N: u8 = 1; impl<'a> S<'a> { fn f<'b>(&self) -> u8 { 1 | 2 } }").unwrap(),
            "const N: u8 = 1; impl<'a> S<'a> { fn f<'b>(&self) -> u8  }"
        );
        for code in [
            "fn f<T>() {}",
            "fn f<'a, const N: usize>() {}",
            "impl<T> S<T> { fn f() {} }",
            "fn f(a: impl Copy) {}",
            "fn f() -> impl Copy {}",
            "const fn f() {}",
            "#[inline] fn f() {}",
            "mod other;",
            "fn f() { impl Copy for S {} }",
            "fn f() -> S<{ 1 }> {}",
            "const N: u32 = line!();",
            "const F: fn(usize) -> u8 = |at| [1][at];",
        ] {
            assert_eq!(of(code), None, "{code}");
        }
    }
}
