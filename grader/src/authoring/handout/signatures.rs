//! Works out what a handout must know of a solution whose stub is written by hand. Such a stub
//! need not compile, so it cannot tell how to call the visible cases.

use super::skeleton::{self, NeededItems, words_in};
use crate::course::document;
use crate::course::paths::DRIVERS_FILE;
use crate::course::reference::SIGNATURES_FOLDER;
use crate::course::rust::function::PROVIDED_CRATE;
use crate::course::rust::modules::{self, Module};
use crate::course::values::types::DataType;
use crate::course::{Course, Exercise, ExerciseId, Function, FunctionKind, Type};
use crate::support::tree::{Tree, in_folder};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Gives the signatures of each exercise that has a hand-written stub, by their paths in a handout.
pub fn of_all(course: &Course, exercises: &[Exercise]) -> Result<Tree> {
    let mut written = BTreeMap::new();
    for id in exercises.iter().map(Exercise::id) {
        written.extend((course.written_stub(id)?).map(|stub| (id, (stub, NeededItems::default()))));
    }
    let mut derived: BTreeMap<&ExerciseId, Vec<Module>> = BTreeMap::new();
    for exercise in exercises {
        // An exercise's cases may pass the types of those that it builds on.
        let units = exercise.prerequisites.iter().chain([&exercise.unit]);
        let ids = Vec::from_iter(units.map(|unit| &unit.id));
        if !ids.iter().any(|id| written.contains_key(id)) {
            continue;
        }
        for &id in &ids {
            if !derived.contains_key(id) {
                let files = modules::parse_crate(&course.derived_stub(id)?, &id.solution_folder())?;
                derived.insert(id, modules::with_inline(files));
            }
        }
        let drivers = drivers(course, exercise.id())?;
        let all = ids.iter().flat_map(|id| &derived[id]).chain(&drivers);
        let needs = needs_of(&visible_functions(exercise), &Vec::from_iter(all));
        for id in ids {
            if let Some((_, of_stub)) = written.get_mut(id) {
                of_stub.names.extend(needs.names.clone());
                of_stub.data.extend(needs.data.clone());
                if id == exercise.id() {
                    of_stub.functions = needs.functions.clone();
                    of_stub.calls_provided = needs.calls_provided;
                }
            }
        }
    }
    let mut tree = Tree::new();
    for (id, (stub, needs)) in &written {
        let code = skeleton::of(&derived[id], stub, needs);
        let folder = format!("{}/{SIGNATURES_FOLDER}", id.derived_folder());
        tree.extend(in_folder(&folder, code.0));
    }
    Ok(tree)
}

fn drivers(course: &Course, id: &ExerciseId) -> Result<Vec<Module>> {
    let path = course.root.join(id.fixture_folder()).join(DRIVERS_FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let module = Module::parse(document::open(&course.root, &path)?)?;
    Ok(modules::with_inline(vec![module]))
}

fn visible_functions(exercise: &Exercise) -> Vec<Arc<Function>> {
    let visible = exercise.cases.iter().filter(|case| case.is_visible());
    let mut functions = Vec::from_iter(visible.map(|case| case.function.clone()));
    functions.retain(|function| matches!(function.kind, FunctionKind::Own | FunctionKind::Driver));
    functions.dedup_by(|next, one| next.name == one.name);
    functions
}

/// Finds what is needed to call these functions. `all` are the modules in which their types may be
/// defined.
fn needs_of(functions: &[Arc<Function>], all: &[&Module]) -> NeededItems {
    let mut needs = NeededItems::default();
    let mut waiting = Vec::new();
    let mut met = BTreeSet::new();
    for function in functions {
        let is_provided = function.path.crate_name == PROVIDED_CRATE;
        needs.calls_provided |= is_provided;
        if is_provided || function.kind == FunctionKind::Own {
            needs.functions.insert(function.path.within.clone());
        }
        waiting.extend(words_in(&function.signature));
        waiting.extend(words_in(&function.path.within));
        for passed in (function.params.iter().map(|param| &param.ty)).chain([&function.returns]) {
            add_data(passed, &mut needs.data, &mut met);
        }
    }
    let mut definitions: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for module in all {
        for item in &module.items {
            let name = match item {
                syn::Item::Type(alias) => alias.ident.to_string(),
                _ => match skeleton::data_name(item) {
                    Some(name) if needs.data.contains(&name) => name,
                    _ => continue,
                },
            };
            definitions
                .entry(name)
                .or_default()
                .extend(words_in(module.text(item)));
        }
        for import in module.imports() {
            definitions
                .entry(import.name.clone())
                .or_default()
                .extend(import.path.clone());
        }
    }
    while let Some(name) = waiting.pop() {
        waiting.extend(definitions.remove(&name).unwrap_or_default());
        needs.names.insert(name);
    }
    needs
}

/// Adds the structs and enums within a type to `names`. A type may hold itself, so `met` has the
/// address of each that has been seen.
fn add_data(passed: &Type, names: &mut BTreeSet<String>, met: &mut BTreeSet<*const DataType>) {
    let inner: Vec<&Type> = match passed {
        Type::List(_, item) | Type::Pointer(_, item) => vec![item],
        Type::Tuple(items) => items.iter().collect(),
        Type::Map(_, key, value) => vec![key, value],
        Type::Data(data) if met.insert(Arc::as_ptr(data)) => {
            names.insert(data.name.clone());
            let variants = data.variants.get().into_iter().flatten();
            variants.flat_map(|variant| &variant.fields).collect()
        }
        _ => Vec::new(),
    };
    for passed in inner {
        add_data(passed, names, met);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::api::CrateText;
    use crate::course::rust::sources::LIB;
    use crate::course::rust::stub;
    use crate::course::{Api, Sources};

    const SOLUTION: &str = r#"
//! A secret outline.
use std::collections::{BTreeMap as Map, BinaryHeap as SecretHeap};
pub use shapes::{Shape, area as size};
pub const SECRET_ANSWER: u32 = 918273;
pub const SHOWN: u32 = 918273;
pub const SECRET_WIDTH: usize = 3;
pub static SECRET_TABLE: &str = include_str!("secret.txt");
#[macro_export] macro_rules! secret_macro { (secret) => {} }
pub trait SecretTrait { const SECRET: u8 = 1; }
pub struct Machine { secret_field: SecretPart }
struct SecretPart;
impl Machine { pub const SECRET: u8 = 2; pub fn run(&self) -> u8 { 1 } pub fn secret(&self) {} }
pub enum Failure { Secret(std::io::Error) }
type Row = [u8; SECRET_WIDTH];
/// A secret trick.
pub fn rows(/* secret */ by_name: Map<String, Row>) -> Result<Tree, Failure> { panic!() }
pub struct Tree { /** Secret. */ pub children: Vec<Tree> }
// grader: provided
pub fn secret_helper() -> u32 { 918273 }
pub mod other { pub fn rows(secret: u8) {} }
pub mod secret_module { pub fn secret_function() {} }
mod shapes {
    #[repr(u32)] pub enum Shape { #[doc = "secret"] Dot = 918273, Line(u8), Box { side: u8 } }
    pub fn area(shape: Shape) -> u8 { 0 }
}
"#;
    const STUB: &str =
        "pub const SHOWN: u32 = 0; impl Machine { pub fn run(&self) -> u8 { todo!() } }";

    fn called_in(sources: &Sources) -> Vec<Arc<Function>> {
        let (name, folder, sources) = ("own", "own".into(), sources.clone());
        let api = Api::read(
            &CrateText {
                name,
                folder,
                sources,
            },
            &|| Ok(Vec::new()),
        )
        .unwrap();
        let called = |name| api.named(name).unwrap().callable.clone().unwrap();
        ["rows", "size"].map(called).into()
    }

    #[test]
    fn cases_are_called_as_before_and_nothing_else_is_told() {
        let solution = Sources::from_texts([(LIB, SOLUTION), ("src/secret.txt", "secret")]);
        let derived = stub::derive(&solution, "own", &[]).unwrap();
        let derived = modules::with_inline(modules::parse_crate(&derived, "own").unwrap());
        let needs = needs_of(&called_in(&solution), &Vec::from_iter(&derived));
        let code = skeleton::of(&derived, &Sources::from_texts([(LIB, STUB)]), &needs);
        let text = code.text(LIB).unwrap();
        assert!(
            !text.to_lowercase().contains("secret") && !text.contains("918273"),
            "{text}"
        );
        assert!(
            code.0.len() == 1 && text.contains("fn run(&self) -> u8"),
            "{text}"
        );
        let described = |function: &Arc<Function>| {
            let Function {
                name,
                path,
                params,
                returns,
                ..
            } = &**function;
            format!("{name} {path:?} {params:?} {returns:?}")
        };
        let [before, after] =
            [&solution, &code].map(|code| Vec::from_iter(called_in(code).iter().map(described)));
        assert_eq!(before, after, "{text}");
    }
}
