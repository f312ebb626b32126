//! Turns into comments the constants that are worked out by a function which the stub has blanked
//! or removed, as the compiler would fail on them.

use super::blanking::{indent_at, member_stays};
use super::selection::{ItemName, Selection, SolutionItem};
use super::{is_provided, macros};
use crate::course::rust::edits::Edit;
use crate::course::rust::modules::{Module, range};
use crate::course::rust::tokens::Token::{self, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use std::ops::Range;

/// How many constants are followed that are made from each other.
const MAX_DEPTH: usize = 8;

/// A `const` or a `static`, by itself or in an `impl`.
struct SolutionConstant<'a> {
    name: &'a syn::Ident,
    value: &'a str,
    bytes: Range<usize>,
}

pub fn edits(selection: &Selection, item: &SolutionItem) -> Vec<Edit> {
    let edit = |constant: SolutionConstant| {
        let awaited = awaited_by(selection, constant.value, MAX_DEPTH)?;
        let comment = as_comment(&item.module.file.text, constant.bytes.clone(), &awaited);
        Some((constant.bytes, comment))
    };
    constants_of(item).into_iter().filter_map(edit).collect()
}

fn as_comment(text: &str, constant: Range<usize>, awaited: &str) -> String {
    let indent = indent_at(text, constant.start);
    let mut comment = format!("// This compiles once `{awaited}` is written:");
    for line in text[constant.clone()].lines() {
        comment += &format!("\n{indent}// {}", line.strip_prefix(indent).unwrap_or(line));
    }
    // What follows on the constant's line must not become a part of the comment.
    if !text[constant.end..].starts_with('\n') {
        comment.push('\n');
    }
    comment
}

/// The name of a function or a macro that this value needs, and that the stub does not have whole.
fn awaited_by(selection: &Selection, value: &str, depth_left: usize) -> Option<String> {
    let tokens = Tokens::with_tests(value).list;
    let names = selection.names_in(value);
    (0..tokens.len()).find_map(|at| {
        let word = tokens[at].word()?;
        let is_item = names.contains(&ItemName::Plain(word.into()));
        let is_macro = names.contains(&ItemName::Macro(word.into()));
        let mut unprovided = selection.items.iter().filter(|item| !item.is_provided);
        if unprovided.any(|item| {
            (is_item && is_blanked_function(item, &tokens, at))
                || (is_macro && is_blanked_macro(item, word))
        }) {
            return Some(word.into());
        }
        let mut constants = selection.items.iter().flat_map(constants_of);
        let other = constants.find(|constant| is_item && constant.name == word)?;
        awaited_by(selection, other.value, depth_left.checked_sub(1)?)
    })
}

/// Whether the word at `at` calls a `const fn` of this item, or names a function that is gone.
fn is_blanked_function(item: &SolutionItem, tokens: &[Token], at: usize) -> bool {
    let (before, [Word(name), after @ ..]) = tokens.split_at(at) else {
        return false;
    };
    match item.syntax {
        syn::Item::Fn(function) if function.sig.ident == name => {
            let is_call = matches!(after, [Open('(') | Punct(':'), ..]);
            !item.stays() || (is_call && function.sig.constness.is_some())
        }
        syn::Item::Impl(block) => {
            matches!(
                before,
                [.., Punct('.')] | [.., Word(_), Punct(':'), Punct(':')]
            ) && has_blanked_const_method(item.module, block, name)
        }
        _ => false,
    }
}

fn has_blanked_const_method(module: &Module, block: &syn::ItemImpl, name: &str) -> bool {
    block.items.iter().any(|member| match member {
        syn::ImplItem::Fn(method) if method.sig.ident == name => {
            method.sig.constness.is_some() && !is_provided(module, member)
        }
        _ => false,
    })
}

fn is_blanked_macro(item: &SolutionItem, name: &str) -> bool {
    item.name == Some(ItemName::Macro(name.into()))
        && matches!(item.syntax, syn::Item::Macro(definition) if macros::is_exported(definition))
}

fn constants_of<'a>(item: &SolutionItem<'a>) -> Vec<SolutionConstant<'a>> {
    let module = item.module;
    let constant = |name, value: &syn::Expr, bytes| SolutionConstant {
        name,
        value: module.text(value),
        bytes,
    };
    match item.syntax {
        syn::Item::Const(syn::ItemConst { ident, expr, .. })
        | syn::Item::Static(syn::ItemStatic { ident, expr, .. }) => {
            vec![constant(ident, expr, range(item.syntax))]
        }
        syn::Item::Impl(block) if block.trait_.is_none() => block
            .items
            .iter()
            .filter(|member| member_stays(module, block, member))
            .filter_map(|member| match member {
                syn::ImplItem::Const(own) => Some(constant(&own.ident, &own.expr, range(own))),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}
