//! Which exercises are programs, whose `src/main.rs` is built and run.

use super::fixtures::case_file::program::has_a_run;
use super::id::ExerciseId;
use super::problem::{Problem, Problems};
use super::root::Course;
use super::rust::api::{Api, Declared};
use super::rust::built_files::Roots;
use super::rust::sources::{LIB, MAIN, Sources};
use super::rust::{modules, program};
use std::sync::Arc;

impl Course {
    /// A solution's `main.rs` beside a library is the instructor's own until a case runs it.
    pub(crate) fn roots(&self, id: &ExerciseId) -> Roots {
        let is_solution = self.reference(id).is_solution();
        let folder = self.root.join(match is_solution {
            true => id.solution_folder(),
            false => id.stored_stub_folder(),
        });
        let is_run = || {
            let files = self.case_files(id, &mut Problems::default());
            files.iter().any(has_a_run)
        };
        match (folder.join(LIB).is_file(), folder.join(MAIN).is_file()) {
            (false, true) => Roots::Program,
            (true, true) if !is_solution || is_run() => Roots::Both,
            _ => Roots::Library,
        }
    }

    /// Last, as a program stands on all the rest.
    pub(super) fn add_program(&self, id: &ExerciseId, api: &mut Api) -> Result<(), Problem> {
        let folder = self.reference(id).code_folder(id);
        if !self.root.join(&folder).join(MAIN).is_file() {
            return Ok(());
        }
        let is_program = self.roots(id).has_program();
        if !is_program && api.declared.iter().any(|it| it.name == program::NAME) {
            return Ok(());
        }
        let sources = Sources::read(&self.root.join(&folder))?;
        let modules = modules::parse_program(&sources, &folder);
        let function = match modules.and_then(|modules| program::function(&modules[0])) {
            Ok(function) => function,
            Err(problem) if is_program => return Err(problem),
            Err(_) => return Ok(()),
        };
        api.declared.retain(|it| it.name != function.name);
        api.declared.push(Declared {
            name: function.name.clone(),
            place: function.place.clone(),
            provided: !is_program,
            callable: Ok(Arc::new(function)),
        });
        Ok(())
    }
}
