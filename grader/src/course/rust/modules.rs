//! Parses a crate's files into modules, and says by which path other crates reach their items.
//!
//! A module is named by its prefix: what stands before an item's name in a path from the crate's
//! root, such as `board::`.

use super::sources::{LIB, MAIN, Sources};
use crate::course::problem::{Problem, Span, TextFile};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use syn::spanned::Spanned;

/// How many `pub use` lines are followed, since they may lead to each other in a circle.
const MAX_REEXPORTS: usize = 6;

/// One file of a crate, or after [`with_inline`] one `mod name { }`.
pub struct Module {
    /// The file's path within the crate's folder.
    pub file_name: String,
    pub prefix: String,
    /// Whether the module can be reached from outside the crate.
    pub public: bool,
    pub file: Arc<TextFile>,
    pub items: Vec<syn::Item>,
    /// The inner attributes at the head of the file.
    pub(crate) attributes: Vec<syn::Attribute>,
    imports: Vec<Import>,
}

impl Module {
    /// Parses a file as the root of a library.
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

    /// What the module's `pub use` lines pass on.
    pub(super) fn reexports(&self) -> impl Iterator<Item = Import> {
        self.items.iter().flat_map(|item| match item {
            syn::Item::Use(used) if is_public(&used.vis) => imports(&used.tree),
            _ => Vec::new(),
        })
    }

    /// The names in a path, with the first one traced through this module's `use` lines.
    pub(crate) fn imported_path(&self, path: &syn::Path) -> Vec<String> {
        let segments = path.segments.iter();
        let mut names: Vec<String> = segments.map(|segment| segment.ident.to_string()).collect();
        if let Some(import) = self.imports.iter().find(|import| import.name == names[0]) {
            names.splice(..1, import.path.clone());
        }
        names
    }

    /// The prefix that `path` stands for where it is written in this module.
    pub(super) fn prefix_of(&self, path: &[String]) -> String {
        let mut names: Vec<&str> = self.prefix.split_terminator("::").collect();
        for name in path {
            match name.as_str() {
                "crate" => names.clear(),
                "super" => _ = names.pop(),
                "self" => {}
                name => names.push(name),
            }
        }
        names.iter().flat_map(|name| [name, "::"]).collect()
    }
}

/// Parses `lib.rs`, and then the files that `mod` lines lead to. An exercise that is only a program
/// has none. `folder` is how places name the crate.
pub fn parse_crate(sources: &Sources, folder: &str) -> Result<Vec<Module>, Problem> {
    if !sources.0.contains_key(LIB) && sources.0.contains_key(MAIN) {
        return Ok(Vec::new());
    }
    parse_from(LIB, sources, folder)
}

/// Parses `main.rs`, and then the files that `mod` lines lead to.
pub(crate) fn parse_program(sources: &Sources, folder: &str) -> Result<Vec<Module>, Problem> {
    parse_from(MAIN, sources, folder)
}

fn parse_from(root: &str, sources: &Sources, folder: &str) -> Result<Vec<Module>, Problem> {
    let open = |file_name: &str| {
        Some(Arc::new(TextFile {
            path: format!("{folder}/{file_name}"),
            text: sources.text(file_name)?,
        }))
    };
    let root_file = open(root).ok_or_else(|| {
        let message = format!("{folder}/{root} is missing or not UTF-8");
        Problem::new(message, "restore it")
    })?;
    let mut modules = vec![Module {
        file_name: root.into(),
        ..Module::parse(root_file)?
    }];
    let mut next = 0;
    while let Some(parent) = modules.get(next) {
        for line in ModLine::all_in(&parent.items, &parent.prefix, parent.public) {
            let mut file_names = line.file_names().into_iter();
            if let Some((file, file_name)) = file_names.find_map(|name| Some((open(&name)?, name)))
            {
                modules.push(Module {
                    file_name,
                    prefix: line.prefix,
                    public: line.public,
                    ..Module::parse(file)?
                });
            }
        }
        next += 1;
    }
    Ok(modules)
}

/// A `mod name;`, whose items lie in another file.
struct ModLine {
    prefix: String,
    public: bool,
}

impl ModLine {
    /// `prefix` and `public` are those of the module that holds the items.
    fn all_in(items: &[syn::Item], prefix: &str, public: bool) -> Vec<Self> {
        let mut found = Vec::new();
        for item in items {
            if let syn::Item::Mod(child) = item {
                let prefix = format!("{prefix}{}::", child.ident);
                let public = public && is_public(&child.vis);
                match &child.content {
                    Some((_, items)) => found.extend(Self::all_in(items, &prefix, public)),
                    None => found.push(Self { prefix, public }),
                }
            }
        }
        found
    }

    fn file_names(&self) -> [String; 2] {
        let stem = self.prefix.trim_end_matches(':').replace("::", "/");
        [format!("src/{stem}.rs"), format!("src/{stem}/mod.rs")]
    }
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

/// Every item of these modules, with the module that holds it.
pub(super) fn all_items(modules: &[Module]) -> impl Iterator<Item = (&Module, &syn::Item)> + Clone {
    modules
        .iter()
        .flat_map(|module| module.items.iter().map(move |item| (module, item)))
}

/// The path by which other crates reach the `pub` item `name` of `module`: its own, or one that a
/// `pub use` gives it.
pub fn public_path(all: &[Module], module: &Module, name: &str) -> Option<String> {
    path_through_reexports(all, module, name, MAX_REEXPORTS)
}

fn path_through_reexports(
    all: &[Module],
    module: &Module,
    name: &str,
    reexports_left: usize,
) -> Option<String> {
    let own_path = format!("{}{name}", module.prefix);
    if module.public {
        return Some(own_path);
    }
    let reexports_left = reexports_left.checked_sub(1)?;
    all.iter().find_map(|exporter| {
        exporter.reexports().find_map(|import| {
            let target = exporter.prefix_of(&import.path);
            let new_name = if import.is_glob() && target == module.prefix {
                name
            } else if target.strip_suffix("::") == Some(&own_path) {
                &import.name
            } else {
                return None;
            };
            path_through_reexports(all, exporter, new_name, reexports_left)
        })
    })
}

/// Whether one of the attributes is `#[cfg(test)]`.
pub(crate) fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"))
        .filter_map(|attribute| attribute.parse_args::<syn::Ident>().ok())
        .any(|condition| condition == "test")
}

/// The prefix that a file's name suggests, such as `board::` for `src/board/mod.rs`.
pub(crate) fn module_of(file_name: &str) -> String {
    let stem = file_name.trim_start_matches("src/").trim_end_matches(".rs");
    stem.split('/')
        .filter(|name| file_name != LIB && *name != "mod")
        .flat_map(|name| [name, "::"])
        .collect()
}

/// The `board::` and the `fill` of `board::fill`.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.len() - last_name(path).len())
}

/// The `fill` of `board::fill`.
pub(crate) fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// The bytes that a piece of syntax takes in its file.
pub fn range(syntax: &impl Spanned) -> Range<usize> {
    syntax.span().byte_range()
}

pub fn is_public(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Public(_))
}

/// One name that a `use` brings in, or one glob.
pub struct Import {
    pub path: Vec<String>,
    /// The name as it is written, which for a glob is `*`.
    pub name: String,
}

impl Import {
    pub fn is_glob(&self) -> bool {
        self.name == "*"
    }
}

/// An import is shown as it would stand after `use`.
impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.join("::");
        match self.path.last() {
            Some(last) if *last == self.name => f.write_str(&path),
            Some(_) if self.is_glob() => write!(f, "{path}::*"),
            Some(_) => write!(f, "{path} as {}", self.name),
            None => f.write_str(&self.name),
        }
    }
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
                // `use std::io::{self, Read}` brings in the name `io`.
                if import.path.pop_if(|last| last == "self").is_some() && import.name == "self" {
                    import.name = path.ident.to_string();
                }
                import.path.insert(0, path.ident.to_string());
            }
            inner
        }
    }
}

fn imports_of(items: &[syn::Item]) -> Vec<Import> {
    let of_item = |item: &syn::Item| match item {
        syn::Item::Use(used) => imports(&used.tree),
        _ => Vec::new(),
    };
    items.iter().flat_map(of_item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_of_a_private_module_is_reached_through_its_reexport() {
        let root = "mod a; mod b { pub use crate::a::f as g; } pub use b::*; pub mod c {}";
        let sources = Sources::from_texts([(LIB, root), ("src/a/mod.rs", "")]);
        let all = with_inline(parse_crate(&sources, "own").unwrap());
        let path = |prefix: &str, name: &str| {
            let module = all.iter().find(|module| module.prefix == prefix).unwrap();
            public_path(&all, module, name)
        };
        assert_eq!(path("a::", "f").as_deref(), Some("g"));
        assert_eq!(path("a::", "other"), None);
        assert_eq!(path("c::", "f").as_deref(), Some("c::f"));
    }
}
