//! Turns a type as it is written into one that the grader can pass, or refuses it by name.

mod definition;

use super::modules::{self, Module, public_path};
use crate::course::problem::Problem;
use crate::course::values::types::{
    DataType, ItemPath, ListKind, MAX_DEPTH, PointerKind, TextKind, Type, Variant,
};
use crate::course::values::value::Tag;
use definition::{BUILT_IN_CRATES, DataDefinition, SUPPORTED_TYPES, array_length, built_in};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use syn::spanned::Spanned;

pub struct ParsedCrate {
    pub name: String,
    /// The root comes first, and each inline module is one of its own.
    pub modules: Vec<Module>,
}

impl ParsedCrate {
    pub fn new(name: &str, files: Vec<Module>) -> Self {
        Self {
            name: name.into(),
            modules: modules::with_inline(files),
        }
    }

    /// Whether a path through these modules may lead into the crate. The `Error` of a registry
    /// crate is not the exercise's own.
    fn may_hold(&self, modules: &[String]) -> bool {
        let Some(root) = modules.first() else {
            return true;
        };
        let is_named = |module: &Module| module.prefix.split("::").any(|name| name == root);
        ["crate", "self", "super", &self.name].contains(&root.as_str())
            || self.modules.iter().any(is_named)
    }
}

type Resolved<T = Type> = Result<T, Problem>;

/// Resolves the types in the signatures of one crate.
pub struct Resolver<'a> {
    own: &'a ParsedCrate,
    parse_used: &'a dyn Fn() -> Resolved<Vec<ParsedCrate>>,
    used: OnceCell<Resolved<Vec<ParsedCrate>>>,
}

impl<'a> Resolver<'a> {
    /// `parse_used` is called only if a type is not found in `own`.
    pub fn new(
        own: &'a ParsedCrate,
        parse_used: &'a dyn Fn() -> Resolved<Vec<ParsedCrate>>,
    ) -> Self {
        Self {
            own,
            parse_used,
            used: OnceCell::new(),
        }
    }

    /// Resolves a parameter's type, which alone may be the kit's generator.
    pub fn parameter(&self, module: &Module, written: &syn::Type) -> Resolved {
        if let syn::Type::Reference(reference) = written
            && reference.mutability.is_some()
            && ["Rng", "grader_kit::Rng"].contains(&module.text(&reference.elem))
        {
            return Ok(Type::Pointer(PointerKind::Mutable, Box::new(Type::Rng)));
        }
        self.resolve(module, written, TypePosition::Parameter)
    }

    pub fn result(&self, module: &Module, written: &syn::Type) -> Resolved {
        self.resolve(module, written, TypePosition::Result)
    }

    fn resolve(&self, module: &Module, written: &syn::Type, position: TypePosition) -> Resolved {
        let mut reader = TypeReader {
            resolver: self,
            position,
            met: BTreeMap::new(),
        };
        reader.sized(TypeScope::new(self.own, module, 0), written)
    }

    fn used_crates(&self) -> Resolved<&[ParsedCrate]> {
        let parsed = self.used.get_or_init(self.parse_used);
        parsed.as_deref().map_err(Clone::clone)
    }

    /// The path by which a harness names a type. One that the exercise re-exports is reached
    /// through the exercise, so that a student may define it there instead.
    fn path_to(&self, scope: TypeScope, name: &str) -> ItemPath {
        let is_reexported = self.own.modules[0]
            .reexports()
            .any(|import| import.name == name);
        let defines_one = |module: &&Module| {
            let mut items = module.items.iter();
            items.any(|item| DataDefinition::named(name, item).is_some())
        };
        let home = scope.home;
        if is_reexported && home.modules.iter().filter(defines_one).count() <= 1 {
            return ItemPath {
                crate_name: self.own.name.clone(),
                within: name.into(),
            };
        }
        ItemPath {
            crate_name: home.name.clone(),
            within: public_path(&home.modules, scope.module, name).unwrap_or(name.into()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum TypePosition {
    Parameter,
    /// The errors of a result may have any type, as no case has to make one.
    Result,
}

/// Where a type is written.
#[derive(Clone, Copy)]
struct TypeScope<'s> {
    home: &'s ParsedCrate,
    module: &'s Module,
    /// What `Self`, or each parameter of the alias around it, stands for.
    bound: &'s [(String, Type)],
    depth: usize,
}

impl<'s> TypeScope<'s> {
    fn new(home: &'s ParsedCrate, module: &'s Module, depth: usize) -> Self {
        Self {
            home,
            module,
            bound: &[],
            depth,
        }
    }

    /// The crate and the full path of the type `name`, if it is defined here.
    fn key(&self, name: &str) -> String {
        format!("{}::{}{name}", self.home.name, self.module.prefix)
    }

    fn refusal(&self, written: &impl Spanned, help: &str) -> Problem {
        let text = self.module.text(written);
        let message = format!("cases cannot pass or expect the type `{text}`");
        self.module.place(written).problem(message, help)
    }
}

/// A type's name as it was met, to be looked for in one crate after another.
struct WantedType<'s> {
    name: &'s str,
    /// The names before it in its path.
    modules: &'s [String],
    arguments: &'s [Type],
    met_in: TypeScope<'s>,
}

impl WantedType<'_> {
    /// Two modules may each have a type of this name, so the likeliest module comes first.
    fn likeliest_modules<'c>(&self, home: &'c ParsedCrate) -> Vec<&'c Module> {
        let prefix = self.met_in.module.prefix_of(self.modules);
        let last_module = self.modules.last().map(|name| format!("{name}::"));
        let mut modules: Vec<&Module> = home.modules.iter().collect();
        modules.sort_by_key(|module| {
            let is_named = last_module.iter().any(|last| module.prefix.ends_with(last));
            (module.prefix != prefix, !is_named)
        });
        modules
    }
}

/// Reads one whole type of a signature.
struct TypeReader<'r> {
    resolver: &'r Resolver<'r>,
    position: TypePosition,
    /// The structs and enums met so far, by their keys, as a type may hold itself.
    met: BTreeMap<String, Arc<DataType>>,
}

impl TypeReader<'_> {
    fn sized(&mut self, scope: TypeScope, written: &syn::Type) -> Resolved {
        match self.read(scope, written)? {
            Type::List(ListKind::Slice, _) | Type::Text(TextKind::Str | TextKind::Path) => {
                Err(scope.refusal(written, "put it behind `&`"))
            }
            sized => Ok(sized),
        }
    }

    fn read(&mut self, mut scope: TypeScope, written: &syn::Type) -> Resolved {
        scope.depth += 1;
        if scope.depth > MAX_DEPTH {
            return Err(scope.refusal(written, "it nests too deeply"));
        }
        Ok(match written {
            syn::Type::Paren(inner) => self.read(scope, &inner.elem)?,
            syn::Type::Reference(reference) => {
                let kind = match reference.mutability {
                    Some(_) => PointerKind::Mutable,
                    None => PointerKind::Shared,
                };
                Type::Pointer(kind, Box::new(self.read(scope, &reference.elem)?))
            }
            syn::Type::Slice(slice) => {
                Type::List(ListKind::Slice, Box::new(self.sized(scope, &slice.elem)?))
            }
            syn::Type::Array(array) => {
                let help = "write its length as a number, or as a constant that is one";
                let length = array_length(&scope.home.modules, &array.len)
                    .ok_or_else(|| scope.refusal(written, help))?;
                let item = self.sized(scope, &array.elem)?;
                Type::List(ListKind::Array(length), Box::new(item))
            }
            syn::Type::Tuple(tuple) => {
                let items = tuple.elems.iter().map(|item| self.sized(scope, item));
                Type::Tuple(items.collect::<Resolved<_>>()?)
            }
            syn::Type::Path(path) if path.qself.is_none() => self
                .named(scope, &path.path)?
                .or_else(|| self.foreign_result(scope, &path.path))
                .ok_or_else(|| scope.refusal(written, SUPPORTED_TYPES))?,
            _ => return Err(scope.refusal(written, SUPPORTED_TYPES)),
        })
    }

    /// Looks for a type in its own crate, among the built-in types, and then in the crates in use.
    fn named(&mut self, scope: TypeScope, path: &syn::Path) -> Resolved<Option<Type>> {
        let arguments = self.type_arguments(scope, path)?;
        if let Some((_, bound)) = scope.bound.iter().find(|(name, _)| path.is_ident(name)) {
            return Ok(Some(bound.clone()));
        }
        let names = scope.module.imported_path(path);
        let Some((name, modules)) = names.split_last() else {
            return Ok(None);
        };
        let root = names[0].as_str();
        if BUILT_IN_CRATES.contains(&root) {
            return Ok(built_in(name, &arguments));
        }
        let wanted = WantedType {
            name,
            modules,
            arguments: &arguments,
            met_in: scope,
        };
        let may_be_own = scope.home.may_hold(modules);
        if may_be_own && let Some(found) = self.defined_in(scope.home, &wanted)? {
            return Ok(Some(found));
        }
        if let Some(found) = built_in(name, &arguments) {
            return Ok(Some(found));
        }
        let used = self.resolver.used_crates()?;
        if may_be_own || used.iter().any(|other| other.may_hold(modules)) {
            // One crate may pass on the types of another, so all are searched after the named one.
            let named = used.iter().filter(|other| other.name == root);
            for other in named.chain(used.iter().rev()) {
                if let Some(found) = self.defined_in(other, &wanted)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// Reads the `K` and the `V` of `HashMap<K, V>`.
    fn type_arguments(&mut self, scope: TypeScope, path: &syn::Path) -> Resolved<Vec<Type>> {
        let written = path.segments.last().map(|last| &last.arguments);
        let Some(syn::PathArguments::AngleBracketed(list)) = written else {
            return Ok(Vec::new());
        };
        let types = list.args.iter().filter_map(|argument| match argument {
            syn::GenericArgument::Type(written) => Some(written),
            _ => None,
        });
        let allows_any_error = self.allows_any_error(scope, path);
        let read = types.enumerate().map(|(position, written)| match position {
            1 if allows_any_error => Ok(self.error(scope, written)),
            _ => self.sized(scope, written),
        });
        read.collect()
    }

    fn allows_any_error(&self, scope: TypeScope, path: &syn::Path) -> bool {
        let names = scope.module.imported_path(path);
        self.position == TypePosition::Result && names.last().is_some_and(|name| name == "Result")
    }

    fn error(&mut self, scope: TypeScope, written: &syn::Type) -> Type {
        let met_before = self.met.clone();
        self.sized(scope, written).unwrap_or_else(|_| {
            // The types that were met on the way are half made.
            self.met = met_before;
            Type::OpaqueError(scope.module.text(written).into())
        })
    }

    /// Reads a type such as `io::Result<T>` or `fmt::Result`, which brings its own error.
    fn foreign_result(&mut self, scope: TypeScope, path: &syn::Path) -> Option<Type> {
        let ok = self.type_arguments(scope, path).ok()?.into_iter().next();
        let ok = ok.unwrap_or(Type::Tuple(Vec::new()));
        self.allows_any_error(scope, path)
            .then(|| Type::result(ok, Type::OpaqueError("Error".into())))
    }

    /// Reads the alias, struct or enum that `home` defines under the wanted name.
    fn defined_in(&mut self, home: &ParsedCrate, wanted: &WantedType) -> Resolved<Option<Type>> {
        for module in wanted.likeliest_modules(home) {
            let scope = TypeScope::new(home, module, wanted.met_in.depth);
            if let Some(met) = self.met.get(&scope.key(wanted.name)) {
                return Ok(Some(Type::Data(met.clone())));
            }
            for item in &module.items {
                if let syn::Item::Type(alias) = item
                    && alias.ident == wanted.name
                {
                    return self.alias(scope, alias, wanted.arguments).map(Some);
                }
                if let Some(definition) = DataDefinition::named(wanted.name, item) {
                    return self.data(scope, definition).map(Some);
                }
            }
        }
        Ok(None)
    }

    fn alias(&mut self, scope: TypeScope, alias: &syn::ItemType, arguments: &[Type]) -> Resolved {
        let params = alias.generics.type_params();
        let names = params.map(|param| param.ident.to_string());
        let bound = &names.zip(arguments.iter().cloned()).collect::<Vec<_>>();
        self.read(TypeScope { bound, ..scope }, &alias.ty)
    }

    fn data(&mut self, scope: TypeScope, written: DataDefinition) -> Resolved {
        if !written.is_open || (written.may_grow && self.position == TypePosition::Result) {
            let help = "it must be public, with public fields and no generics; \
                        or test it through a plain function in the exercise's drivers.rs";
            return Err(scope.refusal(written.ident, help));
        }
        let name = written.ident.to_string();
        let data = Arc::new(DataType {
            name: name.clone(),
            origin: (written.origin)(self.resolver.path_to(scope, &name)),
            variants: OnceLock::new(),
        });
        self.met.insert(scope.key(&name), data.clone());
        let bound = &[("Self".to_owned(), Type::Data(data.clone()))];
        let scope = TypeScope { bound, ..scope };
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
}
