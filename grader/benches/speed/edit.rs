//! Changes function bodies, so that no cache has seen them.

use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{is_public, range};
use anyhow::{Result, ensure};
use std::sync::atomic::{AtomicU64, Ordering};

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

/// Panics where [`fresh`] puts its number. A tool that passes this is not running the edit.
pub fn canary(code: &str, reach: Reach) -> Result<String> {
    prepend(code, reach, "assert!(std::hint::black_box(false));")
}

fn prepend(code: &str, reach: Reach, statement: &str) -> Result<String> {
    let file = syn::parse_file(code)?;
    let bodies = file.items.iter().filter_map(|item| match (item, reach) {
        (syn::Item::Fn(function), Reach::Function(name)) if function.sig.ident != name => None,
        (syn::Item::Fn(function), _) => Some(&*function.block),
        _ => None,
    });
    let bodies = match reach {
        Reach::FirstPublic => Vec::from_iter(first_public(&file.items)),
        _ => bodies.collect(),
    };
    let edits: Vec<Edit> = (bodies.into_iter())
        .map(|body| range(body).start + "{".len())
        .map(|start| (start..start, format!("\n    {statement}")))
        .collect();
    ensure!(!edits.is_empty(), "found no function to edit in:\n{code}");
    Ok(edits::apply(code, edits))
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
