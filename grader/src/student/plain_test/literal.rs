//! Values and types as a person would write them, in a module of the student's crate.

use super::indented;
use crate::course::rust::function::{DRIVERS_CRATE, PROVIDED_CRATE};
use crate::course::values::types::{
    DataOrigin, DataType, ItemPath, ListKind, MapKind, PointerKind, TextKind, TypeName,
};
use crate::course::values::value::Tag;
use crate::course::{Type, Value};
use crate::support::words::join;

/// A list of lists that is longer than this gets a line for each item.
const LINE: usize = 40;

/// Spells values and types for a module of the crate with this name.
pub(super) struct Literals<'a> {
    pub crate_name: &'a str,
}

impl Literals<'_> {
    /// The module imports nothing, so no name of the student's can hide one of these.
    pub fn path(&self, name: TypeName) -> String {
        match name {
            TypeName::Std(module @ ("collections" | "path"), name) => {
                format!("std::{module}::{name}")
            }
            TypeName::Std(_, in_prelude) => in_prelude.into(),
            // Its type is left to the compiler.
            TypeName::OpaqueError(_) => "_".into(),
            TypeName::Rng => "grader_kit::Rng".into(),
            TypeName::Course(ItemPath { crate_name, within }) => match &**crate_name {
                DRIVERS_CRATE => format!("driver::{within}"),
                own if own == self.crate_name || own == PROVIDED_CRATE => {
                    format!("crate::{within}")
                }
                other => format!("{other}::{within}"),
            },
        }
    }

    pub fn ty(&self, ty: &Type) -> String {
        ty.spelled(&|name| self.path(name))
    }

    /// An expression that borrows from no temporary. Its numbers take their type from its place.
    pub fn value(&self, ty: &Type, value: &Value) -> String {
        match (ty, value) {
            (Type::Pointer(kind, target), _) => self.pointer(*kind, target, value),
            (Type::Rng, seed) => format!("grader_kit::Rng::new({seed})"),
            (_, Value::Float(bits)) => float(ty, f64::from_bits(*bits)),
            (_, Value::Char(c)) => format!("{c:?}"),
            (Type::Text(TextKind::String | TextKind::Str), Value::Text(text)) => {
                format!("String::from({text:?})")
            }
            (_, Value::Text(text)) => format!("std::path::PathBuf::from({text:?})"),
            (Type::Tuple(types), _) => tuple(self.values(types, value)),
            (Type::List(kind, item), _) => {
                let items = value.parts().into_iter().map(|part| self.value(item, part));
                let items = array(items.collect());
                match kind {
                    ListKind::Array(_) => items,
                    ListKind::Vec | ListKind::Slice => format!("vec!{items}"),
                    ListKind::VecDeque => collection("VecDeque", &items),
                    ListKind::HashSet => collection("HashSet", &items),
                    ListKind::BTreeSet => collection("BTreeSet", &items),
                }
            }
            (Type::Map(kind, key, item), Value::Map(pairs)) => {
                let pair = |(k, v): &_| tuple(vec![self.value(key, k), self.value(item, v)]);
                let pairs = array(pairs.iter().map(pair).collect());
                match kind {
                    MapKind::HashMap => collection("HashMap", &pairs),
                    MapKind::BTreeMap => collection("BTreeMap", &pairs),
                }
            }
            (Type::Data(data), Value::Data(tag, _)) => {
                self.variant(data, tag, self.values(field_types(data, tag), value))
            }
            _ => value.to_string(),
        }
    }

    fn values(&self, types: &[Type], whole: &Value) -> Vec<String> {
        let parts = types.iter().zip(whole.parts());
        parts.map(|(ty, part)| self.value(ty, part)).collect()
    }

    fn pointer(&self, kind: PointerKind, target: &Type, value: &Value) -> String {
        let content = self.value(target, value);
        let boxed = match target {
            Type::Text(TextKind::Str) => format!("{content}.into_boxed_str()"),
            Type::Text(TextKind::Path) => format!("{content}.into_boxed_path()"),
            Type::List(ListKind::Slice, _) => format!("{content}.into_boxed_slice()"),
            _ => format!("Box::new({content})"),
        };
        match (kind, target, value) {
            (PointerKind::Shared, Type::Text(TextKind::Str), Value::Text(text)) => {
                format!("{text:?}")
            }
            (PointerKind::Shared, ..) => format!("&*Box::leak({boxed})"),
            (PointerKind::Mutable, ..) => format!("Box::leak({boxed})"),
            (PointerKind::Box, ..) => boxed,
        }
    }

    /// A struct or variant with these fields, as an expression or a pattern.
    pub fn variant(&self, data: &DataType, tag: &Tag, fields: Vec<String>) -> String {
        let path = match &data.origin {
            DataOrigin::Option | DataOrigin::Result => tag.name.clone(),
            DataOrigin::Struct(item) => self.path(TypeName::Course(item)),
            DataOrigin::Enum(item) => {
                format!("{}::{}", self.path(TypeName::Course(item)), tag.name)
            }
        };
        let field = |(name, field)| format!("{name}: {field}");
        let names = tag.field_names.iter();
        match (&fields[..], &tag.field_names[..]) {
            ([], _) if data.origin == DataOrigin::Option => path,
            // Braces suit `Empty`, `Empty()` and `Empty {}` alike.
            ([], _) => format!("{path} {{}}"),
            (_, []) => format!("{path}({})", fields.join(", ")),
            _ => format!("{path} {{ {} }}", join(names.zip(&fields).map(field), ", ")),
        }
    }
}

/// The type of the variable that is passed, or lent, for such a parameter.
pub(super) fn owned(param: &Type) -> Type {
    match param {
        Type::Pointer(PointerKind::Shared | PointerKind::Mutable, target) => match &**target {
            Type::Text(TextKind::Str) => Type::Text(TextKind::String),
            Type::Text(TextKind::Path) => Type::Text(TextKind::PathBuf),
            Type::List(ListKind::Slice, item) => Type::List(ListKind::Vec, item.clone()),
            sized => sized.clone(),
        },
        other => other.clone(),
    }
}

pub(super) fn field_types<'a>(data: &'a DataType, tag: &Tag) -> &'a [Type] {
    data.variant(&tag.name)
        .map_or(&[], |(_, variant)| &variant.fields)
}

pub(super) fn float(ty: &Type, number: f64) -> String {
    match number {
        f64::INFINITY => format!("{ty}::INFINITY"),
        f64::NEG_INFINITY => format!("{ty}::NEG_INFINITY"),
        _ if number.is_nan() => format!("{ty}::NAN"),
        _ => format!("{number:?}"),
    }
}

pub(super) fn tuple(items: Vec<String>) -> String {
    match &items[..] {
        [only] => format!("({only},)"),
        _ => format!("({})", items.join(", ")),
    }
}

fn array(items: Vec<String>) -> String {
    let line = items.join(", ");
    if line.len() > LINE && line.contains(['[', '{', '"']) {
        format!("[\n{}]", indented(&(items.join(",\n") + ",\n")))
    } else {
        format!("[{line}]")
    }
}

fn collection(name: &str, items: &str) -> String {
    format!("std::collections::{name}::from({items})")
}
