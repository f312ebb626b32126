//! Writes a value as the TOML that `literal` reads back.

use super::grid_text::{self, MAX_SIDE};
use super::types::{Origin, Type, Variant};
use super::value::Value;
use crate::support::words::join;

/// `blocks` says whether grids get block lines.
pub fn spell(value: &Value, of: &Type, blocks: bool) -> String {
    let array = |items: &mut dyn Iterator<Item = (&Value, &Type)>| {
        format!(
            "[{}]",
            join(items.map(|(value, of)| spell(value, of, blocks)), ", ")
        )
    };
    match (value, of.bare()) {
        (Value::List(items) | Value::Set(items), Type::List(_, item)) => {
            let mut items = items.iter().map(|value| (value, &**item));
            let Some(rows) = value.as_rows().filter(|_| of.is_grid()) else {
                return array(&mut items);
            };
            let fits = |row: &Vec<i128>| row.len() == rows[0].len() && row.len() <= MAX_SIDE;
            match grid_text::format(&rows, blocks).filter(|_| rows.len() > 1) {
                Some(text) => format!("\"\"\"\n{text}\"\"\""),
                None if rows.len() <= MAX_SIDE && rows.iter().all(fits) => array(&mut items),
                None => format!("{{ rows = {} }}", array(&mut items)),
            }
        }
        (Value::Tuple(items), Type::Tuple(types)) => array(&mut items.iter().zip(types)),
        (Value::Map(pairs), Type::Map(_, key_type, value_type)) => {
            if let Type::Text(_) = key_type.bare() {
                let entry = |(key, value): &(Value, Value)| {
                    (
                        spell(key, key_type, blocks),
                        spell(value, value_type, blocks),
                    )
                };
                return table(pairs.iter().map(entry));
            }
            let pair = |(key, value): &(Value, Value)| {
                array(&mut [(key, &**key_type), (value, &**value_type)].into_iter())
            };
            format!("[{}]", join(pairs.iter().map(pair), ", "))
        }
        (Value::Data(tag, values), Type::Data(data)) => {
            let (_, Variant { fields, .. }) =
                data.variant(&tag.name).expect("a value of this type");
            let named = !tag.field_names.is_empty();
            if !named && fields.iter().all(Type::is_unit) {
                return quoted(&tag.name);
            }
            let mut typed = values.iter().zip(fields);
            let content = match (&values[..], &fields[..]) {
                _ if named => table(
                    tag.field_names
                        .iter()
                        .zip(typed.map(|(v, of)| spell(v, of, blocks))),
                ),
                ([value], [of]) => spell(value, of, blocks),
                _ => array(&mut typed),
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

pub fn quoted(text: &str) -> String {
    toml::Value::String(text.into()).to_string()
}

/// A name as a key, in quotes if TOML needs them.
pub fn key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}

/// An inline table of keys and values that are spelled already.
pub fn table(entries: impl IntoIterator<Item = (impl std::fmt::Display, String)>) -> String {
    let entries = entries
        .into_iter()
        .map(|(key, value)| format!("{key} = {value}"));
    match join(entries, ", ") {
        entries if entries.is_empty() => "{}".into(),
        entries => format!("{{ {entries} }}"),
    }
}
