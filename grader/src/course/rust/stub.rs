//! Derives what a student starts from out of the solution.

use super::edits::{Edit, apply};
use super::modules::{self, Import, Module, imports, is_public, range};
use super::program;
use super::sources::{MAIN, Sources};
use crate::course::problem::Problem;
use std::collections::BTreeSet;
use std::ops::Range;
use syn::spanned::Spanned;

const PROVIDED: &str = "// grader: provided";

/// `given` names the crates whose imports stay, as they tell the student what to build on.
pub fn derive(solution: &Sources, folder: &str, given: &[&str]) -> Result<Sources, Problem> {
    Ok(of_modules(&modules::parse_crate(solution, folder)?, given))
}

pub(crate) fn of_modules(modules: &[Module], given: &[&str]) -> Sources {
    let provided: BTreeSet<String> = modules.iter().flat_map(provided_modules).collect();
    let mut stub = Sources::default();
    for module in modules {
        let lies_in = |prefix: &String| module.prefix.starts_with(prefix);
        let text = if provided.iter().any(lies_in) {
            module.file.text.clone()
        } else if module.public {
            stub_of(module, given)
        } else {
            continue;
        };
        stub.0.insert(module.file_name.clone(), text.into_bytes());
    }
    stub
}

fn provided_modules(module: &Module) -> impl Iterator<Item = String> {
    module.items.iter().filter_map(|item| match item {
        syn::Item::Mod(child) if is_provided(module, item) => {
            Some(format!("{}{}::", module.prefix, child.ident))
        }
        _ => None,
    })
}

/// An item with the plain comments directly above it, in whole lines.
fn with_comments(module: &Module, item: &impl Spanned) -> Range<usize> {
    let (text, Range { start, end }) = (&module.file.text, range(item));
    let mut above = text[..start].trim_end_matches([' ', '\t']);
    while let Some(line) = above
        .strip_suffix('\n')
        .and_then(|above| above.rsplit('\n').next())
        && line.trim_start().starts_with("//")
        && !line.starts_with("//!")
    {
        above = &above[..above.len() - line.len() - 1];
    }
    let rest_of_line = text[end..].split_inclusive('\n').next().unwrap_or_default();
    let only_comment = rest_of_line.trim().is_empty() || rest_of_line.trim().starts_with("//");
    above.len()..end + if only_comment { rest_of_line.len() } else { 0 }
}

pub fn is_provided(module: &Module, item: &impl Spanned) -> bool {
    let lines = module.file.text[with_comments(module, item)]
        .lines()
        .map(str::trim);
    let mut head = lines.take_while(|line| line.starts_with("//") || line.starts_with('#'));
    head.any(|line| line == PROVIDED)
}

fn stub_of(module: &Module, given: &[&str]) -> String {
    let mut edits = Vec::new();
    strip(module, &module.items, &mut edits);
    edits.extend(spare_imports(module, &edits, given));
    tidy(&apply(&module.file.text, edits))
}

fn removal(module: &Module, item: &impl Spanned) -> Edit {
    (with_comments(module, item), String::new())
}

/// Removes the `use` lines that nothing needs once `edits` are made.
fn spare_imports(module: &Module, edits: &[Edit], given: &[&str]) -> Vec<Edit> {
    let uses = module.items.iter().filter_map(|item| match item {
        syn::Item::Use(used) if !is_public(&used.vis) && !is_provided(module, item) => Some(used),
        _ => None,
    });
    let mut without_uses = edits.to_vec();
    without_uses.extend(uses.clone().map(|used| removal(module, used)));
    let rest = apply(&module.file.text, without_uses);
    let names: BTreeSet<&str> = rest
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .collect();
    let is_needed = |import: &Import| {
        let root = import.path.first().map_or("", String::as_str);
        given.contains(&root) || names.contains(&*import.name)
    };
    uses.filter(|used| !imports(&used.tree).iter().any(is_needed))
        .map(|used| removal(module, used))
        .collect()
}

/// Blanks the public functions among `items`, and removes what is private.
fn strip(module: &Module, items: &[syn::Item], edits: &mut Vec<Edit>) {
    let kept = |item: &syn::Item, visibility| is_public(visibility) || is_provided(module, item);
    let removed_names: Vec<String> = (items.iter())
        .filter_map(|item| match item {
            syn::Item::Struct(it) if !kept(item, &it.vis) => Some(it.ident.to_string()),
            syn::Item::Enum(it) if !kept(item, &it.vis) => Some(it.ident.to_string()),
            syn::Item::Trait(it) if !kept(item, &it.vis) => Some(it.ident.to_string()),
            _ => None,
        })
        .collect();
    let is_removed = |path: &syn::Path| {
        let is_named = |name: &String| path.segments[0].ident == name;
        path.leading_colon.is_none()
            && path.segments.len() == 1
            && removed_names.iter().any(is_named)
    };
    for item in items.iter().filter(|item| !is_provided(module, *item)) {
        let stays = match item {
            syn::Item::Fn(function) if is_public(&function.vis) || is_main(module, function) => {
                blank(module, &function.sig, &function.block, edits);
                true
            }
            syn::Item::Impl(block) => {
                let of_trait = block.trait_.as_ref().map(|(path, _)| path);
                !matches!(&*block.self_ty, syn::Type::Path(own) if is_removed(&own.path))
                    && !of_trait.is_some_and(is_removed)
                    && strip_methods(module, block, edits)
            }
            syn::Item::Mod(child) if is_public(&child.vis) => {
                if let Some((_, items)) = &child.content {
                    strip(module, items, edits);
                }
                true
            }
            syn::Item::Const(it) => is_public(&it.vis),
            syn::Item::Enum(it) => is_public(&it.vis),
            syn::Item::Static(it) => is_public(&it.vis),
            syn::Item::Struct(it) => is_public(&it.vis),
            syn::Item::Trait(it) => is_public(&it.vis),
            syn::Item::Type(it) => is_public(&it.vis),
            syn::Item::Use(_) => true,
            _ => false,
        };
        if !stays {
            edits.push(removal(module, item));
        }
    }
}

fn is_main(module: &Module, function: &syn::ItemFn) -> bool {
    module.file_name == MAIN && function.sig.ident == program::NAME
}

/// Says whether anything is left of the block.
fn strip_methods(module: &Module, block: &syn::ItemImpl, edits: &mut Vec<Edit>) -> bool {
    let mut anything_left = block.trait_.is_some();
    for item in &block.items {
        match item {
            syn::ImplItem::Fn(method) if !is_provided(module, item) => {
                if block.trait_.is_none() && !is_public(&method.vis) {
                    edits.push(removal(module, item));
                    continue;
                }
                blank(module, &method.sig, &method.block, edits);
            }
            _ => {}
        }
        anything_left = true;
    }
    anything_left
}

fn blank(module: &Module, signature: &syn::Signature, body: &syn::Block, edits: &mut Vec<Edit>) {
    let line = module.file.text[..range(signature).start]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    edits.push((range(body), format!("{{\n{indent}    todo!()\n{indent}}}")));
    edits.extend(plain_parameters(signature));
}

/// Turns `mut size` into `size`: whether a body changes its own copy is no part of the contract.
pub fn plain_parameters(signature: &syn::Signature) -> impl Iterator<Item = Edit> {
    signature.inputs.iter().filter_map(|input| match input {
        syn::FnArg::Typed(typed) if let syn::Pat::Ident(pattern) = &*typed.pat => {
            Some((range(pattern), pattern.ident.to_string()))
        }
        _ => None,
    })
}

/// Closes the gaps that removed items leave.
fn tidy(text: &str) -> String {
    let mut lines: Vec<&str> = Vec::new();
    for line in text.lines() {
        let after_gap = lines
            .last()
            .is_none_or(|last| last.is_empty() || last.ends_with('{'));
        if line.trim() == "}" && lines.last() == Some(&"") {
            lines.pop();
        }
        if !(line.is_empty() && after_gap) {
            lines.push(line);
        }
    }
    lines.join("\n").trim_end().to_owned() + "\n"
}

#[test]
fn an_impl_goes_with_its_private_type_however_it_is_spaced() {
    use super::sources::LIB;
    let code = "struct Own<T>(T);\nimpl<T> Own <T> { pub fn get() {} }\npub fn f() {}\n";
    let stub = derive(&Sources::from_texts([(LIB, code)]), "own", &[]).unwrap();
    assert!(!stub.text(LIB).unwrap().contains("Own"));
}
