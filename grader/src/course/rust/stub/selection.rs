//! Chooses the items that stay in a stub: those that other crates can use, and then whatever is
//! named by what is left of them.

use super::{blanking, is_provided, macros};
use crate::course::rust::edits::{Edit, apply_within};
use crate::course::rust::modules::{
    Import, Module, all_items, imports, is_for_tests, is_public, public_path, range,
};
use crate::course::rust::program;
use crate::course::rust::sources::MAIN;
use crate::course::rust::tokens::Token::{Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeSet;

pub struct Selection<'a> {
    modules: &'a [Module],
    pub items: Vec<SolutionItem<'a>>,
    /// The prefixes of the modules that are provided whole.
    provided_modules: Vec<String>,
}

pub struct SolutionItem<'a> {
    pub module: &'a Module,
    pub syntax: &'a syn::Item,
    /// The name that the item defines.
    pub name: Option<ItemName>,
    is_public: bool,
    pub is_provided: bool,
    /// What the stub has of the item, if it stays.
    pub kept: Option<KeptItem>,
}

pub struct KeptItem {
    /// The edits that take the solution out of the item.
    pub blanking: Vec<Edit>,
    /// The names in what those edits leave.
    pub mentions: BTreeSet<ItemName>,
}

/// A macro may have the name of another item, and is still not meant by it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemName {
    Plain(String),
    Macro(String),
}

impl ItemName {
    pub fn word(&self) -> &str {
        match self {
            Self::Plain(word) | Self::Macro(word) => word,
        }
    }
}

impl<'a> SolutionItem<'a> {
    fn new(module: &'a Module, syntax: &'a syn::Item, is_provided: bool) -> Self {
        let head = head(syntax);
        let name = match syntax {
            syn::Item::Macro(item) => item
                .ident
                .as_ref()
                .map(|name| ItemName::Macro(name.to_string())),
            _ => head.map(|(_, name)| ItemName::Plain(name.to_string())),
        };
        Self {
            module,
            syntax,
            name,
            is_public: head.is_some_and(|(visibility, _)| is_public(visibility)),
            is_provided,
            kept: None,
        }
    }

    pub fn stays(&self) -> bool {
        self.kept.is_some()
    }

    /// Whether the item stays, and what is left of it has this name in it.
    pub fn mentions(&self, name: &ItemName) -> bool {
        self.kept
            .as_ref()
            .is_some_and(|kept| kept.mentions.contains(name))
    }

    pub fn is_in(&self, module: &Module) -> bool {
        std::ptr::eq(self.module, module)
    }

    /// The prefix of the module that the item is, if it is one.
    fn own_prefix(&self) -> Option<String> {
        match self.syntax {
            syn::Item::Mod(child) => Some(format!("{}{}::", self.module.prefix, child.ident)),
            _ => None,
        }
    }
}

impl<'a> Selection<'a> {
    pub fn of(modules: &'a [Module]) -> Self {
        let mut items: Vec<_> = all_items(modules)
            .map(|(module, syntax)| SolutionItem::new(module, syntax, is_provided(module, syntax)))
            .collect();
        let provided = items.iter().filter(|item| item.is_provided);
        let provided_modules: Vec<_> = provided.filter_map(SolutionItem::own_prefix).collect();
        for item in &mut items {
            item.is_provided |= is_within(item.module, &provided_modules);
        }
        let mut selection = Self {
            modules,
            items,
            provided_modules,
        };
        selection.keep_what_is_needed();
        selection
    }

    /// Each item that is kept may make others needed.
    fn keep_what_is_needed(&mut self) {
        loop {
            let needed: Vec<usize> = (0..self.items.len())
                .filter(|&at| !self.items[at].stays() && self.is_needed(&self.items[at]))
                .collect();
            if needed.is_empty() {
                return;
            }
            for at in needed {
                self.items[at].kept = Some(self.blank(&self.items[at]));
            }
        }
    }

    /// Whether the module is provided, or lies in one that is.
    pub fn is_whole(&self, module: &Module) -> bool {
        is_within(module, &self.provided_modules)
    }

    pub fn keeps_module(&self, module: &Module) -> bool {
        let declares_it = |item: &SolutionItem| item.own_prefix().as_ref() == Some(&module.prefix);
        module.prefix.is_empty() || self.kept().any(declares_it)
    }

    pub fn items_of(&self, module: &Module) -> impl Iterator<Item = &SolutionItem<'a>> {
        self.items.iter().filter(move |item| item.is_in(module))
    }

    pub fn kept(&self) -> impl Iterator<Item = &SolutionItem<'a>> {
        self.items.iter().filter(|item| item.stays())
    }

    fn named(&self, name: &ItemName) -> impl Iterator<Item = &SolutionItem<'a>> {
        self.items
            .iter()
            .filter(move |item| item.name.as_ref() == Some(name))
    }

    fn blank(&self, item: &SolutionItem) -> KeptItem {
        let blanking = match item.syntax {
            _ if item.is_provided => Vec::new(),
            syn::Item::Macro(syntax) => macros::edits(self.modules, item.module, syntax),
            syntax => blanking::of_item(self.modules, item.module, syntax),
        };
        let mentions = match item.syntax {
            // The items of an inline module are chosen one by one.
            syn::Item::Mod(_) => BTreeSet::new(),
            syntax => {
                let text = &item.module.file.text;
                self.names_in(&apply_within(text, range(syntax), blanking.clone()))
            }
        };
        KeptItem { blanking, mentions }
    }

    /// The names in `code` that could be of the crate's items, and so not the `MAX` of `u8::MAX`.
    pub fn names_in(&self, code: &str) -> BTreeSet<ItemName> {
        let tokens = Tokens::with_tests(code).list;
        let is_own = |name: &str| {
            ["crate", "self", "super", "Self"].contains(&name)
                || self.named(&ItemName::Plain(name.into())).next().is_some()
        };
        let name_at = |at: usize| match tokens.split_at(at) {
            ([.., Word(before), Punct(':'), Punct(':')], _) if !is_own(before) => None,
            (_, [Word(name), Punct('!'), Open(_), ..]) => Some(ItemName::Macro(name.clone())),
            (_, [Word(name), ..]) => Some(ItemName::Plain(name.clone())),
            _ => None,
        };
        (0..tokens.len()).filter_map(name_at).collect()
    }

    /// Whether other crates can name the item.
    fn is_shown(&self, item: &SolutionItem) -> bool {
        let is_reached = |name: &ItemName| self.is_reached(item.module, name.word());
        item.is_public && item.name.as_ref().is_some_and(is_reached)
    }

    fn is_reached(&self, module: &Module, name: &str) -> bool {
        public_path(self.modules, module, name).is_some()
    }

    fn is_needed(&self, item: &SolutionItem) -> bool {
        let module = item.module;
        match item.syntax {
            _ if item.is_provided => true,
            syntax if is_for_tests(attributes(syntax)) => false,
            _ if self.is_shown(item) => true,
            syn::Item::Use(used) => {
                let leads_out =
                    |import: &Import| import.is_glob() || self.is_reached(module, &import.name);
                is_public(&used.vis) && imports(&used.tree).iter().any(leads_out)
            }
            syn::Item::Mod(_) => item.own_prefix().is_some_and(|prefix| {
                let mut inside = self
                    .kept()
                    .filter(|kept| kept.module.prefix.starts_with(&prefix));
                inside.any(|kept| self.needs_its_module(kept))
            }),
            syn::Item::Fn(function) => {
                module.file_name == MAIN && function.sig.ident == program::NAME
            }
            syn::Item::Impl(block) => self.needs_impl(module, block),
            syn::Item::Macro(invocation) if invocation.ident.is_none() => {
                macros::makes_public_items(self.modules, module, invocation)
                    && !self.names_a_removed_type(&invocation.mac.tokens.to_string(), module)
            }
            syn::Item::Macro(definition) if macros::is_exported(definition) => true,
            _ => item
                .name
                .as_ref()
                .is_some_and(|name| self.is_mentioned(module, name)),
        }
    }

    /// A `pub use` in a private module keeps that module only if it is a step on the way out.
    fn needs_its_module(&self, item: &SolutionItem) -> bool {
        match item.syntax {
            syn::Item::Use(used) if !item.is_provided => imports(&used.tree)
                .iter()
                .any(|import| self.is_reached(item.module, &import.name)),
            _ => true,
        }
    }

    fn needs_impl(&self, module: &Module, block: &syn::ItemImpl) -> bool {
        let self_type = module.text(&block.self_ty);
        let of_trait = block.trait_.iter().map(|(path, _)| module.text(path));
        let mut head = of_trait.chain([self_type]);
        if head.any(|text| self.names_a_removed_type(text, module)) {
            return false;
        }
        if block.trait_.is_some() || block.items.iter().any(|member| is_provided(module, member)) {
            return true;
        }
        let is_shown = |name: &ItemName| self.named(name).any(|item| self.is_shown(item));
        let stays = |member| blanking::member_stays(module, block, member);
        self.names_in(self_type).iter().any(is_shown) && block.items.iter().any(stays)
    }

    /// Whether what stays mentions the item `name` of `home`, perhaps through a `use ... as`.
    fn is_mentioned(&self, home: &Module, name: &ItemName) -> bool {
        self.kept().any(|kept| {
            let mentions_an_alias = |import: &Import| {
                matches!(name, ItemName::Plain(word) if import.path.last() == Some(word))
                    && kept.mentions(&ItemName::Plain(import.name.clone()))
            };
            self.may_mean(kept.module, name, home)
                && (kept.mentions(name) || kept.module.imports().iter().any(mentions_an_alias))
        })
    }

    /// Whether `name`, as it is written in `module`, may mean an item of `home`.
    fn may_mean(&self, module: &Module, name: &ItemName, home: &Module) -> bool {
        std::ptr::eq(module, home) || !self.named(name).any(|item| item.is_in(module))
    }

    /// Whether code in `module` names a type or a trait of the crate that does not stay.
    fn names_a_removed_type(&self, code: &str, module: &Module) -> bool {
        use syn::Item::{Const, Fn, Mod};
        self.names_in(code).iter().any(|name| {
            let mut types = self
                .named(name)
                .filter(|item| self.may_mean(module, name, item.module))
                .filter(|item| !matches!(item.syntax, Fn(_) | Mod(_) | Const(_)))
                .peekable();
            types.peek().is_some() && types.all(|item| !item.stays())
        })
    }
}

fn is_within(module: &Module, prefixes: &[String]) -> bool {
    prefixes
        .iter()
        .any(|prefix| module.prefix.starts_with(prefix))
}

/// The visibility and the name of an item that has both.
fn head(item: &syn::Item) -> Option<(&syn::Visibility, &syn::Ident)> {
    use syn::Item;
    Some(match item {
        Item::Const(constant) if constant.ident != "_" => (&constant.vis, &constant.ident),
        Item::ExternCrate(used) => match &used.rename {
            Some((_, name)) => (&used.vis, name),
            None => (&used.vis, &used.ident),
        },
        Item::Fn(function) => (&function.vis, &function.sig.ident),
        Item::Enum(syn::ItemEnum { vis, ident, .. })
        | Item::Mod(syn::ItemMod { vis, ident, .. })
        | Item::Static(syn::ItemStatic { vis, ident, .. })
        | Item::Struct(syn::ItemStruct { vis, ident, .. })
        | Item::Trait(syn::ItemTrait { vis, ident, .. })
        | Item::Type(syn::ItemType { vis, ident, .. })
        | Item::Union(syn::ItemUnion { vis, ident, .. }) => (vis, ident),
        _ => return None,
    })
}

fn attributes(item: &syn::Item) -> &[syn::Attribute] {
    use syn::Item;
    match item {
        Item::Fn(syn::ItemFn { attrs, .. })
        | Item::Impl(syn::ItemImpl { attrs, .. })
        | Item::Macro(syn::ItemMacro { attrs, .. })
        | Item::Mod(syn::ItemMod { attrs, .. })
        | Item::Use(syn::ItemUse { attrs, .. }) => attrs,
        _ => &[],
    }
}
