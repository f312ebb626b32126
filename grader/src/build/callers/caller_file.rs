//! A file of drivers or tests, as items that can be left out one by one. No edit moves a line, so
//! errors and panics name the lines of the course's file.

use super::hosting::{self, PRETTY_ASSERTIONS, STANDARD_MACROS};
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::fixtures::test_placement::TestPlacement;
use crate::course::paths::DRIVERS_FILE;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Import, Module, imports, range};
use crate::course::{Function, Sources, TextFile};
use crate::support::words::join;
use anyhow::{Result, anyhow};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use syn::spanned::Spanned;

pub struct CallerFile {
    file: Arc<TextFile>,
    pub placement: TestPlacement,
    /// The edits that give the code the standard macros, whatever the student has defined.
    edits: Vec<Edit>,
    items: Vec<RemovableItem>,
    /// The names that are gone, in the order of their removal.
    removed: Vec<RemovedName>,
    is_emptied: bool,
}

/// Any item but an inline module, whose items count singly.
struct RemovableItem {
    bytes: Range<usize>,
    lines: RangeInclusive<usize>,
    /// The name that other code would miss without the item.
    name: Option<String>,
    /// What is left of a `use`, whose names are removed one by one.
    imports: Vec<SingleImport>,
    removed_for: Option<Diagnostic>,
}

/// One name of a `use`.
struct SingleImport {
    name: String,
    /// A `use` of that name alone.
    code: String,
}

struct RemovedName {
    name: String,
    cause: Diagnostic,
}

impl CallerFile {
    pub fn of(file: &Arc<TextFile>, student: &Sources) -> Result<Self> {
        let read = || {
            let module = Module::parse(file.clone())?;
            let mut read = Self {
                file: file.clone(),
                placement: TestPlacement::of(file)?,
                edits: Vec::new(),
                items: Vec::new(),
                removed: Vec::new(),
                is_emptied: false,
            };
            if read.placement != TestPlacement::Outside {
                read.edits = hosting::standard_macros(&module, student);
            }
            read.add(&module, &module.items, file.text.len());
            Ok(read)
        };
        // The lexer keeps every text that a thread has given it, until that thread ends.
        let read = std::thread::scope(|scope| scope.spawn(read).join());
        read.map_err(|_| anyhow!("cannot read {}", file.path))?
    }

    /// The exercise's fixture folder, which is the first two parts of the file's path.
    pub fn folder(&self) -> &str {
        let path = &self.file.path;
        let end = path.match_indices('/').nth(1).map_or(0, |(at, _)| at);
        &path[..end]
    }

    /// The file's path from [`Self::folder`].
    pub fn name(&self) -> &str {
        &self.file.path[self.folder().len() + 1..]
    }

    /// The file as it is to be compiled.
    pub fn text(&self) -> String {
        if self.is_emptied {
            return String::new();
        }
        let text = &self.file.text;
        let mut edits = self.edits.clone();
        for item in self.items.iter().filter(|item| item.removed_for.is_some()) {
            edits.retain(|(range, _)| !item.bytes.contains(&range.start));
            let kept = join(item.imports.iter().map(|import| &import.code), " ");
            let replacement = kept + &line_ends(&text[item.bytes.clone()]);
            edits.push((item.bytes.clone(), replacement));
        }
        edits::apply(text, edits)
    }

    /// Leaves out what `error` points at, and says whether there was such a thing.
    pub fn remove_at(&mut self, error: &Diagnostic) -> bool {
        let mut places = error.locations.iter();
        let Some(place) = places.find(|place| place.file == self.file.path) else {
            return false;
        };
        let cause = self.root_cause(error);
        let mut is_progress = false;
        let is_there = |item: &&mut RemovableItem| item.lines.contains(&(place.line as usize));
        for item in self.items.iter_mut().filter(is_there) {
            let is_meant = |import: &mut SingleImport| mentions(error, &import.name);
            let mut gone = Vec::from_iter(item.imports.extract_if(.., is_meant));
            // A second error in the same `use` may be about a name that has just gone.
            let mut removed = self.removed.iter();
            if gone.is_empty() && !removed.any(|removed| mentions(error, &removed.name)) {
                gone = std::mem::take(&mut item.imports);
            }
            is_progress |= !gone.is_empty() || item.removed_for.is_none();
            item.removed_for.get_or_insert_with(|| cause.clone());
            let imported = gone.into_iter().map(|import| import.name);
            for name in imported.chain(item.name.clone()) {
                let cause = cause.clone();
                self.removed.push(RemovedName { name, cause });
            }
        }
        is_progress
    }

    pub fn remove_all(&mut self, error: &Diagnostic) {
        self.is_emptied = true;
        for item in &mut self.items {
            item.removed_for.get_or_insert_with(|| error.clone());
        }
    }

    pub fn is_emptied(&self) -> bool {
        self.is_emptied
    }

    /// An error about something that was left out is only an echo of an earlier one.
    pub fn root_cause(&self, error: &Diagnostic) -> Diagnostic {
        let mut removed = self.removed.iter();
        let earlier = removed.find(|removed| mentions(error, &removed.name));
        earlier.map_or(error, |removed| &removed.cause).clone()
    }

    pub fn why_removed(&self, function: &Function) -> Option<&Diagnostic> {
        let holds_it = |item: &&RemovableItem| item.bytes.contains(&function.place.span.start);
        self.items.iter().find(holds_it)?.removed_for.as_ref()
    }

    pub fn first_cause(&self) -> Option<&Diagnostic> {
        self.items.iter().find_map(|item| item.removed_for.as_ref())
    }

    /// Adds the items of one module. `end` is the place where more code can be added to it.
    fn add(&mut self, module: &Module, items: &[syn::Item], end: usize) {
        let mut macros = STANDARD_MACROS.to_vec();
        for item in items {
            let mut single_imports = Vec::new();
            match item {
                syn::Item::Mod(child) if let Some((braces, items)) = &child.content => {
                    macros.retain(|name| child.ident != name);
                    self.add(module, items, braces.span.close().byte_range().start);
                    continue;
                }
                syn::Item::Use(used) if imports(&used.tree).iter().all(is_pretty_assertion) => {
                    self.blank(module, used);
                    continue;
                }
                syn::Item::Use(used) => {
                    let all = imports(&used.tree).into_iter();
                    single_imports.extend(all.map(|import| single_import(module, used, import)));
                }
                // Drivers get the harness's `main`, and libtest passes over that of a file of tests.
                syn::Item::Fn(function)
                    if function.sig.ident == "main" && self.name() == DRIVERS_FILE =>
                {
                    self.blank(module, function);
                    continue;
                }
                _ => {}
            }
            let name = name_of(item);
            let imported = single_imports.iter().map(|import| &import.name);
            for taken in imported.chain(&name) {
                macros.retain(|standard| standard != taken);
            }
            self.items.push(RemovableItem {
                bytes: range(item),
                lines: item.span().start().line..=item.span().end().line,
                name,
                imports: single_imports,
                removed_for: None,
            });
        }
        // The file's own macros reach into its modules.
        macros.retain(|name| !defines_macro(&module.items, name));
        // The file may end in a comment.
        let is_end_of_file = end == module.file.text.len();
        let line_end = if is_end_of_file { "\n" } else { "" };
        // The student's crate may have given the name `std` to something else.
        let std = if items.iter().any(brings_in_std) {
            "use ::std"
        } else {
            "extern crate std; use self::std"
        };
        let import = format!("{line_end} {std}::{{{}}}; ", macros.join(", "));
        self.edits.push((end..end, import));
    }

    fn blank(&mut self, module: &Module, syntax: &impl Spanned) {
        let bytes = range(syntax);
        self.edits
            .retain(|(range, _)| !bytes.contains(&range.start));
        self.edits.push((bytes, line_ends(module.text(syntax))));
    }
}

fn line_ends(text: &str) -> String {
    text.matches('\n').collect()
}

/// Whether the message quotes this name, alone or in a path or a type.
fn mentions(error: &Diagnostic, name: &str) -> bool {
    let is_between_words = |character: char| !character.is_alphanumeric() && character != '_';
    let mut words = error.quoted().flat_map(|code| code.split(is_between_words));
    words.any(|word| word == name)
}

fn is_pretty_assertion(import: &Import) -> bool {
    import.path == [PRETTY_ASSERTIONS, &import.name] && STANDARD_MACROS.contains(&&*import.name)
}

/// Whether the item gives something the name `std`.
fn brings_in_std(item: &syn::Item) -> bool {
    match item {
        syn::Item::ExternCrate(named) => {
            named.rename.as_ref().map_or(&named.ident, |(_, name)| name) == "std"
        }
        syn::Item::Use(used) => imports(&used.tree)
            .iter()
            .any(|import| import.name == "std"),
        other => name_of(other).is_some_and(|name| name == "std"),
    }
}

fn single_import(module: &Module, used: &syn::ItemUse, import: Import) -> SingleImport {
    let Import { mut path, mut name } = import;
    if path.pop_if(|last| last == "self").is_some() && name == "self" {
        name = path.last().cloned().unwrap_or_default();
    }
    let visibility = module.text(&used.vis);
    let root = used.leading_colon.as_ref().map_or("", |_| "::");
    let path = path.join("::");
    let code = if name == "*" {
        format!("{visibility} use {root}{path}::*;")
    } else {
        format!("{visibility} use {root}{path} as {name};")
    };
    SingleImport { name, code }
}

fn defines_macro(items: &[syn::Item], name: &str) -> bool {
    items.iter().any(|item| match item {
        syn::Item::Macro(rules) => rules.ident.as_ref().is_some_and(|ident| ident == name),
        syn::Item::Mod(child) if let Some((_, items)) = &child.content => {
            defines_macro(items, name)
        }
        _ => false,
    })
}

/// The name that other code would miss without the item.
fn name_of(item: &syn::Item) -> Option<String> {
    let ident = match item {
        syn::Item::Const(syn::ItemConst { ident, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, .. })
        | syn::Item::Mod(syn::ItemMod { ident, .. })
        | syn::Item::Static(syn::ItemStatic { ident, .. })
        | syn::Item::Struct(syn::ItemStruct { ident, .. })
        | syn::Item::Trait(syn::ItemTrait { ident, .. })
        | syn::Item::Type(syn::ItemType { ident, .. }) => ident,
        syn::Item::Fn(function) => &function.sig.ident,
        syn::Item::Macro(rules) => rules.ident.as_ref()?,
        syn::Item::Impl(block) if let syn::Type::Path(own) = &*block.self_ty => {
            &own.path.segments.last()?.ident
        }
        _ => return None,
    };
    Some(ident.to_string())
}
