//! Lets `grader try` call the functions that no case can: private ones, and in a handout those that
//! only tests call. Their signatures are read from the code itself, in a copy where all is public.

use crate::build::Package;
use crate::course::rust::api::{Api, CrateText};
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{self, range};
use crate::course::rust::nesting;
use crate::course::rust::sources::{LIB, MAIN, Sources};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// A program's functions are reached through a library that has it as a module.
const LIBRARY_AROUND_PROGRAM: &str = "#[path = \"main.rs\"] mod program;\npub use program::*;\n";

/// A copy of someone's code in which every item is public. No line has moved.
pub struct OpenedCode {
    pub sources: Sources,
    pub api: Api,
}

/// There is none for code that cannot be parsed.
pub fn open(package: &Package) -> Option<OpenedCode> {
    if !nesting::is_safe_to_parse(&package.sources) {
        return None;
    }
    nesting::with_deep_stack(|| read(package)).ok()?
}

fn read(package: &Package) -> Option<OpenedCode> {
    let mut sources = package.sources.clone();
    let is_program = !sources.0.contains_key(LIB);
    if is_program {
        sources.0.insert(LIB.into(), sources.0.get(MAIN)?.clone());
    }
    for module in modules::parse_crate(&sources, &package.folder).ok()? {
        let mut opener = Opener(Vec::new());
        module.items.iter().for_each(|item| opener.visit_item(item));
        sources.insert(module.file_name, edits::apply(&module.file.text, opener.0));
    }
    let text = CrateText {
        name: &package.name,
        folder: package.folder.clone(),
        sources: sources.clone(),
    };
    let api = Api::read(&text, &|| Ok(Vec::new())).ok()?;
    if is_program {
        let program = sources.0.insert(LIB.into(), LIBRARY_AROUND_PROGRAM.into());
        sources
            .0
            .extend(program.map(|program| (MAIN.into(), program)));
    }
    Some(OpenedCode { sources, api })
}

/// Gathers the edits that make items and fields public.
struct Opener(Vec<Edit>);

impl Opener {
    fn open(&mut self, visibility: &syn::Visibility, next: &impl Spanned) {
        let start = range(next).start;
        self.0.push(match visibility {
            syn::Visibility::Inherited => (start..start, "pub ".into()),
            written => (range(written), "pub".into()),
        });
    }
}

impl Visit<'_> for Opener {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Enum(item) => self.open(&item.vis, &item.enum_token),
            syn::Item::Fn(item) => self.open(&item.vis, &item.sig),
            syn::Item::Mod(child) => {
                self.open(&child.vis, &child.mod_token);
                visit::visit_item_mod(self, child);
            }
            syn::Item::Struct(item) => {
                self.open(&item.vis, &item.struct_token);
                for field in &item.fields {
                    match &field.ident {
                        Some(name) => self.open(&field.vis, name),
                        None => self.open(&field.vis, &field.ty),
                    }
                }
            }
            syn::Item::Type(item) => self.open(&item.vis, &item.type_token),
            _ => {}
        }
    }
}
