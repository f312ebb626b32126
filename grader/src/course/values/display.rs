//! Prints values as Rust's `{:?}` would print them, whole or abridged.

use super::tolerance::Tolerance;
use super::value::Value;
use crate::support::words::{join, shorten};
use std::fmt;

/// With less room than this, the start of an item tells nothing.
const LEAST_PART_CHARS: usize = 8;

/// What stands between two commas.
#[derive(Clone)]
pub struct ListedValue<'v> {
    /// A field's name or a map's key.
    label: Option<String>,
    value: &'v Value,
}

impl<'v> ListedValue<'v> {
    fn plain(value: &'v Value) -> Self {
        Self { label: None, value }
    }

    fn labelled(name: impl fmt::Display, value: &'v Value) -> Self {
        let label = Some(name.to_string());
        Self { label, value }
    }

    pub fn abridged(&self, chars: usize) -> String {
        let prefix = self.prefix();
        let room = chars.saturating_sub(length(&prefix));
        shorten(&(prefix + &self.value.abridged(room)), chars)
    }

    /// What is written before the value.
    fn prefix(&self) -> String {
        let label = self.label.as_ref();
        label.map(|label| format!("{label}: ")).unwrap_or_default()
    }

    pub fn matches(&self, expected: &Self, tolerance: Tolerance) -> bool {
        self.label == expected.label && self.value.matches(expected.value, tolerance)
    }
}

impl Value {
    /// Prints at most `chars` characters. A long list loses whole items, and keeps its brackets.
    pub fn abridged(&self, chars: usize) -> String {
        let text = match self.brackets() {
            Some((open, close)) => {
                let room = chars.saturating_sub(length(&open) + length(close));
                format!("{open}{}{close}", listed(&self.items(), room))
            }
            None => match self {
                Self::Panic(message) if !message.is_empty() => {
                    let room = chars.saturating_sub("panic!()".len());
                    format!("panic!({})", shorten(&format!("{message:?}"), room))
                }
                _ => self.to_string(),
            },
        };
        shorten(&text, chars)
    }

    pub fn items(&self) -> Vec<ListedValue<'_>> {
        match self {
            Self::Map(pairs) => (pairs.iter())
                .map(|(key, value)| ListedValue::labelled(key, value))
                .collect(),
            Self::Data(tag, fields) if !tag.field_names.is_empty() => {
                let named = tag.field_names.iter().zip(fields);
                named
                    .map(|(name, value)| ListedValue::labelled(name, value))
                    .collect()
            }
            _ => self.parts().into_iter().map(ListedValue::plain).collect(),
        }
    }

    /// What stands before and after the items, for a value that is written with any.
    fn brackets(&self) -> Option<(String, &'static str)> {
        Some(match self {
            Self::List(_) | Self::PlainRows(_) => ("[".into(), "]"),
            Self::Tuple(items) if items.len() == 1 => ("(".into(), ",)"),
            Self::Tuple(_) => ("(".into(), ")"),
            Self::Set(_) | Self::Map(_) => ("{".into(), "}"),
            Self::Data(_, fields) if fields.is_empty() => return None,
            Self::Data(tag, _) if tag.field_names.is_empty() => (format!("{}(", tag.name), ")"),
            Self::Data(tag, _) => (format!("{} {{ ", tag.name), " }"),
            _ => return None,
        })
    }
}

/// Prints as many items as fit in `chars` characters, and an ellipsis for the rest. Only an item that
/// would not fit even alone is shown in part.
pub fn listed(items: &[ListedValue], chars: usize) -> String {
    let mut text = String::new();
    for (position, item) in items.iter().enumerate() {
        let is_last = position + 1 == items.len();
        let rest = if is_last { "" } else { ", …" };
        let room_alone = chars.saturating_sub(length(rest));
        let room = room_alone.saturating_sub(length(&text));
        let whole = item.to_string();
        if length(&whole) > room {
            return match length(&whole) > room_alone && room >= LEAST_PART_CHARS {
                true => text + &item.abridged(room) + rest,
                false => text + "…",
            };
        }
        text += &whole;
        text += if is_last { "" } else { ", " };
    }
    text
}

fn length(text: &str) -> usize {
    text.chars().count()
}

impl fmt::Display for ListedValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.prefix(), self.value)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::HugeInt(value) => write!(f, "{value}"),
            Self::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Self::Char(value) => write!(f, "{value:?}"),
            Self::Text(value) => write!(f, "{value:?}"),
            Self::OpaqueError(text) if text.is_empty() => f.write_str("…"),
            Self::OpaqueError(text) | Self::Verbatim(text) => f.write_str(text),
            Self::AnyError => f.write_str("any error"),
            Self::Panic(message) if message.is_empty() => f.write_str("panic!"),
            Self::Panic(message) => write!(f, "panic!({message:?})"),
            Self::Data(tag, _) if self.brackets().is_none() => f.write_str(&tag.name),
            _ => {
                let (open, close) = self.brackets().unwrap_or_default();
                write!(f, "{open}{}{close}", join(self.items(), ", "))
            }
        }
    }
}

#[test]
fn a_long_value_is_cut_between_items() {
    let cell = |n| Value::Tuple(vec![Value::Int(n), Value::Int(10 + n)]);
    let cells = Value::List((0..4).map(cell).collect());
    assert_eq!(cells.abridged(36), "[(0, 10), (1, 11), (2, 12), (3, 13)]");
    assert_eq!(cells.abridged(35), "[(0, 10), (1, 11), (2, 12), …]");
    assert_eq!(cells.abridged(29), "[(0, 10), (1, 11), …]");
    let counted = Value::Tuple(vec![Value::Int(4), cells, Value::Bool(true)]);
    assert_eq!(counted.abridged(30), "(4, [(0, 10), (1, 11), …], …)");
    assert_eq!(Value::Text("a long text".into()).abridged(8), "\"a long…");
}
