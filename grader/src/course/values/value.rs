//! Arguments and answers.

use super::stored::Stored;
use super::tolerance::Tolerance;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// No type can have this name.
const PANIC: &str = "panic!";

/// Rows of numbers: what the grader knows as a grid. They may be ragged.
pub type Rows = Vec<Vec<i128>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub enum Value {
    Bool(bool),
    Int(i128),
    /// Above `i128::MAX`.
    HugeInt(u128),
    /// The bits of an `f64`, so that values can be sorted and hashed.
    Float(u64),
    Char(char),
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// Sorted.
    Set(Vec<Value>),
    /// Sorted by key.
    Map(Vec<(Value, Value)>),
    Data(Arc<Tag>, Vec<Value>),
}

/// The name of a struct or of an enum's variant, and its fields' names if they have any.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag {
    pub name: String,
    pub field_names: Vec<String>,
}

/// How hard a value is to take in: first by its number of parts, then by the sum of its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub parts: usize,
    magnitude: u128,
}

impl Size {
    /// Of something that holds these values.
    pub fn around<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let (mut parts, mut magnitude) = (1, 0_u128);
        for size in values.into_iter().map(Value::size) {
            parts += size.parts;
            magnitude = magnitude.saturating_add(size.magnitude);
        }
        Self { parts, magnitude }
    }
}

impl Tag {
    pub fn new(name: impl Into<String>, field_names: Vec<String>) -> Arc<Self> {
        let name = name.into();
        Arc::new(Self { name, field_names })
    }
}

impl Value {
    pub fn unsigned(number: u128) -> Self {
        i128::try_from(number).map_or(Self::HugeInt(number), Self::Int)
    }

    /// An `f32` becomes the `f64` that prints as it does: 0.1, not 0.10000000149.
    pub fn float(number: f64, single: bool) -> Self {
        let short = single.then(|| (number as f32).to_string().parse().ok());
        Self::Float(short.flatten().unwrap_or(number).to_bits())
    }

    pub fn set(mut items: Vec<Self>) -> Self {
        items.sort();
        Self::Set(items)
    }

    pub fn map(mut pairs: Vec<(Self, Self)>) -> Self {
        pairs.sort();
        Self::Map(pairs)
    }

    pub fn grid(rows: &Rows) -> Self {
        let row = |row: &Vec<i128>| Self::List(row.iter().copied().map(Self::Int).collect());
        Self::List(rows.iter().map(row).collect())
    }

    /// A panic in place of a result: what a case expects, or what a call did instead.
    pub(crate) fn panic(message: &str) -> Self {
        let message = Some(message).filter(|text| !text.is_empty());
        let fields = message.map(|text| Self::Text(text.into()));
        Self::Data(Tag::new(PANIC, Vec::new()), Vec::from_iter(fields))
    }

    /// The message, if this is a [`Value::panic`].
    pub(crate) fn as_panic(&self) -> Option<&str> {
        match self {
            Self::Data(tag, fields) if tag.name == PANIC => match &fields[..] {
                [Self::Text(message)] => Some(message),
                _ => Some(""),
            },
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            Self::Data(_, rows) if self.is_plain_rows() => Some(rows),
            _ => None,
        }
    }

    pub fn as_numbers(&self) -> Option<Vec<i128>> {
        self.as_list()?.iter().map(Self::as_int).collect()
    }

    /// The rows, if this is a list of lists of integers. An empty list has no rows.
    pub fn as_rows(&self) -> Option<Rows> {
        self.as_list()?.iter().map(Self::as_numbers).collect()
    }

    /// The content of a `Some` or an `Ok`.
    pub fn success(&self) -> Option<&Self> {
        match self {
            Self::Data(tag, fields) if tag.name == "Some" || tag.name == "Ok" => fields.first(),
            _ => None,
        }
    }

    /// The values directly inside this one.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) | Self::Data(_, items) => {
                items.iter().collect()
            }
            Self::Map(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            _ => Vec::new(),
        }
    }

    pub fn size(&self) -> Size {
        let (parts, magnitude) = match self {
            Self::Int(number) => (1, number.unsigned_abs()),
            Self::Text(text) => (1 + text.len(), 0),
            _ => return Size::around(self.parts()),
        };
        Size { parts, magnitude }
    }

    /// Equality, except that floats may be off by `tolerance`, absolutely or as a share. A negative
    /// one is absolute only.
    pub fn matches(&self, expected: &Self, tolerance: f64) -> bool {
        match (self, expected) {
            _ if self == expected || expected.is_any_error() => true,
            _ if let Some(part) = expected.as_panic() => {
                (self.as_panic()).is_some_and(|message| message.contains(part))
            }
            (Self::Float(got), Self::Float(expected)) => {
                let (got, expected) = (f64::from_bits(*got), f64::from_bits(*expected));
                let near =
                    (got - expected).abs() <= Tolerance::from_number(tolerance).around(expected);
                (got.is_nan() && expected.is_nan()) || (expected.is_finite() && near)
            }
            (Self::Data(got, _), Self::Data(expected, _)) if got != expected => false,
            _ => {
                let (got_parts, parts) = (self.parts(), expected.parts());
                std::mem::discriminant(self) == std::mem::discriminant(expected)
                    && !parts.is_empty()
                    && got_parts.len() == parts.len()
                    && (got_parts.iter().zip(parts)).all(|(got, part)| got.matches(part, tolerance))
            }
        }
    }
}
