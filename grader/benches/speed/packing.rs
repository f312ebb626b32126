//! Writes a value as a constant that costs the compiler little, such as a grid as one short string,
//! and the code that gets the value back at run time.

use quote::ToTokens;
use syn::punctuated::Punctuated;

/// The most that one character, counted from `0`, can stand for.
const MAX_DIGIT: u8 = b'~' - b'0';

/// The functions that unpack values, by name.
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

/// The definitions of the helpers that `code` calls. The others would only slow its build.
pub fn helpers_called_by(code: &str) -> String {
    let called = HELPERS.iter().filter(|(name, _)| code.contains(name));
    called.map(|(_, definition)| *definition).collect()
}

pub struct PackedValue {
    form: Form,
    pub constant: String,
}

impl PackedValue {
    /// Gives `None` for a type that has no form.
    pub fn of_argument(ty: &syn::Type, expression: &syn::Expr) -> Option<Self> {
        let literal = Literal::read(expression)?;
        let ty = ty.to_token_stream().to_string().replace(' ', "");
        let form = Form::of(&ty, &literal)?;
        let constant = form.constant(&literal);
        Some(Self { form, constant })
    }

    /// An answer without a short form is compared as `{:?}` prints it, if that is certain.
    pub fn of_answer(ty: &syn::Type, expression: &syn::Expr) -> Option<Self> {
        let is_short =
            |value: &Self| matches!(value.form, Form::Scalar(_) | Form::Digits | Form::Grid);
        Self::of_argument(ty, expression)
            .filter(is_short)
            .or_else(|| {
                Some(Self {
                    form: Form::Printed,
                    constant: format!("{:?}", Literal::read(expression)?.debug_text()?),
                })
            })
    }

    pub fn is_printed(&self) -> bool {
        matches!(self.form, Form::Printed)
    }

    pub fn constant_type(&self) -> String {
        self.form.constant_type()
    }

    /// The expression that makes the value from `constant`.
    pub fn unpacking(&self, constant: &str) -> String {
        self.form.unpacking(constant)
    }
}

/// A value, as `grader case` spells it.
enum Literal {
    /// A number, a `bool`, a character or a string, as its Rust literal.
    Scalar(String),
    List(Vec<Literal>),
    /// Each entry is a tuple of a key and a value.
    Map(Vec<Literal>),
    Tuple(Vec<Literal>),
    /// A variant of `Option` or `Result`, with its fields.
    Variant(String, Vec<Literal>),
}

impl Literal {
    fn read(expression: &syn::Expr) -> Option<Self> {
        type Expressions = Punctuated<syn::Expr, syn::Token![,]>;
        let read_all =
            |items: &Expressions| items.iter().map(Self::read).collect::<Option<Vec<_>>>();
        let text = |syntax: &dyn ToTokens| syntax.to_token_stream().to_string();
        Some(match expression {
            syn::Expr::Lit(literal) => Self::Scalar(text(literal)),
            syn::Expr::Unary(negated) => Self::Scalar(format!("-{}", text(&negated.expr))),
            syn::Expr::Tuple(tuple) => Self::Tuple(read_all(&tuple.elems)?),
            syn::Expr::Array(array) => Self::List(read_all(&array.elems)?),
            syn::Expr::Macro(vec) => {
                let items = vec.mac.parse_body_with(Expressions::parse_terminated);
                Self::List(read_all(&items.ok()?)?)
            }
            syn::Expr::Path(path) if text(path) == "None" => Self::Variant(text(path), Vec::new()),
            syn::Expr::Call(call) => {
                let mut arguments = read_all(&call.args)?;
                match &*text(&call.func).replace(' ', "") {
                    "String::from" | "grader_kit::Rng::new" => arguments.pop()?,
                    "std::collections::HashMap::from" | "std::collections::BTreeMap::from" => {
                        let Self::List(entries) = arguments.pop()? else {
                            return None;
                        };
                        Self::Map(entries)
                    }
                    name @ ("Some" | "Ok" | "Err") => Self::Variant(name.into(), arguments),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Scalar(_) => &[],
            Self::List(parts) | Self::Map(parts) | Self::Tuple(parts) | Self::Variant(_, parts) => {
                parts
            }
        }
    }

    fn as_digit(&self) -> Option<char> {
        let Self::Scalar(number) = self else {
            return None;
        };
        let number = number
            .parse::<u8>()
            .ok()
            .filter(|number| *number <= MAX_DIGIT)?;
        Some(char::from(b'0' + number))
    }

    fn has_only_digits(&self) -> bool {
        match self {
            Self::Scalar(_) => self.as_digit().is_some(),
            _ => self.parts().iter().all(Self::has_only_digits),
        }
    }

    /// What `{:?}` prints. A map has no such text, as its order is not certain.
    fn debug_text(&self) -> Option<String> {
        let parts: Option<Vec<String>> = self.parts().iter().map(Self::debug_text).collect();
        let parts = parts?.join(", ");
        Some(match self {
            Self::Scalar(text) => text.clone(),
            Self::List(_) => format!("[{parts}]"),
            Self::Tuple(items) if items.len() == 1 => format!("({parts},)"),
            Self::Tuple(_) => format!("({parts})"),
            Self::Variant(name, fields) if fields.is_empty() => name.clone(),
            Self::Variant(name, _) => format!("{name}({parts})"),
            Self::Map(_) => return None,
        })
    }
}

/// How a value is written as a constant, and got back from it at run time.
enum Form {
    /// A `bool`, a character or an integer of this type.
    Scalar(String),
    Seed,
    Text,
    /// A row, as in `"530070000"`.
    Digits,
    /// Rows, as in `"12/21/"`.
    Grid,
    /// Integers of this type, as in `"80 3 17"`.
    Numbers(String),
    List(Box<Form>),
    Map(Box<Form>, Box<Form>),
    /// An answer, as `{:?}` prints it.
    Printed,
}

impl Form {
    /// The form for a type that is spelled without spaces. `whole` is the value that holds it.
    fn of(ty: &str, whole: &Literal) -> Option<Self> {
        let is_integer = |ty: &str| {
            let bits = ty.strip_prefix(['u', 'i']);
            bits.is_some_and(|bits| bits == "size" || bits.parse::<u8>().is_ok())
        };
        let boxed = |ty| Self::of(ty, whole).map(Box::new);
        Some(match ty {
            "grader_kit::Rng" => Self::Seed,
            "String" => Self::Text,
            "Vec<u8>" if whole.has_only_digits() => Self::Digits,
            "Vec<Vec<u8>>" if whole.has_only_digits() => Self::Grid,
            _ if ty == "bool" || ty == "char" || is_integer(ty) => Self::Scalar(ty.into()),
            _ => match ty.strip_suffix('>')?.split_once('<')? {
                ("Vec", item) if is_integer(item) => Self::Numbers(item.into()),
                ("Vec", item) => Self::List(boxed(item)?),
                (name, entry) if name.ends_with("Map") => {
                    let (key, value) = entry.split_once(',')?;
                    Self::Map(boxed(key)?, boxed(value)?)
                }
                _ => return None,
            },
        })
    }

    fn constant_type(&self) -> String {
        match self {
            Self::Scalar(ty) => ty.clone(),
            Self::Seed => "u32".into(),
            Self::List(item) => format!("&[{}]", item.constant_type()),
            Self::Map(key, value) => {
                format!("&[({}, {})]", key.constant_type(), value.constant_type())
            }
            Self::Text | Self::Digits | Self::Grid | Self::Numbers(_) | Self::Printed => {
                "&str".into()
            }
        }
    }

    fn constant(&self, literal: &Literal) -> String {
        let digits =
            |row: &Literal| String::from_iter(row.parts().iter().filter_map(Literal::as_digit));
        let parts = literal.parts().iter();
        match self {
            Self::Scalar(_) | Self::Seed | Self::Text | Self::Printed => {
                literal.debug_text().unwrap_or_default()
            }
            Self::Digits => format!("{:?}", digits(literal)),
            Self::Grid => format!(
                "{:?}",
                String::from_iter(parts.map(|row| digits(row) + "/"))
            ),
            Self::Numbers(_) => {
                let numbers = Vec::from_iter(parts.filter_map(Literal::debug_text));
                format!("{:?}", numbers.join(" "))
            }
            Self::List(form) => {
                let items = Vec::from_iter(parts.map(|item| form.constant(item)));
                format!("&[{}]", items.join(", "))
            }
            Self::Map(key, value) => {
                let entry = |pair: &[Literal]| {
                    format!("({}, {})", key.constant(&pair[0]), value.constant(&pair[1]))
                };
                let entries = Vec::from_iter(parts.map(Literal::parts).map(entry));
                format!("&[{}]", entries.join(", "))
            }
        }
    }

    fn unpacking(&self, constant: &str) -> String {
        match self {
            Self::Scalar(_) | Self::Printed => constant.into(),
            Self::Seed => format!("grader_kit::Rng::new({constant})"),
            Self::Text => format!("String::from({constant})"),
            Self::Digits => format!("parse_digits({constant})"),
            Self::Grid => format!("parse_grid({constant})"),
            Self::Numbers(ty) => format!("parse_numbers::<{ty}>({constant})"),
            // A helper has the loop, or each test would instantiate its own.
            Self::List(item) => {
                let ty = item.constant_type();
                let item = item.unpacking("item");
                format!("to_list::<{ty}, _>({constant}, |item| {item})")
            }
            Self::Map(key, value) => {
                let ty = format!("({}, {})", key.constant_type(), value.constant_type());
                let pair = format!("({}, {})", key.unpacking("key"), value.unpacking("value"));
                let pairs = format!("to_list::<{ty}, _>({constant}, |(key, value)| {pair})");
                format!("{pairs}.into_iter().collect()")
            }
        }
    }
}
