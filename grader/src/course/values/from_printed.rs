//! Reads a value as the grader prints it, which is as Rust's `{:?}` does.

use super::from_toml::{NamedGrids, TomlReader};
use super::types::{DataType, ListKind, MAX_DEPTH, Type, Variant};
use super::value::Value;
use crate::course::problem::{Problem, Span, TextFile};
use crate::support::words::{self, count, join};
use std::sync::Arc;
use toml::Spanned;
use toml::de::DeValue;

type Read<T = Value> = Result<T, Problem>;

/// A grid inside the value may also be `@name`.
pub(crate) fn read(file: &Arc<TextFile>, ty: &Type, grids: &NamedGrids) -> Read {
    let mut reader = Reader { file, grids, at: 0 };
    let value = reader.value(ty, 1)?;
    match reader.rest().is_empty() {
        true => Ok(value),
        false => reader.refuse("the value has ended before this", "remove the rest"),
    }
}

struct Reader<'a> {
    file: &'a Arc<TextFile>,
    grids: &'a NamedGrids,
    at: usize,
}

impl<'a> Reader<'a> {
    /// From the next character that is no space.
    fn rest(&mut self) -> &'a str {
        let rest = self.file.text[self.at..].trim_start();
        self.at = self.file.text.len() - rest.len();
        rest
    }

    fn take(&mut self, mark: &str) -> bool {
        let is_there = self.rest().starts_with(mark);
        self.at += if is_there { mark.len() } else { 0 };
        is_there
    }

    fn require(&mut self, mark: &str) -> Read<()> {
        match self.take(mark) {
            true => Ok(()),
            false => self.refuse(format!("`{mark}` should come here"), ""),
        }
    }

    /// A name or a number.
    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let is_end = |c: char| !c.is_alphanumeric() && !"_.+-@".contains(c);
        let word = &rest[..rest.find(is_end).unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    fn refuse<T>(&mut self, message: impl Into<String>, help: impl Into<String>) -> Read<T> {
        self.rest();
        self.refuse_from(self.at, message, help)
    }

    fn refuse_from<T>(
        &self,
        start: usize,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Read<T> {
        let place = Span::new(self.file, start..self.at);
        Err(match self.file.text[start..].starts_with('…') {
            true => place.problem(
                "a part of this value was left out when it was printed",
                "write it out, or start from its case with --case",
            ),
            false => place.problem(message, help),
        })
    }

    fn value(&mut self, ty: &Type, depth: usize) -> Read {
        if depth > MAX_DEPTH {
            let message = format!("this value is nested more than {MAX_DEPTH} levels deep");
            return self.refuse(message, "use a flatter one");
        }
        let (ty, is_named) = (ty.bare(), self.rest().starts_with('@'));
        let start = self.at;
        let value = match ty {
            _ if is_named && ty.is_grid() => Some(self.named_grid(ty)?),
            Type::Bool => self.word().parse().ok().map(Value::Bool),
            Type::Int(int) => {
                let digits = self.word();
                let number = digits.parse().map(Value::Int);
                let number = number.or_else(|_| digits.parse().map(Value::unsigned));
                number.ok().filter(|number| int.admits(number))
            }
            Type::F32 | Type::F64 => {
                let number = self.word().parse().ok();
                number.map(|number| ty.float(number))
            }
            Type::Char => (self.quoted::<syn::LitChar>('\'')).map(|it| Value::Char(it.value())),
            Type::Text(_) => (self.quoted::<syn::LitStr>('"')).map(|it| Value::Text(it.value())),
            Type::List(kind, item) => self.list(*kind, item, depth)?,
            Type::Tuple(types) if self.take("(") => Some(Value::Tuple(self.each(types, depth)?)),
            Type::Map(_, key, value) if self.take("{") => Some(self.map(key, value, depth)?),
            Type::Data(data) => self.data(data, depth)?,
            _ => None,
        };
        if let Some(value) = value {
            return Ok(value);
        }
        if self.at == start {
            self.word();
        }
        let help = match ty {
            Type::Int(int) => format!("write a whole number from {} to {}", int.min(), int.max()),
            Type::Char | Type::Text(_) => "write it in quotes; put '…' around the whole value, \
                                           or the shell takes its quotes away"
                .into(),
            Type::List(ListKind::Array(length), _) => format!("write {}", count(*length, "item")),
            _ => String::new(),
        };
        self.refuse_from(start, format!("this is not a value of type `{ty}`"), help)
    }

    fn named_grid(&mut self, ty: &Type) -> Read {
        let (start, name) = (self.at, self.word());
        let node = Spanned::new(start..self.at, DeValue::String(name.into()));
        match TomlReader::new(self.file, self.grids).read(&node, ty) {
            Ok(grid) => Ok(grid),
            Err(mut problems) if !problems.0.is_empty() => Err(problems.0.remove(0)),
            Err(_) => self.refuse_from(start, "this grid has an error", "run `grader check`"),
        }
    }

    fn quoted<T: syn::parse::Parse>(&mut self, quote: char) -> Option<T> {
        let rest = self.rest();
        let mut is_escaped = false;
        let length = rest.strip_prefix(quote)?.find(|c| {
            let is_end = c == quote && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        })?;
        self.at += length + 2;
        syn::parse_str(&rest[..length + 2]).ok()
    }

    /// Items with commas between them, up to the closing bracket.
    fn until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") && !self.rest().starts_with(close) {
                return self.refuse(format!("`,` or `{close}` should come here"), "");
            }
        }
        Ok(items)
    }

    /// One value of each type, up to a `)`.
    fn each(&mut self, types: &[Type], depth: usize) -> Read<Vec<Value>> {
        let mut values = Vec::new();
        for ty in types {
            if !values.is_empty() {
                self.require(",")?;
            }
            values.push(self.value(ty, depth + 1)?);
        }
        self.take(",");
        self.require(")").map(|()| values)
    }

    fn list(&mut self, kind: ListKind, item: &Type, depth: usize) -> Read<Option<Value>> {
        let start = self.at;
        let close = match () {
            () if self.take("[") || self.take("vec![") => "]",
            () if kind.is_set() && self.take("{") => "}",
            () => return Ok(None),
        };
        let items = self.until(close, |reader| reader.value(item, depth + 1))?;
        Ok(match kind {
            ListKind::Array(length) if length != items.len() => None,
            _ if kind.is_set() => {
                self.refuse_repeats(start, items.iter().collect())?;
                Some(Value::set(items))
            }
            _ => Some(Value::List(items)),
        })
    }

    fn map(&mut self, key: &Type, value: &Type, depth: usize) -> Read {
        let start = self.at;
        let pairs = self.until("}", |reader| {
            let key = reader.value(key, depth + 1)?;
            reader.require(":")?;
            Ok((key, reader.value(value, depth + 1)?))
        })?;
        self.refuse_repeats(start, pairs.iter().map(|(key, _)| key).collect())?;
        Ok(Value::map(pairs))
    }

    fn refuse_repeats(&self, start: usize, mut all: Vec<&Value>) -> Read<()> {
        all.sort();
        match all.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(it) => self.refuse_from(start, format!("{} is here twice", it[0]), "remove one"),
            None => Ok(()),
        }
    }

    fn data(&mut self, data: &DataType, depth: usize) -> Read<Option<Value>> {
        let (start, mut name) = (self.at, self.word());
        if name == data.name && self.take("::") {
            name = self.word();
        }
        let Some((_, variant)) = data.variant(name) else {
            if !name.starts_with(char::is_alphabetic) {
                return Ok(None);
            }
            let help = words::suggest(name, data.variants().iter().map(|it| &it.tag.name));
            return self.refuse_from(start, format!("`{name}` is no `{}`", data.name), help);
        };
        let fields = if variant.fields.is_empty() {
            Vec::new()
        } else if variant.tag.field_names.is_empty() {
            self.require("(")?;
            self.each(&variant.fields, depth)?
        } else {
            self.require("{")?;
            self.named_fields(start, variant, depth)?
        };
        Ok(Some(Value::Data(variant.tag.clone(), fields)))
    }

    fn named_fields(&mut self, start: usize, variant: &Variant, depth: usize) -> Read<Vec<Value>> {
        let (owner, names) = (&variant.tag.name, &variant.tag.field_names);
        let mut values = vec![None; names.len()];
        self.until("}", |reader| {
            reader.rest();
            let (start, name) = (reader.at, reader.word());
            let Some(at) = names.iter().position(|known| known == name) else {
                let message = format!("`{owner}` has no field `{name}`");
                return reader.refuse_from(start, message, words::suggest(name, names));
            };
            if values[at].is_some() {
                return reader.refuse_from(start, format!("`{name}` is here twice"), "remove one");
            }
            reader.require(":")?;
            values[at] = Some(reader.value(&variant.fields[at], depth + 1)?);
            Ok(())
        })?;
        match values.into_iter().collect() {
            Some(values) => Ok(values),
            None => {
                let help = format!("give each of {}", join(names, ", "));
                self.refuse_from(start, format!("this `{owner}` lacks a field"), help)
            }
        }
    }
}
