//! Changes Rust code: gives function bodies a line that no cache has seen, and takes functions out.

use anyhow::{Result, ensure};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use syn::spanned::Spanned;

/// The functions that an edit changes.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    Function(&'a str),
    EveryFunction,
    /// The first function or method that another crate can call.
    FirstPublic,
}

/// Code that behaves as `code` does, with a number that this run has not used before.
/// The number reaches the machine code, so no tool can rightly skip the build.
pub fn fresh(code: &str, reach: Reach) -> Result<String> {
    static NEXT: AtomicU64 = AtomicU64::new(1_000_000);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    prepend(code, reach, &format!("std::hint::black_box({number}_u64);"))
}

/// Code that panics where [`fresh`] puts its number. A tool that passes it is not running the edit.
pub fn canary(code: &str, reach: Reach) -> Result<String> {
    prepend(code, reach, "assert!(std::hint::black_box(false));")
}

fn prepend(code: &str, reach: Reach, statement: &str) -> Result<String> {
    let file = syn::parse_file(code)?;
    let functions = file.items.iter().filter_map(|item| match item {
        syn::Item::Fn(function) => Some(function),
        _ => None,
    });
    let bodies: Vec<&syn::Block> = match reach {
        Reach::Function(name) => functions
            .filter(|function| function.sig.ident == name)
            .map(|function| &*function.block)
            .collect(),
        Reach::EveryFunction => functions.map(|function| &*function.block).collect(),
        Reach::FirstPublic => Vec::from_iter(first_public(&file.items)),
    };
    ensure!(!bodies.is_empty(), "found no function to edit in:\n{code}");
    let mut edited = code.to_owned();
    for body in bodies.into_iter().rev() {
        let start = bytes_of(body).start + "{".len();
        edited.insert_str(start, &format!("\n    {statement}"));
    }
    Ok(edited)
}

fn first_public(items: &[syn::Item]) -> Option<&syn::Block> {
    items.iter().find_map(|item| match item {
        syn::Item::Fn(function) if is_public(&function.vis) => Some(&*function.block),
        syn::Item::Mod(module) => first_public(&module.content.as_ref()?.1),
        syn::Item::Impl(block) => block.items.iter().find_map(|item| match item {
            syn::ImplItem::Fn(method) if is_public(&method.vis) => Some(&method.block),
            _ => None,
        }),
        _ => None,
    })
}

/// `code` without the functions and methods that `replacement` defines anew.
pub fn without_functions_of(code: &str, replacement: &str) -> Result<String> {
    let is_replaced =
        |signature: &syn::Signature| defines(replacement, &signature.ident.to_string());
    let is_replaced_method = |member: &&syn::ImplItem| matches!(member, syn::ImplItem::Fn(method) if is_replaced(&method.sig));
    let mut removed = Vec::new();
    for item in &syn::parse_file(code)?.items {
        match item {
            syn::Item::Fn(function) if is_replaced(&function.sig) => removed.push(bytes_of(item)),
            syn::Item::Impl(block) => {
                let mut methods = block.items.iter().filter(is_replaced_method);
                match block.trait_ {
                    // A trait's impl cannot be written in two parts.
                    Some(_) => removed.extend(methods.next().map(|_| bytes_of(item))),
                    None => removed.extend(methods.map(bytes_of)),
                }
            }
            _ => {}
        }
    }
    ensure!(
        !removed.is_empty(),
        "this code replaces nothing:\n{replacement}"
    );
    let mut rest = code.to_owned();
    for bytes in removed.into_iter().rev() {
        rest.replace_range(bytes, "");
    }
    Ok(rest)
}

/// Goes by the text, as a beginner's code need not be Rust.
pub fn defines(code: &str, function: &str) -> bool {
    ['(', '<']
        .iter()
        .any(|next| code.contains(&format!("fn {function}{next}")))
}

pub fn bytes_of(syntax: &impl Spanned) -> Range<usize> {
    syntax.span().byte_range()
}

pub fn is_public(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Public(_))
}
