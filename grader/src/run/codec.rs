//! Converts values to and from the bytes that a harness reads and writes.

use crate::course::values::types::{IntType, ListKind, MAX_DEPTH};
use crate::course::{Type, Value};
use grader_kit::harness::{Reader, Writer};

/// A length is believed only so far before its items have come.
const MAX_RESERVED: usize = 1024;

/// Writes a value, which has been checked against `ty` when it was read.
pub fn encode(value: &Value, ty: &Type, out: &mut Writer) {
    match (value, ty.bare()) {
        (Value::Bool(value), _) => out.number((*value).into()),
        (Value::Int(number), _) => out.number(*number as u128),
        (Value::HugeInt(number), _) => out.number(*number),
        (Value::Float(bits), _) => out.float(f64::from_bits(*bits)),
        (Value::Char(character), _) => out.number(u32::from(*character).into()),
        (Value::Text(text), _) => out.text(text),
        (Value::List(items) | Value::Set(items), Type::List(_, item_type)) => {
            out.count(items.len());
            for item in items {
                match item {
                    // Most values are cells of grids.
                    Value::Int(number) => out.number(*number as u128),
                    _ => encode(item, item_type, out),
                }
            }
        }
        (Value::Tuple(items), _) if items.is_empty() => out.number(0),
        (Value::Tuple(items), Type::Tuple(types)) => encode_each(items, types, out),
        (Value::Map(pairs), Type::Map(_, key_type, value_type)) => {
            out.count(pairs.len());
            for (key, value) in pairs {
                encode(key, key_type, out);
                encode(value, value_type, out);
            }
        }
        // Its text decides nothing, so no fingerprint may depend on it.
        (_, Type::OpaqueError(_)) => {
            out.count(0);
            out.text("");
        }
        (Value::Data(tag, fields), Type::Data(data))
            if let Some((number, variant)) = data.variant(&tag.name) =>
        {
            out.count(number);
            encode_each(fields, &variant.fields, out);
        }
        _ => unreachable!("{value} is not of type {ty}"),
    }
}

fn encode_each(values: &[Value], types: &[Type], out: &mut Writer) {
    for (value, ty) in values.iter().zip(types) {
        encode(value, ty, out);
    }
}

/// Reads a value from code that is not trusted. Gives `None` if the bytes are no value of this
/// type, or one that nests too deeply.
pub fn decode(input: &mut Reader, ty: &Type) -> Option<Value> {
    decode_within(input, ty, MAX_DEPTH)
}

#[inline]
fn decode_int(input: &mut Reader, int: IntType) -> Option<Value> {
    let number = input.number();
    let value = if int.signed {
        Value::Int(number as i128)
    } else {
        Value::unsigned(number)
    };
    // Every integer type holds the numbers below 128, so most need no closer look.
    (number < 128 || int.admits(&value)).then_some(value)
}

fn decode_within(input: &mut Reader, ty: &Type, levels: usize) -> Option<Value> {
    let levels = levels.checked_sub(1)?;
    let each = |input: &mut Reader, types: &[Type]| -> Option<Vec<Value>> {
        types
            .iter()
            .map(|ty| decode_within(input, ty, levels))
            .collect()
    };
    Some(match ty.bare() {
        Type::Bool => Value::Bool(input.number() != 0),
        Type::Char => Value::Char(input.char()),
        Type::Int(int) => decode_int(input, *int)?,
        Type::F32 => Value::from_f32(input.float() as f32),
        Type::F64 => Value::from_f64(input.float()),
        Type::Text(_) => Value::Text(input.text()),
        Type::List(kind, item) => {
            let count = input.count();
            let mut items = Vec::with_capacity(count.min(MAX_RESERVED));
            for _ in 0..count {
                items.push(match **item {
                    Type::Int(int) if levels > 0 => decode_int(input, int)?,
                    _ => decode_within(input, item, levels)?,
                });
            }
            match kind {
                ListKind::Array(length) if *length != items.len() => return None,
                _ if kind.is_set() => Value::set(items),
                _ => Value::List(items),
            }
        }
        Type::Tuple(types) if types.is_empty() => {
            (input.number() == 0).then(|| Value::Tuple(Vec::new()))?
        }
        Type::Tuple(types) => Value::Tuple(each(input, types)?),
        Type::Map(_, key, value) => {
            let pairs = 0..input.count();
            let pair = |_| {
                Some((
                    decode_within(input, key, levels)?,
                    decode_within(input, value, levels)?,
                ))
            };
            Value::map(pairs.map(pair).collect::<Option<_>>()?)
        }
        Type::Data(data) => {
            let variant = data.variants().get(usize::try_from(input.number()).ok()?)?;
            Value::Data(variant.tag.clone(), each(input, &variant.fields)?)
        }
        Type::Rng => Value::Int(u32::try_from(input.number()).ok()?.into()),
        Type::OpaqueError(_) => (input.number() == 0).then(|| Value::OpaqueError(input.text()))?,
        Type::Pointer(..) => return None,
    })
}
