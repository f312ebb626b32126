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
        let uses = syntax.items.iter().filter_map(|item| match item {
            syn::Item::Use(used) => Some(&used.tree),
            _ => None,
        });
        Ok(Self {
            imports: uses.flat_map(imports).collect(),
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
        for item in &parent.items {
            let syn::Item::Mod(child @ syn::ItemMod { content: None, .. }) = item else {
                continue;
            };
            let stem = format!("src/{}{}", parent.prefix.replace("::", "/"), child.ident);
            let names = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
            if let Some((module, file_name)) = names.into_iter().find_map(|n| Some((open(&n)?, n)))
            {
                children.push(Module {
                    file_name,
                    prefix: format!("{}{}::", parent.prefix, child.ident),
                    public: parent.public && is_public(&child.vis),
                    ..module?
                });
            }
        }
        modules.extend(children);
        next += 1;
    }
    Ok(modules)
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
                import.path.insert(0, path.ident.to_string());
            }
            inner
        }
    }
}
