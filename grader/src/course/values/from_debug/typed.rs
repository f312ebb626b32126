//! Reads `Debug` output as a value of a known type, and says what to mend if it is none.

use super::cursor::{Cursor, Misreading, Reading};
use crate::course::problem::{Problem, Span, TextFile};
use crate::course::values::from_toml::{NamedGrids, TomlReader};
use crate::course::values::types::{DataType, ListKind, MAX_DEPTH, Type, Variant};
use crate::course::values::value::Value;
use crate::support::words::{self, count, join};
use std::sync::Arc;
use toml::Spanned;
use toml::de::DeValue;

/// Reads the whole file as one value. A grid inside the value may also be written as `@name`.
pub(crate) fn read_as(
    file: &Arc<TextFile>,
    ty: &Type,
    grids: &NamedGrids,
) -> Result<Value, Problem> {
    let reader = TypedReader {
        file,
        grids,
        depth: 0,
    };
    reader.whole(ty).map_err(|misreading| {
        Span::new(file, misreading.span).problem(misreading.message, misreading.help)
    })
}

/// A method that gives an `Option` gives `None` if the text does not have the form of the type.
#[derive(Clone, Copy)]
struct TypedReader<'a> {
    file: &'a Arc<TextFile>,
    grids: &'a NamedGrids,
    depth: usize,
}

impl TypedReader<'_> {
    fn whole(self, ty: &Type) -> Reading<Value> {
        let text = &mut Cursor::new(&self.file.text);
        let value = self.value(text, ty)?;
        if !text.rest().is_empty() {
            return Err(text.refuse_here("the value has ended before this", "remove the rest"));
        }
        Ok(value)
    }

    fn value(mut self, text: &mut Cursor, ty: &Type) -> Reading<Value> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("this value is nested more than {MAX_DEPTH} levels deep");
            return Err(text.refuse_here(message, "use a flatter one"));
        }
        let ty = ty.bare();
        let start = text.start();
        let value = match ty {
            _ if ty.is_grid() && text.rest().starts_with('@') => Some(self.named_grid(text, ty)?),
            Type::Bool => text.word().parse().ok().map(Value::Bool),
            Type::Int(int) => Value::parse_integer(text.word()).filter(|number| int.admits(number)),
            Type::F32 | Type::F64 => text.word().parse().ok().map(|number| ty.float(number)),
            Type::Char => text.char_literal().map(Value::Char),
            Type::Text(_) => text.text_literal().map(Value::Text),
            Type::List(kind, item) => self.list(text, *kind, item)?,
            Type::Tuple(types) if text.take("(") => Some(Value::Tuple(self.each(text, types)?)),
            Type::Map(_, key, value) if text.take("{") => Some(self.map(text, key, value)?),
            Type::Data(data) => self.data(text, data)?,
            Type::Tuple(_) | Type::Map(..) => None,
            Type::Pointer(..) | Type::Rng | Type::OpaqueError(_) => None,
        };
        value.ok_or_else(|| {
            // The error underlines at least a word.
            if text.span_from(start).is_empty() {
                text.word();
            }
            let message = format!("this is not a value of type `{ty}`");
            text.refuse_from(start, message, how_to_write(ty))
        })
    }

    fn named_grid(self, text: &mut Cursor, ty: &Type) -> Reading<Value> {
        let start = text.start();
        let name = DeValue::String(text.word().into());
        let node = Spanned::new(text.span_from(start), name);
        let grid = TomlReader::new(self.file, self.grids).read(&node, ty);
        grid.map_err(|problems| match problems.0.into_iter().next() {
            Some(problem) => text.refuse_from(start, problem.message, problem.help),
            // A broken grid is reported where it is defined.
            None => text.refuse_from(start, "this grid has an error", "run `grader check`"),
        })
    }

    /// Reads one value of each type, and the `)` after them.
    fn each(self, text: &mut Cursor, types: &[Type]) -> Reading<Vec<Value>> {
        let mut values = Vec::new();
        for ty in types {
            if !values.is_empty() {
                text.require(",")?;
            }
            values.push(self.value(text, ty)?);
        }
        text.take(",");
        text.require(")")?;
        Ok(values)
    }

    fn list(self, text: &mut Cursor, kind: ListKind, item: &Type) -> Reading<Option<Value>> {
        let start = text.start();
        let close = if text.take("[") || text.take("vec![") {
            "]"
        } else if kind.is_set() && text.take("{") {
            "}"
        } else {
            return Ok(None);
        };
        let items = text.items_until(close, |text| self.value(text, item))?;
        Ok(match kind {
            ListKind::Array(length) if length != items.len() => None,
            _ if kind.is_set() => {
                refuse_repeats(text, start, items.iter().collect())?;
                Some(Value::set(items))
            }
            _ => Some(Value::List(items)),
        })
    }

    fn map(self, text: &mut Cursor, key_type: &Type, value_type: &Type) -> Reading<Value> {
        let start = text.start();
        let pairs = text.items_until("}", |text| {
            let key = self.value(text, key_type)?;
            text.require(":")?;
            Ok((key, self.value(text, value_type)?))
        })?;
        refuse_repeats(text, start, pairs.iter().map(|(key, _)| key).collect())?;
        Ok(Value::map(pairs))
    }

    fn data(self, text: &mut Cursor, data: &DataType) -> Reading<Option<Value>> {
        let start = text.start();
        let mut name = text.word();
        if name == data.name && text.take("::") {
            name = text.word();
        }
        let Some((_, variant)) = data.variant(name) else {
            if !name.starts_with(char::is_alphabetic) {
                return Ok(None);
            }
            let known = data.variants().iter().map(|variant| &variant.tag.name);
            let message = format!("`{name}` is no `{}`", data.name);
            return Err(text.refuse_from(start, message, words::suggest(name, known)));
        };
        let fields = if variant.fields.is_empty() {
            Vec::new()
        } else if variant.tag.field_names.is_empty() {
            text.require("(")?;
            self.each(text, &variant.fields)?
        } else {
            text.require("{")?;
            self.named_fields(text, start, variant)?
        };
        Ok(Some(Value::Data(variant.tag.clone(), fields)))
    }

    /// Reads the fields in any order, and the `}` after them. The struct's name is at `start`.
    fn named_fields(self, text: &mut Cursor, start: usize, of: &Variant) -> Reading<Vec<Value>> {
        let owner = &of.tag.name;
        let names = &of.tag.field_names;
        let mut values = vec![None; names.len()];
        text.items_until("}", |text| {
            let start = text.start();
            let name = text.word();
            let Some(position) = names.iter().position(|known| known == name) else {
                let message = format!("`{owner}` has no field `{name}`");
                return Err(text.refuse_from(start, message, words::suggest(name, names)));
            };
            if values[position].is_some() {
                return Err(repeated(text, start, format!("`{name}`")));
            }
            text.require(":")?;
            values[position] = Some(self.value(text, &of.fields[position])?);
            Ok(())
        })?;
        let values: Option<Vec<Value>> = values.into_iter().collect();
        values.ok_or_else(|| {
            let help = format!("give each of {}", join(names, ", "));
            text.refuse_from(start, format!("this `{owner}` lacks a field"), help)
        })
    }
}

fn refuse_repeats(text: &Cursor, start: usize, mut values: Vec<&Value>) -> Reading<()> {
    values.sort();
    match values.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(repeated(text, start, pair[0].to_string())),
        None => Ok(()),
    }
}

fn repeated(text: &Cursor, start: usize, what: String) -> Misreading {
    text.refuse_from(start, format!("{what} is here twice"), "remove one")
}

fn how_to_write(ty: &Type) -> String {
    match ty {
        Type::Int(int) => format!("write a whole number from {} to {}", int.min(), int.max()),
        Type::Char | Type::Text(_) => "write it in quotes; put '…' around the whole value, \
                                       or the shell takes its quotes away"
            .into(),
        Type::List(ListKind::Array(length), _) => format!("write {}", count(*length, "item")),
        _ => String::new(),
    }
}
