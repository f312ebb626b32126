//! Macros in a stub. One that is exported is the student's to write. One that makes the crate's
//! items stays, with the bodies of their functions blanked.

use super::blanking::{self, indent_at};
use crate::course::rust::edits::{Edit, apply};
use crate::course::rust::modules::{Module, range};
use crate::course::rust::tokens::Token::{self, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use syn::punctuated::Punctuated;

pub fn is_exported(item: &syn::ItemMacro) -> bool {
    item.attrs
        .iter()
        .any(|it| it.path().is_ident("macro_export"))
}

/// The crate's own macro that this item invokes.
pub fn definition<'a>(
    all: &'a [Module],
    item: &syn::ItemMacro,
) -> Option<(&'a Module, &'a syn::ItemMacro)> {
    let name = &item.mac.path.segments.last()?.ident;
    macros(all).find(|(_, it)| it.ident.as_ref() == Some(name))
}

fn macros(all: &[Module]) -> impl Iterator<Item = (&Module, &syn::ItemMacro)> {
    all.iter().flat_map(|module| {
        module.items.iter().filter_map(move |item| match item {
            syn::Item::Macro(it) => Some((module, it)),
            _ => None,
        })
    })
}

/// Whether an invocation seems to add to what the crate offers.
pub fn makes_public_items(all: &[Module], module: &Module, item: &syn::ItemMacro) -> bool {
    let mut texts = definition(all, item).into_iter().chain([(module, item)]);
    texts.any(|(module, it)| {
        let tokens = Tokens::exact(module.text(&it.mac));
        tokens.is_some_and(|all| all.list.iter().any(|it| it.is_one_of(&["pub", "impl"])))
    })
}

pub fn edits(all: &[Module], module: &Module, item: &syn::ItemMacro) -> Vec<Edit> {
    let (text, offset) = (module.text(item), range(item).start);
    let Some(tokens) = Tokens::exact(text) else {
        return Vec::new();
    };
    let is_invoked = |name| macros(all).any(|(_, it)| it.mac.path.is_ident(name));
    match &item.ident {
        Some(name) if is_exported(item) && !is_invoked(name) => blank_rules(&tokens, text, offset),
        Some(_) => blanking::of_tokens(&tokens, text, offset),
        None => {
            spare_arguments(all, item).unwrap_or_else(|| blanking::of_tokens(&tokens, text, offset))
        }
    }
}

/// The patterns stay, as they say how it is used, but not those of rules for its own use.
fn blank_rules(tokens: &Tokens, text: &str, offset: usize) -> Vec<Edit> {
    let bytes = |first: usize, last: usize| {
        offset + tokens.bytes(first).start..offset + tokens.bytes(last).end
    };
    let mut edits = Vec::new();
    for (pattern, body) in rules(tokens) {
        let last = tokens.after(body) - 1;
        let indent = indent_at(text, tokens.bytes(pattern).start);
        edits.push(match tokens.list[pattern + 1] {
            Punct('@') => {
                let rule = bytes(
                    pattern,
                    last + usize::from(tokens.list[last + 1] == Punct(';')),
                );
                (
                    offset + tokens.bytes(pattern - 1).end..rule.end,
                    String::new(),
                )
            }
            _ => (
                bytes(body, last),
                format!("{{\n{indent}    todo!()\n{indent}}}"),
            ),
        });
    }
    edits
}

/// Where the pattern and the body of each rule open.
fn rules(tokens: &Tokens) -> Vec<(usize, usize)> {
    let list = tokens
        .siblings(0)
        .filter(|(_, it)| matches!(it, Open(_)))
        .last();
    let parts = list.into_iter().flat_map(|(at, _)| tokens.siblings(at + 1));
    let brackets = Vec::from_iter(
        parts
            .filter(|(_, it)| matches!(it, Open(_)))
            .map(|(at, _)| at),
    );
    brackets
        .chunks_exact(2)
        .map(|pair| (pair[0], pair[1]))
        .collect()
}

/// Blanks the expressions that only went into the bodies of functions, for a macro whose one
/// pattern is a plain list.
fn spare_arguments(all: &[Module], item: &syn::ItemMacro) -> Option<Vec<Edit>> {
    let (home, definition) = definition(all, item)?;
    let text = home.text(definition);
    let tokens = Tokens::exact(&apply(
        text,
        blanking::of_tokens(&Tokens::exact(text)?, text, 0),
    ))?;
    let [(pattern, body)] = rules(&tokens)[..] else {
        return None;
    };
    let parameters = &tokens.list[pattern + 1..tokens.after(pattern) - 1];
    let parameters = Vec::from_iter(parameters.split(|it| *it == Punct(',')));
    let arguments = item
        .mac
        .parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
    let arguments = arguments.ok().filter(|it| it.len() == parameters.len())?;
    let is_used = |name: &Token| {
        (tokens.tree(body).windows(2)).any(|it| it[0] == Punct('$') && it[1] == *name)
    };
    let blanked = |(parameter, argument): (&[Token], &syn::Expr)| match parameter {
        [Punct('$'), name, Punct(':'), Word(kind)] if !is_used(name) => match &**kind {
            "expr" => Some((range(argument), "todo!()".into())),
            "block" => Some((range(argument), "{ todo!() }".into())),
            "literal" => Some((range(argument), "0".into())),
            _ => None,
        },
        _ => None,
    };
    Some(
        parameters
            .into_iter()
            .zip(&arguments)
            .filter_map(blanked)
            .collect(),
    )
}
