//! Writes a value as fixtures spell it: as the TOML that `from_toml` reads back, or the same in JSON.

use super::grid_text::{self, MAX_SIDE};
use super::types::{DataOrigin, Type};
use super::value::{Rows, Value};
use crate::support::words::join;
use std::fmt::Display;

/// How a fixture writes [`Value::AnyError`].
pub const WILDCARD: &str = "*";
/// The key under which the text of the wildcard is only text.
pub const LITERAL_KEY: &str = "exactly";

#[derive(Clone, Copy)]
enum Syntax {
    Toml { blocks: bool },
    Json,
}

/// Spells a value as TOML. `blocks` says whether grids get block lines.
pub fn to_toml(value: &Value, of: &Type, blocks: bool) -> String {
    Syntax::Toml { blocks }.write(value, of)
}

/// What stands after `panics =`.
pub(crate) fn panic(message: &str) -> String {
    Syntax::Toml { blocks: false }.panic(message)
}

/// Spells a value as JSON. Grids are arrays of rows. JSON has no `nan` or `inf`, so those are in quotes.
pub(crate) fn to_json(value: &Value, of: &Type) -> String {
    Syntax::Json.write(value, of)
}

impl Syntax {
    fn write(self, value: &Value, of: &Type) -> String {
        let write = |(value, of): (&Value, &Type)| self.write(value, of);
        match (value, of.bare()) {
            (Value::Panic(message), _) => self.table([(self.name("panics"), self.panic(message))]),
            (Value::AnyError, _) => self.text(WILDCARD),
            (Value::OpaqueError(_), _) => self.text(&value.to_string()),
            (Value::PlainRows(rows), _) => write((&Value::List(rows.clone()), of)),
            (Value::List(items) | Value::Set(items), Type::List(_, item)) => {
                let as_array = || array(items.iter().map(|value| write((value, item))));
                match (self, value.as_rows().filter(|_| of.is_grid())) {
                    (Self::Toml { blocks }, Some(rows)) if of.is_surely_grid() => {
                        grid(&rows, blocks, as_array)
                    }
                    (Self::Toml { blocks: true }, Some(rows)) => {
                        as_grid_text(&rows, true).unwrap_or_else(as_array)
                    }
                    _ => as_array(),
                }
            }
            (Value::Tuple(items), Type::Tuple(types)) => array(items.iter().zip(types).map(write)),
            (Value::Map(pairs), Type::Map(_, key_type, value_type)) => {
                let entries = (pairs.iter())
                    .map(|(key, value)| (write((key, key_type)), write((value, value_type))));
                match key_type.bare() {
                    Type::Text(_) => self.table(entries),
                    _ => array(entries.map(|(key, value)| array([key, value]))),
                }
            }
            (Value::Data(tag, values), Type::Data(data)) => {
                let (_, variant) = data.variant(&tag.name).expect("a value of this type");
                let mut fields = values.iter().zip(&variant.fields).map(write);
                let names = tag.field_names.iter().map(|name| self.name(name));
                let content = match values.len() {
                    _ if !tag.field_names.is_empty() => self.table(names.zip(fields)),
                    _ if variant.fields.iter().all(Type::is_unit) => return self.text(&tag.name),
                    1 => fields.next().unwrap_or_default(),
                    _ => array(fields),
                };
                match data.origin {
                    DataOrigin::Struct(_) => content,
                    DataOrigin::Result
                        if tag.name == "Err"
                            && content == self.text(WILDCARD)
                            && values[0] != Value::AnyError =>
                    {
                        let literal = self.table([(self.name(LITERAL_KEY), content)]);
                        self.table([(self.name(&tag.name), literal)])
                    }
                    _ => self.table([(self.name(&tag.name), content)]),
                }
            }
            (Value::Text(text), _) => self.text(text),
            (Value::Char(character), _) => self.text(&character.to_string()),
            (Value::Float(bits), _) => self.float(f64::from_bits(*bits)),
            (Value::Int(number), _) if i64::try_from(*number).is_ok() => number.to_string(),
            (Value::Int(_) | Value::HugeInt(_), _) => self.text(&value.to_string()),
            _ => value.to_string(),
        }
    }

    fn panic(self, message: &str) -> String {
        match message {
            "" => "true".into(),
            _ => self.text(message),
        }
    }

    fn float(self, number: f64) -> String {
        let written = toml::Value::Float(number).to_string();
        match self {
            Self::Json if !number.is_finite() => self.text(&written),
            _ => written,
        }
    }

    fn text(self, text: &str) -> String {
        match self {
            Self::Toml { .. } => quoted(text),
            Self::Json => serde_json::Value::from(text).to_string(),
        }
    }

    /// Spells the name of a field or of a variant as a key.
    fn name(self, name: &str) -> String {
        match self {
            Self::Toml { .. } => name.into(),
            Self::Json => self.text(name),
        }
    }

    fn table(self, entries: impl IntoIterator<Item = (String, String)>) -> String {
        let Self::Json = self else {
            return table(entries);
        };
        let pairs = (entries.into_iter()).map(|(key, value)| format!("{key}: {value}"));
        format!("{{{}}}", join(pairs, ", "))
    }
}

/// Spells rows as grid text where that reads back, else as an array.
fn grid(rows: &Rows, blocks: bool, as_array: impl Fn() -> String) -> String {
    let fits = |row: &Vec<i128>| row.len() == rows[0].len() && row.len() <= MAX_SIDE;
    match as_grid_text(rows, blocks) {
        Some(text) => text,
        None if rows.len() <= MAX_SIDE && rows.iter().all(fits) => as_array(),
        None => table([("rows", as_array())]),
    }
}

fn as_grid_text(rows: &Rows, blocks: bool) -> Option<String> {
    let text = grid_text::format(rows, blocks).filter(|_| rows.len() > 1)?;
    Some(format!("\"\"\"\n{text}\"\"\""))
}

fn array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", join(items, ", "))
}

pub fn quoted(text: &str) -> String {
    toml::Value::String(text.into()).to_string()
}

/// Spells a name as a key, in quotes if TOML needs them.
pub fn key(name: &str) -> String {
    toml_writer::ToTomlKey::to_toml_key(name)
}

/// An inline table of keys and values that are spelled already.
pub fn table(entries: impl IntoIterator<Item = (impl Display, String)>) -> String {
    let entries = entries
        .into_iter()
        .map(|(key, value)| format!("{key} = {value}"));
    match join(entries, ", ") {
        entries if entries.is_empty() => "{}".into(),
        entries => format!("{{ {entries} }}"),
    }
}
