//! Which items stay in a stub: those that other crates can use, and then whatever they name.

use super::{blanking, is_provided, macros, removal};
use crate::course::rust::edits::{Edit, apply};
use crate::course::rust::exports::public_path;
use crate::course::rust::modules::{Module, imports, is_for_tests, is_public, range};
use crate::course::rust::program;
use crate::course::rust::sources::MAIN;
use crate::course::rust::tokens::Token::{self, Punct, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeSet;

pub struct Selection<'a> {
    all: &'a [Module],
    pub given: &'a [&'a str],
    pub entries: Vec<Entry<'a>>,
    /// The prefixes of the modules that are provided.
    whole: Vec<String>,
}

pub struct Entry<'a> {
    pub module: &'a Module,
    pub item: &'a syn::Item,
    /// The name that it defines. A macro's ends in `!`.
    pub name: Option<String>,
    pub is_provided: bool,
    pub stays: bool,
    /// Once it stays: what blanks it, and the names in what is left.
    edits: Vec<Edit>,
    pub names: BTreeSet<String>,
}

impl<'a> Selection<'a> {
    pub fn of(all: &'a [Module], given: &'a [&'a str]) -> Self {
        let items = all
            .iter()
            .flat_map(|module| module.items.iter().map(move |it| (module, it)));
        let whole = items.clone().filter_map(|(module, item)| match item {
            syn::Item::Mod(it) if is_provided(module, item) => {
                Some(format!("{}{}::", module.prefix, it.ident))
            }
            _ => None,
        });
        let mut selection = Self {
            all,
            given,
            entries: Vec::new(),
            whole: whole.collect(),
        };
        selection.entries = Vec::from_iter(items.map(|(module, item)| Entry {
            module,
            item,
            name: head(item).map(|(name, _)| name),
            is_provided: selection.is_whole(module) || is_provided(module, item),
            stays: false,
            edits: Vec::new(),
            names: BTreeSet::new(),
        }));
        loop {
            let numbers = 0..selection.entries.len();
            let added = numbers.filter(|&it| {
                !selection.entries[it].stays && selection.is_needed(&selection.entries[it])
            });
            match Vec::from_iter(added) {
                none if none.is_empty() => return selection,
                added => added.into_iter().for_each(|it| selection.keep(it)),
            }
        }
    }

    pub fn is_whole(&self, module: &Module) -> bool {
        self.whole.iter().any(|it| module.prefix.starts_with(it))
    }

    pub fn keeps_module(&self, prefix: &str) -> bool {
        let is_it = |it: &Entry| child_prefix(it).is_some_and(|child| child == prefix);
        prefix.is_empty() || self.kept().any(is_it)
    }

    pub fn edits_in(&self, module: &Module) -> Vec<Edit> {
        let own = self
            .entries
            .iter()
            .filter(|it| std::ptr::eq(it.module, module));
        let edits = own.flat_map(|entry| match entry.item {
            _ if entry.is_provided => Vec::new(),
            syn::Item::Use(used) => self.of_use(entry, used),
            _ if !entry.stays => vec![removal(module, entry.item)],
            _ => [entry.edits.clone(), self.of_constants(entry)].concat(),
        });
        edits.collect()
    }

    pub fn kept(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(|it| it.stays)
    }

    fn keep(&mut self, number: usize) {
        let Entry {
            module,
            item,
            is_provided,
            ..
        } = self.entries[number];
        let edits = match item {
            _ if is_provided => Vec::new(),
            syn::Item::Macro(it) => macros::edits(self.all, module, it),
            _ => blanking::of_item(self.all, module, item),
        };
        let (text, own) = (&module.file.text, range(item));
        let around = [
            (0..own.start, String::new()),
            (own.end..text.len(), String::new()),
        ];
        let left = apply(text, edits.iter().cloned().chain(around).collect());
        // An inline module's items are entries of their own.
        let names = if matches!(item, syn::Item::Mod(_)) {
            BTreeSet::new()
        } else {
            self.names_in(&left)
        };
        let entry = &mut self.entries[number];
        (entry.stays, entry.edits, entry.names) = (true, edits, names);
    }

    /// Those that could be of the crate's items: not the `MAX` of `u8::MAX`.
    pub fn names_in(&self, code: &str) -> BTreeSet<String> {
        let tokens = Tokens::exact(code).map_or(Vec::new(), |it| it.list);
        let is_own = |name: &str| {
            ["crate", "self", "super", "Self"].contains(&name)
                || self
                    .entries
                    .iter()
                    .any(|it| it.name.as_deref() == Some(name))
        };
        let name_at = |at: usize| match (&tokens[..at], &tokens[at..]) {
            ([.., Word(before), Punct(':'), Punct(':')], _) if !is_own(before) => None,
            (_, [Word(name), Punct('!'), Token::Open(_), ..]) => Some(format!("{name}!")),
            (_, [token, ..]) => token.word().map(String::from),
            _ => None,
        };
        (0..tokens.len()).filter_map(name_at).collect()
    }

    /// Whether other crates can name it.
    fn is_shown(&self, entry: &Entry) -> bool {
        let is_reached = |name: &str| public_path(self.all, entry.module, name).is_some();
        head(entry.item).is_some_and(|(name, public)| public && is_reached(&name))
    }

    fn is_needed(&self, entry: &Entry) -> bool {
        let Entry { module, item, .. } = *entry;
        let is_shown = self.is_shown(entry);
        match item {
            _ if entry.is_provided => true,
            _ if is_for_tests(attributes(item)) => false,
            syn::Item::Use(used) => {
                is_public(&used.vis)
                    && imports(&used.tree).iter().any(|it| {
                        it.name == "*" || public_path(self.all, module, &it.name).is_some()
                    })
            }
            syn::Item::Mod(_) => {
                let prefix = child_prefix(entry).unwrap_or_default();
                let is_inside = |it: &Entry| it.module.prefix.starts_with(&prefix);
                is_shown
                    || self.kept().any(|it| {
                        is_inside(it)
                            && (it.is_provided
                                || !matches!(it.item, syn::Item::Use(_))
                                || self.is_passed_on(it))
                    })
            }
            syn::Item::Fn(it) => {
                is_shown || (module.file_name == MAIN && it.sig.ident == program::NAME)
            }
            syn::Item::Impl(block) => {
                let of_trait = block.trait_.iter().map(|(path, _)| module.text(path));
                let mut head = of_trait.chain([module.text(&block.self_ty)]);
                let is_of_shown_type = || {
                    let names = self.names_in(module.text(&block.self_ty));
                    let mut types = self
                        .entries
                        .iter()
                        .filter(|it| it.name.iter().any(|it| names.contains(it)));
                    types.any(|it| self.is_shown(it))
                };
                let has_member =
                    |wanted: &dyn Fn(&syn::ImplItem) -> bool| block.items.iter().any(wanted);
                head.all(|text| !self.names_removed(text, module))
                    && (block.trait_.is_some()
                        || has_member(&|it| is_provided(module, it))
                        || (is_of_shown_type()
                            && has_member(&|it| blanking::member_stays(module, block, it))))
            }
            syn::Item::Macro(it) if it.ident.is_none() => {
                macros::makes_public_items(self.all, module, it)
                    && !self.names_removed(&it.mac.tokens.to_string(), module)
            }
            syn::Item::Macro(it) if macros::is_exported(it) => true,
            _ => {
                is_shown
                    || entry
                        .name
                        .as_ref()
                        .is_some_and(|name| self.is_named(module, name))
            }
        }
    }

    /// Whether a `pub use` in a private module is a step on the way out.
    fn is_passed_on(&self, entry: &Entry) -> bool {
        matches!(entry.item, syn::Item::Use(used)
            if imports(&used.tree).iter().any(|it| public_path(self.all, entry.module, &it.name).is_some()))
    }

    /// Whether what stays names the item `name` of `home`, perhaps through a `use ... as`.
    fn is_named(&self, home: &Module, name: &str) -> bool {
        self.kept().any(|entry| {
            let is_near = std::ptr::eq(entry.module, home) || !self.defines(entry.module, name);
            let mut renamed = entry
                .module
                .imports()
                .iter()
                .filter(|it| it.path.last().is_some_and(|it| it == name));
            is_near
                && (entry.names.contains(name) || renamed.any(|it| entry.names.contains(&it.name)))
        })
    }

    fn defines(&self, module: &Module, name: &str) -> bool {
        (self.entries.iter())
            .any(|it| std::ptr::eq(it.module, module) && it.name.as_deref() == Some(name))
    }

    /// Whether code in `module` names a type or a trait of the crate that does not stay.
    fn names_removed(&self, code: &str, module: &Module) -> bool {
        self.names_in(code).iter().any(|name| {
            let is_near =
                |it: &&Entry| std::ptr::eq(it.module, module) || !self.defines(module, name);
            let named = self
                .entries
                .iter()
                .filter(|it| it.name.as_ref() == Some(name))
                .filter(is_near);
            let types = Vec::from_iter(named.filter(|it| {
                !matches!(
                    it.item,
                    syn::Item::Fn(_) | syn::Item::Mod(_) | syn::Item::Const(_)
                )
            }));
            !types.is_empty() && types.iter().all(|it| !it.stays)
        })
    }
}

fn child_prefix(entry: &Entry) -> Option<String> {
    match entry.item {
        syn::Item::Mod(child) => Some(format!("{}{}::", entry.module.prefix, child.ident)),
        _ => None,
    }
}

/// The name that an item defines, and whether it is `pub`.
fn head(item: &syn::Item) -> Option<(String, bool)> {
    let (name, visibility) = match item {
        syn::Item::Const(it) if it.ident != "_" => (&it.ident, &it.vis),
        syn::Item::Enum(it) => (&it.ident, &it.vis),
        syn::Item::ExternCrate(it) => (it.rename.as_ref().map_or(&it.ident, |it| &it.1), &it.vis),
        syn::Item::Fn(it) => (&it.sig.ident, &it.vis),
        syn::Item::Macro(it) => return Some((format!("{}!", it.ident.as_ref()?), false)),
        syn::Item::Mod(it) => (&it.ident, &it.vis),
        syn::Item::Static(it) => (&it.ident, &it.vis),
        syn::Item::Struct(it) => (&it.ident, &it.vis),
        syn::Item::Trait(it) => (&it.ident, &it.vis),
        syn::Item::Type(it) => (&it.ident, &it.vis),
        syn::Item::Union(it) => (&it.ident, &it.vis),
        _ => return None,
    };
    Some((name.to_string(), is_public(visibility)))
}

fn attributes(item: &syn::Item) -> &[syn::Attribute] {
    match item {
        syn::Item::Fn(it) => &it.attrs,
        syn::Item::Impl(it) => &it.attrs,
        syn::Item::Macro(it) => &it.attrs,
        syn::Item::Mod(it) => &it.attrs,
        syn::Item::Use(it) => &it.attrs,
        _ => &[],
    }
}
