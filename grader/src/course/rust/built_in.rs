//! The types of the standard library and the kit that cases can pass.

use crate::course::values::types::{IntType, ListKind, MapKind, PointerKind, TextKind, Type};

pub const CRATES: [&str; 4] = ["std", "core", "alloc", "grader_kit"];

/// The cure for a type that is refused.
pub const SUPPORTED: &str = "use integers, floats, bool, char, strings, paths, slices, vectors, arrays, \
    tuples, maps, sets, Option, Result, Box or the course's own structs and enums";

pub fn named(name: &str, arguments: &[Type]) -> Option<Type> {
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
