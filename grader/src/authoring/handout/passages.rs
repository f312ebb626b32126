//! Stretches of text that students must not get, and a search for many at once.

use super::skeleton::without_comments;
use crate::course::rust::modules::{Module, is_for_tests, is_public, range};
use std::collections::BTreeMap;
use std::ops::Bound;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// In bytes of [`squeezed`] text. Anything shorter turns up by chance.
const MIN_DETAIL: usize = 12;
const MIN_ANSWER: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    /// A hidden file, or a function that students write. No file may hold it.
    Answer,
    /// A constant, a comment or a helper, which an instructor's visible files may well share.
    Detail,
}

#[derive(Clone)]
pub struct Passage {
    pub text: String,
    pub line: usize,
    pub weight: Weight,
}

/// What is known of each passage, by its [`squeezed`] text.
pub struct Index<T>(BTreeMap<Vec<u8>, Vec<T>>);

impl Passage {
    pub fn whole(content: &[u8], weight: Weight) -> Self {
        let text = String::from_utf8_lossy(content).into();
        Self {
            text,
            line: 1,
            weight,
        }
    }

    /// The forms in which a copy is looked for, and what each weighs.
    pub fn spellings(&self, is_code: bool) -> Vec<(Vec<u8>, Weight)> {
        let mut texts = vec![squeezed(self.text.as_bytes())];
        texts.extend(is_code.then(|| squeezed(without_comments(&self.text).as_bytes())));
        texts.dedup();
        texts.retain(|text| text.len() >= MIN_DETAIL);
        let weighed = texts
            .into_iter()
            .map(|text| match text.len() >= MIN_ANSWER {
                true => (text, self.weight),
                false => (text, Weight::Detail),
            });
        weighed.collect()
    }
}

/// Without what formatting changes.
fn squeezed(text: &[u8]) -> Vec<u8> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let stays = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != b',';
    text.iter().filter(stays).copied().collect()
}

impl<T> Index<T> {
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
        let (text, mut found) = (squeezed(text), Vec::new());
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

/// Those of one file of a solution.
pub fn of_code(module: &Module) -> Vec<Passage> {
    let found = vec![Passage::whole(module.file.text.as_bytes(), Weight::Answer)];
    let mut collector = Collector { module, found };
    module
        .attributes
        .iter()
        .for_each(|attribute| collector.visit_attribute(attribute));
    module
        .items
        .iter()
        .for_each(|item| collector.visit_item(item));
    collector.found
}

struct Collector<'m> {
    module: &'m Module,
    found: Vec<Passage>,
}

impl Collector<'_> {
    fn add(&mut self, first: &impl Spanned, last: &impl Spanned, weight: Weight) {
        self.found.push(Passage {
            text: self.module.file.text[range(first).start..range(last).end].into(),
            line: first.span().start().line,
            weight,
        });
    }

    fn add_body(&mut self, body: &syn::Block, weight: Weight) {
        if let (Some(first), Some(last)) = (body.stmts.first(), body.stmts.last()) {
            self.add(first, last, weight);
        }
    }
}

fn weight_of(visibility: &syn::Visibility) -> Weight {
    if is_public(visibility) {
        Weight::Answer
    } else {
        Weight::Detail
    }
}

impl<'a> Visit<'a> for Collector<'_> {
    fn visit_item(&mut self, item: &'a syn::Item) {
        match item {
            syn::Item::Mod(child) if is_for_tests(&child.attrs) => return,
            syn::Item::Fn(function) => {
                self.add(&function.sig, &function.block, weight_of(&function.vis));
                self.add_body(&function.block, weight_of(&function.vis));
            }
            syn::Item::Const(value) => self.add(&value.const_token, item, Weight::Detail),
            syn::Item::Static(value) => self.add(&value.static_token, item, Weight::Detail),
            syn::Item::Macro(definition) => self.add(&definition.mac, item, Weight::Detail),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, member: &'a syn::ImplItem) {
        match member {
            syn::ImplItem::Fn(method) => self.add_body(&method.block, weight_of(&method.vis)),
            syn::ImplItem::Const(value) => self.add(&value.const_token, member, Weight::Detail),
            _ => {}
        }
        visit::visit_impl_item(self, member);
    }

    fn visit_variant(&mut self, variant: &'a syn::Variant) {
        if let Some((_, value)) = &variant.discriminant {
            self.add(&variant.ident, value, Weight::Detail);
        }
        visit::visit_variant(self, variant);
    }

    fn visit_attribute(&mut self, attribute: &'a syn::Attribute) {
        if attribute.path().is_ident("doc") {
            self.add(attribute, attribute, Weight::Detail);
        }
    }

    /// What a body holds is a part of its passage.
    fn visit_block(&mut self, _: &'a syn::Block) {}
}

#[test]
fn passages_are_found_within_each_other_and_however_they_are_laid_out() {
    let texts = [
        "let sum = add(a, b);",
        "let sum = add(a, b); sum",
        "let sum = add(a, c);",
    ];
    let mut index = Index::of(texts.map(|text| (squeezed(text.as_bytes()), text)));
    let copy = b"{\r\n  let sum = add(\n a,\n b,\n );\n sum + 1 }";
    assert_eq!(index.found_in(copy), [&texts[0], &texts[1]]);
    index.share(b"Start with `let sum = add(a, b);`.");
    assert_eq!(index.found_in(copy), [&texts[1]]);
}
