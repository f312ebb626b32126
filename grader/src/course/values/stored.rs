//! Values within stored verdicts. Numbers and lists stay plain JSON, as grids are most of them.

use super::value::{Tag, Value};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Stored {
    Int(i64),
    List(Vec<Value>),
    Bool(bool),
    Text(String),
    Tagged(Tagged),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tagged {
    /// The upper and the lower 64 bits.
    Int(i64, u64),
    HugeInt(u64, u64),
    FloatBits(u64),
    Char(char),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Data(String, Vec<String>, Vec<Value>),
}

impl From<Value> for Stored {
    fn from(value: Value) -> Self {
        Self::Tagged(match value {
            Value::Int(number) if let Ok(small) = number.try_into() => return Self::Int(small),
            Value::List(items) => return Self::List(items),
            Value::Bool(truth) => return Self::Bool(truth),
            Value::Text(text) => return Self::Text(text),
            Value::Int(number) => Tagged::Int((number >> 64) as i64, number as u64),
            Value::HugeInt(number) => Tagged::HugeInt((number >> 64) as u64, number as u64),
            Value::Float(bits) => Tagged::FloatBits(bits),
            Value::Char(character) => Tagged::Char(character),
            Value::Tuple(items) => Tagged::Tuple(items),
            Value::Set(items) => Tagged::Set(items),
            Value::Map(pairs) => Tagged::Map(pairs),
            Value::Data(tag, all) => Tagged::Data(tag.name.clone(), tag.field_names.clone(), all),
        })
    }
}

impl From<Stored> for Value {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Int(number) => Self::Int(number.into()),
            Stored::List(items) => Self::List(items),
            Stored::Bool(truth) => Self::Bool(truth),
            Stored::Text(text) => Self::Text(text),
            Stored::Tagged(tagged) => match tagged {
                Tagged::Int(high, low) => Self::Int((high as i128) << 64 | low as i128),
                Tagged::HugeInt(high, low) => Self::HugeInt((high as u128) << 64 | low as u128),
                Tagged::FloatBits(bits) => Self::Float(bits),
                Tagged::Char(character) => Self::Char(character),
                Tagged::Tuple(items) => Self::Tuple(items),
                Tagged::Set(items) => Self::Set(items),
                Tagged::Map(pairs) => Self::Map(pairs),
                Tagged::Data(name, names, fields) => Self::Data(Tag::new(name, names), fields),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::values::types::MAX_DEPTH;

    /// A result that could not be read again would stop a whole class.
    #[test]
    fn the_deepest_value_reads_back_from_within_a_result() {
        let mut value = Value::Tuple(vec![Value::Int(i128::MIN), Value::HugeInt(u128::MAX)]);
        for _ in 0..MAX_DEPTH {
            value = Value::Map(vec![(Value::Float(f64::NAN.to_bits()), value)]);
        }
        let levels_around = 16;
        let within = (0..levels_around).fold(value, |inner, _| Value::List(vec![inner]));
        let text = serde_json::to_string(&within).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), within);
    }
}
