//! What a stub gives is known without building it.

use super::{Summary, Work};
use crate::build::{Flavor, Part, Program, Recipe};
use crate::course::reference::SIGNATURES_FOLDER;
use crate::course::{Case, Course, ExerciseId, FunctionKind, Sources};
use crate::judge::code::Code;
use crate::judge::verdict::ExerciseStatus;
use crate::run::Trial;
use crate::run::outcome::{End, Outcome};
use anyhow::Result;
use grader_kit::harness::message::{Panic, Site};

/// As `grade` has it, a stub earns nothing, whatever it passes.
pub fn summary(course: &Course, id: &ExerciseId, work: Work) -> Result<Option<Summary>> {
    if !matches!(work, Work::Student) || !is_stub(course, id, &course.exercise_files(id)?) {
        return Ok(None);
    }
    Ok(Some(Summary {
        status: ExerciseStatus::NotStarted,
        score: 0,
        max_score: course.exercise(id)?.groups.iter().map(|it| it.points).sum(),
    }))
}

fn is_stub(course: &Course, id: &ExerciseId, code: &Sources) -> bool {
    // Working the stub out takes time, and code without this has been started.
    code.mentions(&["todo", "unimplemented"])
        && course
            .stub(id)
            .is_ok_and(|stub| code.is_untouched(&stub, course.roots(id)))
}

/// Whether it is a student's stub whose every function is one `todo!()`. A stub that is written
/// by hand need not compile.
pub fn needs_no_build(course: &Course, id: &ExerciseId, recipe: &Recipe) -> bool {
    let package = &recipe.package;
    let are_all_todo = || {
        let code = Code::of(package);
        recipe.functions.iter().all(|it| {
            it.kind == FunctionKind::Own
                && code
                    .function(&it.path.within)
                    .is_some_and(|head| head.is_only_todo)
        })
    };
    package.being_edited
        && package.sources.mentions(&["todo"])
        && are_all_todo()
        && course.written_stub(id).is_ok_and(|it| it.is_none())
        && !course
            .reference(id)
            .code_folder(id)
            .ends_with(SIGNATURES_FOLDER)
        && is_stub(course, id, &package.sources)
}

/// What building and running such a stub would give.
pub fn as_if_run<'e>(recipe: &Recipe, cases: &[&'e Case]) -> (Vec<Part>, Vec<Trial<'e>>) {
    let program = Program {
        executable: Default::default(),
        std_folder: Default::default(),
        functions: recipe.functions.clone(),
        misfits: Default::default(),
        warnings: Vec::new(),
        flavor: Flavor::Plain,
        reads_outside: false,
    };
    let code = Code::of(&recipe.package);
    let trial = |&case: &&'e Case| {
        let todo = code.function(&case.function.path.within).map(|head| Site {
            file: head.location.file.clone(),
            line: head.todo_line.unwrap_or_default(),
        });
        let end = End::Panicked(Panic {
            message: "not yet implemented".into(),
            site: todo.unwrap_or_default(),
            backtrace: String::new(),
        });
        let outcomes = vec![
            Outcome {
                end,
                ..Outcome::default()
            };
            case.examples.len()
        ];
        Trial { case, outcomes }
    };
    let part = Part {
        recipe: recipe.clone(),
        built: Ok(program),
    };
    (vec![part], cases.iter().map(trial).collect())
}
