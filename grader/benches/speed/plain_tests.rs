//! All of an exercise's cases as tests, with their values packed so as to be cheap to build and to
//! run. The grader is held against these.

use crate::course::values::types::{ListKind, TextKind};
use crate::course::{Case, Example, Exercise, FunctionKind, Type, Value};
use crate::plain_test::call::{self, Spelling};
use crate::support::words::join;
use anyhow::{Context, Result, bail, ensure};

/// The most that one character, counted from `0`, can stand for.
const MAX_DIGIT: i128 = (b'~' - b'0') as i128;

/// By name. A module gets only those that it calls.
const HELPERS: [(&str, &str); 4] = [
    (
        "parse_grid",
        "fn parse_grid(text: &str) -> Vec<Vec<u8>> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for &byte in text.as_bytes() {
        if byte == b'/' { rows.push(row); row = Vec::new(); } else { row.push(byte - b'0'); }
    }
    rows
}\n",
    ),
    (
        "parse_digits",
        "fn parse_digits(text: &str) -> Vec<u8> {
    let mut digits = Vec::new();
    for &byte in text.as_bytes() { digits.push(byte - b'0'); }
    digits
}\n",
    ),
    (
        "parse_numbers",
        "fn parse_numbers<T: std::str::FromStr>(text: &str) -> Vec<T> {
    let mut numbers = Vec::new();
    for word in text.split_ascii_whitespace() { numbers.push(word.parse().ok().unwrap()); }
    numbers
}\n",
    ),
    (
        "to_list",
        "fn to_list<A: Copy, B>(items: &[A], convert: fn(A) -> B) -> Vec<B> {
    let mut list = Vec::new();
    for &item in items { list.push(convert(item)); }
    list
}\n",
    ),
];

pub struct PlainTests {
    /// To be put after the exercise's code.
    pub module: String,
    pub count: usize,
}

impl PlainTests {
    /// Cases that only rules judge are left out.
    pub fn of(exercise: &Exercise) -> Result<Self> {
        let has_values = |example: &Example| example.returns.is_some() || !example.after.is_empty();
        Self::of_some(exercise, |case| case.examples.iter().any(has_values))
    }

    /// Those that rules judge only make their calls. Those that cannot be packed, as with files,
    /// and those that call the course's code or a program, are left out.
    pub fn of_own_functions(exercise: &Exercise) -> Result<Self> {
        Self::of_some(exercise, |case| {
            case.function.kind == FunctionKind::Own && test_body(case, &exercise.id().name).is_ok()
        })
    }

    fn of_some(exercise: &Exercise, is_wanted: impl Fn(&&Case) -> bool) -> Result<Self> {
        let mut tests = Vec::new();
        for case in exercise.cases.iter().filter(is_wanted) {
            let body = test_body(case, &exercise.id().name).with_context(|| {
                format!(
                    "cannot write `{}` of {} as a test",
                    case.name,
                    exercise.id()
                )
            })?;
            let (function, number) = (&case.function.name, tests.len());
            tests.push(format!("#[test]\nfn {function}_{number}() {{\n{body}}}\n"));
        }
        let (count, tests) = (tests.len(), tests.concat());
        let used = HELPERS.iter().filter(|(name, _)| tests.contains(name));
        let helpers = join(used.map(|(_, code)| code), "");
        let module = format!("\n#[cfg(test)]\nmod plain_tests {{\n{helpers}{tests}}}\n");
        Ok(Self { module, count })
    }
}

/// A literal case is one call. A generated one is the same call in a loop over a table.
fn test_body(case: &Case, crate_name: &str) -> Result<String> {
    ensure!(
        case.files.is_empty() && case.files_after.is_empty(),
        "it needs files"
    );
    let mut table = Table::default();
    let body = call::statements(&case.function, &case.examples, crate_name, &mut table)?;
    Ok(match case.examples.len() {
        1 => body,
        rows => format!(
            "{}for example in TABLE {{\n{body}}}\n",
            table.constant(rows)
        ),
    })
}

/// A column for each argument and expected value, and a row for each example.
#[derive(Default)]
struct Table {
    types: Vec<String>,
    columns: Vec<Vec<String>>,
}

impl Table {
    /// Adds a column, and gives the expression that reads it.
    fn read(&mut self, form: &Form, values: &[&Value]) -> String {
        let cells = Vec::from_iter(values.iter().map(|value| form.constant(value)));
        let expression = match &cells[..] {
            [only] => form.expression(only),
            _ => form.expression(&format!("example.{}", self.columns.len())),
        };
        self.types.push(form.ty());
        self.columns.push(cells);
        expression
    }

    fn constant(&self, rows: usize) -> String {
        let line = |row: usize| {
            let cells = self.columns.iter().map(|column| &column[row]);
            format!("    ({},),\n", join(cells, ", "))
        };
        let (types, lines) = (self.types.join(", "), join((0..rows).map(line), ""));
        format!("const TABLE: &[({types},)] = &[\n{lines}];\n")
    }
}

impl Spelling for Table {
    fn argument(&mut self, ty: &Type, values: &[&Value]) -> Result<String> {
        Ok(self.read(&Form::of_argument(ty, values)?, values))
    }

    fn checks(&mut self, variable: &str, ty: &Type, values: &[&Value]) -> String {
        let form = Form::of_answer(ty, values);
        let actual = match form {
            Form::Printed => format!("format!(\"{{:?}}\", {variable})"),
            _ => variable.into(),
        };
        format!("assert_eq!({actual}, {});\n", self.read(&form, values))
    }
}

/// How a value is written as a constant, and got back from it at run time.
enum Form {
    Scalar(Type),
    Seed,
    Text,
    /// `"530070000"`.
    Digits,
    /// `"12/21/"`.
    Grid,
    /// `"80 3 17"`, of this type.
    Numbers(Type),
    List(Box<Form>),
    Map(Box<Form>, Box<Form>),
    /// As `{:?}` prints it; for answers only.
    Printed,
}

impl Form {
    /// The forms that serve arguments and answers alike.
    fn simple(ty: &Type, values: &[&Value]) -> Option<Self> {
        let is_digit = |value: &&Value| value.as_int().is_some_and(|n| n <= MAX_DIGIT);
        match ty.bare() {
            scalar @ (Type::Bool | Type::Char | Type::Int(_)) => Some(Self::Scalar(scalar.clone())),
            Type::List(ListKind::Vec | ListKind::Slice, item) => {
                let items = parts(values);
                match Self::simple(item, &items)? {
                    Self::Scalar(Type::Int(int)) if int.name == "u8" => {
                        items.iter().all(is_digit).then_some(Self::Digits)
                    }
                    Self::Digits => Some(Self::Grid),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn of_answer(ty: &Type, values: &[&Value]) -> Self {
        Self::simple(ty, values).unwrap_or(Self::Printed)
    }

    fn of_argument(ty: &Type, values: &[&Value]) -> Result<Self> {
        if let Some(form) = Self::simple(ty, values) {
            return Ok(form);
        }
        let items = parts(values);
        Ok(match ty.bare() {
            Type::Rng => Self::Seed,
            Type::Text(TextKind::String | TextKind::Str) => Self::Text,
            Type::List(ListKind::Vec | ListKind::Slice, item) => match **item {
                Type::Int(_) => Self::Numbers((**item).clone()),
                _ => Self::List(Self::of_argument(item, &items)?.into()),
            },
            Type::Map(_, key, value) => {
                let every_other = |ty, first| {
                    let half: Vec<&Value> = items.iter().copied().skip(first).step_by(2).collect();
                    Self::of_argument(ty, &half).map(Box::new)
                };
                Self::Map(every_other(key, 0)?, every_other(value, 1)?)
            }
            other => bail!("there is no form for an argument of type {other}"),
        })
    }

    fn ty(&self) -> String {
        match self {
            Self::Scalar(ty) => ty.to_string(),
            Self::Seed => "u32".into(),
            Self::List(item) => format!("&[{}]", item.ty()),
            Self::Map(key, value) => format!("&[({}, {})]", key.ty(), value.ty()),
            _ => "&str".into(),
        }
    }

    fn constant(&self, value: &Value) -> String {
        let digits = |list: &Value| -> String {
            let numbers = list.as_numbers().unwrap_or_default().into_iter();
            numbers.map(|n| char::from(b'0' + n as u8)).collect()
        };
        let items = value.parts();
        match self {
            Self::Scalar(_) | Self::Seed | Self::Text => value.to_string(),
            Self::Digits => format!("{:?}", digits(value)),
            Self::Grid => format!("{:?}", join(items.iter().map(|row| digits(row) + "/"), "")),
            Self::Numbers(_) => format!("{:?}", join(items, " ")),
            Self::Printed => format!("{:?}", value.to_string()),
            Self::List(form) => {
                let items = items.iter().map(|item| form.constant(item));
                format!("&[{}]", join(items, ", "))
            }
            Self::Map(key, value) => {
                let pairs = items.chunks(2).map(|pair| {
                    format!("({}, {})", key.constant(pair[0]), value.constant(pair[1]))
                });
                format!("&[{}]", join(pairs, ", "))
            }
        }
    }

    fn expression(&self, constant: &str) -> String {
        match self {
            Self::Scalar(_) | Self::Printed => constant.into(),
            Self::Seed => format!("grader_kit::Rng::new({constant})"),
            Self::Text => format!("String::from({constant})"),
            Self::Digits => format!("parse_digits({constant})"),
            Self::Grid => format!("parse_grid({constant})"),
            Self::Numbers(ty) => format!("parse_numbers::<{ty}>({constant})"),
            // A helper has the loop, or each test would instantiate its own.
            Self::List(item) => {
                let (ty, item) = (item.ty(), item.expression("item"));
                format!("to_list::<{ty}, _>({constant}, |item| {item})")
            }
            Self::Map(key, value) => {
                let ty = format!("({}, {})", key.ty(), value.ty());
                let pair = format!("({}, {})", key.expression("key"), value.expression("value"));
                let pairs = format!("to_list::<{ty}, _>({constant}, |(key, value)| {pair})");
                format!("{pairs}.into_iter().collect()")
            }
        }
    }
}

fn parts<'a>(values: &[&'a Value]) -> Vec<&'a Value> {
    values.iter().flat_map(|value| value.parts()).collect()
}
