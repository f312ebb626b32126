//! Reads a TOML value as a value of a Rust type.

mod grids;

pub(crate) use grids::take_own as take_own_grids;

use super::to_toml::{LITERAL_KEY, WILDCARD};
use super::types::{DataOrigin, DataType, ListKind, MAX_DEPTH, Type, Variant};
use super::value::{Rows, Value};
use crate::course::document::{Node, TomlTable};
use crate::course::problem::{Problems, Span, TextFile};
use crate::support::words::{self, count, join};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;
use toml::Spanned;
use toml::de::DeValue;

/// Grids by name. A grid that could not be read is `None`, so that its uses add no errors.
pub type NamedGrids = BTreeMap<String, Option<Rows>>;

/// Takes a file's `[grids]`, and adds them to those that it inherits.
pub fn take_grids(
    table: &mut TomlTable,
    inherited: &NamedGrids,
    problems: &mut Problems,
) -> NamedGrids {
    let mut grids = inherited.clone();
    grids.extend(take_own_grids(
        table,
        inherited,
        &Budget::default(),
        problems,
    ));
    grids
}

const MAX_VALUES: usize = 2_000_000;

/// Counts the values of one exercise's cases, or of the course's named grids, to bound the memory
/// that they take. The size of the files does not bound it: a few bytes can name a large grid, or
/// ask for a thousand copies of an argument.
#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn is_exceeded(&self) -> bool {
        self.spent.get() > MAX_VALUES
    }

    /// Only the first refusal holds a problem, so that the limit is reported once.
    pub fn spend(&self, values: usize, place: impl FnOnce() -> Span) -> Result<(), Problems> {
        if self.is_exceeded() {
            return Err(Problems::default());
        }
        self.spent.set(self.spent.get().saturating_add(values));
        if !self.is_exceeded() {
            return Ok(());
        }
        let message = format!("here the fixtures pass the limit of {MAX_VALUES} values");
        let help = "use fewer or smaller grids, or a lower `count`: a grid's cells count each time \
                    that it is named, and a generated case's arguments once for each input";
        Err(place().problem(message, help).into())
    }
}

#[derive(Clone, Copy)]
pub struct TomlReader<'a> {
    file: &'a Arc<TextFile>,
    grids: &'a NamedGrids,
    /// These are asked for a name that `grids` lacks.
    inherited: Option<&'a NamedGrids>,
    budget: Option<&'a Budget>,
    depth: usize,
    /// Whether `{ Err = "*" }` stands for any error.
    has_wildcards: bool,
    /// Whether rows of any integers must have the shape of a grid.
    wants_grid: bool,
}

/// Where `T` is an `Option`, `None` means that the TOML does not have the form of the type.
type ReadResult<T = Value> = Result<T, Problems>;

impl<'a> TomlReader<'a> {
    pub fn new(file: &'a Arc<TextFile>, grids: &'a NamedGrids) -> Self {
        Self {
            file,
            grids,
            inherited: None,
            budget: None,
            depth: 0,
            has_wildcards: false,
            wants_grid: false,
        }
    }

    /// Makes a reader for one file among the fixtures, which shares names and a budget with others.
    pub(crate) fn within(self, inherited: &'a NamedGrids, budget: &'a Budget) -> Self {
        Self {
            inherited: Some(inherited),
            budget: Some(budget),
            ..self
        }
    }

    /// Makes a reader of expected values, in which `{ Err = "*" }` stands for any error.
    pub(crate) fn with_wildcards(self) -> Self {
        Self {
            has_wildcards: true,
            ..self
        }
    }

    fn without_wildcards(self) -> Self {
        Self {
            has_wildcards: false,
            ..self
        }
    }

    pub(crate) fn spend<T>(self, on: &Spanned<T>, values: usize) -> ReadResult<()> {
        let spend = |budget: &Budget| budget.spend(values, || self.place(on));
        self.budget.map_or(Ok(()), spend)
    }

    pub fn read(mut self, node: &Node, wanted: &Type) -> ReadResult {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("this value is nested more than {MAX_DEPTH} levels deep");
            return self.refuse(node, message, "use a flatter one");
        }
        self.spend(node, 1)?;
        let wanted = wanted.bare();
        // A set is compared in sorted order, where a wildcard has no place.
        self.has_wildcards &= !matches!(wanted, Type::List(kind, _) if kind.is_set());
        let value = match (wanted, node.get_ref()) {
            (Type::Bool, DeValue::Boolean(value)) => Some(Value::Bool(*value)),
            (Type::Char, DeValue::String(text)) => text.parse().ok().map(Value::Char),
            (Type::Text(_), DeValue::String(text)) => Some(Value::Text(text.to_string())),
            (Type::Int(int), _) => integer(node.get_ref()).filter(|value| int.admits(value)),
            (Type::F32 | Type::F64, DeValue::Float(text)) => text
                .as_str()
                .parse()
                .ok()
                .map(|number| wanted.float(number)),
            (Type::F32 | Type::F64, whole @ DeValue::Integer(_)) => {
                let number = integer(whole).and_then(|value| value.as_int());
                number.map(|number| wanted.float(number as f64))
            }
            (_, DeValue::String(text)) if wanted.is_grid() => Some(self.grid(node, text, wanted)?),
            (Type::List(kind, item), DeValue::Array(nodes)) => {
                if self.needs_grid_shape(wanted) {
                    self.refuse_other_than_rows(nodes)?;
                }
                let items = nodes.iter().map(|node| self.read(node, item));
                Some(self.list(node, *kind, items.collect::<ReadResult<_>>()?, wanted)?)
            }
            (_, DeValue::Table(table)) if wanted.is_grid() => self.ragged_rows(table, wanted)?,
            (Type::Tuple(types), DeValue::Array(nodes)) if types.len() == nodes.len() => {
                Some(Value::Tuple(self.each(nodes, types)?))
            }
            (Type::Map(_, key, value), _) => self.map(node, key, value)?,
            (Type::Data(data), _) => self.data(node, data)?,
            _ => None,
        };
        match value {
            Some(value) => Ok(value),
            None => self.refuse(
                node,
                format!("this is not a value of type `{wanted}`"),
                cure(wanted),
            ),
        }
    }

    pub(crate) fn place<T>(self, node: &Spanned<T>) -> Span {
        Span::new(self.file, node.span())
    }

    fn refuse<T>(
        self,
        node: &Node,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> ReadResult<T> {
        Err(self.place(node).problem(message, help).into())
    }

    fn each(self, nodes: &[Node], types: &[Type]) -> ReadResult<Vec<Value>> {
        let pairs = nodes.iter().zip(types);
        pairs
            .map(|(node, wanted)| self.read(node, wanted))
            .collect()
    }

    fn list(self, node: &Node, kind: ListKind, items: Vec<Value>, wanted: &Type) -> ReadResult {
        self.refuse_other_length(node, kind, items.len(), wanted)?;
        if kind.is_set() {
            let set = Value::set(items);
            self.refuse_repeats(node, &set.parts())?;
            return Ok(set);
        }
        if self.needs_grid_shape(wanted) {
            self.refuse_misshapen(node, &items)?;
        }
        Ok(Value::List(items))
    }

    fn refuse_other_length(
        self,
        node: &Node,
        kind: ListKind,
        found: usize,
        wanted: &Type,
    ) -> ReadResult<()> {
        match kind {
            ListKind::Array(length) if length != found => {
                let message = format!("`{wanted}` has {}, not {found}", count(length, "item"));
                self.refuse(node, message, "")
            }
            _ => Ok(()),
        }
    }

    fn refuse_repeats(self, node: &Node, sorted: &[&Value]) -> ReadResult<()> {
        match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => self.refuse(node, format!("{} is here twice", pair[0]), "remove one"),
            None => Ok(()),
        }
    }

    fn map(self, node: &Node, key_type: &Type, value_type: &Type) -> ReadResult<Option<Value>> {
        let mut pairs = Vec::new();
        match node.get_ref() {
            DeValue::Table(table) => {
                for (key, value) in table {
                    let key = Spanned::new(key.span(), DeValue::String(key.get_ref().clone()));
                    pairs.push((self.read(&key, key_type)?, self.read(value, value_type)?));
                }
            }
            DeValue::Array(nodes) => {
                for pair in nodes.iter() {
                    let Some([key, value]) = pair.get_ref().as_array().map(|pair| &pair[..]) else {
                        return Ok(None);
                    };
                    pairs.push((
                        self.without_wildcards().read(key, key_type)?,
                        self.read(value, value_type)?,
                    ));
                }
            }
            _ => return Ok(None),
        }
        pairs.sort();
        self.refuse_repeats(node, &pairs.iter().map(|(key, _)| key).collect::<Vec<_>>())?;
        Ok(Some(Value::Map(pairs)))
    }

    fn data(self, node: &Node, data: &DataType) -> ReadResult<Option<Value>> {
        let without_content = |variant: &Variant| variant.fields.iter().all(Type::is_unit);
        let named = node.get_ref().as_str().and_then(|name| data.variant(name));
        if let Some((_, variant)) = named.filter(|(_, variant)| without_content(variant)) {
            let units = vec![Value::UNIT; variant.fields.len()];
            return Ok(Some(Value::Data(variant.tag.clone(), units)));
        }
        let only_entry = node.get_ref().as_table().filter(|table| table.len() == 1);
        let tagged = only_entry.and_then(|table| table.iter().next());
        let tagged =
            tagged.and_then(|(key, content)| Some((data.variant(key.get_ref())?.1, content)));
        match (&data.origin, tagged) {
            (DataOrigin::Struct(_), _) | (DataOrigin::Option, None) => {
                self.fields(node, &data.variants()[0])
            }
            (DataOrigin::Result, Some((variant, content))) if variant.tag.name == "Err" => {
                let error = self.error(content, &variant.fields[0])?;
                Ok(Some(Value::Data(variant.tag.clone(), vec![error])))
            }
            (_, Some((variant, content))) => self.fields(content, variant),
            (_, None) => Ok(None),
        }
    }

    /// Reads what an `Err` holds, which an expected value may leave open.
    fn error(self, node: &Node, wanted: &Type) -> ReadResult {
        if self.has_wildcards && node.get_ref().as_str() == Some(WILDCARD) {
            return Ok(Value::AnyError);
        }
        if matches!(wanted, Type::OpaqueError(_)) {
            let message = format!("cases cannot spell an error of type `{wanted}`");
            let help = "write `{ Err = \"*\" }` for any error; or look into it in drivers.rs";
            return self.refuse(node, message, help);
        }
        let only_entry = node.get_ref().as_table().filter(|table| table.len() == 1);
        // The error's own type may have a field of that name.
        match (
            self.read(node, wanted),
            only_entry.and_then(|table| table.get(LITERAL_KEY)),
        ) {
            (Err(_), Some(literal)) => self.read(literal, wanted),
            (read, _) => read,
        }
    }

    fn fields(self, node: &Node, variant: &Variant) -> ReadResult<Option<Value>> {
        let Variant { tag, fields } = variant;
        let values = match (node.get_ref(), &fields[..]) {
            (DeValue::Table(table), _) if !tag.field_names.is_empty() => {
                let known = |key: &str| tag.field_names.iter().any(|name| name == key);
                if let Some(key) = table.keys().find(|key| !known(key.get_ref())) {
                    let message = format!("`{}` has no field `{key}`", tag.name);
                    let help = words::suggest(key.get_ref(), &tag.field_names);
                    return Err(self.place(key).problem(message, help).into());
                }
                let field = |(name, wanted): (&String, &Type)| match table.get(name.as_str()) {
                    Some(node) => self.read(node, wanted),
                    None => {
                        self.refuse(node, format!("the field `{name}` is missing"), cure(wanted))
                    }
                };
                tag.field_names
                    .iter()
                    .zip(fields)
                    .map(field)
                    .collect::<ReadResult<_>>()?
            }
            _ if !tag.field_names.is_empty() => return Ok(None),
            (_, [only]) => vec![self.read(node, only)?],
            (DeValue::Array(nodes), _) if nodes.len() == fields.len() => {
                self.each(nodes, fields)?
            }
            _ => return Ok(None),
        };
        Ok(Some(Value::Data(tag.clone(), values)))
    }
}

fn integer(node: &DeValue) -> Option<Value> {
    let (digits, radix) = match node {
        DeValue::Integer(integer) => (integer.as_str(), integer.radix()),
        DeValue::String(text) => (&**text, 10),
        _ => return None,
    };
    let huge = || u128::from_str_radix(digits, radix).map(Value::HugeInt);
    i128::from_str_radix(digits, radix)
        .map(Value::Int)
        .or_else(|_| huge())
        .ok()
}

/// Says how a value of this type is written.
fn cure(wanted: &Type) -> String {
    match wanted.bare() {
        Type::Bool => "write `true` or `false`, without quotes".into(),
        Type::Char => "write one character in quotes".into(),
        Type::Int(int) => format!("write a whole number from {} to {}", int.min(), int.max()),
        Type::F32 | Type::F64 => "write a number".into(),
        Type::Text(_) => "write text in quotes".into(),
        grid if grid.is_surely_grid() => {
            "write an array of rows, \"@name\", or the grid as text".into()
        }
        rows if rows.is_grid() => "write an array of rows, as in [[1], [2, 3]]".into(),
        Type::Tuple(items) => format!("write an array of {}", count(items.len(), "item")),
        Type::Map(..) => {
            "write a table, as in { apples = 12 }, or pairs, as in [[1, \"a\"]]".into()
        }
        Type::Data(data) => {
            let example = |variant: &Variant| {
                let name = &variant.tag.name;
                let fields = variant
                    .tag
                    .field_names
                    .iter()
                    .map(|field| format!("{field} = …"));
                let content = match (variant.fields.len(), variant.tag.field_names.len()) {
                    (0, _) => return format!("\"{name}\""),
                    (1, 0) => "…".into(),
                    (_, 0) => "[…]".into(),
                    _ => format!("{{ {} }}", join(fields, ", ")),
                };
                match data.origin {
                    DataOrigin::Struct(_) => content,
                    _ => format!("{{ {name} = {content} }}"),
                }
            };
            format!(
                "write {}",
                join(data.variants().iter().map(example), " or ")
            )
        }
        _ => "write an array, as in [1, 2] or [\"a\", \"b\"]".into(),
    }
}
