//! Presents a program's `main` to the other stages as a function that cases call:
//!
//! ```text
//! fn main(args: Vec<String>, stdin: String, exit_code: &mut i32) -> String
//! ```
//!
//! The result is its standard output. So rules, generators and known mistakes need nothing new.

use super::function::{Function, FunctionKind, PROGRAM_CRATE, Param};
use super::modules::Module;
use crate::course::problem::{Problem, Span};
use crate::course::values::types::{ItemPath, ListKind, PointerKind, TextKind, Type};
use crate::course::values::value::Value;

pub const NAME: &str = "main";
pub const SIGNATURE: &str = "fn main()";

pub const ARGS: &str = "args";
pub const STDIN: &str = "stdin";
pub const STDOUT: &str = "stdout";
pub const EXIT_CODE: &str = "exit_code";
/// The exit code with which Rust ends a program that panics.
pub const PANIC_EXIT_CODE: i32 = 101;

/// Reads the function from `root`, which is the file `main.rs`.
pub fn function(root: &Module) -> Result<Function, Problem> {
    let main = root.items.iter().find_map(|item| match item {
        syn::Item::Fn(function) if function.sig.ident == NAME => Some(function),
        _ => None,
    });
    let main = main.ok_or_else(|| {
        let message = format!("{} has no `fn main`", root.file.path);
        Problem::new(message, "write one; it may call another")
    })?;
    Ok(function_at(root.place(&main.sig.ident)))
}

/// The `main` of any program, which stands at `place`.
pub fn function_at(place: Span) -> Function {
    let text = || Type::Text(TextKind::String);
    let params = [
        (ARGS, Type::List(ListKind::Vec, Box::new(text()))),
        (STDIN, text()),
        (
            EXIT_CODE,
            Type::Pointer(PointerKind::Mutable, Box::new(Type::int("i32"))),
        ),
    ];
    let param = |(name, ty): (&str, Type)| Param {
        name: name.into(),
        ty,
    };
    Function {
        kind: FunctionKind::Program,
        name: NAME.into(),
        path: ItemPath {
            crate_name: PROGRAM_CRATE.into(),
            within: NAME.into(),
        },
        signature: SIGNATURE.into(),
        place,
        params: params.map(param).into(),
        returns: text(),
    }
}

/// The value that a parameter has when a call leaves it out.
pub fn default_of(param: &Param) -> Value {
    match &*param.name {
        ARGS => Value::List(Vec::new()),
        STDIN => Value::Text(String::new()),
        _ => Value::Int(0),
    }
}

/// The arguments and the standard input among the values of a call.
pub fn inputs<'v>(values: impl IntoIterator<Item = &'v Value>) -> (Vec<&'v str>, &'v str) {
    let mut values = values.into_iter();
    let text = |value: &'v Value| match value {
        Value::Text(text) => Some(&**text),
        _ => None,
    };
    let args = values.next().and_then(Value::as_list).unwrap_or_default();
    let stdin = values.next().and_then(text).unwrap_or_default();
    (args.iter().filter_map(text).collect(), stdin)
}
