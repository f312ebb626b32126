//! Turns a type as written into one that the grader can pass, or refuses it by name.

mod definition;

use super::built_in::{self, SUPPORTED};
use super::exports::{prefix_of, public_path};
use super::modules::{Module, imports, is_public};
use crate::course::problem::Problem;
use crate::course::values::types::{
    DataType, ItemPath, ListKind, MAX_DEPTH, PointerKind, TextKind, Type, Variant,
};
use crate::course::values::value::Tag;
use definition::{Definition, length};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use syn::spanned::Spanned;

pub struct Crate {
    pub name: String,
    pub modules: Vec<Module>,
}

type Resolved<T = Type> = Result<T, Problem>;

pub struct Resolver<'a> {
    own: &'a Crate,
    load_others: &'a dyn Fn() -> Resolved<Vec<Crate>>,
    others: OnceCell<Resolved<Vec<Crate>>>,
    /// The structs and enums met in the present type, by crate and path.
    met: RefCell<BTreeMap<(String, String), Arc<DataType>>>,
    /// Whether the present type is a result's, whose errors need not be spelled.
    is_result: Cell<bool>,
}

/// Where a type is written, and what the parameters of an enclosing alias stand for.
#[derive(Clone, Copy)]
struct Scope<'s> {
    home: &'s Crate,
    module: &'s Module,
    bound: &'s [(String, Type)],
    depth: usize,
}

impl<'s> Scope<'s> {
    fn new(home: &'s Crate, module: &'s Module, depth: usize) -> Self {
        Self {
            home,
            module,
            bound: &[],
            depth,
        }
    }
}

/// A type's name as it was met, to be looked for in one crate after another.
struct Wanted<'s> {
    name: &'s str,
    /// The module that its path names, such as `board::`.
    module: Option<String>,
    /// The same from the root of the crate that it is met in.
    prefix: String,
    arguments: &'s [Type],
    met_in: Scope<'s>,
}

impl Wanted<'_> {
    /// Two modules may each have a type of this name. The likeliest comes first.
    fn modules_of<'c>(&self, home: &'c Crate) -> Vec<&'c Module> {
        let mut modules = Vec::from_iter(&home.modules);
        modules.sort_by_key(|module| {
            let is_named = |last: &String| module.prefix.ends_with(last);
            (
                module.prefix != self.prefix,
                !self.module.iter().any(is_named),
            )
        });
        modules
    }
}

impl<'a> Resolver<'a> {
    pub fn new(own: &'a Crate, load_others: &'a dyn Fn() -> Resolved<Vec<Crate>>) -> Self {
        Self {
            own,
            load_others,
            others: OnceCell::new(),
            met: RefCell::default(),
            is_result: Cell::new(false),
        }
    }

    /// A parameter's type, which alone may be the kit's generator.
    pub fn parameter(&self, module: &Module, written: &syn::Type) -> Resolved {
        if let syn::Type::Reference(reference) = written
            && reference.mutability.is_some()
            && ["Rng", "grader_kit::Rng"].contains(&module.text(&reference.elem))
        {
            return Ok(Type::Pointer(PointerKind::Mutable, Box::new(Type::Rng)));
        }
        self.whole(module, written, false)
    }

    pub fn result(&self, module: &Module, written: &syn::Type) -> Resolved {
        self.whole(module, written, true)
    }

    fn whole(&self, module: &Module, written: &syn::Type, is_result: bool) -> Resolved {
        self.met.take();
        self.is_result.set(is_result);
        self.sized(Scope::new(self.own, module, 0), written)
    }

    fn sized(&self, scope: Scope, written: &syn::Type) -> Resolved {
        match self.resolve(scope, written)? {
            Type::List(ListKind::Slice, _) | Type::Text(TextKind::Str | TextKind::Path) => {
                Err(refusal(scope, written, "put it behind `&`"))
            }
            sized => Ok(sized),
        }
    }

    fn resolve(&self, mut scope: Scope, written: &syn::Type) -> Resolved {
        scope.depth += 1;
        let boxed = |written| self.sized(scope, written).map(Box::new);
        Ok(match written {
            _ if scope.depth > MAX_DEPTH => {
                return Err(refusal(scope, written, "it nests too deeply"));
            }
            syn::Type::Paren(inner) => self.resolve(scope, &inner.elem)?,
            syn::Type::Reference(reference) => {
                let kind = reference
                    .mutability
                    .as_ref()
                    .map_or(PointerKind::Shared, |_| PointerKind::Mutable);
                Type::Pointer(kind, Box::new(self.resolve(scope, &reference.elem)?))
            }
            syn::Type::Slice(slice) => Type::List(ListKind::Slice, boxed(&slice.elem)?),
            syn::Type::Array(array) => {
                let help = "write its length as a number, or as a constant that is one";
                let length =
                    length(scope.home, &array.len).ok_or_else(|| refusal(scope, written, help))?;
                Type::List(ListKind::Array(length), boxed(&array.elem)?)
            }
            syn::Type::Tuple(tuple) => {
                let items = tuple.elems.iter().map(|item| self.sized(scope, item));
                Type::Tuple(items.collect::<Resolved<_>>()?)
            }
            syn::Type::Path(path) if path.qself.is_none() => {
                let named = self.named(scope, &path.path)?;
                let named = named.or_else(|| self.foreign_result(scope, &path.path));
                named.ok_or_else(|| refusal(scope, written, SUPPORTED))?
            }
            _ => return Err(refusal(scope, written, SUPPORTED)),
        })
    }

    fn named(&self, scope: Scope, path: &syn::Path) -> Resolved<Option<Type>> {
        let arguments = self.type_arguments(scope, path)?;
        if let Some((_, bound)) = scope.bound.iter().find(|(name, _)| path.is_ident(name)) {
            return Ok(Some(bound.clone()));
        }
        let names = scope.module.imported_path(path);
        let Some((name, modules)) = names.split_last() else {
            return Ok(None);
        };
        let root = names[0].as_str();
        if built_in::CRATES.contains(&root) {
            return Ok(built_in::named(name, &arguments));
        }
        let wanted = Wanted {
            name,
            module: modules.last().map(|module| format!("{module}::")),
            prefix: prefix_of(scope.module, modules),
            arguments: &arguments,
            met_in: scope,
        };
        // The `Error` of a registry crate is not the exercise's own.
        let may_be_in = |home: &Crate| {
            let has_it = |it: &Module| it.prefix.split("::").any(|name| name == root);
            modules.is_empty()
                || ["crate", "self", "super", &home.name].contains(&root)
                || home.modules.iter().any(has_it)
        };
        let own = match may_be_in(scope.home) {
            true => self.defined(scope.home, &wanted)?,
            false => None,
        };
        if let Some(found) = own.or_else(|| built_in::named(name, &arguments)) {
            return Ok(Some(found));
        }
        let others = self.others.get_or_init(self.load_others);
        let others = others.as_ref().map_err(Clone::clone)?;
        let named = others.iter().filter(|other| other.name == root);
        // One crate may pass on the types of another.
        let is_in_course = may_be_in(scope.home) || others.iter().any(may_be_in);
        for other in named.chain(others.iter().rev()).filter(|_| is_in_course) {
            if let Some(found) = self.defined(other, &wanted)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The `K` and `V` of `HashMap<K, V>`.
    fn type_arguments(&self, scope: Scope, path: &syn::Path) -> Resolved<Vec<Type>> {
        let written = path.segments.last().map(|last| &last.arguments);
        let Some(syn::PathArguments::AngleBracketed(list)) = written else {
            return Ok(Vec::new());
        };
        let types = list.args.iter().filter_map(|argument| match argument {
            syn::GenericArgument::Type(written) => Some(written),
            _ => None,
        });
        let is_result = is_named_result(scope, path) && self.is_result.get();
        let resolved = types.enumerate().map(|(position, written)| match position {
            1 if is_result => Ok(self.error(scope, written)),
            _ => self.sized(scope, written),
        });
        resolved.collect()
    }

    fn error(&self, scope: Scope, written: &syn::Type) -> Type {
        let met = self.met.borrow().clone();
        self.sized(scope, written).unwrap_or_else(|_| {
            // Those that were met on the way are half made.
            self.met.replace(met);
            Type::OpaqueError(scope.module.text(written).into())
        })
    }

    /// Such as `io::Result<T>` and `fmt::Result`, which bring their own error.
    fn foreign_result(&self, scope: Scope, path: &syn::Path) -> Option<Type> {
        let ok = self.type_arguments(scope, path).ok()?.into_iter().next();
        let ok = ok.unwrap_or(Type::Tuple(Vec::new()));
        (is_named_result(scope, path) && self.is_result.get())
            .then(|| Type::result(ok, Type::OpaqueError("Error".into())))
    }

    /// The alias, struct or enum that `home` defines under the wanted name.
    fn defined(&self, home: &Crate, wanted: &Wanted) -> Resolved<Option<Type>> {
        for module in wanted.modules_of(home) {
            let key = (home.name.clone(), module.prefix.clone() + wanted.name);
            if let Some(met) = self.met.borrow().get(&key) {
                return Ok(Some(Type::Data(met.clone())));
            }
            let scope = Scope::new(home, module, wanted.met_in.depth);
            for item in &module.items {
                let found = match item {
                    syn::Item::Type(alias) if alias.ident == wanted.name => {
                        self.alias(scope, alias, wanted.arguments)
                    }
                    syn::Item::Struct(item) if item.ident == wanted.name => {
                        self.data(scope, Definition::of_struct(item))
                    }
                    syn::Item::Enum(item) if item.ident == wanted.name => {
                        self.data(scope, Definition::of_enum(item))
                    }
                    _ => continue,
                };
                return found.map(Some);
            }
        }
        Ok(None)
    }

    fn alias(&self, scope: Scope, alias: &syn::ItemType, arguments: &[Type]) -> Resolved {
        let params = alias.generics.type_params();
        let names = params.map(|param| param.ident.to_string());
        let bound = &names.zip(arguments.iter().cloned()).collect::<Vec<_>>();
        self.resolve(Scope { bound, ..scope }, &alias.ty)
    }

    fn data(&self, scope: Scope, written: Definition) -> Resolved {
        if !written.is_open || (written.may_grow && self.is_result.get()) {
            let help = "it must be public, with public fields and no generics; \
                        or test it through a plain function in the exercise's drivers.rs";
            return Err(refusal(scope, written.ident, help));
        }
        let name = written.ident.to_string();
        let data = Arc::new(DataType {
            name: name.clone(),
            origin: (written.origin)(self.path_to(scope, &name)),
            variants: OnceLock::new(),
        });
        let key = (scope.home.name.clone(), scope.module.prefix.clone() + &name);
        self.met.borrow_mut().insert(key, data.clone());
        let bound = &[("Self".to_owned(), Type::Data(data.clone()))];
        let scope = Scope { bound, ..scope };
        let mut variants = Vec::new();
        for (ident, fields) in written.variants {
            let names = fields.iter().filter_map(|field| field.ident.as_ref());
            let types = fields.iter().map(|field| self.sized(scope, &field.ty));
            variants.push(Variant {
                tag: Tag::new(ident.to_string(), names.map(ToString::to_string).collect()),
                fields: types.collect::<Resolved<_>>()?,
            });
        }
        data.variants.get_or_init(|| variants);
        Ok(Type::Data(data))
    }

    /// A type that the exercise re-exports is reached through the exercise, so that a student may
    /// define it there instead.
    fn path_to(&self, scope: Scope, name: &str) -> ItemPath {
        let exports = |item: &syn::Item| {
            matches!(item, syn::Item::Use(used)
                if is_public(&used.vis) && imports(&used.tree).iter().any(|import| import.name == name))
        };
        let all = &scope.home.modules;
        let has_namesake = || {
            let defines_it = |item: &syn::Item| match item {
                syn::Item::Struct(it) => it.ident == name,
                syn::Item::Enum(it) => it.ident == name,
                _ => false,
            };
            all.iter()
                .filter(|it| it.items.iter().any(defines_it))
                .count()
                > 1
        };
        let (home, within) = match self.own.modules[0].items.iter().any(exports) && !has_namesake()
        {
            true => (self.own, None),
            false => (scope.home, public_path(all, scope.module, name)),
        };
        ItemPath {
            crate_name: home.name.clone(),
            within: within.unwrap_or(name.into()),
        }
    }
}

fn is_named_result(scope: Scope, path: &syn::Path) -> bool {
    (scope.module.imported_path(path).last()).is_some_and(|name| name == "Result")
}

fn refusal(scope: Scope, written: &impl Spanned, help: &str) -> Problem {
    let message = format!(
        "cases cannot pass or expect the type `{}`",
        scope.module.text(written)
    );
    scope.module.place(written).problem(message, help)
}
