//! Values and types that no Rust type stands behind. Each is data under a name that no type can have.

use super::types::{DataType, ItemPath, Origin, TextKind, Type, Variant};
use super::value::{Tag, Value};
use std::sync::Arc;

const ANY_ERROR: &str = "any error";
const OPAQUE_ERROR: &str = "an error";
const PLAIN_ROWS: &str = "plain rows";

/// How a fixture writes [`Value::any_error`], and the key under which that text is only text.
pub const WILDCARD: &str = "*";
pub const LITERAL_KEY: &str = "exactly";

impl Type {
    /// The error type of a `Result`, where cases cannot spell its values. It has their `Debug` text.
    pub(crate) fn opaque_error(written: &str) -> Self {
        let only = Variant {
            tag: Tag::new(OPAQUE_ERROR, Vec::new()),
            fields: vec![Self::Text(TextKind::String)],
        };
        Self::Data(Arc::new(DataType {
            name: OPAQUE_ERROR.into(),
            origin: Origin::Struct(ItemPath {
                crate_name: String::new(),
                within: written.into(),
            }),
            variants: vec![only].into(),
        }))
    }

    pub(crate) fn is_opaque_error(&self) -> bool {
        matches!(self, Self::Data(data) if data.name == OPAQUE_ERROR)
    }

    /// Rows of `u8`, as the kit's `Grid` is. Other rows of integers may be a grid, or just lists.
    pub(crate) fn is_surely_grid(&self) -> bool {
        matches!(self.item().and_then(Self::item), Some(Self::Int(int)) if int.name == "u8")
    }
}

impl Value {
    fn is_tagged(&self, name: &str) -> bool {
        matches!(self, Self::Data(tag, _) if tag.name == name)
    }

    /// Stands in an expected `Err`, and matches whatever that holds.
    pub(crate) fn any_error() -> Self {
        Self::Data(Tag::new(ANY_ERROR, Vec::new()), Vec::new())
    }

    pub(crate) fn is_any_error(&self) -> bool {
        self.is_tagged(ANY_ERROR)
    }

    /// `Err` with [`Value::any_error`] in it.
    pub(crate) fn any_err() -> Self {
        Self::Data(Tag::new("Err", Vec::new()), vec![Self::any_error()])
    }

    /// The `Debug` text, if this is of a [`Type::opaque_error`].
    pub(crate) fn as_opaque_error(&self) -> Option<&str> {
        match self {
            Self::Data(tag, fields) if tag.name == OPAQUE_ERROR => match &fields[..] {
                [Self::Text(text)] if !text.is_empty() => Some(text),
                _ => Some("…"),
            },
            _ => None,
        }
    }

    /// What a case expects if this is the solution's answer.
    pub(crate) fn into_expected(self, ty: &Type) -> Self {
        // Every check reads hundreds of grids.
        if ty.is_grid() {
            return self;
        }
        self.rebuilt(ty, &|value, ty| match ty.is_opaque_error() {
            true => Self::any_error(),
            false => value,
        })
    }

    /// For a report, which knows no types: marks the rows in which 0 is a number like any other,
    /// and whose lengths may differ. An exercise with `blocks` has only grids.
    pub(crate) fn for_showing(&self, ty: &Type, blocks: bool) -> Self {
        self.clone().rebuilt(ty, &|value, ty| match value {
            Self::List(rows) if ty.is_grid() && !ty.is_surely_grid() && !blocks => {
                Self::Data(Tag::new(PLAIN_ROWS, Vec::new()), rows)
            }
            other => other,
        })
    }

    pub(crate) fn is_plain_rows(&self) -> bool {
        self.is_tagged(PLAIN_ROWS)
    }

    /// With `change` applied to every part, and then to the whole.
    fn rebuilt(self, ty: &Type, change: &dyn Fn(Self, &Type) -> Self) -> Self {
        let each = |values: Vec<Self>, types: &mut dyn Iterator<Item = &Type>| {
            let pairs = values.into_iter().zip(types);
            Vec::from_iter(pairs.map(|(value, ty)| value.rebuilt(ty, change)))
        };
        let value = match (self, ty.bare()) {
            (Self::List(items), Type::List(_, item)) => {
                Self::List(each(items, &mut std::iter::repeat(&**item)))
            }
            (Self::Tuple(items), Type::Tuple(types)) => Self::Tuple(each(items, &mut types.iter())),
            (Self::Map(pairs), Type::Map(_, _, ty)) => {
                let pairs = pairs.into_iter();
                Self::Map(Vec::from_iter(
                    pairs.map(|(key, value)| (key, value.rebuilt(ty, change))),
                ))
            }
            (Self::Data(tag, fields), Type::Data(data))
                if let Some((_, variant)) = data.variant(&tag.name) =>
            {
                Self::Data(tag, each(fields, &mut variant.fields.iter()))
            }
            (other, _) => other,
        };
        change(value, ty.bare())
    }
}
