//! A case as a plain `#[test]`, which needs no grader, to paste and debug.
//!
//! [`call`] writes the test, with values from [`literal`] and checks from [`assertions`]. A case
//! that goes through the course's own code takes that code along, from [`copied`].

mod assertions;
mod call;
mod copied;
mod literal;

use crate::course::fixtures::case::Files;
use crate::course::fixtures::test_placement::TestPlacement;
use crate::course::rust::function::DRIVERS_CRATE;
use crate::course::rust::program;
use crate::course::rust::sources::{LIB, MAIN};
use crate::course::values::types::{TextKind, Type};
use crate::course::{Case, Course, Example, Exercise, FunctionKind};
use crate::support::words::{join, slug};
use anyhow::{Result, bail};

/// A module with one test: the case's example at this position.
pub(crate) fn to_paste(
    course: &Course,
    exercise: &Exercise,
    case: &Case,
    position: usize,
) -> Result<String> {
    let example = &case.examples[position];
    let module = module_name(exercise, case, position);
    let function = &case.function;
    let crate_name = &exercise.id().name;
    let folder = exercise.id().exercise_folder();
    let mut place = format!("{folder}/{LIB}");
    let body = match function.kind {
        FunctionKind::Program => bail!(how_to_run(&folder, case, example)),
        FunctionKind::Review => bail!("`{}` makes no call, so it cannot be a test", function.name),
        FunctionKind::Test => {
            if let Some(TestPlacement::Inside(path)) = function.placement()
                && !path.is_empty()
            {
                place = format!("the module `{}` in {folder}", path.join("::"));
            }
            let shared = course.test_support(&exercise.id().fixture_folder())?;
            copied::test(case, exercise.id(), &shared, &module)?
        }
        FunctionKind::Driver if function.path.crate_name == DRIVERS_CRATE => format!(
            "{}\n/// The course's code, through which the case reaches yours.\nmod driver {{\n{}}}\n",
            test(exercise, case, example, &module),
            indented(&copied::driver(function, crate_name, &module)?)
        ),
        FunctionKind::Own | FunctionKind::Driver => test(exercise, case, example, &module),
    };
    let which = match case.generate {
        Some(_) => format!(", input {} of {}", position + 1, case.examples.len()),
        None => String::new(),
    };
    Ok(format!(
        "\n// The case {:?}{which}.\n\
         // Paste this at the end of {place}, and run it in that folder:\n\
         //     cargo test {module}\n\
         #[cfg(test)]\n#[allow(warnings)]\nmod {module} {{\n{}}}\n",
        case.name,
        indented(&body)
    ))
}

/// Each example has a name of its own, so that several tests can stand in one file.
fn module_name(exercise: &Exercise, case: &Case, position: usize) -> String {
    let words = |case: &Case| slug(&format!("case {} {}", case.function.name, case.name));
    let mut name = words(case).replace('-', "_");
    let visible = exercise.cases.iter().filter(|other| other.is_visible());
    let earlier = visible.take_while(|other| !std::ptr::eq(*other, case));
    let twins = earlier.filter(|other| words(other) == words(case)).count();
    if twins > 0 {
        name += &format!("__{}", twins + 1);
    }
    if case.generate.is_some() {
        name += &format!("_input_{}", position + 1);
    }
    name
}

fn test(exercise: &Exercise, case: &Case, example: &Example, module: &str) -> String {
    let mut body = String::new();
    if may_use_files(exercise, case) {
        body += &working_folder(module, &case.files);
    }
    body += &call::statements(case, example, &exercise.id().name);
    if case.has_rules() {
        let rules = join(case.rules().map(|used| &used.rule.name), ", ");
        body += &format!(
            "// Rules judge this answer: {rules}.\n\
             // Only `grader check {}` runs them, so this test can pass on a wrong answer.\n",
            exercise.id().digits()
        );
    }
    format!("#[test]\nfn run() {{\n{}}}\n", indented(&body))
}

/// A case about a missing file names none, and still must not touch the student's own.
fn may_use_files(exercise: &Exercise, case: &Case) -> bool {
    let is_path = |ty: &Type| matches!(ty.bare(), Type::Text(TextKind::Path | TextKind::PathBuf));
    let mut alike = (exercise.cases.iter())
        .filter(|other| other.is_visible() && other.function.name == case.function.name);
    case.function.params.iter().any(|param| is_path(&param.ty)) || alike.any(Case::has_files)
}

fn working_folder(module: &str, files: &Files) -> String {
    let mut code = format!(
        "// The call gets a fresh folder under target/. Tests share a working folder, so they take turns.\n\
         let program = std::env::current_exe().unwrap();\n\
         let _turn = std::fs::File::create(program.with_extension(\"lock\")).unwrap();\n\
         _turn.lock().unwrap();\n\
         let folder = program.with_file_name({module:?});\n\
         let _ = std::fs::remove_dir_all(&folder);\n\
         std::fs::create_dir_all(&folder).unwrap();\n\
         std::env::set_current_dir(&folder).unwrap();\n"
    );
    for (name, text) in files {
        if let Some((parent, _)) = name.rsplit_once('/') {
            code += &format!("std::fs::create_dir_all({parent:?}).unwrap();\n");
        }
        code += &format!("std::fs::write({name:?}, {text:?}).unwrap();\n");
    }
    code + "\n"
}

fn how_to_run(folder: &str, case: &Case, example: &Example) -> String {
    let (args, stdin) = program::inputs(&example.args);
    let file = |(name, text)| format!("\n  the file {name:?}: {text:?}");
    format!(
        "{:?} runs your whole program, which a pasted test cannot do.\n\
         Start {folder}/{MAIN} with your editor's Debug button, or with `cargo run` in its \
         folder, and give it:\n  the arguments: {args:?}\n  the input: {stdin:?}{}",
        case.name,
        join(case.files.iter().map(file), "")
    )
}

/// Indents code by one level, unless that would change a string that runs over several lines.
fn indented(code: &str) -> String {
    let deeper = textwrap::indent(code, "    ");
    if copied::tokens_of(&deeper) == copied::tokens_of(code) {
        deeper
    } else {
        code.into()
    }
}
