//! Changes to a value that depend on the types of its parts.

use super::types::Type;
use super::value::Value;

impl Value {
    /// What a case expects if this is the solution's answer: an error that no case could spell
    /// is left open.
    pub fn into_expected(self, ty: &Type) -> Self {
        // Every check reads hundreds of grids, which hold no errors.
        if ty.is_grid() {
            return self;
        }
        self.rebuilt(ty, &|value, ty| match ty {
            Type::OpaqueError(_) => Self::AnyError,
            _ => value,
        })
    }

    /// The value for a report, which knows no types: rows that need not be a grid become
    /// [`Value::PlainRows`]. In an exercise that draws `blocks`, all rows are grids.
    pub fn for_showing(&self, ty: &Type, blocks: bool) -> Self {
        self.clone().rebuilt(ty, &|value, ty| match value {
            Self::List(rows) if ty.is_grid() && !ty.is_surely_grid() && !blocks => {
                Self::PlainRows(rows)
            }
            other => other,
        })
    }

    /// The value with `change` applied to each of its parts, and then to the whole. A set's items
    /// and a map's keys stay as they are, since they must stay sorted.
    fn rebuilt(self, ty: &Type, change: &dyn Fn(Self, &Type) -> Self) -> Self {
        let each = |values: Vec<Self>, types: &[Type]| {
            let pairs = values.into_iter().zip(types);
            pairs.map(|(value, ty)| value.rebuilt(ty, change)).collect()
        };
        let value = match (self, ty.bare()) {
            (Self::List(items), Type::List(_, item_type)) => {
                let rebuild = |item: Self| item.rebuilt(item_type, change);
                Self::List(items.into_iter().map(rebuild).collect())
            }
            (Self::Tuple(items), Type::Tuple(types)) => Self::Tuple(each(items, types)),
            (Self::Map(pairs), Type::Map(_, _, value_type)) => {
                let rebuild = |(key, value): (Self, Self)| (key, value.rebuilt(value_type, change));
                Self::Map(pairs.into_iter().map(rebuild).collect())
            }
            (Self::Data(tag, fields), Type::Data(data))
                if let Some((_, variant)) = data.variant(&tag.name) =>
            {
                Self::Data(tag, each(fields, &variant.fields))
            }
            (other, _) => other,
        };
        change(value, ty.bare())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::values::value::Tag;

    #[test]
    fn an_opaque_error_is_expected_as_any_error() {
        let ty = Type::result(Type::Bool, Type::OpaqueError("io::Error".into()));
        let error = Value::OpaqueError("NotFound".into());
        let answer = Value::Data(Tag::new("Err", Vec::new()), vec![error]);
        assert_eq!(answer.into_expected(&ty), Value::any_err());
    }

    #[test]
    fn rows_are_plain_unless_they_hold_bytes_or_the_exercise_has_blocks() {
        let rows = Value::grid(&vec![vec![0, 1], vec![2]]);
        let is_plain = |cell, blocks| {
            let ty = Type::grid(Type::int(cell));
            rows.for_showing(&ty, blocks).is_plain_rows()
        };
        assert!(is_plain("i32", false));
        assert!(!is_plain("i32", true) && !is_plain("u8", false));
    }
}
