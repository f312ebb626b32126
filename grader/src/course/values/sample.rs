//! A small value of any type, to show how such values are written.

use super::types::{ListKind, TextKind, Type, Variant};
use super::value::Value;

/// From this depth on, values are as small as their type allows.
const DEEP: usize = 4;
/// A type that has no value within this depth holds itself.
const TOO_DEEP: usize = 8;
const MAX_ARRAY: usize = 64;

/// There is no sample of a type that cases cannot spell, or of a long array.
pub(crate) fn of(ty: &Type) -> Option<Value> {
    sample(ty, 0, &mut 0)
}

/// Makes a value at this depth. `made` counts the numbers and letters so far, so that they differ.
fn sample(ty: &Type, depth: usize, made: &mut u8) -> Option<Value> {
    if depth > TOO_DEEP {
        return None;
    }
    let mut next = || {
        *made = *made % 9 + 1;
        *made
    };
    let letter = |number: u8| char::from(b'a' + number - 1);
    let all = |types: &mut dyn Iterator<Item = &Type>, made: &mut u8| {
        let values = types.map(|ty| sample(ty, depth + 1, made));
        values.collect::<Option<Vec<_>>>()
    };
    let some = |usual: usize| if depth < DEEP { usual } else { 0 };
    Some(match ty.bare() {
        Type::Bool => Value::Bool(true),
        Type::Char => Value::Char(letter(next())),
        Type::Int(_) => Value::Int(next().into()),
        Type::F32 | Type::F64 => Value::from_f64(f64::from(next()) + 0.5),
        Type::Text(TextKind::Path | TextKind::PathBuf) => Value::Text("file.txt".into()),
        Type::Text(_) => Value::Text(letter(next()).into()),
        Type::List(kind, item) => {
            let length = match *kind {
                ListKind::Array(length) => Some(length).filter(|&length| length <= MAX_ARRAY)?,
                _ if kind.is_set() || matches!(item.bare(), Type::Data(_)) => some(1),
                _ => some(2),
            };
            let items = all(&mut std::iter::repeat_n(&**item, length), made)?;
            match kind.is_set() {
                true => Value::set(items),
                false => Value::List(items),
            }
        }
        Type::Tuple(types) => Value::Tuple(all(&mut types.iter(), made)?),
        Type::Map(..) if depth >= DEEP => Value::Map(Vec::new()),
        Type::Map(_, key, value) => Value::Map(vec![(
            sample(key, depth + 1, made)?,
            sample(value, depth + 1, made)?,
        )]),
        Type::Data(data) => {
            let mut variants: Vec<&Variant> = data.variants().iter().collect();
            // One with content shows more, and one without ends a recursive type.
            variants.sort_by_key(|variant| variant.fields.is_empty() == (depth < DEEP));
            variants.into_iter().find_map(|variant| {
                let fields = all(&mut variant.fields.iter(), made)?;
                Some(Value::Data(variant.tag.clone(), fields))
            })?
        }
        Type::Pointer(..) | Type::Rng | Type::OpaqueError(_) => return None,
    })
}
