//! Tells the uses of `impl` that mean the same in a module as in a crate.
//!
//! A module may implement what its neighbours declare, and its impls hold in all of them. An impl
//! on one plain type of its own does neither: the compiler looks at it only for that type.

use crate::course::rust::tokens::Token::{self, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeSet;

/// The top-level structs and enums without parameters. At the top level, and only there, nothing
/// else can have one of these names.
pub fn own_types(tokens: &Tokens) -> BTreeSet<&str> {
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
pub fn is_on_one_of(head: &[Token], types: &BTreeSet<&str>) -> bool {
    let (_, after_path) = split_head(head, |token| matches!(token, Word(_) | Punct(':')));
    let after_trait = match after_path {
        [word, rest @ ..] if word.is("for") => rest,
        _ => head,
    };
    matches!(after_trait, [Word(name), Open('{'), ..] if types.contains(&**name))
}

/// Whether `head`, which follows an `impl`, surely reaches its body without a `for`.
pub fn has_no_trait(head: &[Token]) -> bool {
    let (plain, rest) = split_head(head, |token| matches!(token, Word(_) | Punct(_)));
    // After anything else, the brace may be a trait's argument.
    matches!((plain, rest), ([.., Word(_) | Punct('>')], [Open('{'), ..]))
}

/// Whether an `impl` that follows these tokens is a type. No item can start after any of them.
pub fn is_a_type(before: &[Token]) -> bool {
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
