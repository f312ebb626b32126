//! The JSON form of a value within a stored verdict.
//!
//! Numbers and lists stay plain JSON, as most stored values are grids. Output folders hold this
//! form, so a change to it raises their format number and needs a step in `migration::value`.

use super::value::{Tag, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredValue {
    Int(i64),
    List(Vec<Value>),
    Bool(bool),
    Text(String),
    Tagged(TaggedValue),
}

/// A value for which JSON has no form of its own. It is an object with its kind as the only key.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TaggedValue {
    /// The upper and the lower 64 bits.
    Int(i64, u64),
    /// The upper and the lower 64 bits.
    HugeInt(u64, u64),
    FloatBits(u64),
    Char(char),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Data {
        name: String,
        field_names: Vec<String>,
        fields: Vec<Value>,
    },
    OpaqueError(String),
    /// The braces make it an object, since a bare name would read back as text.
    AnyError {},
    Panic(String),
    PlainRows(Vec<Value>),
    Verbatim(String),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredValue::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredValue::deserialize(deserializer).map(Self::from)
    }
}

impl From<Value> for StoredValue {
    fn from(value: Value) -> Self {
        let tagged = match value {
            Value::Int(number) if let Ok(small) = number.try_into() => return Self::Int(small),
            Value::List(items) => return Self::List(items),
            Value::Bool(truth) => return Self::Bool(truth),
            Value::Text(text) => return Self::Text(text),
            Value::Int(number) => TaggedValue::Int((number >> 64) as i64, number as u64),
            Value::HugeInt(number) => TaggedValue::HugeInt((number >> 64) as u64, number as u64),
            Value::Float(bits) => TaggedValue::FloatBits(bits),
            Value::Char(character) => TaggedValue::Char(character),
            Value::Tuple(items) => TaggedValue::Tuple(items),
            Value::Set(items) => TaggedValue::Set(items),
            Value::Map(pairs) => TaggedValue::Map(pairs),
            Value::Data(tag, fields) => TaggedValue::Data {
                name: tag.name.clone(),
                field_names: tag.field_names.clone(),
                fields,
            },
            Value::OpaqueError(text) => TaggedValue::OpaqueError(text),
            Value::AnyError => TaggedValue::AnyError {},
            Value::Panic(message) => TaggedValue::Panic(message),
            Value::PlainRows(rows) => TaggedValue::PlainRows(rows),
            Value::Verbatim(text) => TaggedValue::Verbatim(text),
        };
        Self::Tagged(tagged)
    }
}

impl From<StoredValue> for Value {
    fn from(stored: StoredValue) -> Self {
        match stored {
            StoredValue::Int(number) => Self::Int(number.into()),
            StoredValue::List(items) => Self::List(items),
            StoredValue::Bool(truth) => Self::Bool(truth),
            StoredValue::Text(text) => Self::Text(text),
            StoredValue::Tagged(tagged) => tagged.into(),
        }
    }
}

impl From<TaggedValue> for Value {
    fn from(tagged: TaggedValue) -> Self {
        match tagged {
            TaggedValue::Int(high, low) => Self::Int(i128::from(high) << 64 | i128::from(low)),
            TaggedValue::HugeInt(high, low) => {
                Self::HugeInt(u128::from(high) << 64 | u128::from(low))
            }
            TaggedValue::FloatBits(bits) => Self::Float(bits),
            TaggedValue::Char(character) => Self::Char(character),
            TaggedValue::Tuple(items) => Self::Tuple(items),
            TaggedValue::Set(items) => Self::Set(items),
            TaggedValue::Map(pairs) => Self::Map(pairs),
            TaggedValue::Data {
                name,
                field_names,
                fields,
            } => Self::Data(Tag::new(name, field_names), fields),
            TaggedValue::OpaqueError(text) => Self::OpaqueError(text),
            TaggedValue::AnyError {} => Self::AnyError,
            TaggedValue::Panic(message) => Self::Panic(message),
            TaggedValue::PlainRows(rows) => Self::PlainRows(rows),
            TaggedValue::Verbatim(text) => Self::Verbatim(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::values::types::MAX_DEPTH;

    #[test]
    fn a_value_that_rust_does_not_have_reads_back_as_itself() {
        let value = Value::List(vec![
            Value::any_err(),
            Value::Text("any_error".into()),
            Value::OpaqueError("NotFound".into()),
            Value::panic("empty"),
            Value::PlainRows(vec![Value::List(vec![Value::Int(0)])]),
            Value::Verbatim("08:15".into()),
        ]);
        let text = serde_json::to_string(&value).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
    }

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
