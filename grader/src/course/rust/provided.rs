//! Makes the course's own copy of the functions that a stub provides. Cases call that copy, as they
//! do a driver, so deleting or changing the student's copy changes no verdict.

use super::edits;
use super::modules::{Module, is_public};
use super::stub::{PROVIDED, is_provided};
use super::tokens::{Token, Tokens};
use std::collections::BTreeSet;

/// Writes the provided items of `root` as a crate that uses the crate `name`. There is none if they
/// have no public function, or could need something that only the inside of that crate can reach.
pub fn as_drivers(root: &Module, name: &str) -> Option<String> {
    // Most crates provide nothing, and this search saves looking at each item.
    if !root.file.text.contains(PROVIDED) {
        return None;
    }
    let (provided, others): (Vec<_>, Vec<_>) =
        root.items.iter().partition(|item| is_provided(root, *item));
    let is_public_function =
        |item: &&syn::Item| matches!(item, syn::Item::Fn(function) if is_public(&function.vis));
    let is_impl = |item: &&syn::Item| matches!(item, syn::Item::Impl(_));
    if !provided.iter().any(is_public_function) || provided.iter().any(is_impl) {
        return None;
    }
    let used_by_others = others
        .iter()
        .flat_map(|item| words(root.text(item)))
        .collect();
    let mut unreachable: BTreeSet<String> = root.items.iter().flat_map(private_members).collect();
    let mut copied = String::new();
    for item in provided {
        match shared_item(item, &used_by_others) {
            Some((visibility, _)) if is_public(visibility) => {}
            Some((_, name)) => _ = unreachable.insert(name.to_string()),
            None if matches!(item, syn::Item::Use(_)) => {}
            None => copied += &format!("\n{}\n", root.text(item)),
        }
    }
    if !words(&copied).is_disjoint(&unreachable) {
        return None;
    }
    let private_use = |item: &syn::Item| match item {
        syn::Item::Use(used) if !is_public(&used.vis) => Some(root.text(used)),
        _ => None,
    };
    let uses: Vec<&str> = root.items.iter().filter_map(private_use).collect();
    let code = format!("use ::{name}::*;\n{}\n{copied}", uses.join("\n"));
    Some(seen_from_outside(&code, name))
}

/// The visibility and the name of an item that the copy must take from the student's crate. A
/// second copy of a type that the student's code uses would be another type.
fn shared_item<'i>(
    item: &'i syn::Item,
    used_by_others: &BTreeSet<String>,
) -> Option<(&'i syn::Visibility, &'i syn::Ident)> {
    match item {
        syn::Item::Mod(syn::ItemMod { vis, ident, .. }) => Some((vis, ident)),
        syn::Item::Struct(syn::ItemStruct { vis, ident, .. })
        | syn::Item::Enum(syn::ItemEnum { vis, ident, .. })
        | syn::Item::Trait(syn::ItemTrait { vis, ident, .. })
        | syn::Item::Static(syn::ItemStatic { vis, ident, .. }) => used_by_others
            .contains(&ident.to_string())
            .then_some((vis, ident)),
        _ => None,
    }
}

/// In the copy, a path such as `crate::board::Board` must name the crate.
fn seen_from_outside(code: &str, name: &str) -> String {
    let tokens = Tokens::with_tests(code);
    let renamed = tokens
        .list
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| pair[0].is("crate") && pair[1] == Token::Punct(':'))
        .map(|(at, _)| (tokens.bytes(at), format!("::{name}")));
    edits::apply(code, renamed.collect())
}

fn words(code: &str) -> BTreeSet<String> {
    Tokens::with_tests(code).words().map(String::from).collect()
}

/// The names of the item's fields and methods that other crates cannot use.
fn private_members(item: &syn::Item) -> Vec<String> {
    let private_method = |member: &syn::ImplItem| match member {
        syn::ImplItem::Fn(method) if !is_public(&method.vis) => Some(method.sig.ident.to_string()),
        _ => None,
    };
    match item {
        syn::Item::Struct(data) if is_public(&data.vis) => data
            .fields
            .iter()
            .filter(|field| !is_public(&field.vis))
            .map(|field| field.ident.as_ref().unwrap_or(&data.ident).to_string())
            .collect(),
        syn::Item::Impl(block) if block.trait_.is_none() => {
            block.items.iter().filter_map(private_method).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::modules::parse_crate;
    use crate::course::rust::sources::{LIB, Sources};

    fn copy_with(body: &str) -> Option<String> {
        let code = format!(
            "pub struct Dot {{ pub x: u8, secret: u8 }}\n\
             // grader: provided\npub fn show(dot: crate::Dot) -> u8 {{ {body} }}"
        );
        let files = parse_crate(&Sources::from_texts([(LIB, &*code)]), "own").unwrap();
        as_drivers(&files[0], "own")
    }

    #[test]
    fn the_copy_names_the_students_crate() {
        assert!(copy_with("dot.x").unwrap().contains("dot: ::own::Dot"));
    }

    #[test]
    fn what_needs_a_private_field_has_no_copy() {
        assert_eq!(copy_with("dot.secret"), None);
    }
}
