//! Writes a crate's signatures afresh, from what visible cases need and what the stub shows too.
//! Nothing else is copied, so no value, comment or private item of the solution can get in.

use crate::course::Sources;
use crate::course::rust::edits;
use crate::course::rust::modules::last_name;
use crate::course::rust::modules::public_path;
use crate::course::rust::modules::{self, Module, is_public};
use crate::course::rust::sources::MAIN;
use crate::course::rust::stub::{PROVIDED, is_provided};
use crate::course::rust::tokens::{Token, Tokens};
use crate::support::words::join;
use std::collections::{BTreeMap, BTreeSet};

const BODY: &str = "{\n    todo!()\n}";

/// What the visible cases need of a crate.
#[derive(Default)]
pub struct NeededItems {
    /// The functions that visible cases call, by their public paths.
    pub functions: BTreeSet<String>,
    /// Whether one of them is run from the course's own copy.
    pub calls_provided: bool,
    /// The structs and enums whose values those cases hold.
    pub data: BTreeSet<String>,
    /// Every word on the way from a signature to those types.
    pub names: BTreeSet<String>,
}

struct Skeleton<'a> {
    all: &'a [Module],
    needs: &'a NeededItems,
    /// The stub's tokens, as [`spelled`] gives them.
    stub: &'a str,
    stub_words: BTreeSet<&'a str>,
    /// The numbers that may be lengths of arrays, by the names of constants that the stub does not show.
    lengths: BTreeMap<String, &'a str>,
}

/// Writes the signatures. `all` are the modules of the stub that would be derived from the solution.
pub fn of(all: &[Module], stub: &Sources, needs: &NeededItems) -> Sources {
    let code = stub.0.iter().filter(|(name, _)| name.ends_with(".rs"));
    let shown = String::from_iter(code.map(|(_, file)| spelled(file.tokens().text())));
    let mut skeleton = Skeleton {
        all,
        needs,
        stub: &shown,
        stub_words: shown.split(' ').collect(),
        lengths: BTreeMap::new(),
    };
    skeleton.lengths = skeleton.unshown_numbers();
    let mut files = Sources::default();
    if let Some(root) = all.first() {
        let text = skeleton.module(root, &mut files);
        files.0.insert(root.file_name.clone(), text.into());
    }
    if stub.0.contains_key(MAIN) {
        files
            .0
            .insert(MAIN.into(), format!("fn main() {BODY}\n").into());
    }
    files
}

impl<'a> Skeleton<'a> {
    fn shows(&self, code: &str) -> bool {
        self.stub.contains(&spelled(code))
    }

    /// Compares up to the body, so that `fn f()` is not found in `fn f() -> u8`.
    fn shows_head(&self, head: &str) -> bool {
        self.stub.contains(&(spelled(head) + "{ "))
    }

    fn unshown_numbers(&self) -> BTreeMap<String, &'a str> {
        let mut numbers = BTreeMap::new();
        for module in self.all {
            for item in &module.items {
                if let syn::Item::Const(constant) = item
                    && let syn::Expr::Lit(number) = &*constant.expr
                    && !self.shows(module.text(item))
                {
                    numbers
                        .entry(constant.ident.to_string())
                        .or_insert(module.text(number));
                }
            }
        }
        numbers
    }

    /// Writes what is needed of a module. Its modules that have files of their own go into `files`.
    fn module(&self, module: &Module, files: &mut Sources) -> String {
        let mut provided = (module.items.iter()).filter(|item| is_provided(module, *item));
        let keeps_provided =
            self.needs.calls_provided && provided.all(|item| self.shows(module.text(item)));
        let items = module.items.iter().filter_map(|item| match item {
            _ if keeps_provided && is_provided(module, item) => Some(format!(
                "{PROVIDED}\n{}",
                without_comments(module.text(item))
            )),
            syn::Item::Mod(child) => self.child(module, child, files),
            _ => self.item(module, item),
        });
        let items = String::from_iter(items.map(|item| item + "\n\n"));
        self.imports(module, &items, keeps_provided) + &items
    }

    fn child(&self, parent: &Module, child: &syn::ItemMod, files: &mut Sources) -> Option<String> {
        let prefix = format!("{}{}::", parent.prefix, child.ident);
        let module = self.all.iter().find(|module| module.prefix == prefix)?;
        let text = Some(self.module(module, files)).filter(|text| !text.is_empty())?;
        let head = format!("{}mod {}", visibility(&child.vis), child.ident);
        if child.content.is_some() {
            return Some(format!("{head} {{\n{text}}}"));
        }
        files.0.insert(module.file_name.clone(), text.into());
        Some(head + ";")
    }

    fn imports(&self, module: &Module, items: &str, keeps_provided: bool) -> String {
        let named = words_in(items);
        let mut lines = String::new();
        for item in &module.items {
            let syn::Item::Use(line) = item else {
                continue;
            };
            for import in modules::imports(&line.tree) {
                let name = &import.name;
                let is_needed = match is_public(&line.vis) {
                    true if name == "*" => !self.needs.names.is_empty(),
                    true => self.needs.names.contains(name) || named.contains(name),
                    false => named.contains(name),
                };
                // Provided code may need a trait that it does not name.
                if is_needed || (keeps_provided && self.stub_words.contains(&**name)) {
                    lines += &format!("{}use {import};\n", visibility(&line.vis));
                }
            }
        }
        lines
    }

    fn item(&self, module: &Module, item: &syn::Item) -> Option<String> {
        let is_named = |name: &syn::Ident| self.needs.names.contains(&name.to_string());
        let is_data = data_name(item).is_some_and(|name| self.needs.data.contains(&name));
        let text = match item {
            syn::Item::Use(_) => return None,
            syn::Item::Fn(function) => self.function(module, function)?,
            syn::Item::Impl(block) => self.methods(module, block)?,
            _ if self.shows(module.text(item)) => without_comments(module.text(item)),
            syn::Item::Type(alias) if is_named(&alias.ident) => format!(
                "{}type {}{} = {};",
                visibility(&alias.vis),
                alias.ident,
                generics(module, &alias.generics),
                without_comments(module.text(&alias.ty))
            ),
            syn::Item::Struct(data)
                if is_data && data.fields.iter().all(|field| is_public(&field.vis)) =>
            {
                let end = if matches!(data.fields, syn::Fields::Named(_)) {
                    ""
                } else {
                    ";"
                };
                format!(
                    "pub struct {}{}{end}",
                    data.ident,
                    fields(module, &data.fields)
                )
            }
            syn::Item::Enum(data) if is_data => {
                let variant =
                    |one: &syn::Variant| format!("{}{}", one.ident, fields(module, &one.fields));
                format!(
                    "pub enum {} {{ {} }}",
                    data.ident,
                    join(data.variants.iter().map(variant), ", ")
                )
            }
            // This may be an error that cases cannot spell. It must not be taken for a namesake.
            _ => {
                let name = data_name(item).filter(|name| {
                    self.needs.names.contains(name) || self.stub_words.contains(&**name)
                })?;
                format!("pub struct {name}(());")
            }
        };
        Some(self.with_lengths(&text))
    }

    fn function(&self, module: &Module, function: &syn::ItemFn) -> Option<String> {
        let name = &function.sig.ident;
        let head = module.text(&function.sig);
        let path = public_path(self.all, module, &name.to_string());
        let path = path.filter(|_| is_public(&function.vis))?;
        if self.needs.functions.contains(&path) || self.shows_head(head) {
            return Some(format!("pub {} {BODY}", without_comments(head)));
        }
        // A namesake is why a called function goes by its path.
        let mut called = self.needs.functions.iter();
        (called.any(|called| last_name(called) == last_name(&path)))
            .then(|| format!("pub fn {name}() {BODY}"))
    }

    fn methods(&self, module: &Module, block: &syn::ItemImpl) -> Option<String> {
        let start = modules::range(&block.impl_token).start;
        let head = &module.file.text[start..block.brace_token.span.open().byte_range().start];
        let shown = block.items.iter().filter_map(|member| match member {
            syn::ImplItem::Fn(method) if self.shows_head(module.text(&method.sig)) => {
                let head = without_comments(module.text(&method.sig));
                Some(format!("{}{head} {BODY}\n", visibility(&method.vis)))
            }
            _ => (self.shows(module.text(member)))
                .then(|| without_comments(module.text(member)) + "\n"),
        });
        (self.shows_head(head)).then(|| {
            format!(
                "{} {{\n{}}}",
                without_comments(head).trim_end(),
                String::from_iter(shown)
            )
        })
    }

    /// Spells the lengths of arrays as numbers. The cases' own arrays show those, but the constants'
    /// names are the solution's.
    fn with_lengths(&self, code: &str) -> String {
        let tokens = Tokens::of(code);
        let edits = tokens
            .list
            .windows(3)
            .enumerate()
            .filter_map(|(at, three)| match three {
                [Token::Punct(';'), Token::Word(name), Token::Close]
                    if self.needs.names.contains(name) =>
                {
                    Some((tokens.bytes(at + 1), self.lengths.get(name)?.to_string()))
                }
                _ => None,
            });
        edits::apply(code, edits.collect())
    }
}

/// Gives the name of a struct or an enum.
pub fn data_name(item: &syn::Item) -> Option<String> {
    match item {
        syn::Item::Struct(data) => Some(data.ident.to_string()),
        syn::Item::Enum(data) => Some(data.ident.to_string()),
        _ => None,
    }
}

pub fn words_in(code: &str) -> BTreeSet<String> {
    let tokens = Tokens::of(code).list;
    (tokens.iter().filter_map(Token::word).map(String::from)).collect()
}

/// Puts each token between spaces, so that one piece of code can be looked for in another.
fn spelled(code: &str) -> String {
    let tokens = Tokens::with_tests(code);
    let written = (0..tokens.list.len()).map(|at| tokens.written(at..at + 1) + " ");
    " ".to_owned() + &String::from_iter(written)
}

/// Removes the comments. Code that has none stays as it is laid out, as reports show signatures.
pub fn without_comments(code: &str) -> String {
    if !code.contains(['/', '#']) {
        return code.into();
    }
    let tokens = Tokens::with_tests(code);
    tokens.written(0..tokens.list.len())
}

fn visibility(written: &syn::Visibility) -> &'static str {
    if is_public(written) { "pub " } else { "" }
}

fn generics(module: &Module, generics: &syn::Generics) -> String {
    if generics.params.is_empty() {
        return String::new();
    }
    without_comments(module.text(generics))
}

fn fields(module: &Module, fields: &syn::Fields) -> String {
    let field = |field: &syn::Field| {
        let name = field.ident.as_ref().map(|name| format!("{name}: "));
        let written = without_comments(module.text(&field.ty));
        format!(
            "{}{}{written}",
            visibility(&field.vis),
            name.unwrap_or_default()
        )
    };
    let list = join(fields.iter().map(field), ", ");
    match fields {
        syn::Fields::Named(_) => format!(" {{ {list} }}"),
        syn::Fields::Unnamed(_) => format!("({list})"),
        syn::Fields::Unit => String::new(),
    }
}
