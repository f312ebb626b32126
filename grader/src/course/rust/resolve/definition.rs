//! Says what a type's name stands for: a built-in type, or a struct or an enum of the course.

use crate::course::rust::modules::{Module, all_items, is_public};
use crate::course::values::types::{
    DataOrigin, IntType, ItemPath, ListKind, MapKind, PointerKind, TextKind, Type,
};

/// The crates that hold the built-in types.
pub const BUILT_IN_CRATES: [&str; 4] = ["std", "core", "alloc", "grader_kit"];

/// The cure for a type that is refused.
pub const SUPPORTED_TYPES: &str = "use integers, floats, bool, char, strings, paths, slices, vectors, arrays, \
    tuples, maps, sets, Option, Result, Box or the course's own structs and enums";

/// The type of the standard library or the kit that has this name, if cases can pass it.
pub fn built_in(name: &str, arguments: &[Type]) -> Option<Type> {
    let list = |kind, item: &Type| Type::List(kind, Box::new(item.clone()));
    let map = |kind, key: &Type, value: &Type| {
        Type::Map(kind, Box::new(key.clone()), Box::new(value.clone()))
    };
    Some(match (name, arguments) {
        ("bool", []) => Type::Bool,
        ("char", []) => Type::Char,
        ("f32", []) => Type::F32,
        ("f64", []) => Type::F64,
        ("String", []) => Type::Text(TextKind::String),
        ("str", []) => Type::Text(TextKind::Str),
        ("PathBuf", []) => Type::Text(TextKind::PathBuf),
        ("Path", []) => Type::Text(TextKind::Path),
        ("Grid", []) => Type::grid(Type::int("u8")),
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

/// A struct or an enum as it is written.
pub struct DataDefinition<'s> {
    pub ident: &'s syn::Ident,
    pub origin: fn(ItemPath) -> DataOrigin,
    /// Whether code outside its crate can make one and take it apart, with no types to choose.
    pub is_open: bool,
    /// Whether other crates must allow for more fields or variants.
    pub may_grow: bool,
    /// The name and the fields of each variant. A struct is its own only variant.
    pub variants: Vec<(&'s syn::Ident, &'s syn::Fields)>,
}

impl<'s> DataDefinition<'s> {
    /// Reads `item`, if it is the struct or the enum of this name.
    pub fn named(name: &str, item: &'s syn::Item) -> Option<Self> {
        match item {
            syn::Item::Struct(item) if item.ident == name => Some(Self::of_struct(item)),
            syn::Item::Enum(item) if item.ident == name => Some(Self::of_enum(item)),
            _ => None,
        }
    }

    fn of_struct(item: &'s syn::ItemStruct) -> Self {
        let has_public_fields = item.fields.iter().all(|field| is_public(&field.vis));
        Self {
            ident: &item.ident,
            origin: DataOrigin::Struct,
            is_open: is_public(&item.vis) && item.generics.params.is_empty() && has_public_fields,
            may_grow: may_grow(&item.attrs),
            variants: vec![(&item.ident, &item.fields)],
        }
    }

    fn of_enum(item: &'s syn::ItemEnum) -> Self {
        let variants = item.variants.iter();
        Self {
            ident: &item.ident,
            origin: DataOrigin::Enum,
            is_open: is_public(&item.vis) && item.generics.params.is_empty(),
            may_grow: may_grow(&item.attrs),
            variants: variants
                .map(|variant| (&variant.ident, &variant.fields))
                .collect(),
        }
    }
}

fn may_grow(attributes: &[syn::Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("non_exhaustive"))
}

/// An array's length, if it is written as a number, or as a constant of `modules` that is one.
pub fn array_length(modules: &[Module], written: &syn::Expr) -> Option<usize> {
    let syn::Expr::Path(named) = written else {
        return number(written);
    };
    all_items(modules).find_map(|(_, item)| match item {
        syn::Item::Const(constant) if named.path.is_ident(&constant.ident) => {
            number(&constant.expr)
        }
        _ => None,
    })
}

fn number(expression: &syn::Expr) -> Option<usize> {
    match expression {
        syn::Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Int(number),
            ..
        }) => number.base10_parse().ok(),
        _ => None,
    }
}
