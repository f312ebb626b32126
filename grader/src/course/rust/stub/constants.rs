//! Constants that the compiler works out with a function that a stub has blanked or removed. It
//! would fail on them, so they become comments.

use super::blanking::{indent_at, member_stays};
use super::is_provided;
use super::selection::{Entry, Selection};
use crate::course::rust::edits::Edit;
use crate::course::rust::modules::{Module, range};
use crate::course::rust::tokens::Token::{Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use std::ops::Range;

/// Of constants that are made from each other.
const MAX_STEPS: usize = 8;

struct Constant<'a> {
    name: &'a syn::Ident,
    value: &'a str,
    bytes: Range<usize>,
}

impl Selection<'_> {
    pub fn of_constants(&self, entry: &Entry) -> Vec<Edit> {
        let text = &entry.module.file.text;
        let comment = |constant: Constant| {
            let function = self.awaited_by(constant.value, MAX_STEPS)?;
            let indent = indent_at(text, constant.bytes.start);
            let lines = text[constant.bytes.clone()].lines();
            let lines =
                lines.map(|it| format!("\n{indent}// {}", it.strip_prefix(indent).unwrap_or(it)));
            // What follows on its line must not become a part of the comment.
            let end = if text[constant.bytes.end..].starts_with('\n') {
                ""
            } else {
                "\n"
            };
            let comment = format!(
                "// This compiles once `{function}` is written:{}{end}",
                String::from_iter(lines)
            );
            Some((constant.bytes, comment))
        };
        constants(entry).into_iter().filter_map(comment).collect()
    }

    /// A function or macro that this value needs, and that the stub does not have whole.
    fn awaited_by(&self, value: &str, steps: usize) -> Option<String> {
        let (tokens, names) = (Tokens::exact(value)?.list, self.names_in(value));
        let blanked = self.entries.iter().filter(|it| !it.is_provided);
        (0..tokens.len()).find_map(|at| {
            let name = tokens[at].word()?;
            let is_method = matches!(
                tokens[..at],
                [.., Punct('.')] | [.., Word(_), Punct(':'), Punct(':')]
            );
            let is_call = matches!(tokens.get(at + 1), Some(Open('(') | Punct(':')));
            let is_awaited = |entry: &Entry| match entry.item {
                syn::Item::Fn(it) => {
                    it.sig.ident == name && (!entry.stays || is_call && it.sig.constness.is_some())
                }
                syn::Item::Impl(block) => is_method && has_const_method(entry.module, block, name),
                _ => false,
            };
            let is_macro = |entry: &Entry| {
                matches!(entry.item, syn::Item::Macro(it)
                if super::macros::is_exported(it) && it.ident.as_ref().is_some_and(|it| it == name))
            };
            if (names.contains(name) && blanked.clone().any(is_awaited))
                || (names.contains(&format!("{name}!")) && blanked.clone().any(is_macro))
            {
                return Some(name.into());
            }
            let mut others = self.entries.iter().flat_map(constants);
            let other = others.find(|it| it.name == name && names.contains(name))?;
            self.awaited_by(other.value, steps.checked_sub(1)?)
        })
    }
}

fn has_const_method(module: &Module, block: &syn::ItemImpl, name: &str) -> bool {
    block.items.iter().any(|member| {
        matches!(member, syn::ImplItem::Fn(it) if it.sig.ident == name && it.sig.constness.is_some())
            && !is_provided(module, member)
    })
}

fn constants<'a>(entry: &Entry<'a>) -> Vec<Constant<'a>> {
    let module = entry.module;
    let constant = |name, value: &syn::Expr, bytes| Constant {
        name,
        value: module.text(value),
        bytes,
    };
    match entry.item {
        syn::Item::Const(it) => vec![constant(&it.ident, &it.expr, range(it))],
        syn::Item::Static(it) => vec![constant(&it.ident, &it.expr, range(it))],
        syn::Item::Impl(block) if block.trait_.is_none() => {
            let members = block
                .items
                .iter()
                .filter(|it| member_stays(module, block, it));
            Vec::from_iter(members.filter_map(|member| match member {
                syn::ImplItem::Const(it) => Some(constant(&it.ident, &it.expr, range(it))),
                _ => None,
            }))
        }
        _ => Vec::new(),
    }
}
