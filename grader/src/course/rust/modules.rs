//! A crate's files as syntax.

use super::sources::{LIB, MAIN, Sources};
use crate::course::problem::{Problem, Span, TextFile};
use std::ops::Range;
use std::sync::Arc;
use syn::spanned::Spanned;

/// One file of a crate.
pub struct Module {
    /// Within the crate's folder.
    pub file_name: String,
    /// What stands before an item's name to reach it: empty, or such as `board::`.
    pub prefix: String,
    /// Whether it can be reached from outside the crate.
    pub public: bool,
    pub file: Arc<TextFile>,
    pub items: Vec<syn::Item>,
    pub(crate) attributes: Vec<syn::Attribute>,
    imports: Vec<Import>,
}

impl Module {
    pub fn parse(file: Arc<TextFile>) -> Result<Self, Problem> {
        let syntax = syn::parse_file(&file.text).map_err(|error| {
            let place = Span::new(&file, error.span().byte_range());
            place.problem(format!("this is not valid Rust: {error}"), "")
        })?;
        Ok(Self {
            imports: imports_of(&syntax.items),
            file_name: LIB.into(),
            prefix: String::new(),
            public: true,
            file,
            attributes: syntax.attrs,
            items: syntax.items,
        })
    }

    pub fn place(&self, syntax: &impl Spanned) -> Span {
        Span::new(&self.file, range(syntax))
    }

    pub fn text(&self, syntax: &impl Spanned) -> &str {
        self.file.text.get(range(syntax)).unwrap_or_default()
    }

    pub(crate) fn imports(&self) -> &[Import] {
        &self.imports
    }

    /// The names in a path, with the first one traced through this file's `use` lines.
    pub(crate) fn imported_path(&self, path: &syn::Path) -> Vec<String> {
        let parts = path.segments.iter();
        let mut names: Vec<String> = parts.map(|part| part.ident.to_string()).collect();
        if let Some(import) = self.imports.iter().find(|import| import.name == names[0]) {
            names.splice(..1, import.path.clone());
        }
        names
    }
}

fn imports_of(items: &[syn::Item]) -> Vec<Import> {
    let uses = items.iter().filter_map(|item| match item {
        syn::Item::Use(used) => Some(&used.tree),
        _ => None,
    });
    uses.flat_map(imports).collect()
}

/// Makes each `mod name { }` a module of its own, after its parent, in which it is left empty.
pub(crate) fn with_inline(files: Vec<Module>) -> Vec<Module> {
    let mut all = Vec::new();
    for mut parent in files {
        let mut children = Vec::new();
        for item in &mut parent.items {
            if let syn::Item::Mod(child) = item
                && !is_for_tests(&child.attrs)
                && let Some((_, items)) = &mut child.content
            {
                children.push(Module {
                    file_name: parent.file_name.clone(),
                    prefix: format!("{}{}::", parent.prefix, child.ident),
                    public: parent.public && is_public(&child.vis),
                    file: parent.file.clone(),
                    imports: imports_of(items),
                    items: std::mem::take(items),
                    attributes: Vec::new(),
                });
            }
        }
        all.push(parent);
        all.extend(with_inline(children));
    }
    all
}

pub(crate) fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    let mut conditions = attributes.iter().filter(|it| it.path().is_ident("cfg"));
    conditions.any(|it| {
        it.parse_args::<syn::Ident>()
            .is_ok_and(|name| name == "test")
    })
}

/// The prefix that a file's name suggests: `board::` for `src/board/mod.rs`.
pub(crate) fn module_of(file_name: &str) -> String {
    let stem = file_name.trim_start_matches("src/").trim_end_matches(".rs");
    let names = stem
        .split('/')
        .filter(|it| file_name != LIB && *it != "mod");
    names.flat_map(|name| [name, "::"]).collect()
}

/// The `board::` and the `fill` of `board::fill`.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.len() - last_name(path).len())
}

/// The `fill` of `board::fill`.
pub(crate) fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

pub fn range(syntax: &impl Spanned) -> Range<usize> {
    syntax.span().byte_range()
}

pub fn is_public(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Public(_))
}

/// `lib.rs`, then the files that `mod` lines lead to. `folder` is how places name the crate.
/// An exercise that is only a program has none.
pub fn parse_crate(sources: &Sources, folder: &str) -> Result<Vec<Module>, Problem> {
    match !sources.0.contains_key(LIB) && sources.0.contains_key(MAIN) {
        true => Ok(Vec::new()),
        false => parse_from(LIB, sources, folder),
    }
}

/// The same from `main.rs`.
pub(crate) fn parse_program(sources: &Sources, folder: &str) -> Result<Vec<Module>, Problem> {
    parse_from(MAIN, sources, folder)
}

fn parse_from(root: &str, sources: &Sources, folder: &str) -> Result<Vec<Module>, Problem> {
    let open = |file_name: &str| {
        let path = format!("{folder}/{file_name}");
        let text = sources.text(file_name)?;
        Some(Module::parse(Arc::new(TextFile { path, text })))
    };
    let missing = || {
        Problem::new(
            format!("{folder}/{root} is missing or not UTF-8"),
            "restore it",
        )
    };
    let mut modules = vec![Module {
        file_name: root.into(),
        ..open(root).ok_or_else(missing)??
    }];
    let mut next = 0;
    while let Some(parent) = modules.get(next) {
        let mut children = Vec::new();
        for (prefix, public) in file_modules(&parent.items, &parent.prefix, parent.public) {
            let stem = format!("src/{}", prefix.trim_end_matches(':').replace("::", "/"));
            let names = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
            if let Some((module, file_name)) = names.into_iter().find_map(|n| Some((open(&n)?, n)))
            {
                children.push(Module {
                    file_name,
                    prefix,
                    public,
                    ..module?
                });
            }
        }
        modules.extend(children);
        next += 1;
    }
    Ok(modules)
}

/// The prefix of each `mod name;`, and whether it can be reached from outside.
fn file_modules(items: &[syn::Item], prefix: &str, public: bool) -> Vec<(String, bool)> {
    let mut found = Vec::new();
    for item in items {
        if let syn::Item::Mod(child) = item {
            let prefix = format!("{prefix}{}::", child.ident);
            let public = public && is_public(&child.vis);
            match &child.content {
                Some((_, items)) => found.extend(file_modules(items, &prefix, public)),
                None => found.push((prefix, public)),
            }
        }
    }
    found
}

/// A name that a `use` brings in; a glob's is `*`.
pub struct Import {
    pub path: Vec<String>,
    pub name: String,
}

pub fn imports(tree: &syn::UseTree) -> Vec<Import> {
    let one = |last: &syn::Ident, name: &syn::Ident| Import {
        path: vec![last.to_string()],
        name: name.to_string(),
    };
    match tree {
        syn::UseTree::Name(used) => vec![one(&used.ident, &used.ident)],
        syn::UseTree::Rename(used) => vec![one(&used.ident, &used.rename)],
        syn::UseTree::Glob(_) => vec![Import {
            path: Vec::new(),
            name: "*".into(),
        }],
        syn::UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        syn::UseTree::Path(path) => {
            let mut inner = imports(&path.tree);
            for import in &mut inner {
                // As in `use std::io::{self, Read}`.
                if import.path.pop_if(|last| last == "self").is_some() && import.name == "self" {
                    import.name = path.ident.to_string();
                }
                import.path.insert(0, path.ident.to_string());
            }
            inner
        }
    }
}

/// As it would stand after `use`.
impl std::fmt::Display for Import {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (path, name) = (self.path.join("::"), &self.name);
        match self.path.last() {
            Some(last) if last == name => f.write_str(&path),
            Some(_) if name == "*" => write!(f, "{path}::*"),
            Some(_) => write!(f, "{path} as {name}"),
            None => f.write_str(name),
        }
    }
}
