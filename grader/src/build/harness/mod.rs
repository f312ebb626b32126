//! Writes the harness: the code that calls someone's functions by number.
//!
//! Each function has one line of the harness, so a compiler's error names its function. The
//! harness is plain generated code, without serde or generics. It compiles quickly, and the
//! course's types need no derive.

mod call_code;
pub mod misfits;

use super::rustc::diagnostic::Diagnostic;
use crate::course::rust::sources::LIB;
use crate::course::values::types::{DataOrigin, ItemPath};
use crate::course::{Function, FunctionKind, Sources, Type};
use grader_kit::harness::libtest::{FIRST_TEST, LAST_TEST};
use std::sync::Arc;

/// The name and the folder of a harness that is a crate of its own.
pub const NAME: &str = "grader_harness";
pub const FOLDER: &str = "harness";

/// The file of a harness that is a part of another crate.
pub const FILE: &str = "grader_harness.rs";

/// The lines that stand before the first function's.
const HEAD: &str = "\
fn main() { ::grader_kit::harness::serve(grader_harness::dispatch) }
#[allow(warnings)] pub mod grader_harness {
use ::grader_kit::harness::{Reader, Writer};
pub fn dispatch(function: usize, r: &mut Reader, w: &mut Writer) { match function {
";

/// Where the harness stands in relation to the functions' crate.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Inside,
    Outside,
    /// The harness is in a crate that has the functions' crates as its modules.
    Beside,
}

pub fn source(functions: &[Arc<Function>], position: Position) -> String {
    let mut text = String::from(HEAD);
    for (number, function) in functions.iter().enumerate() {
        text += &format!("{number} => {{ {} }}\n", call_code::of(function, position));
    }
    text += "_ => {} } }\n";
    if position == Position::Inside {
        // From inside a crate, private items can be used but not exported.
        for (number, item) in items_that_must_be_public(functions).iter().enumerate() {
            text += &format!("pub use crate::{} as item{number};\n", item.within);
        }
    }
    text + "}\n"
}

/// All the harness that a crate of tests gets: the kit's two tests, which run around each other.
pub fn around_tests() -> String {
    let test = |name: &str, function: &str| {
        let body = format!("::grader_kit::harness::libtest::{function}()");
        format!("#[::core::prelude::v1::test] fn {name}() {{ {body} }}\n")
    };
    test(FIRST_TEST, "start") + &test(LAST_TEST, "end")
}

/// The sources of a harness that is a crate of its own.
pub fn as_a_crate(functions: &[Arc<Function>]) -> Sources {
    Sources::from_texts([(LIB, &*source(functions, Position::Outside))])
}

/// Makes `harness` the end of the crate that starts at `root`.
pub fn append(sources: &mut Sources, root: &str, harness: String) {
    sources.append(root, &format!("\n::core::include!({FILE:?});\n"));
    let path = match root.rsplit_once('/') {
        Some((folder, _)) => format!("{folder}/{FILE}"),
        None => FILE.into(),
    };
    sources.insert(path, harness);
}

/// Whether an error points at a harness that is a part of another crate.
pub fn is_in_appended_harness(error: &Diagnostic) -> bool {
    let place = error.locations.first();
    place.is_some_and(|place| place.file.ends_with(FILE))
}

/// The function at whose line of a harness an error points.
pub fn function_at<'f>(error: &Diagnostic, functions: &'f [Arc<Function>]) -> Option<&'f Function> {
    let place = error.locations.first()?;
    function_on(&place.file, place.line, functions)
}

/// The function that is called on this line, if the file is a harness.
pub fn function_on<'f>(
    file: &str,
    line: u32,
    functions: &'f [Arc<Function>],
) -> Option<&'f Function> {
    if !file.ends_with(FILE) && file != format!("{FOLDER}/{LIB}") {
        return None;
    }
    let number = (line as usize).checked_sub(HEAD.lines().count() + 1)?;
    Some(functions.get(number)?)
}

/// Whether a harness inside the crate would see no more of a function than one outside does.
/// From inside, it could reach private modules and private fields.
pub fn can_stand_inside(function: &Function) -> bool {
    !function.path.within.contains("::") && !types_of(function).any(may_hide_a_field)
}

fn may_hide_a_field(ty: &Type) -> bool {
    let fields = inner_types(ty);
    let origin = match ty {
        Type::Data(data) => Some(&data.origin),
        _ => None,
    };
    match origin {
        Some(DataOrigin::Struct(_)) => !fields.is_empty(),
        Some(DataOrigin::Enum(_)) => {
            let is_plain = |field: &Type| matches!(field, Type::Int(_) | Type::Text(_));
            !fields.into_iter().all(is_plain)
        }
        Some(DataOrigin::Option | DataOrigin::Result) | None => {
            fields.into_iter().any(may_hide_a_field)
        }
    }
}

/// The student's functions, and the types of their crate that they take or give.
fn items_that_must_be_public(functions: &[Arc<Function>]) -> Vec<ItemPath> {
    let mut items = Vec::new();
    for function in functions {
        if function.kind == FunctionKind::Own {
            items.push(function.path.clone());
            types_of(function).for_each(|ty| add_course_types(ty, &mut items));
        }
    }
    items.retain(|item| item.crate_name == functions[0].path.crate_name);
    items
}

/// Adds the course's own types that `ty` is made of, each once.
fn add_course_types(ty: &Type, found: &mut Vec<ItemPath>) {
    if let Type::Data(data) = ty
        && let DataOrigin::Struct(path) | DataOrigin::Enum(path) = &data.origin
    {
        if found.contains(path) {
            return;
        }
        found.push(path.clone());
    }
    for inner in inner_types(ty) {
        add_course_types(inner, found);
    }
}

fn types_of(function: &Function) -> impl Iterator<Item = &Type> {
    let params = function.params.iter().map(|param| &param.ty);
    params.chain([&function.returns])
}

/// The types that `ty` is directly made of.
fn inner_types(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::List(_, item) | Type::Pointer(_, item) => vec![item],
        Type::Tuple(items) => items.iter().collect(),
        Type::Map(_, key, value) => vec![key, value],
        Type::Data(data) => {
            let variants = data.variants().iter();
            variants.flat_map(|variant| &variant.fields).collect()
        }
        Type::Bool
        | Type::Char
        | Type::Int(_)
        | Type::F32
        | Type::F64
        | Type::Text(_)
        | Type::Rng
        | Type::OpaqueError(_) => Vec::new(),
    }
}
