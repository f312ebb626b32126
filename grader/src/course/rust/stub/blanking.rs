//! Takes the solution out of an item that stays.

use super::{hidden_type, is_provided, removal};
use crate::course::rust::definitions::{Definitions, FunctionDefinition};
use crate::course::rust::edits::Edit;
use crate::course::rust::modules::{Module, is_for_tests, is_public, range};
use crate::course::rust::tokens::Tokens;

/// `all` is the crate's modules.
pub fn of_item(all: &[Module], module: &Module, item: &syn::Item) -> Vec<Edit> {
    let mut edits = Vec::new();
    match item {
        syn::Item::Fn(it) => edits = blank(all, module, &it.sig, &it.block),
        syn::Item::Trait(it) => {
            for member in it.items.iter().filter(|it| !is_provided(module, *it)) {
                if let syn::TraitItem::Fn(method) = member
                    && let Some(body) = &method.default
                {
                    edits.extend(blank(all, module, &method.sig, body));
                }
            }
        }
        syn::Item::Impl(block) => {
            for member in block.items.iter().filter(|it| !is_provided(module, *it)) {
                match member {
                    _ if !member_stays(module, block, member) => {
                        edits.push(removal(module, member))
                    }
                    syn::ImplItem::Fn(it) => edits.extend(blank(all, module, &it.sig, &it.block)),
                    _ => {}
                }
            }
        }
        _ => {}
    }
    edits
}

pub fn member_stays(module: &Module, block: &syn::ItemImpl, member: &syn::ImplItem) -> bool {
    let is_shown = match member {
        syn::ImplItem::Fn(it) => is_public(&it.vis) && !is_for_tests(&it.attrs),
        syn::ImplItem::Const(it) => {
            is_public(&it.vis) || is_named_by_others(module, block, &it.ident)
        }
        _ => false,
    };
    is_shown || block.trait_.is_some() || is_provided(module, member)
}

/// Whether a part of the block that stays as it is has this name.
fn is_named_by_others(module: &Module, block: &syn::ItemImpl, name: &syn::Ident) -> bool {
    let mut texts = block.items.iter().map(|member| match member {
        _ if is_provided(module, member) => module.text(member),
        syn::ImplItem::Fn(it) if is_public(&it.vis) => module.text(&it.sig),
        syn::ImplItem::Const(it) => module.text(&it.expr),
        _ => "",
    });
    let name = name.to_string();
    texts.any(|text| Tokens::exact(text).is_some_and(|all| all.list.iter().any(|it| it.is(&name))))
}

fn blank(
    all: &[Module],
    module: &Module,
    signature: &syn::Signature,
    body: &syn::Block,
) -> Vec<Edit> {
    let indent = indent_at(&module.file.text, range(signature).start);
    let lines = match hidden_type::stand_in(all, module, &signature.output) {
        None => "todo!()".into(),
        Some(ty) => format!(
            "// An `impl` result needs some type to compile. Replace all three lines.\n\
             {indent}    #![allow(unreachable_code)]\n{indent}    todo!() as {ty}"
        ),
    };
    let body = (range(body), format!("{{\n{indent}    {lines}\n{indent}}}"));
    plain_parameters(signature).chain([body]).collect()
}

/// Of the line that this byte is on.
pub fn indent_at(text: &str, at: usize) -> &str {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}

/// Turns `mut size` into `size`: whether a body changes its own copy is no part of the contract.
pub fn plain_parameters(signature: &syn::Signature) -> impl Iterator<Item = Edit> {
    signature.inputs.iter().flat_map(|input| match input {
        syn::FnArg::Typed(typed) => plain_pattern(&typed.pat),
        syn::FnArg::Receiver(own) => Vec::from_iter(own.mutability.iter().map(|word| {
            (
                range(word).start..range(&own.self_token).start,
                String::new(),
            )
        })),
    })
}

fn plain_pattern(pattern: &syn::Pat) -> Vec<Edit> {
    match pattern {
        syn::Pat::Ident(it) if it.subpat.is_none() => vec![(range(it), it.ident.to_string())],
        syn::Pat::Tuple(it) => it.elems.iter().flat_map(plain_pattern).collect(),
        syn::Pat::TupleStruct(it) => it.elems.iter().flat_map(plain_pattern).collect(),
        syn::Pat::Slice(it) => it.elems.iter().flat_map(plain_pattern).collect(),
        syn::Pat::Struct(it) => it
            .fields
            .iter()
            .flat_map(|it| plain_pattern(&it.pat))
            .collect(),
        _ => Vec::new(),
    }
}

/// The same for functions that only tokens show, as in a macro.
pub fn of_tokens(tokens: &Tokens, text: &str, offset: usize) -> Vec<Edit> {
    let blanked = |function: &FunctionDefinition| {
        let indent = indent_at(text, tokens.bytes(function.keyword).start);
        let body = tokens.bytes_of_tree(function.block.start);
        let bytes = offset + body.start..offset + body.end;
        (bytes, format!("{{\n{indent}    todo!()\n{indent}}}"))
    };
    Definitions::of(tokens).unnested().map(blanked).collect()
}
