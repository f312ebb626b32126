//! Writes the program that calls functions by number. Each function has one line, so a compile
//! error names its function.

pub(crate) mod call_code;
pub(crate) mod signature_error;

use super::rustc::diagnostic::Diagnostic;
use crate::course::rust::sources::LIB;
use crate::course::values::types::{DataOrigin, ItemPath};
use crate::course::{Function, FunctionKind, Sources, Type};
use std::sync::Arc;

/// The crate's name and folder, where the harness is one of its own.
pub const NAME: &str = "grader_harness";
pub const FOLDER: &str = "harness";

/// Where it is a part of another crate.
const FILE: &str = "grader_harness.rs";

/// How many lines stand before the first function's.
const HEAD_LINES: usize = 4;

/// Where the harness stands in relation to the functions' crate.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Inside,
    Outside,
    /// In a crate that has the functions' crates as its modules.
    Beside,
}

pub fn source(functions: &[Arc<Function>], position: Position) -> String {
    let mut text = String::from(
        "fn main() { ::grader_kit::harness::serve(grader_harness::dispatch) }\n\
         #[allow(warnings)] pub mod grader_harness {\n\
         use ::grader_kit::harness::{Reader, Writer};\n\
         pub fn dispatch(function: usize, r: &mut Reader, w: &mut Writer) { match function {\n",
    );
    for (number, function) in functions.iter().enumerate() {
        text += &format!("{number} => {{ {} }}\n", call_code::of(function, position));
    }
    text += "_ => {} } }\n";
    if position == Position::Inside {
        // From inside a crate private items can be used, but not exported.
        let mut items = Vec::new();
        for function in functions.iter().filter(|it| it.kind == FunctionKind::Own) {
            items.push(function.path.clone());
            types_of(function).for_each(|ty| add_named(ty, &mut items));
        }
        items.retain(|item| item.crate_name == functions[0].path.crate_name);
        for (number, item) in items.iter().enumerate() {
            text += &format!("pub use crate::{} as item{number};\n", item.within);
        }
    }
    text + "}\n"
}

/// Makes `code`, with the harness at its end, the file `root` of these sources.
pub fn add_inside(sources: &mut Sources, root: &str, mut code: Vec<u8>, harness: String) {
    code.extend(format!("\n::core::include!({FILE:?});\n").bytes());
    let folder = &root[..root.rfind('/').map_or(0, |at| at + 1)];
    sources.0.insert(format!("{folder}{FILE}"), harness.into());
    sources.insert(root, code);
}

/// The function whose line an error in a harness inside points at.
pub fn function_inside_at<'f>(
    error: &Diagnostic,
    functions: &'f [Arc<Function>],
) -> Option<&'f Function> {
    let at = error.locations.first().filter(|_| is_in_harness(error))?;
    on_line(at.line, functions)
}

/// For a harness inside.
pub fn is_in_harness(error: &Diagnostic) -> bool {
    (error.locations.first()).is_some_and(|at| at.file.ends_with(FILE))
}

/// The function that is called on this line, if the file is a harness.
pub fn function_on<'f>(
    path: &str,
    line: u32,
    functions: &'f [Arc<Function>],
) -> Option<&'f Function> {
    let is_harness = path.ends_with(FILE) || path == format!("{FOLDER}/{LIB}");
    on_line(line, functions).filter(|_| is_harness)
}

fn on_line(line: u32, functions: &[Arc<Function>]) -> Option<&Function> {
    Some(functions.get((line as usize).checked_sub(HEAD_LINES + 1)?)?)
}

/// The function whose line an error in a harness outside points at.
pub fn function_at<'f>(error: &Diagnostic, functions: &'f [Arc<Function>]) -> Option<&'f Function> {
    let at = error.locations.first()?;
    at.file.strip_prefix(FOLDER)?.strip_prefix('/')?;
    on_line(at.line, functions)
}

/// Whether a harness inside the crate would see no more than one outside does.
pub fn can_stand_inside(function: &Function) -> bool {
    fn has_fields(ty: &Type) -> bool {
        match ty {
            Type::List(_, item) | Type::Pointer(_, item) => has_fields(item),
            Type::Tuple(items) => items.iter().any(has_fields),
            Type::Map(_, key, value) => has_fields(key) || has_fields(value),
            Type::Data(data) => {
                let mut fields = data.variants().iter().flat_map(|variant| &variant.fields);
                match data.origin {
                    DataOrigin::Option | DataOrigin::Result => fields.any(has_fields),
                    DataOrigin::Struct(_) => fields.next().is_some(),
                    DataOrigin::Enum(_) => {
                        fields.any(|field| !matches!(field, Type::Int(_) | Type::Text(_)))
                    }
                }
            }
            _ => false,
        }
    }
    !function.path.within.contains("::") && !types_of(function).any(has_fields)
}

fn types_of(function: &Function) -> impl Iterator<Item = &Type> {
    let params = function.params.iter().map(|param| &param.ty);
    params.chain([&function.returns])
}

/// Adds the course's own types that `ty` is made of, each once.
fn add_named(ty: &Type, found: &mut Vec<ItemPath>) {
    match ty {
        Type::List(_, item) | Type::Pointer(_, item) => add_named(item, found),
        Type::Tuple(items) => items.iter().for_each(|item| add_named(item, found)),
        Type::Map(_, key, value) => [key, value].iter().for_each(|it| add_named(it, found)),
        Type::Data(data) => {
            if let DataOrigin::Struct(path) | DataOrigin::Enum(path) = &data.origin {
                if found.contains(path) {
                    return;
                }
                found.push(path.clone());
            }
            let fields = data.variants().iter().flat_map(|variant| &variant.fields);
            fields.for_each(|field| add_named(field, found));
        }
        _ => {}
    }
}
