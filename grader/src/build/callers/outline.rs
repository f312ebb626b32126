//! A file of drivers or tests, as items that can be left out one by one. No edit moves a line, so
//! errors and panics name the lines of the course's file.

use super::hosting;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::fixtures::test_file::{is_test_attribute, parent_module};
use crate::course::rust::cfg;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Import, Module, imports, is_public, range};
use crate::course::{Function, Sources, TextFile};
use crate::support::words::join;
use anyhow::{Result, anyhow};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use syn::spanned::Spanned;

/// A student's macro of the same name would otherwise come in with `use their_crate::*`.
pub const STANDARD_MACROS: [&str; 13] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "format",
    "matches",
    "panic",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
];
/// Its macros mean what the standard ones do, and the grader draws the difference itself.
pub const PRETTY_ASSERTIONS: &str = "pretty_assertions";

pub struct CallerFile {
    file: Arc<TextFile>,
    /// The module of the student's crate that it is compiled in, if any.
    pub parent: Option<Vec<String>>,
    /// They make tests into public functions.
    edits: Vec<Edit>,
    items: Vec<Item>,
    /// In the order of their removal: a name that is gone, and the error for which it went.
    removed: Vec<(String, Diagnostic)>,
    is_emptied: bool,
}

/// Anything but a module, whose items count singly.
struct Item {
    bytes: Range<usize>,
    lines: RangeInclusive<usize>,
    names: Vec<String>,
    /// For a `use`: what is left of it, with a `use` for each name.
    imports: Vec<(String, String)>,
    removed_for: Option<Diagnostic>,
}

impl CallerFile {
    pub fn of(file: &Arc<TextFile>, student: &Sources) -> Result<Self> {
        let read = || {
            let module = Module::parse(file.clone())?;
            let mut read = Self {
                file: file.clone(),
                parent: parent_module(file)?,
                edits: Vec::new(),
                items: Vec::new(),
                removed: Vec::new(),
                is_emptied: false,
            };
            if read.parent.is_some() {
                read.edits = cfg::switch_on(&file.text, &["test".into()]);
                read.edits
                    .extend(hosting::standard_macros(&module, student));
            }
            read.add(&module, &module.items, file.text.len());
            Ok(read)
        };
        // The lexer keeps every text that a thread has given it, until that thread ends.
        let read = std::thread::scope(|scope| scope.spawn(read).join());
        read.map_err(|_| anyhow!("cannot read {}", file.path))?
    }

    /// The exercise's fixture folder, and the file's path from there.
    pub fn folder_and_name(&self) -> (&str, &str) {
        let path = &self.file.path;
        let end = path.match_indices('/').nth(1).map_or(0, |(at, _)| at);
        (&path[..end], &path[end + 1..])
    }

    pub fn text(&self) -> String {
        if self.is_emptied {
            return String::new();
        }
        let (text, mut edits) = (&self.file.text, self.edits.clone());
        for item in self.items.iter().filter(|it| it.removed_for.is_some()) {
            edits.retain(|(range, _)| !item.bytes.contains(&range.start));
            let kept = join(item.imports.iter().map(|(_, code)| code), " ");
            edits.push((
                item.bytes.clone(),
                kept + &line_ends(&text[item.bytes.clone()]),
            ));
        }
        edits::apply(text, edits)
    }

    /// Leaves out what `error` points at, and says if there was such a thing.
    pub fn remove_at(&mut self, error: &Diagnostic) -> bool {
        let mut places = error.locations.iter();
        let Some(at) = places.find(|at| at.file == self.file.path) else {
            return false;
        };
        let (cause, mut any) = (self.root_cause(error), false);
        let there = |item: &&mut Item| item.lines.contains(&(at.line as usize));
        for item in self.items.iter_mut().filter(there) {
            let is_meant = |(name, _): &mut (String, String)| mentions(error, name);
            let mut gone = Vec::from_iter(item.imports.extract_if(.., is_meant));
            // A second error in the same `use` may be about a name that has just gone.
            if gone.is_empty() && !self.removed.iter().any(|(name, _)| mentions(error, name)) {
                gone = std::mem::take(&mut item.imports);
            }
            any |= !gone.is_empty() || item.removed_for.is_none();
            item.removed_for.get_or_insert_with(|| cause.clone());
            let names = gone
                .into_iter()
                .map(|(name, _)| name)
                .chain(item.names.clone());
            self.removed.extend(names.map(|name| (name, cause.clone())));
        }
        any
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
        let earlier = self.removed.iter().find(|(name, _)| mentions(error, name));
        earlier.map_or(error, |(_, cause)| cause).clone()
    }

    pub fn why_removed(&self, function: &Function) -> Option<&Diagnostic> {
        let holds_it = |item: &&Item| item.bytes.contains(&function.place.span.start);
        self.items.iter().find(holds_it)?.removed_for.as_ref()
    }

    pub fn first_cause(&self) -> Option<&Diagnostic> {
        self.items.iter().find_map(|item| item.removed_for.as_ref())
    }

    /// `end` is where more can be added to the module that holds these items.
    fn add(&mut self, module: &Module, items: &[syn::Item], end: usize) {
        let mut macros = STANDARD_MACROS.to_vec();
        for item in items {
            let (names, mut left) = (names_of(item), Vec::new());
            match item {
                syn::Item::Mod(child) if let Some((braces, items)) = &child.content => {
                    self.make_public(&child.vis, range(&child.mod_token));
                    macros.retain(|name| child.ident != name);
                    self.add(module, items, braces.span.close().byte_range().start);
                    continue;
                }
                syn::Item::Use(used) => {
                    let all = imports(&used.tree);
                    if all.iter().all(|it| {
                        it.path == [PRETTY_ASSERTIONS, &it.name]
                            && STANDARD_MACROS.contains(&&*it.name)
                    }) {
                        self.blank(module, used);
                        continue;
                    }
                    left = all
                        .into_iter()
                        .map(|it| single_import(module, used, it))
                        .collect();
                }
                syn::Item::Fn(function) if function.attrs.iter().any(is_test_attribute) => {
                    let is_for_the_runner = |it: &&syn::Attribute| {
                        ["test", "ignore", "should_panic"]
                            .iter()
                            .any(|name| it.path().is_ident(name))
                    };
                    function
                        .attrs
                        .iter()
                        .filter(is_for_the_runner)
                        .for_each(|it| self.blank(module, it));
                    self.make_public(&function.vis, range(&function.sig));
                }
                syn::Item::Fn(function) if function.sig.ident == "main" => {
                    self.blank(module, function);
                    continue;
                }
                _ => {}
            }
            macros.retain(|it| {
                !names
                    .iter()
                    .chain(left.iter().map(|(name, _)| name))
                    .any(|name| name == it)
            });
            self.items.push(Item {
                bytes: range(item),
                lines: item.span().start().line..=item.span().end().line,
                names,
                imports: left,
                removed_for: None,
            });
        }
        // The file's own macros reach into its modules.
        macros.retain(|name| !defines_macro(&module.items, name));
        let start = if end == module.file.text.len() {
            "\n"
        } else {
            ""
        };
        // The student's crate may have given the name `std` to something else.
        let has_std = |item: &syn::Item| match item {
            syn::Item::ExternCrate(named) => {
                named.rename.as_ref().map_or(&named.ident, |(_, name)| name) == "std"
            }
            syn::Item::Use(used) => imports(&used.tree)
                .iter()
                .any(|import| import.name == "std"),
            other => names_of(other) == ["std"],
        };
        let std = if items.iter().any(has_std) {
            "use ::std"
        } else {
            "extern crate std; use self::std"
        };
        let import = format!("{start} {std}::{{{}}}; ", macros.join(", "));
        self.edits.push((end..end, import));
    }

    fn make_public(&mut self, visibility: &syn::Visibility, keyword: Range<usize>) {
        match visibility {
            syn::Visibility::Inherited => self
                .edits
                .push((keyword.start..keyword.start, "pub ".into())),
            restricted if !is_public(restricted) => {
                self.edits.push((range(restricted), "pub".into()))
            }
            _ => {}
        }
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
    let mut quoted = error.message.split('`').skip(1).step_by(2);
    quoted.any(|code| {
        code.split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == name)
    })
}

/// The name that it brings in, and a `use` of that alone.
fn single_import(
    module: &Module,
    used: &syn::ItemUse,
    Import { mut path, mut name }: Import,
) -> (String, String) {
    if path.pop_if(|last| last == "self").is_some() && name == "self" {
        name = path.last().cloned().unwrap_or_default();
    }
    let root = if used.leading_colon.is_some() {
        "::"
    } else {
        ""
    };
    let end = if name == "*" {
        "::*".into()
    } else {
        format!(" as {name}")
    };
    let code = format!(
        "{} use {root}{}{end};",
        module.text(&used.vis),
        path.join("::")
    );
    (name, code)
}

fn defines_macro(items: &[syn::Item], name: &str) -> bool {
    items.iter().any(|item| match item {
        syn::Item::Macro(it) => it.ident.as_ref().is_some_and(|ident| ident == name),
        syn::Item::Mod(it) => it
            .content
            .iter()
            .any(|(_, items)| defines_macro(items, name)),
        _ => false,
    })
}

/// What other code would miss without it.
fn names_of(item: &syn::Item) -> Vec<String> {
    let ident = match item {
        syn::Item::Const(it) => Some(&it.ident),
        syn::Item::Enum(it) => Some(&it.ident),
        syn::Item::Fn(it) => Some(&it.sig.ident),
        syn::Item::Macro(it) => it.ident.as_ref(),
        syn::Item::Mod(it) => Some(&it.ident),
        syn::Item::Static(it) => Some(&it.ident),
        syn::Item::Struct(it) => Some(&it.ident),
        syn::Item::Trait(it) => Some(&it.ident),
        syn::Item::Type(it) => Some(&it.ident),
        syn::Item::Impl(it) if let syn::Type::Path(own) = &*it.self_ty => {
            own.path.segments.last().map(|last| &last.ident)
        }
        _ => None,
    };
    Vec::from_iter(ident.map(ToString::to_string))
}
