//! Stretches of text that students must not get, and a search for many at once.

use super::skeleton::without_comments;
use crate::course::rust::modules::{Module, is_for_tests, is_public, range};
use std::collections::BTreeMap;
use std::ops::Bound;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// The fewest bytes of [`squeezed`] text that are looked for. Anything shorter turns up by chance.
const MIN_DETAIL: usize = 12;
/// An answer with fewer bytes than this counts as a detail.
const MIN_ANSWER: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    /// A hidden file, or a function that students write. No file may hold it.
    Answer,
    /// A constant, a comment or a helper, which an instructor's visible files may well share.
    Detail,
}

#[derive(Clone)]
pub struct Passage {
    pub text: String,
    pub line: usize,
    pub secrecy: Secrecy,
}

/// One form of a passage, as [`squeezed`] text.
pub struct SoughtText {
    pub text: Vec<u8>,
    pub secrecy: Secrecy,
}

/// What is known of each passage, by its [`squeezed`] text.
pub struct PassageIndex<T>(BTreeMap<Vec<u8>, Vec<T>>);

impl Passage {
    pub fn whole(content: &[u8], secrecy: Secrecy) -> Self {
        let text = String::from_utf8_lossy(content).into();
        Self {
            text,
            line: 1,
            secrecy,
        }
    }

    /// Gives the forms in which a copy of this passage is looked for. Code may be copied without
    /// its comments.
    pub fn spellings(&self, file_name: &str) -> Vec<SoughtText> {
        let mut texts = vec![squeezed(self.text.as_bytes())];
        if file_name.ends_with(".rs") {
            texts.push(squeezed(without_comments(&self.text).as_bytes()));
        }
        texts.dedup();
        texts.retain(|text| text.len() >= MIN_DETAIL);
        let sought = |text: Vec<u8>| SoughtText {
            secrecy: if text.len() >= MIN_ANSWER {
                self.secrecy
            } else {
                Secrecy::Detail
            },
            text,
        };
        texts.into_iter().map(sought).collect()
    }
}

/// Drops what formatting changes: white space and commas.
fn squeezed(text: &[u8]) -> Vec<u8> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let stays = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != b',';
    text.iter().filter(stays).copied().collect()
}

impl<T> PassageIndex<T> {
    pub fn of(entries: impl IntoIterator<Item = (Vec<u8>, T)>) -> Self {
        let mut index: BTreeMap<_, Vec<T>> = BTreeMap::new();
        for (text, value) in entries {
            index.entry(text).or_default().push(value);
        }
        Self(index)
    }

    /// Forgets the passages that this text holds.
    pub fn share(&mut self, text: &[u8]) {
        for found in self.texts_in(text) {
            self.0.remove(&found);
        }
    }

    pub fn found_in(&self, text: &[u8]) -> Vec<&T> {
        self.texts_in(text)
            .iter()
            .flat_map(|found| &self.0[found])
            .collect()
    }

    fn texts_in(&self, text: &[u8]) -> Vec<Vec<u8>> {
        let text = squeezed(text);
        let mut found = Vec::new();
        for start in 0..text.len() {
            let mut rest = &text[start..];
            // Any passage that starts `rest` also starts the nearest one that sorts before it.
            while rest.len() >= MIN_DETAIL
                && let up_to_rest = (Bound::Unbounded, Bound::Included(rest))
                && let Some((nearest, _)) = self.0.range::<[u8], _>(up_to_rest).next_back()
            {
                let mut common = nearest.iter().zip(rest).take_while(|(a, b)| a == b).count();
                if common == nearest.len() {
                    found.push(nearest.clone());
                    common -= 1;
                }
                rest = &rest[..common];
            }
        }
        found.sort();
        found.dedup();
        found
    }
}

/// Gives the passages of one file of a solution.
pub fn of_code(module: &Module) -> Vec<Passage> {
    let found = vec![Passage::whole(module.file.text.as_bytes(), Secrecy::Answer)];
    let mut collector = PassageCollector { module, found };
    for attribute in &module.attributes {
        collector.visit_attribute(attribute);
    }
    for item in &module.items {
        collector.visit_item(item);
    }
    collector.found
}

struct PassageCollector<'m> {
    module: &'m Module,
    found: Vec<Passage>,
}

impl PassageCollector<'_> {
    fn add(&mut self, first: &impl Spanned, last: &impl Spanned, secrecy: Secrecy) {
        self.found.push(Passage {
            text: self.module.file.text[range(first).start..range(last).end].into(),
            line: first.span().start().line,
            secrecy,
        });
    }

    fn add_body(&mut self, body: &syn::Block, secrecy: Secrecy) {
        if let (Some(first), Some(last)) = (body.stmts.first(), body.stmts.last()) {
            self.add(first, last, secrecy);
        }
    }
}

fn secrecy_of(visibility: &syn::Visibility) -> Secrecy {
    if is_public(visibility) {
        Secrecy::Answer
    } else {
        Secrecy::Detail
    }
}

impl<'a> Visit<'a> for PassageCollector<'_> {
    fn visit_item(&mut self, item: &'a syn::Item) {
        match item {
            syn::Item::Mod(child) if is_for_tests(&child.attrs) => return,
            syn::Item::Fn(function) => {
                self.add(&function.sig, &function.block, secrecy_of(&function.vis));
                self.add_body(&function.block, secrecy_of(&function.vis));
            }
            syn::Item::Const(value) => self.add(&value.const_token, item, Secrecy::Detail),
            syn::Item::Static(value) => self.add(&value.static_token, item, Secrecy::Detail),
            syn::Item::Macro(definition) => self.add(&definition.mac, item, Secrecy::Detail),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, member: &'a syn::ImplItem) {
        match member {
            syn::ImplItem::Fn(method) => self.add_body(&method.block, secrecy_of(&method.vis)),
            syn::ImplItem::Const(value) => self.add(&value.const_token, member, Secrecy::Detail),
            _ => {}
        }
        visit::visit_impl_item(self, member);
    }

    fn visit_variant(&mut self, variant: &'a syn::Variant) {
        if let Some((_, value)) = &variant.discriminant {
            self.add(&variant.ident, value, Secrecy::Detail);
        }
        visit::visit_variant(self, variant);
    }

    fn visit_attribute(&mut self, attribute: &'a syn::Attribute) {
        if attribute.path().is_ident("doc") {
            self.add(attribute, attribute, Secrecy::Detail);
        }
    }

    /// What a body holds is a part of its passage.
    fn visit_block(&mut self, _: &'a syn::Block) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_are_found_within_each_other_and_however_they_are_laid_out() {
        let texts = [
            "let sum = add(a, b);",
            "let sum = add(a, b); sum",
            "let sum = add(a, c);",
        ];
        let mut index = PassageIndex::of(texts.map(|text| (squeezed(text.as_bytes()), text)));
        let copy = b"{\r\n  let sum = add(\n a,\n b,\n );\n sum + 1 }";
        assert_eq!(index.found_in(copy), [&texts[0], &texts[1]]);
        index.share(b"Start with `let sum = add(a, b);`.");
        assert_eq!(index.found_in(copy), [&texts[1]]);
    }
}
