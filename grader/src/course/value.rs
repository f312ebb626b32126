//! Arguments and answers.

use crate::support::words::join;
use std::fmt;
use std::sync::Arc;

/// Rows of numbers: what the grader knows as a grid. They may be ragged.
pub type Rows = Vec<Vec<i128>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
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

    /// How hard the value is to take in: its number of parts, then the size of its numbers.
    pub fn size(&self) -> (usize, u128) {
        match self {
            Self::Int(number) => (1, number.unsigned_abs()),
            Self::Text(text) => (1 + text.len(), 0),
            _ => Self::total_size(self.parts()),
        }
    }

    pub fn total_size<'a>(values: impl IntoIterator<Item = &'a Self>) -> (usize, u128) {
        let sizes = values.into_iter().map(Self::size);
        sizes.fold((1, 0), |sum, size| {
            (sum.0 + size.0, sum.1.saturating_add(size.1))
        })
    }

    /// Equality, except that floats may be off by `tolerance`, absolutely or as a share.
    pub fn matches(&self, expected: &Self, tolerance: f64) -> bool {
        match (self, expected) {
            _ if self == expected => true,
            (Self::Float(got), Self::Float(expected)) => {
                let (got, expected) = (f64::from_bits(*got), f64::from_bits(*expected));
                let near = (got - expected).abs() <= tolerance * expected.abs().max(1.0);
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

/// As Rust's `{:?}` would print it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::HugeInt(value) => write!(f, "{value}"),
            Self::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Self::Char(value) => write!(f, "{value:?}"),
            Self::Text(value) => write!(f, "{value:?}"),
            Self::List(items) => write!(f, "[{}]", join(items, ", ")),
            Self::Tuple(items) if items.len() == 1 => write!(f, "({},)", items[0]),
            Self::Tuple(items) => write!(f, "({})", join(items, ", ")),
            Self::Set(items) => write!(f, "{{{}}}", join(items, ", ")),
            Self::Map(pairs) => {
                let pairs = pairs.iter().map(|(key, value)| format!("{key}: {value}"));
                write!(f, "{{{}}}", join(pairs, ", "))
            }
            Self::Data(tag, fields) if fields.is_empty() => f.write_str(&tag.name),
            Self::Data(tag, fields) if tag.field_names.is_empty() => {
                write!(f, "{}({})", tag.name, join(fields, ", "))
            }
            Self::Data(tag, fields) => {
                let fields = tag.field_names.iter().zip(fields);
                let fields = fields.map(|(name, value)| format!("{name}: {value}"));
                write!(f, "{} {{ {} }}", tag.name, join(fields, ", "))
            }
        }
    }
}
