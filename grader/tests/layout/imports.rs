//! Reads which of the grader's modules use which.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A path's names. That of a module starts below the crate, so the root's is empty.
pub type Names = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path in its code, as it is written.
    paths: Vec<Names>,
    /// The path of each name that a `use` brings in.
    imported: BTreeMap<String, Names>,
}

/// A crate's modules, without its tests.
#[derive(Default)]
pub struct Modules(BTreeMap<Names, Module>);

impl Modules {
    pub fn read(root_file: &Path) -> Self {
        let mut modules = Self::default();
        modules.add_file(Vec::new(), root_file);
        modules
    }

    /// Each module that uses an item, with the module that defines the item.
    pub fn uses(&self) -> BTreeSet<(Names, Names)> {
        let mut uses = BTreeSet::new();
        for (user, module) in &self.0 {
            let homes = module.paths.iter().filter_map(|path| self.home(user, path));
            uses.extend(homes.map(|home| (user.clone(), home)));
        }
        uses
    }

    /// The module that defines what `path` names in `user`, unless that is another crate's.
    fn home(&self, user: &Names, path: &[String]) -> Option<Names> {
        let mut here = user.clone();
        for (position, name) in path.iter().enumerate() {
            let child = [&here[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => here.clear(),
                "self" => {}
                "super" => drop(here.pop()),
                _ if self.0.contains_key(&child) => here = child,
                _ => {
                    let source = self.0[&here].imported.get(name);
                    // `use anyhow::anyhow` would lead to itself.
                    return match source.filter(|source| source[0] != *name) {
                        Some(source) => self.home(&here, &[source, &path[position + 1..]].concat()),
                        None => (position > 0).then_some(here),
                    };
                }
            }
        }
        Some(here)
    }

    fn add_file(&mut self, name: Names, file: &Path) {
        let text = std::fs::read_to_string(file).unwrap();
        let children = if file.ends_with("mod.rs") || name.is_empty() {
            file.with_file_name("")
        } else {
            file.with_extension("")
        };
        self.0.entry(name.clone()).or_default();
        for item in syn::parse_file(&text).unwrap().items {
            if is_for_tests(&item) {
                continue;
            }
            if let syn::Item::Mod(child) = &item
                && child.content.is_none()
            {
                let plain = children.join(format!("{}.rs", child.ident));
                let child_file = match named_path(child) {
                    Some(path) => file.with_file_name(path),
                    None if plain.exists() => plain,
                    None => plain.with_extension("").join("mod.rs"),
                };
                let child_name = [name.clone(), vec![child.ident.to_string()]].concat();
                self.add_file(child_name, &child_file);
                continue;
            }
            let module = self.0.get_mut(&name).unwrap();
            if let syn::Item::Use(import) = &item {
                for (alias, path) in branches(&import.tree) {
                    module.paths.push(path.clone());
                    module.imported.insert(alias, path);
                }
            } else {
                module.paths.extend(paths_in(item.into_token_stream()));
            }
        }
    }
}

fn is_for_tests(item: &syn::Item) -> bool {
    let code = item.to_token_stream().into_iter();
    let mut attributes = code.map_while(|token| match token {
        TokenTree::Punct(hash) if hash.as_char() == '#' => Some(None),
        TokenTree::Group(list) if list.delimiter() == Delimiter::Bracket => Some(Some(list)),
        _ => None,
    });
    attributes.any(|list| list.is_some_and(|list| list.stream().to_string() == "cfg (test)"))
}

/// The file that `#[path = "…"]` names.
fn named_path(module: &syn::ItemMod) -> Option<String> {
    let mut attributes = module.attrs.iter();
    let attribute = attributes.find(|attribute| attribute.path().is_ident("path"))?;
    let value = &attribute.meta.require_name_value().ok()?.value;
    Some(
        syn::parse2::<syn::LitStr>(value.to_token_stream())
            .ok()?
            .value(),
    )
}

/// Each name that a `use` brings in, with its whole path.
fn branches(tree: &syn::UseTree) -> Vec<(String, Names)> {
    match tree {
        syn::UseTree::Name(leaf) => vec![(leaf.ident.to_string(), vec![leaf.ident.to_string()])],
        syn::UseTree::Rename(leaf) => vec![(leaf.rename.to_string(), vec![leaf.ident.to_string()])],
        syn::UseTree::Glob(_) => vec![("*".into(), vec!["*".into()])],
        syn::UseTree::Group(group) => group.items.iter().flat_map(branches).collect(),
        syn::UseTree::Path(path) => {
            let first = path.ident.to_string();
            let mut found = branches(&path.tree);
            for (alias, rest) in &mut found {
                if alias == "self" {
                    alias.clone_from(&first);
                }
                rest.insert(0, first.clone());
            }
            found
        }
    }
}

/// The paths of two names or more. Tokens are read, as a syntax tree hides those in macros.
fn paths_in(code: TokenStream) -> Vec<Names> {
    let mut paths = vec![Names::new()];
    let mut colons = 0;
    for token in code {
        match token {
            TokenTree::Punct(punct) if punct.as_char() == ':' => {
                colons += 1;
                continue;
            }
            TokenTree::Ident(name) if colons == 2 => {
                paths.last_mut().unwrap().push(name.to_string());
            }
            TokenTree::Ident(name) => paths.push(vec![name.to_string()]),
            TokenTree::Group(group) => {
                paths.extend(paths_in(group.stream()));
                paths.push(Names::new());
            }
            _ => paths.push(Names::new()),
        }
        colons = 0;
    }
    paths.retain(|path| path.len() > 1);
    paths
}
