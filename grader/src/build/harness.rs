//! Writes the program that calls functions by number. Each function has one line, so a compile
//! error names its function.

use super::call_code;
use super::diagnostic::Diagnostic;
use crate::course::api::Function;
use crate::course::types::{Origin, Type};
use std::sync::Arc;

/// The crate's name and folder, where the harness is one of its own.
pub const NAME: &str = "grader_harness";
pub const FOLDER: &str = "harness";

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
        // From inside a crate private functions can be called, but not exported.
        for (number, function) in functions.iter().enumerate() {
            text += &format!("pub use crate::{} as f{number};\n", function.path.within);
        }
    }
    text + "}\n"
}

/// The function whose line an error in a harness outside points at.
pub fn function_at<'f>(error: &Diagnostic, functions: &'f [Arc<Function>]) -> Option<&'f Function> {
    let at = error.locations.first()?;
    at.file.strip_prefix(FOLDER)?.strip_prefix('/')?;
    Some(functions.get((at.line as usize).checked_sub(HEAD_LINES + 1)?)?)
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
                    Origin::Option | Origin::Result => fields.any(has_fields),
                    Origin::Struct(_) => fields.next().is_some(),
                    Origin::Enum(_) => {
                        fields.any(|field| !matches!(field, Type::Int(_) | Type::Text(_)))
                    }
                }
            }
            _ => false,
        }
    }
    let mut types = function
        .params
        .iter()
        .map(|param| &param.ty)
        .chain([&function.returns]);
    !function.path.within.contains("::") && !types.any(has_fields)
}
