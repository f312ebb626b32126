//! Turns a type as written into one that the grader can pass, or refuses it by name.

use super::modules::{Module, imports, is_public};
use super::problem::Problem;
use super::types::{
    DataType, IntType, ItemPath, ListKind, MAX_DEPTH, MapKind, Origin, PointerKind, TextKind, Type,
    Variant,
};
use super::value::Tag;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub struct Crate {
    pub name: String,
    pub modules: Vec<Module>,
}

type Resolved<T = Type> = Result<T, Problem>;

pub struct Resolver<'a> {
    own: &'a Crate,
    load_others: &'a dyn Fn() -> Resolved<Vec<Crate>>,
    others: OnceCell<Resolved<Vec<Crate>>>,
    /// The structs and enums met in the present type, by file and name.
    met: RefCell<BTreeMap<(String, String), Arc<DataType>>>,
}

/// Where a type is written, and what the parameters of an enclosing alias stand for.
#[derive(Clone, Copy)]
struct Scope<'s> {
    home: &'s Crate,
    module: &'s Module,
    bound: &'s [(String, Type)],
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(own: &'a Crate, load_others: &'a dyn Fn() -> Resolved<Vec<Crate>>) -> Self {
        Self {
            own,
            load_others,
            others: OnceCell::new(),
            met: RefCell::default(),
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
        self.value(module, written)
    }

    pub fn value(&self, module: &Module, written: &syn::Type) -> Resolved {
        self.met.take();
        self.sized(
            Scope {
                home: self.own,
                module,
                bound: &[],
                depth: 0,
            },
            written,
        )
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
                named.ok_or_else(|| refusal(scope, written, SUPPORTED))?
            }
            _ => return Err(refusal(scope, written, SUPPORTED)),
        })
    }

    fn named(&self, scope: Scope, path: &syn::Path) -> Resolved<Option<Type>> {
        let mut arguments = Vec::new();
        if let Some(syn::PathArguments::AngleBracketed(list)) =
            path.segments.last().map(|s| &s.arguments)
        {
            for argument in &list.args {
                if let syn::GenericArgument::Type(argument) = argument {
                    arguments.push(self.sized(scope, argument)?);
                }
            }
        }
        let mut names: Vec<String> = path
            .segments
            .iter()
            .map(|part| part.ident.to_string())
            .collect();
        if let Some((_, bound)) = scope
            .bound
            .iter()
            .find(|(name, _)| names == [name.as_str()])
        {
            return Ok(Some(bound.clone()));
        }
        if let Some(import) = scope
            .module
            .imports
            .iter()
            .find(|import| import.name == names[0])
        {
            names.splice(..1, import.path.clone());
        }
        let (root, name) = (names[0].as_str(), names[names.len() - 1].as_str());
        if ["std", "core", "alloc", "grader_kit"].contains(&root) {
            return Ok(built_in(name, arguments));
        }
        // Two modules may each have a type of this name.
        let named_module = names
            .len()
            .checked_sub(2)
            .map(|last| format!("{}::", names[last]));
        let is_nearest = |module: &Module| match &named_module {
            Some(prefix) => module.prefix.ends_with(prefix),
            None => module.prefix == scope.module.prefix,
        };
        if let Some(own) = self.defined(scope.home, &is_nearest, name, &arguments, scope.depth)? {
            return Ok(Some(own));
        }
        if let Some(standard) = built_in(name, arguments.clone()) {
            return Ok(Some(standard));
        }
        let others = self.others.get_or_init(self.load_others);
        let others = others.as_ref().map_err(Clone::clone)?;
        let named = others.iter().filter(|other| other.name == root);
        for other in named.chain(others.iter().rev()) {
            if let Some(found) = self.defined(other, &is_nearest, name, &arguments, scope.depth)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The alias, struct or enum that `home` defines under `name`.
    fn defined(
        &self,
        home: &Crate,
        is_nearest: &dyn Fn(&Module) -> bool,
        name: &str,
        arguments: &[Type],
        depth: usize,
    ) -> Resolved<Option<Type>> {
        let nearest = home.modules.iter().filter(|module| is_nearest(module));
        for module in nearest.chain(&home.modules) {
            if let Some(met) = self
                .met
                .borrow()
                .get(&(module.file.path.clone(), name.into()))
            {
                return Ok(Some(Type::Data(met.clone())));
            }
            let scope = Scope {
                home,
                module,
                bound: &[],
                depth,
            };
            for item in &module.items {
                let found = match item {
                    syn::Item::Type(alias) if alias.ident == name => {
                        let names = alias
                            .generics
                            .type_params()
                            .map(|param| param.ident.to_string());
                        let bound: Vec<_> = names.zip(arguments.iter().cloned()).collect();
                        self.resolve(
                            Scope {
                                bound: &bound,
                                ..scope
                            },
                            &alias.ty,
                        )
                    }
                    syn::Item::Struct(item) if item.ident == name => {
                        let head = (&item.vis, &item.ident, &item.generics);
                        self.data(
                            scope,
                            head,
                            Origin::Struct,
                            vec![(&item.ident, &item.fields)],
                        )
                    }
                    syn::Item::Enum(item) if item.ident == name => {
                        let variants = item
                            .variants
                            .iter()
                            .map(|v| (&v.ident, &v.fields))
                            .collect();
                        self.data(
                            scope,
                            (&item.vis, &item.ident, &item.generics),
                            Origin::Enum,
                            variants,
                        )
                    }
                    _ => continue,
                };
                return found.map(Some);
            }
        }
        Ok(None)
    }

    fn data(
        &self,
        scope: Scope,
        (visibility, ident, generics): (&syn::Visibility, &syn::Ident, &syn::Generics),
        origin: fn(ItemPath) -> Origin,
        written: Vec<(&syn::Ident, &syn::Fields)>,
    ) -> Resolved {
        let name = ident.to_string();
        let origin = origin(self.path_to(scope, &name));
        let private = |field: &syn::Field| !is_public(&field.vis);
        let private_fields =
            matches!(origin, Origin::Struct(_)) && written[0].1.iter().any(private);
        if !is_public(visibility) || private_fields || !generics.params.is_empty() {
            let help = "it must be public, with public fields and no generics; \
                        or test it through a plain function that the stub provides";
            return Err(refusal(scope, ident, help));
        }
        let data = Arc::new(DataType {
            name: name.clone(),
            origin,
            variants: OnceLock::new(),
        });
        self.met
            .borrow_mut()
            .insert((scope.module.file.path.clone(), name), data.clone());
        let itself = [("Self".to_owned(), Type::Data(data.clone()))];
        let scope = Scope {
            bound: &itself,
            ..scope
        };
        let mut variants = Vec::new();
        for (ident, fields) in written {
            let names = fields
                .iter()
                .filter_map(|field| Some(field.ident.as_ref()?.to_string()));
            let types = fields.iter().map(|field| self.sized(scope, &field.ty));
            variants.push(Variant {
                tag: Tag::new(ident.to_string(), names.collect()),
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
        let (home, prefix) = match self.own.modules[0].items.iter().any(exports) {
            true => (self.own, ""),
            false => (scope.home, &*scope.module.prefix),
        };
        ItemPath {
            crate_name: home.name.clone(),
            within: format!("{prefix}{name}"),
        }
    }
}

const SUPPORTED: &str = "use integers, floats, bool, char, strings, paths, slices, vectors, arrays, \
    tuples, maps, sets, Option, Result, Box or the course's own structs and enums";

fn refusal(scope: Scope, written: &impl syn::spanned::Spanned, help: &str) -> Problem {
    let message = format!(
        "cases cannot pass or expect the type `{}`",
        scope.module.text(written)
    );
    scope.module.place(written).problem(message, help)
}

fn length(home: &Crate, written: &syn::Expr) -> Option<usize> {
    let literal = |expression: &syn::Expr| match expression {
        syn::Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Int(number),
            ..
        }) => number.base10_parse().ok(),
        _ => None,
    };
    let syn::Expr::Path(named) = written else {
        return literal(written);
    };
    home.modules
        .iter()
        .flat_map(|module| &module.items)
        .find_map(|item| match item {
            syn::Item::Const(constant) if named.path.is_ident(&constant.ident) => {
                literal(&constant.expr)
            }
            _ => None,
        })
}

fn built_in(name: &str, arguments: Vec<Type>) -> Option<Type> {
    let list = |kind, item: &Type| Type::List(kind, Box::new(item.clone()));
    let map = |kind, key: &Type, value: &Type| {
        Type::Map(kind, Box::new(key.clone()), Box::new(value.clone()))
    };
    Some(match (name, &arguments[..]) {
        ("bool", []) => Type::Bool,
        ("char", []) => Type::Char,
        ("f32", []) => Type::F32,
        ("f64", []) => Type::F64,
        ("String", []) => Type::Text(TextKind::String),
        ("str", []) => Type::Text(TextKind::Str),
        ("PathBuf", []) => Type::Text(TextKind::PathBuf),
        ("Path", []) => Type::Text(TextKind::Path),
        ("Grid", []) => list(
            ListKind::Vec,
            &list(ListKind::Vec, &Type::Int(IntType::named("u8")?)),
        ),
        ("Vec", [item]) => list(ListKind::Vec, item),
        ("VecDeque", [item]) => list(ListKind::VecDeque, item),
        ("HashSet", [item]) => list(ListKind::HashSet, item),
        ("BTreeSet", [item]) => list(ListKind::BTreeSet, item),
        ("HashMap", [key, value]) => map(MapKind::HashMap, key, value),
        ("BTreeMap", [key, value]) => map(MapKind::BTreeMap, key, value),
        ("Option", [content]) => Type::option(content.clone()),
        ("Result", [ok, error]) => Type::result(ok.clone(), error.clone()),
        ("Box", [content]) => Type::Pointer(PointerKind::Box, Box::new(content.clone())),
        (_, []) => Type::Int(IntType::named(name)?),
        _ => return None,
    })
}
