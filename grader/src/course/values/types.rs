//! The Rust types that cases can pass and expect.

use super::value::{Tag, Value};
use crate::support::words::join;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The most levels that a value may have.
pub const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub enum Type {
    Bool,
    Char,
    Int(IntType),
    F32,
    F64,
    Text(TextKind),
    List(ListKind, Box<Type>),
    Tuple(Vec<Type>),
    Map(MapKind, Box<Type>, Box<Type>),
    /// A struct or enum; `Option` and `Result` are enums like any other.
    Data(Arc<DataType>),
    Pointer(PointerKind, Box<Type>),
    /// The kit's generator. Its value is a seed.
    Rng,
    /// The error of a returned `Result`, where cases cannot spell its values. It holds the type
    /// as the solution writes it.
    OpaqueError(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IntType {
    pub name: &'static str,
    pub signed: bool,
    pub bits: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextKind {
    String,
    Str,
    PathBuf,
    Path,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListKind {
    Vec,
    Slice,
    Array(usize),
    VecDeque,
    HashSet,
    BTreeSet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapKind {
    HashMap,
    BTreeMap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PointerKind {
    Shared,
    Mutable,
    Box,
}

pub struct DataType {
    pub name: String,
    pub origin: DataOrigin,
    /// A struct has one variant. They are set after the type exists, as fields may refer to it.
    pub variants: OnceLock<Vec<Variant>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DataOrigin {
    Option,
    Result,
    Struct(ItemPath),
    Enum(ItemPath),
}

/// Where a public item can be reached.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct ItemPath {
    pub crate_name: String,
    /// The path within the crate, such as `board::Cell`.
    pub within: String,
}

#[derive(Clone)]
pub struct Variant {
    pub tag: Arc<Tag>,
    pub fields: Vec<Type>,
}

impl IntType {
    pub fn named(name: &str) -> Option<Self> {
        const NAMES: [&str; 12] = [
            "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
        ];
        let name = NAMES.into_iter().find(|&known| known == name)?;
        Some(Self {
            name,
            signed: name.starts_with('i'),
            bits: name[1..].parse().unwrap_or(usize::BITS),
        })
    }

    pub fn min(self) -> i128 {
        if self.signed {
            i128::MIN >> (128 - self.bits)
        } else {
            0
        }
    }

    pub fn max(self) -> u128 {
        u128::MAX >> (128 - self.bits + u32::from(self.signed))
    }

    pub fn admits(self, value: &Value) -> bool {
        match *value {
            Value::Int(n) => n >= self.min() && (n < 0 || n as u128 <= self.max()),
            Value::HugeInt(n) => n <= self.max(),
            _ => false,
        }
    }
}

impl ListKind {
    pub fn is_set(self) -> bool {
        matches!(self, Self::HashSet | Self::BTreeSet)
    }
}

impl DataType {
    pub fn variants(&self) -> &[Variant] {
        self.variants.get().map_or(&[], Vec::as_slice)
    }

    pub fn variant(&self, name: &str) -> Option<(usize, &Variant)> {
        let mut variants = self.variants().iter().enumerate();
        variants.find(|(_, variant)| variant.tag.name == name)
    }
}

impl Type {
    /// The built-in integer type of this name, such as `u8`.
    pub fn int(name: &'static str) -> Self {
        Self::Int(IntType::named(name).expect("the name of an integer type"))
    }

    /// The type `Vec<Vec<cell>>`.
    pub fn grid(cell: Type) -> Self {
        let list = |item| Self::List(ListKind::Vec, Box::new(item));
        list(list(cell))
    }

    pub fn option(content: Type) -> Self {
        Self::standard(
            "Option",
            DataOrigin::Option,
            [("Some", vec![content]), ("None", vec![])],
        )
    }

    pub fn result(ok: Type, error: Type) -> Self {
        Self::standard(
            "Result",
            DataOrigin::Result,
            [("Ok", vec![ok]), ("Err", vec![error])],
        )
    }

    fn standard(name: &str, origin: DataOrigin, variants: [(&str, Vec<Type>); 2]) -> Self {
        let variants = variants.map(|(name, fields)| Variant {
            tag: Tag::new(name, Vec::new()),
            fields,
        });
        Self::Data(Arc::new(DataType {
            name: name.into(),
            origin,
            variants: Vec::from(variants).into(),
        }))
    }

    /// The type behind any references and boxes.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Pointer(_, target) => target.bare(),
            other => other,
        }
    }

    /// The value that a float of this type has for `number`.
    pub fn float(&self, number: f64) -> Value {
        match self {
            Self::F32 => Value::from_f32(number as f32),
            _ => Value::from_f64(number),
        }
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Tuple(items) if items.is_empty())
    }

    /// The `T` of `Option<T>` or `Result<T, _>`.
    pub fn success(&self) -> Option<&Self> {
        match self.bare() {
            Self::Data(data) if matches!(data.origin, DataOrigin::Option | DataOrigin::Result) => {
                data.variants().first()?.fields.first()
            }
            _ => None,
        }
    }

    /// The type of the items, if this is a list and no set.
    pub(crate) fn item(&self) -> Option<&Self> {
        match self.bare() {
            Self::List(kind, item) if !kind.is_set() => Some(item.bare()),
            _ => None,
        }
    }

    /// Whether this is rows of integers.
    pub fn is_grid(&self) -> bool {
        matches!(self.item().and_then(Self::item), Some(Self::Int(_)))
    }

    /// Whether this is rows of `u8`, as the kit's `Grid` is. Other rows of integers may be a grid,
    /// or just lists.
    pub fn is_surely_grid(&self) -> bool {
        matches!(self.item().and_then(Self::item), Some(Self::Int(int)) if int.name == "u8")
    }

    /// Whether every value of `source` can be passed as this type. Structs and enums match by
    /// their names and fields, so a rule can declare its own copy of an exercise's type.
    pub fn accepts(&self, source: &Self) -> bool {
        self.accepts_assuming(source, &[])
    }

    /// `open` names the types that are being compared further out, so that recursive ones end.
    fn accepts_assuming(&self, source: &Self, open: &[&str]) -> bool {
        let all = |ours: &[Self], theirs: &[Self], open: &[&str]| {
            let mut pairs = ours.iter().zip(theirs);
            ours.len() == theirs.len() && pairs.all(|(a, b)| a.accepts_assuming(b, open))
        };
        match (self.bare(), source.bare()) {
            (Self::Bool, Self::Bool) | (Self::Char, Self::Char) | (Self::Rng, Self::Rng) => true,
            (Self::F32, Self::F32) | (Self::F64, Self::F32 | Self::F64) => true,
            (Self::Text(_), Self::Text(_)) | (Self::OpaqueError(_), Self::OpaqueError(_)) => true,
            (Self::Int(a), Self::Int(b)) => a.min() <= b.min() && a.max() >= b.max(),
            (Self::List(a, ours), Self::List(b, theirs)) => {
                let fixed = matches!(a, ListKind::Array(_));
                a.is_set() == b.is_set()
                    && (!fixed || a == b)
                    && ours.accepts_assuming(theirs, open)
            }
            (Self::Tuple(ours), Self::Tuple(theirs)) => all(ours, theirs, open),
            (Self::Map(_, key, value), Self::Map(_, their_key, their_value)) => {
                key.accepts_assuming(their_key, open) && value.accepts_assuming(their_value, open)
            }
            (Self::Data(ours), Self::Data(theirs)) if ours.name == theirs.name => {
                let declared = matches!(ours.origin, DataOrigin::Struct(_) | DataOrigin::Enum(_));
                let deeper = [open, &[&ours.name]].concat();
                let known = |variant: &Variant| {
                    ours.variant(&variant.tag.name).is_some_and(|(_, own)| {
                        own.tag == variant.tag && all(&own.fields, &variant.fields, &deeper)
                    })
                };
                (declared && open.contains(&&*ours.name)) || theirs.variants().iter().all(known)
            }
            _ => false,
        }
    }

    /// The type in Rust, with `path` put before each name that is not built in.
    pub fn spelled(&self, path: &dyn Fn(TypeName) -> String) -> String {
        let all = |types: &mut dyn Iterator<Item = &Self>| {
            join(types.map(|item| item.spelled(path)), ", ")
        };
        let std = |module, name| path(TypeName::Std(module, name));
        match self {
            Self::Bool => "bool".into(),
            Self::Char => "char".into(),
            Self::Int(int) => int.name.into(),
            Self::F32 => "f32".into(),
            Self::F64 => "f64".into(),
            Self::Rng => path(TypeName::Rng),
            Self::OpaqueError(written) => path(TypeName::OpaqueError(written)),
            Self::Text(TextKind::String) => std("string", "String"),
            Self::Text(TextKind::Str) => "str".into(),
            Self::Text(TextKind::PathBuf) => std("path", "PathBuf"),
            Self::Text(TextKind::Path) => std("path", "Path"),
            Self::List(kind, item) => {
                let item = item.spelled(path);
                match kind {
                    ListKind::Slice => format!("[{item}]"),
                    ListKind::Array(length) => format!("[{item}; {length}]"),
                    ListKind::Vec => format!("{}<{item}>", std("vec", "Vec")),
                    ListKind::VecDeque => format!("{}<{item}>", std("collections", "VecDeque")),
                    ListKind::HashSet => format!("{}<{item}>", std("collections", "HashSet")),
                    ListKind::BTreeSet => format!("{}<{item}>", std("collections", "BTreeSet")),
                }
            }
            Self::Tuple(items) if items.len() == 1 => format!("({},)", all(&mut items.iter())),
            Self::Tuple(items) => format!("({})", all(&mut items.iter())),
            Self::Map(kind, key, value) => {
                let name = match kind {
                    MapKind::HashMap => "HashMap",
                    MapKind::BTreeMap => "BTreeMap",
                };
                let arguments = all(&mut [&**key, &**value].into_iter());
                format!("{}<{arguments}>", std("collections", name))
            }
            Self::Data(data) => {
                let mut fields = data.variants().iter().flat_map(|variant| &variant.fields);
                match &data.origin {
                    DataOrigin::Option => {
                        format!("{}<{}>", std("option", "Option"), all(&mut fields))
                    }
                    DataOrigin::Result => {
                        format!("{}<{}>", std("result", "Result"), all(&mut fields))
                    }
                    DataOrigin::Struct(item) | DataOrigin::Enum(item) => {
                        path(TypeName::Course(item))
                    }
                }
            }
            Self::Pointer(PointerKind::Shared, to) => format!("&{}", to.spelled(path)),
            Self::Pointer(PointerKind::Mutable, to) => format!("&mut {}", to.spelled(path)),
            Self::Pointer(PointerKind::Box, to) => {
                format!("{}<{}>", std("boxed", "Box"), to.spelled(path))
            }
        }
    }
}

/// A name in a type that needs a path to be found.
pub enum TypeName<'a> {
    /// A module of the standard library, and a type in it.
    Std(&'static str, &'static str),
    Rng,
    Course(&'a ItemPath),
    /// An error type as the solution writes it, which may mean nothing anywhere else.
    OpaqueError(&'a str),
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(&|name| match name {
            TypeName::Std(_, name) => name.into(),
            TypeName::Rng => "Rng".into(),
            TypeName::OpaqueError(written) => written.into(),
            TypeName::Course(item) => item.within.clone(),
        }))
    }
}

impl fmt::Debug for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
