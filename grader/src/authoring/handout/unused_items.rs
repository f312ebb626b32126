//! Cuts the functions, constants and macros that nothing visible needs out of shared code.
//!
//! Whatever staying code may name stays too, so what is left compiles. Lines keep their numbers.

use crate::course::TextFile;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{self, Import, Module, range};
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::stub::with_comments;
use crate::course::rust::tokens::{Token, Tokens};
use crate::support::files;
use crate::support::tree::Tree;
use crate::support::words::split_into_names;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// Any other attribute may give an item a use that no name shows.
const PLAIN_ATTRIBUTES: [&str; 8] = [
    "allow",
    "cfg",
    "doc",
    "expect",
    "inline",
    "macro_export",
    "must_use",
    "track_caller",
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemName {
    Free(String),
    /// The name of a function or a constant in an `impl` block.
    Member(String),
}

/// An item that can go if nothing names it.
struct RemovableItem {
    name: ItemName,
    bytes: Range<usize>,
}

/// Gives these Rust files without the items that nothing needs. `wanted` is what other code names.
pub fn cut(files: &Tree, mut wanted: Vec<ItemName>) -> Tree {
    let mut needs: BTreeMap<ItemName, Vec<ItemName>> = BTreeMap::new();
    let mut parsed = Vec::new();
    for (file_name, content) in files {
        match parse(file_name, content) {
            Some(modules) => {
                let removables = Vec::from_iter(modules.iter().flat_map(removable_items));
                note_needs(&modules, &removables, &mut needs, &mut wanted);
                parsed.push((file_name, modules, removables));
            }
            None => wanted.extend(names_in(content)),
        }
    }
    let mut reached = BTreeSet::new();
    while let Some(name) = wanted.pop() {
        wanted.extend(needs.remove(&name).unwrap_or_default());
        reached.insert(name);
    }
    let all_removables = parsed.iter().flat_map(|(_, _, removables)| removables);
    let mut gone = BTreeSet::from_iter(all_removables.map(|removable| removable.name.clone()));
    gone.retain(|name| !reached.contains(name));
    let mut left = files.clone();
    for (file_name, modules, removables) in &parsed {
        let unused = removables
            .iter()
            .filter(|removable| gone.contains(&removable.name));
        let mut edits =
            Vec::from_iter(unused.map(|removable| (removable.bytes.clone(), String::new())));
        edits.extend(
            modules
                .iter()
                .flat_map(|module| fewer_imports(module, &gone)),
        );
        if !edits.is_empty() {
            let text = keeping_lines(&modules[0].file.text, edits);
            left.insert(file_name.to_string(), text.into());
        }
    }
    left
}

/// Gives every item that the code may name.
pub fn names_in(code: &[u8]) -> Vec<ItemName> {
    let tokens = SourceFile::from(code).tokens_with_tests();
    Vec::from_iter((0..tokens.list.len()).flat_map(|at| names_at(&tokens, at)))
}

fn names_at(tokens: &Tokens, at: usize) -> Vec<ItemName> {
    use Token::{Punct, Text, Word};
    let either = |word: &str| [ItemName::Free(word.into()), ItemName::Member(word.into())];
    match (&tokens.list[..at], &tokens.list[at]) {
        ([.., before, Punct('.')], Word(word)) if *before != Punct('.') => {
            vec![ItemName::Member(word.clone())]
        }
        ([.., before], _) if before.is("fn") => Vec::new(),
        (_, Word(word)) => either(word).into(),
        // A format string can name a constant, and an attribute's string a function.
        (before, Text(text)) if text.contains('{') || before.last() == Some(&Punct('=')) => {
            let words = split_into_names(text);
            words.flat_map(either).collect()
        }
        _ => Vec::new(),
    }
}

fn parse(name: &str, content: &[u8]) -> Option<Vec<Module>> {
    let path = name.into();
    let text = files::decode(content).ok()?;
    let module = Module::parse(Arc::new(TextFile { path, text })).ok()?;
    Some(modules::with_inline(vec![module]))
}

fn removable_items(module: &Module) -> Vec<RemovableItem> {
    let is_plain = |attribute: &syn::Attribute| {
        (PLAIN_ATTRIBUTES.iter()).any(|name| attribute.path().is_ident(name))
    };
    let mut removables = Vec::new();
    let mut add =
        |kind: fn(String) -> ItemName, name: &syn::Ident, all: &[syn::Attribute], bytes| {
            if name != "_" && all.iter().all(is_plain) {
                let name = kind(plain(&name.to_string()));
                removables.push(RemovableItem { name, bytes });
            }
        };
    for item in &module.items {
        let bytes = with_comments(module, item);
        match item {
            syn::Item::Fn(item) => add(ItemName::Free, &item.sig.ident, &item.attrs, bytes),
            syn::Item::Const(item) => add(ItemName::Free, &item.ident, &item.attrs, bytes),
            syn::Item::Static(item) => add(ItemName::Free, &item.ident, &item.attrs, bytes),
            syn::Item::Macro(item) if let Some(name) = &item.ident => {
                add(ItemName::Free, name, &item.attrs, bytes);
            }
            syn::Item::Impl(block) if block.trait_.is_none() => {
                for member in &block.items {
                    let (name, attributes) = match member {
                        syn::ImplItem::Fn(member) => (&member.sig.ident, &member.attrs),
                        syn::ImplItem::Const(member) => (&member.ident, &member.attrs),
                        _ => continue,
                    };
                    add(
                        ItemName::Member,
                        name,
                        attributes,
                        with_comments(module, member),
                    );
                }
            }
            _ => {}
        }
    }
    removables
}

/// Adds what each removable item of one file names to `needs`, and what the rest of the file names
/// to `wanted`.
fn note_needs(
    modules: &[Module],
    removables: &[RemovableItem],
    needs: &mut BTreeMap<ItemName, Vec<ItemName>>,
    wanted: &mut Vec<ItemName>,
) {
    let by_start = BTreeMap::from_iter(
        removables
            .iter()
            .map(|removable| (removable.bytes.start, removable)),
    );
    let use_lines = modules.iter().flat_map(uses).map(range);
    let use_lines = BTreeMap::from_iter(use_lines.map(|bytes| (bytes.start, bytes)));
    let tokens = Tokens::with_tests(&modules[0].file.text);
    for at in 0..tokens.list.len() {
        let byte = tokens.bytes(at).start;
        let line = use_lines.range(..=byte).next_back();
        match by_start.range(..=byte).next_back() {
            // To import an item is not to use it.
            _ if line.is_some_and(|(_, bytes)| bytes.contains(&byte)) => {}
            Some((_, removable)) if removable.bytes.contains(&byte) => {
                (needs.entry(removable.name.clone()).or_default()).extend(names_at(&tokens, at));
            }
            _ => wanted.extend(names_at(&tokens, at)),
        }
    }
    for import in modules.iter().flat_map(Module::imports) {
        let name = ItemName::Free(plain(&import.name));
        needs.entry(name).or_default().extend(imported(import));
    }
}

fn uses(module: &Module) -> impl Iterator<Item = &syn::ItemUse> {
    module.items.iter().filter_map(|item| match item {
        syn::Item::Use(line) => Some(line),
        _ => None,
    })
}

fn imported(import: &Import) -> Option<ItemName> {
    Some(ItemName::Free(plain(import.path.last()?)))
}

fn plain(name: &str) -> String {
    name.trim_start_matches("r#").into()
}

fn fewer_imports(module: &Module, gone: &BTreeSet<ItemName>) -> Vec<Edit> {
    let is_gone = |import: &Import| imported(import).is_some_and(|name| gone.contains(&name));
    let edit = |line: &syn::ItemUse| {
        let (unused, left): (Vec<_>, Vec<_>) =
            modules::imports(&line.tree).into_iter().partition(is_gone);
        let left = Vec::from_iter(left.iter().map(Import::to_string)).join(", ");
        (!unused.is_empty()).then(|| (range(&line.tree), format!("{{{left}}}")))
    };
    uses(module).filter_map(edit).collect()
}

fn keeping_lines(text: &str, mut edits: Vec<Edit>) -> String {
    for (bytes, replacement) in &mut edits {
        replacement.extend(text[bytes.clone()].matches('\n'));
    }
    edits::apply(text, edits).trim_end().to_owned() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_named_stays_on_its_line() {
        let code = r#"pub use inner::{secret_a, open_a as renamed};
// A secret remark.
pub fn secret_b() -> u8 { SECRET_C }
const SECRET_C: u8 = 1;
mod inner { pub fn secret_a() {} pub fn open_a() { println!("{OPEN_B}"); } const OPEN_B: u8 = 2; }
macro_rules! secret_d { () => {} }
impl Shape { fn secret_e(&self) {} fn both(&self) {} }
impl Drop for Shape { fn drop(&mut self) { open_c() } }
fn both() { "secret" }
fn open_c() {}
"#;
        let files = Tree::from([("mod.rs".into(), code.into())]);
        let left = cut(
            &files,
            names_in(b"#[test] fn test() { renamed(); shape.both(); }"),
        );
        let left = str::from_utf8(&left["mod.rs"]).unwrap();
        assert!(!left.to_lowercase().contains("secret"), "{left}");
        for kept in [
            "{inner::open_a as renamed};",
            "fn open_a",
            "const OPEN_B",
            "fn both(&self)",
        ] {
            assert!(left.contains(kept), "{left}");
        }
        assert_eq!(left.lines().nth(9), Some("fn open_c() {}"));
        syn::parse_file(left).unwrap();
    }
}
