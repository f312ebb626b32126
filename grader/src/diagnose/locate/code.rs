//! A student's crate as the search sees it: files, and the functions in them that can be edited.

use super::edits::Declarations;
use crate::course::rust::edits::{Edit as Change, apply_within};
use crate::course::rust::modules::{Module, range};
use crate::course::rust::tokens::Tokens;
use std::ops::Range;
use syn::{ImplItem, Item, TraitItem};

/// A position in [`SearchedCode::modules`].
pub type FileNumber = usize;
/// A position in [`SearchedCode::functions`].
pub type FunctionNumber = usize;

pub struct SearchedCode<'m> {
    pub modules: &'m [Module],
    pub functions: Vec<EditableFunction<'m>>,
    pub declarations: Declarations,
}

pub struct EditableFunction<'m> {
    pub file: FileNumber,
    /// The text of the whole file.
    pub file_text: &'m str,
    pub signature: &'m syn::Signature,
    pub body: &'m syn::Block,
    /// The bytes from the signature to the function's end.
    pub bytes: Range<usize>,
    pub home: FunctionHome<'m>,
}

/// Where a function stands, which decides where its copies can stand.
#[derive(Clone, Copy)]
pub enum FunctionHome<'m> {
    Module,
    /// A trait, or an `impl` without a trait.
    Type,
    /// The `impl` of a trait, which has no room for more functions.
    TraitImpl(&'m syn::ItemImpl),
}

impl EditableFunction<'_> {
    /// Each copy of a function that returns `impl Trait` returns another type. A box hides that
    /// only if the `impl` is the whole result.
    pub fn can_be_copied(&self) -> bool {
        let returned = Tokens::exact(self.written(&self.signature.output));
        self.opaque_result().is_some()
            || returned.is_some_and(|tokens| !tokens.has_one_of(&["impl"]))
    }

    pub fn opaque_result(&self) -> Option<&syn::TypeImplTrait> {
        match &self.signature.output {
            syn::ReturnType::Type(_, result) if let syn::Type::ImplTrait(opaque) = &**result => {
                Some(opaque)
            }
            _ => None,
        }
    }

    /// The text of a piece of syntax in this function's file.
    pub fn written(&self, syntax: &impl syn::spanned::Spanned) -> &str {
        &self.file_text[range(syntax)]
    }

    /// The function from its signature on, with changes whose bytes count in the whole file.
    pub fn edited(&self, changes: impl IntoIterator<Item = Change>) -> String {
        apply_within(
            self.file_text,
            self.bytes.clone(),
            changes.into_iter().collect(),
        )
    }
}

impl<'m> SearchedCode<'m> {
    pub fn of(modules: &'m [Module]) -> Self {
        let mut code = Self {
            modules,
            functions: Vec::new(),
            declarations: Declarations::default(),
        };
        for (file, module) in modules.iter().enumerate() {
            for item in &module.items {
                code.add_item(file, item);
            }
        }
        code
    }

    fn add_item(&mut self, file: FileNumber, item: &'m Item) {
        match item {
            Item::Mod(module) if is_always_built(&module.attrs) => {
                for item in module.content.iter().flat_map(|(_, items)| items) {
                    self.add_item(file, item);
                }
                return;
            }
            Item::Fn(function) if is_always_built(&function.attrs) => {
                self.add_function(file, &function.sig, &function.block, FunctionHome::Module);
            }
            Item::Impl(block) if is_always_built(&block.attrs) => {
                let home = match block.trait_ {
                    Some(_) => FunctionHome::TraitImpl(block),
                    None => FunctionHome::Type,
                };
                for item in &block.items {
                    if let ImplItem::Fn(method) = item {
                        self.add_function(file, &method.sig, &method.block, home);
                    }
                }
            }
            Item::Trait(block) => {
                for item in &block.items {
                    if let TraitItem::Fn(method) = item
                        && let Some(body) = &method.default
                    {
                        self.add_function(file, &method.sig, body, FunctionHome::Type);
                    }
                }
            }
            Item::Struct(_) | Item::Enum(_) | Item::Const(_) => {}
            _ => return,
        }
        self.declarations.add(item);
    }

    fn add_function(
        &mut self,
        file: FileNumber,
        signature: &'m syn::Signature,
        body: &'m syn::Block,
        home: FunctionHome<'m>,
    ) {
        // A `const` function cannot count its steps.
        if signature.constness.is_none() {
            self.functions.push(EditableFunction {
                file,
                file_text: &self.modules[file].file.text,
                signature,
                body,
                bytes: range(signature).start..range(body).end,
                home,
            });
        }
    }
}

fn is_always_built(attributes: &[syn::Attribute]) -> bool {
    let mut paths = attributes.iter().map(syn::Attribute::path);
    !paths.any(|path| path.is_ident("cfg") || path.is_ident("test"))
}

/// Makes a crate of one file, for tests.
#[cfg(test)]
pub fn one_module(text: &str) -> [Module; 1] {
    let file = crate::course::TextFile {
        path: "own/src/lib.rs".into(),
        text: text.into(),
    };
    [Module::parse(file.into()).unwrap()]
}
