//! Takes the solution out of a stub's macros. One that is exported is the student's to write. One
//! that makes the crate's items stays, with the bodies of their functions blanked.

use super::blanking::{block, indent_at};
use crate::course::rust::definitions::{Definitions, FunctionDefinition, MacroRule, macro_rules};
use crate::course::rust::edits::{Edit, apply};
use crate::course::rust::modules::{Module, all_items, range};
use crate::course::rust::tokens::Token::{self, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use syn::punctuated::Punctuated;

pub fn is_exported(definition: &syn::ItemMacro) -> bool {
    let mut attributes = definition.attrs.iter();
    attributes.any(|attribute| attribute.path().is_ident("macro_export"))
}

/// Whether an invocation seems to add to what the crate offers.
pub fn makes_public_items(all: &[Module], module: &Module, invocation: &syn::ItemMacro) -> bool {
    definition_of(all, invocation)
        .into_iter()
        .chain([(module, invocation)])
        .any(|(module, item)| {
            Tokens::with_tests(module.text(&item.mac)).has_one_of(&["pub", "impl"])
        })
}

/// Blanks a macro's definition or its invocation.
pub fn edits(all: &[Module], module: &Module, item: &syn::ItemMacro) -> Vec<Edit> {
    if item.ident.is_none()
        && let Some(edits) = blank_spare_arguments(all, item)
    {
        return edits;
    }
    let tokens = Tokens::with_tests(module.text(item));
    let is_invoked = |name| macros(all).any(|(_, other)| other.mac.path.is_ident(name));
    let edits = match &item.ident {
        Some(name) if is_exported(item) && !is_invoked(name) => blank_rules(&tokens),
        _ => blank_functions(&tokens),
    };
    let start = range(item).start;
    let in_the_file = |(bytes, text): Edit| (start + bytes.start..start + bytes.end, text);
    edits.into_iter().map(in_the_file).collect()
}

/// The crate's definitions and invocations of macros.
fn macros(all: &[Module]) -> impl Iterator<Item = (&Module, &syn::ItemMacro)> {
    all_items(all).filter_map(|(module, item)| match item {
        syn::Item::Macro(item) => Some((module, item)),
        _ => None,
    })
}

/// Finds the macro of an invocation, if it is the crate's own.
fn definition_of<'a>(
    all: &'a [Module],
    invocation: &syn::ItemMacro,
) -> Option<(&'a Module, &'a syn::ItemMacro)> {
    let name = &invocation.mac.path.segments.last()?.ident;
    macros(all).find(|(_, item)| item.ident.as_ref() == Some(name))
}

fn blank_functions(tokens: &Tokens) -> Vec<Edit> {
    let blank =
        |function: &FunctionDefinition| blank_body(tokens, function.keyword, function.block.start);
    Definitions::of(tokens).unnested().map(blank).collect()
}

/// The patterns stay, as they say how the macro is used. A rule for its own use, whose pattern
/// starts with `@`, goes whole.
fn blank_rules(tokens: &Tokens) -> Vec<Edit> {
    let blank = |MacroRule { pattern, body }| {
        if tokens.list[pattern + 1] != Punct('@') {
            return blank_body(tokens, pattern, body);
        }
        let after = tokens.after(body);
        let last = if tokens.list[after] == Punct(';') {
            after
        } else {
            after - 1
        };
        let bytes = tokens.bytes(pattern - 1).end..tokens.bytes(last).end;
        (bytes, String::new())
    };
    rules(tokens).into_iter().map(blank).collect()
}

/// Blanks the brackets that open at `body`, indented as the token at `head` is.
fn blank_body(tokens: &Tokens, head: usize, body: usize) -> Edit {
    let indent = indent_at(tokens.text(), tokens.bytes(head).start);
    (tokens.bytes_of_tree(body), block(indent, &["todo!()"]))
}

/// `definition` is one whole `macro_rules!`, perhaps after attributes.
fn rules(definition: &Tokens) -> Vec<MacroRule> {
    let brackets = definition
        .siblings(0)
        .filter(|(_, token)| matches!(token, Open(_)));
    let list = brackets.last();
    list.map_or_else(Vec::new, |(list, _)| macro_rules(definition, list))
}

/// Blanks the arguments that only went into the bodies of functions. That can be told only for a
/// macro whose one pattern is a plain list.
fn blank_spare_arguments(all: &[Module], invocation: &syn::ItemMacro) -> Option<Vec<Edit>> {
    let (home, definition) = definition_of(all, invocation)?;
    let text = home.text(definition);
    let blanked = Tokens::with_tests(&apply(text, blank_functions(&Tokens::with_tests(text))));
    let [MacroRule { pattern, body }] = rules(&blanked)[..] else {
        return None;
    };
    let pattern = &blanked.list[pattern + 1..blanked.after(pattern) - 1];
    let parameters: Vec<_> = pattern.split(|token| *token == Punct(',')).collect();
    let arguments = invocation
        .mac
        .parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated)
        .ok()
        .filter(|arguments| arguments.len() == parameters.len())?;
    let is_used = |name: &Token| {
        let mut pairs = blanked.tree(body).windows(2);
        pairs.any(|pair| pair[0] == Punct('$') && pair[1] == *name)
    };
    let blank = |(parameter, argument): (&[Token], &syn::Expr)| match parameter {
        [Punct('$'), name, Punct(':'), Word(fragment)] if !is_used(name) => {
            let blank = match fragment.as_str() {
                "expr" => "todo!()",
                "block" => "{ todo!() }",
                "literal" => "0",
                _ => return None,
            };
            Some((range(argument), blank.into()))
        }
        _ => None,
    };
    Some(
        parameters
            .into_iter()
            .zip(&arguments)
            .filter_map(blank)
            .collect(),
    )
}
