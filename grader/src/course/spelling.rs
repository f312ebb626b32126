//! Writes a value as the TOML that `literal` reads back.

use super::grid_text::{self, MAX_SIDE};
use super::types::{Origin, Type};
use super::value::{Rows, Value};
use crate::support::words::join;
use std::fmt::Display;

/// `blocks` says whether grids get block lines.
pub fn spell(value: &Value, of: &Type, blocks: bool) -> String {
    let spell = |(value, of): (&Value, &Type)| spell(value, of, blocks);
    match (value, of.bare()) {
        (Value::List(items) | Value::Set(items), Type::List(_, item)) => {
            let as_array = || array(items.iter().map(|value| spell((value, item))));
            match value.as_rows().filter(|_| of.is_grid()) {
                Some(rows) => grid(&rows, blocks, as_array),
                None => as_array(),
            }
        }
        (Value::Tuple(items), Type::Tuple(types)) => array(items.iter().zip(types).map(spell)),
        (Value::Map(pairs), Type::Map(_, key_type, value_type)) => {
            let entries = (pairs.iter())
                .map(|(key, value)| (spell((key, key_type)), spell((value, value_type))));
            match key_type.bare() {
                Type::Text(_) => table(entries),
                _ => array(entries.map(|(key, value)| array([key, value]))),
            }
        }
        (Value::Data(tag, values), Type::Data(data)) => {
            let (_, variant) = data.variant(&tag.name).expect("a value of this type");
            let mut fields = values.iter().zip(&variant.fields).map(spell);
            let content = match values.len() {
                _ if !tag.field_names.is_empty() => table(tag.field_names.iter().zip(fields)),
                _ if variant.fields.iter().all(Type::is_unit) => return quoted(&tag.name),
                1 => fields.next().unwrap_or_default(),
                _ => array(fields),
            };
            match data.origin {
                Origin::Struct(_) => content,
                _ => table([(&tag.name, content)]),
            }
        }
        (Value::Text(text), _) => quoted(text),
        (Value::Char(character), _) => quoted(&character.to_string()),
        (Value::Float(bits), _) => toml::Value::Float(f64::from_bits(*bits)).to_string(),
        (Value::Int(number), _) if i64::try_from(*number).is_ok() => number.to_string(),
        (Value::Int(_) | Value::HugeInt(_), _) => quoted(&value.to_string()),
        _ => value.to_string(),
    }
}

/// As grid text where that reads back, else as an array.
fn grid(rows: &Rows, blocks: bool, as_array: impl Fn() -> String) -> String {
    let fits = |row: &Vec<i128>| row.len() == rows[0].len() && row.len() <= MAX_SIDE;
    match grid_text::format(rows, blocks).filter(|_| rows.len() > 1) {
        Some(text) => format!("\"\"\"\n{text}\"\"\""),
        None if rows.len() <= MAX_SIDE && rows.iter().all(fits) => as_array(),
        None => table([("rows", as_array())]),
    }
}

fn array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", join(items, ", "))
}

pub fn quoted(text: &str) -> String {
    toml::Value::String(text.into()).to_string()
}

/// A name as a key, in quotes if TOML needs them.
pub fn key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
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
