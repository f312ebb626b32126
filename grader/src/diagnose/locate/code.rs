//! A student's crate as the search sees it: files, and the functions in them.

use super::edits::Declarations;
use crate::build::Package;
use crate::course::rust::edits::{Edit as Change, apply};
use crate::course::rust::modules::{self, Module, range};
use crate::course::rust::nesting;
use crate::course::rust::tokens::Tokens;
use std::ops::Range;
use syn::{ImplItem, Item, TraitItem};

pub struct Editable<'m> {
    /// Its module's number.
    pub file: usize,
    pub signature: &'m syn::Signature,
    pub body: &'m syn::Block,
    /// From its signature to its end.
    pub bytes: Range<usize>,
    pub home: Home<'m>,
}

impl Editable<'_> {
    /// Each copy of one that returns `impl Trait` would return another type.
    pub fn can_be_copied(&self, text: &str) -> bool {
        let returned = Tokens::exact(&text[range(&self.signature.output)]);
        returned.is_some_and(|tokens| !tokens.list.iter().any(|token| token.is("impl")))
    }

    /// From its signature on, with changes that are placed in its file.
    pub fn edited(&self, text: &str, changes: impl IntoIterator<Item = Change>) -> String {
        let start = self.bytes.start;
        let moved = |(place, new): Change| (place.start - start..place.end - start, new);
        apply(
            &text[self.bytes.clone()],
            changes.into_iter().map(moved).collect(),
        )
    }
}

#[derive(Clone, Copy)]
pub enum Home<'m> {
    Module,
    /// A trait, or an `impl` without one.
    Type,
    /// It has no room for more functions.
    TraitImpl(&'m syn::ItemImpl),
}

pub struct Code<'m> {
    pub modules: &'m [Module],
    pub functions: Vec<Editable<'m>>,
    pub declarations: Declarations,
}

/// There are none for code that is too large or too deeply nested to parse safely.
pub fn parse(package: &Package) -> Option<Vec<Module>> {
    let fits = nesting::is_safe_to_parse(&package.sources);
    fits.then(|| modules::parse_crate(&package.sources, &package.folder).ok())?
}

impl<'m> Code<'m> {
    pub fn of(modules: &'m [Module]) -> Self {
        let mut code = Self {
            modules,
            functions: Vec::new(),
            declarations: Declarations::default(),
        };
        for (file, module) in modules.iter().enumerate() {
            code.add_all(file, &module.items);
        }
        code
    }

    pub fn text(&self, function: &Editable) -> &'m str {
        &self.modules[function.file].file.text
    }

    fn add_all(&mut self, file: usize, items: &'m [Item]) {
        for item in items {
            match item {
                Item::Mod(it) if is_always_built(&it.attrs) => {
                    it.content
                        .iter()
                        .for_each(|(_, items)| self.add_all(file, items));
                    continue;
                }
                Item::Fn(it) if is_always_built(&it.attrs) => {
                    self.add(file, &it.sig, &it.block, Home::Module)
                }
                Item::Impl(block) if is_always_built(&block.attrs) => {
                    let home = block
                        .trait_
                        .as_ref()
                        .map_or(Home::Type, |_| Home::TraitImpl(block));
                    for item in &block.items {
                        if let ImplItem::Fn(it) = item {
                            self.add(file, &it.sig, &it.block, home);
                        }
                    }
                }
                Item::Trait(block) => {
                    for item in &block.items {
                        if let TraitItem::Fn(syn::TraitItemFn {
                            sig,
                            default: Some(body),
                            ..
                        }) = item
                        {
                            self.add(file, sig, body, Home::Type);
                        }
                    }
                }
                Item::Struct(_) | Item::Enum(_) | Item::Const(_) => {}
                _ => continue,
            }
            self.declarations.add(item);
        }
    }

    fn add(
        &mut self,
        file: usize,
        signature: &'m syn::Signature,
        body: &'m syn::Block,
        home: Home<'m>,
    ) {
        // These cannot count their steps.
        if signature.constness.is_none() && signature.asyncness.is_none() {
            self.functions.push(Editable {
                file,
                signature,
                body,
                bytes: range(signature).start..range(body).end,
                home,
            });
        }
    }
}

fn is_always_built(attributes: &[syn::Attribute]) -> bool {
    !(attributes.iter()).any(|it| it.path().is_ident("cfg") || it.path().is_ident("test"))
}
