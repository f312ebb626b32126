//! Takes the solution out of an item that stays in the stub.

use super::{hidden_type, is_provided, removal};
use crate::course::rust::edits::Edit;
use crate::course::rust::modules::{Module, is_for_tests, is_public, range};
use crate::course::rust::tokens::Tokens;

/// `all` are the crate's modules, and `module` is the one that holds the item.
pub fn of_item(all: &[Module], module: &Module, item: &syn::Item) -> Vec<Edit> {
    let blank = |signature, body| of_function(all, module, signature, body);
    let mut edits = Vec::new();
    match item {
        syn::Item::Fn(function) => edits.extend(blank(&function.sig, &function.block)),
        syn::Item::Trait(definition) => {
            for member in &definition.items {
                if let syn::TraitItem::Fn(method) = member
                    && let Some(body) = &method.default
                    && !is_provided(module, member)
                {
                    edits.extend(blank(&method.sig, body));
                }
            }
        }
        syn::Item::Impl(block) => {
            for member in &block.items {
                if !member_stays(module, block, member) {
                    edits.push(removal(module, member));
                } else if let syn::ImplItem::Fn(method) = member
                    && !is_provided(module, member)
                {
                    edits.extend(blank(&method.sig, &method.block));
                }
            }
        }
        _ => {}
    }
    edits
}

pub fn member_stays(module: &Module, block: &syn::ItemImpl, member: &syn::ImplItem) -> bool {
    let is_needed = match member {
        syn::ImplItem::Fn(method) => is_public(&method.vis) && !is_for_tests(&method.attrs),
        syn::ImplItem::Const(constant) => {
            is_public(&constant.vis) || is_mentioned(module, block, &constant.ident.to_string())
        }
        _ => false,
    };
    is_needed || block.trait_.is_some() || is_provided(module, member)
}

/// Whether a part of the block that stays as it is has this name in it.
fn is_mentioned(module: &Module, block: &syn::ItemImpl, name: &str) -> bool {
    let unchanged_text = |member: &syn::ImplItem| match member {
        _ if is_provided(module, member) => Some(module.text(member)),
        syn::ImplItem::Fn(method) if is_public(&method.vis) => Some(module.text(&method.sig)),
        syn::ImplItem::Const(constant) => Some(module.text(&constant.expr)),
        _ => None,
    };
    let mut texts = block.items.iter().filter_map(unchanged_text);
    texts.any(|text| Tokens::with_tests(text).has_one_of(&[name]))
}

fn of_function(
    all: &[Module],
    module: &Module,
    signature: &syn::Signature,
    body: &syn::Block,
) -> Vec<Edit> {
    let indent = indent_at(&module.file.text, range(signature).start);
    let blank_body = match hidden_type::stand_in(all, module, &signature.output) {
        None => block(indent, &["todo!()"]),
        Some(stand_in) => block(
            indent,
            &[
                "// An `impl` result needs some type to compile. Replace all three lines.",
                "#![allow(unreachable_code)]",
                &format!("todo!() as {stand_in}"),
            ],
        ),
    };
    plain_parameters(signature)
        .chain([(range(body), blank_body)])
        .collect()
}

/// Writes a block of these lines, for an item that stands at `indent`.
pub fn block(indent: &str, lines: &[&str]) -> String {
    let lines = lines.join(&format!("\n{indent}    "));
    format!("{{\n{indent}    {lines}\n{indent}}}")
}

/// The indentation of the line that this byte is on.
pub fn indent_at(text: &str, at: usize) -> &str {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}

/// Turns `mut size` into `size`: whether a body changes its own copy is no part of the contract.
pub fn plain_parameters(signature: &syn::Signature) -> impl Iterator<Item = Edit> {
    signature.inputs.iter().flat_map(|input| match input {
        syn::FnArg::Typed(typed) => plain_pattern(&typed.pat),
        syn::FnArg::Receiver(receiver) => {
            let self_start = range(&receiver.self_token).start;
            let removal = |keyword| (range(keyword).start..self_start, String::new());
            receiver.mutability.iter().map(removal).collect()
        }
    })
}

fn plain_pattern(pattern: &syn::Pat) -> Vec<Edit> {
    match pattern {
        syn::Pat::Ident(binding) if binding.subpat.is_none() => {
            vec![(range(binding), binding.ident.to_string())]
        }
        syn::Pat::Tuple(syn::PatTuple { elems, .. })
        | syn::Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
        | syn::Pat::Slice(syn::PatSlice { elems, .. }) => {
            elems.iter().flat_map(plain_pattern).collect()
        }
        syn::Pat::Struct(syn::PatStruct { fields, .. }) => fields
            .iter()
            .flat_map(|field| plain_pattern(&field.pat))
            .collect(),
        _ => Vec::new(),
    }
}
