//! The course's own copy of the functions that a stub provides. Cases call that copy, as they do
//! a driver, so deleting or changing the student's copy changes no verdict.

use super::edits;
use super::modules::{Module, is_public};
use super::stub::is_provided;
use super::tokens::{Token, Tokens};
use std::collections::BTreeSet;

/// The provided items of `root`, as a crate that uses the crate `name`. There is none if they
/// have no public function, or could need something that only the inside of that crate can reach.
pub fn as_drivers(root: &Module, name: &str) -> Option<String> {
    let (provided, others): (Vec<_>, Vec<_>) =
        (root.items.iter()).partition(|item| is_provided(root, *item));
    let is_public_function =
        |item: &&syn::Item| matches!(item, syn::Item::Fn(it) if is_public(&it.vis));
    if !provided.iter().any(is_public_function) {
        return None;
    }
    let (mut copied, mut used_outside) = (String::new(), BTreeSet::new());
    for item in &others {
        used_outside.extend(words(root.text(item)));
    }
    let mut inner_names = BTreeSet::from_iter(root.items.iter().flat_map(private_members));
    // A second copy of a type that the student's code uses would be another type.
    let is_shared = |ident: &syn::Ident| used_outside.contains(&ident.to_string());
    for item in &provided {
        let shared = match item {
            syn::Item::Struct(it) if is_shared(&it.ident) => Some((&it.vis, &it.ident)),
            syn::Item::Enum(it) if is_shared(&it.ident) => Some((&it.vis, &it.ident)),
            syn::Item::Trait(it) if is_shared(&it.ident) => Some((&it.vis, &it.ident)),
            syn::Item::Static(it) if is_shared(&it.ident) => Some((&it.vis, &it.ident)),
            syn::Item::Mod(it) => Some((&it.vis, &it.ident)),
            syn::Item::Impl(_) => return None,
            _ => None,
        };
        match shared {
            Some((visibility, _)) if is_public(visibility) => {}
            Some((_, ident)) => drop(inner_names.insert(ident.to_string())),
            None if matches!(item, syn::Item::Use(_)) => {}
            None => copied += &format!("\n{}\n", root.text(item)),
        }
    }
    let needed = words(&copied);
    let uses = root.items.iter().filter_map(|item| match item {
        syn::Item::Use(used) if !is_public(&used.vis) => Some(root.text(used)),
        _ => None,
    });
    let code = format!(
        "use ::{name}::*;\n{}\n{copied}",
        Vec::from_iter(uses).join("\n")
    );
    needed
        .is_disjoint(&inner_names)
        .then(|| seen_from_outside(&code, name))
}

/// An import such as `crate::board::Board` must now name the crate.
fn seen_from_outside(code: &str, name: &str) -> String {
    let tokens = Tokens::exact(code);
    let renamed = tokens.iter().flat_map(|tokens| {
        let starts = tokens.list.windows(2).enumerate();
        starts
            .filter(|(_, pair)| pair[0].is("crate") && pair[1] == Token::Punct(':'))
            .map(|(at, _)| (tokens.bytes(at), format!("::{name}")))
    });
    edits::apply(code, renamed.collect())
}

fn words(code: &str) -> BTreeSet<String> {
    let tokens = Tokens::exact(code)
        .into_iter()
        .flat_map(|tokens| tokens.list);
    tokens
        .filter_map(|token| Some(token.word()?.to_owned()))
        .collect()
}

/// The names of its fields and methods that other crates cannot use.
fn private_members(item: &syn::Item) -> Vec<String> {
    match item {
        syn::Item::Struct(it) if is_public(&it.vis) => (it.fields.iter())
            .filter(|field| !is_public(&field.vis))
            .map(|field| field.ident.as_ref().unwrap_or(&it.ident).to_string())
            .collect(),
        syn::Item::Impl(block) if block.trait_.is_none() => (block.items.iter())
            .filter_map(|item| match item {
                syn::ImplItem::Fn(it) if !is_public(&it.vis) => Some(it.sig.ident.to_string()),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}
