//! The values that calls take and give, and how an answer is matched against an expected one.

use super::tolerance::Tolerance;
use std::sync::Arc;

/// Rows of numbers: what the grader knows as a grid. They may be ragged.
pub type Rows = Vec<Vec<i128>>;

/// An argument, an answer, or the value that an answer is compared with.
///
/// The variants down to `Data` mirror Rust's own values. No argument holds one of the others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Bool(bool),
    Int(i128),
    /// An integer above `i128::MAX`.
    HugeInt(u128),
    /// The bits of an `f64`, so that values can be sorted and hashed.
    Float(u64),
    Char(char),
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// The items are sorted.
    Set(Vec<Value>),
    /// The pairs are sorted by their keys.
    Map(Vec<(Value, Value)>),
    /// A struct or an enum's variant, with the values of its fields.
    Data(Arc<Tag>, Vec<Value>),
    /// An error of a type that cases cannot spell, such as `io::Error`, with its `Debug` text.
    OpaqueError(String),
    /// Stands inside an expected `Err`, and matches whatever the answer's `Err` holds.
    AnyError,
    /// A panic, where it is shown or compared in place of a result. It holds the message or, on
    /// the expected side, the part that the message must contain.
    Panic(String),
    /// Lists of integers that a report must not take for a grid: 0 is a number like any other in
    /// them, and their lengths may differ. Only [`Value::for_showing`] makes these.
    PlainRows(Vec<Value>),
    /// `Debug` output that could not be read as a value. It is shown as it is, without quotes.
    Verbatim(String),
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

/// How hard a value is to take in: first by its number of parts, then by the sum of its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub parts: usize,
    magnitude: u128,
}

impl Size {
    /// The size of something that holds these values.
    pub fn around<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut total = Self {
            parts: 1,
            magnitude: 0,
        };
        for size in values.into_iter().map(Value::size) {
            total.parts += size.parts;
            total.magnitude = total.magnitude.saturating_add(size.magnitude);
        }
        total
    }
}

impl Value {
    /// The value `()`.
    pub const UNIT: Self = Self::Tuple(Vec::new());

    pub fn unsigned(number: u128) -> Self {
        i128::try_from(number).map_or(Self::HugeInt(number), Self::Int)
    }

    /// Reads a whole number in decimal digits.
    pub fn parse_integer(digits: &str) -> Option<Self> {
        let huge = || digits.parse().ok().map(Self::HugeInt);
        digits.parse().ok().map(Self::Int).or_else(huge)
    }

    pub fn from_f64(number: f64) -> Self {
        Self::Float(number.to_bits())
    }

    /// An `f32` becomes the `f64` that prints as it does: 0.1, not 0.10000000149.
    pub fn from_f32(number: f32) -> Self {
        Self::from_f64(number.to_string().parse().unwrap_or(number.into()))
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
        let row = |cells: &Vec<i128>| Self::List(cells.iter().copied().map(Self::Int).collect());
        Self::List(rows.iter().map(row).collect())
    }

    pub fn panic(message: &str) -> Self {
        Self::Panic(message.into())
    }

    /// An `Err` that holds [`Value::AnyError`].
    pub fn any_err() -> Self {
        Self::Data(Tag::new("Err", Vec::new()), vec![Self::AnyError])
    }

    pub fn is_any_err(&self) -> bool {
        matches!(self, Self::Data(_, fields) if fields[..] == [Self::AnyError])
    }

    /// The message, if this is a panic.
    pub fn as_panic(&self) -> Option<&str> {
        match self {
            Self::Panic(message) => Some(message),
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
            Self::List(items) | Self::PlainRows(items) => Some(items),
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

    pub fn is_plain_rows(&self) -> bool {
        matches!(self, Self::PlainRows(_))
    }

    /// The content of a `Some` or an `Ok`.
    pub fn success(&self) -> Option<&Self> {
        match self {
            Self::Data(tag, fields) if tag.name == "Some" || tag.name == "Ok" => fields.first(),
            _ => None,
        }
    }

    /// The values directly inside this one. A map's keys and values take turns.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(items)
            | Self::Tuple(items)
            | Self::Set(items)
            | Self::Data(_, items)
            | Self::PlainRows(items) => items.iter().collect(),
            Self::Map(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            _ => Vec::new(),
        }
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Int(number) => Size {
                parts: 1,
                magnitude: number.unsigned_abs(),
            },
            Self::Text(text) => Size {
                parts: 1 + text.len(),
                magnitude: 0,
            },
            _ => Size::around(self.parts()),
        }
    }

    /// Whether this answer is the expected one. That is equality, except that floats may be off
    /// by `tolerance`, and that `expected` may leave an error or a part of a panic's message open.
    pub fn matches(&self, expected: &Self, tolerance: Tolerance) -> bool {
        if self == expected {
            return true;
        }
        let all_match = |items: &[Self], wanted: &[Self]| {
            let mut pairs = items.iter().zip(wanted);
            items.len() == wanted.len()
                && pairs.all(|(item, wanted)| item.matches(wanted, tolerance))
        };
        match (self, expected) {
            (_, Self::AnyError) => true,
            (Self::Panic(message), Self::Panic(part)) => message.contains(part),
            (Self::Float(bits), Self::Float(wanted)) => {
                tolerance.allows(f64::from_bits(*bits), f64::from_bits(*wanted))
            }
            (Self::List(items), Self::List(wanted))
            | (Self::Tuple(items), Self::Tuple(wanted))
            | (Self::Set(items), Self::Set(wanted)) => all_match(items, wanted),
            (Self::Data(tag, fields), Self::Data(wanted_tag, wanted)) => {
                tag == wanted_tag && all_match(fields, wanted)
            }
            (Self::Map(pairs), Self::Map(wanted)) => {
                let mut parts = self.parts().into_iter().zip(expected.parts());
                pairs.len() == wanted.len()
                    && parts.all(|(part, wanted)| part.matches(wanted, tolerance))
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variant(name: &str, content: Value) -> Value {
        Value::Data(Tag::new(name, Vec::new()), vec![content])
    }

    fn matches_exactly(actual: &Value, expected: &Value) -> bool {
        actual.matches(expected, Tolerance::EXACT)
    }

    #[test]
    fn any_error_matches_every_err_and_no_ok() {
        let opaque = variant("Err", Value::OpaqueError("NotFound".into()));
        assert!(matches_exactly(&opaque, &Value::any_err()));
        assert!(!matches_exactly(
            &variant("Ok", Value::Int(1)),
            &Value::any_err()
        ));
        assert!(!matches_exactly(&Value::any_err(), &opaque));
    }

    #[test]
    fn a_panic_matches_a_part_of_its_message() {
        let panic = Value::panic("the list is empty");
        assert!(matches_exactly(&panic, &Value::panic("empty")));
        assert!(!matches_exactly(&panic, &Value::panic("full")));
        assert!(!matches_exactly(
            &Value::Text("empty".into()),
            &Value::panic("empty")
        ));
    }

    #[test]
    fn the_tolerance_reaches_into_collections_of_the_same_shape() {
        let floats = |numbers: &[f64]| numbers.iter().copied().map(Value::from_f64).collect();
        let keyed = |items: Vec<Value>| Value::Map((0..).map(Value::Int).zip(items).collect());
        let data = |items| Value::Data(Tag::new("Pair", Vec::new()), items);
        let near = Tolerance::Absolute(0.1);
        for make in [Value::List, Value::Tuple, Value::Set, keyed, data] {
            let expected = make(floats(&[1.0, 2.0]));
            assert!(make(floats(&[1.05, 2.0])).matches(&expected, near));
            assert!(!make(floats(&[1.05, 2.5])).matches(&expected, near));
            assert!(!make(floats(&[1.05])).matches(&expected, near));
        }
        assert!(!Value::Tuple(floats(&[1.0])).matches(&Value::List(floats(&[1.0])), near));
    }
}
