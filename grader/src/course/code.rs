//! Finds the course's code for an exercise: its solution, its stub, and which crates those are.

use super::callers::start_the_program;
use super::fixtures::case_file::program::has_a_run;
use super::id::ExerciseId;
use super::paths::{STUB_FILE, STUB_FOLDER, TESTS_FOLDER};
use super::problem::Problems;
use super::root::Course;
use super::rust::built_files::Roots;
use super::rust::sources::{LIB, MAIN, Sources};
use super::rust::{modules, stub};
use crate::support::files;
use anyhow::{Result, ensure};

impl Course {
    /// What is in the exercise's own folder: the student's code, and the lesson.
    pub fn exercise_files(&self, id: &ExerciseId) -> Result<Sources> {
        Sources::read(&self.root.join(id.exercise_folder()))
    }

    pub fn has_solution(&self, id: &ExerciseId) -> bool {
        let folder = self.root.join(id.solution_folder());
        folder.join(LIB).is_file() || folder.join(MAIN).is_file()
    }

    /// The solution's files, without a stub that is written beside them.
    pub fn solution(&self, id: &ExerciseId) -> Result<Sources> {
        let folder = id.solution_folder();
        ensure!(
            self.has_solution(id),
            "this copy of the course has no solution for {id}: {folder}/{LIB} is not there"
        );
        let mut solution = Sources::read(&self.root.join(folder))?;
        let stub_folder = format!("{STUB_FOLDER}/");
        let is_of_stub = |name: &str| name == STUB_FILE || name.starts_with(&stub_folder);
        solution.0.retain(|name, _| !is_of_stub(name));
        Ok(solution)
    }

    /// Whether the exercise is a library, a program or both. A solution's `main.rs` beside a
    /// library is the instructor's own until a case or a test runs it.
    pub(crate) fn roots(&self, id: &ExerciseId) -> Roots {
        let is_solution = self.reference(id).is_solution();
        let folder = self.root.join(if is_solution {
            id.solution_folder()
        } else {
            id.stored_stub_folder()
        });
        let is_run = || {
            let files = self.case_files(id, &mut Problems::default());
            let tests = || Sources::read(&self.root.join(id.fixture_folder()).join(TESTS_FOLDER));
            files.iter().any(has_a_run) || tests().is_ok_and(|tests| start_the_program(&tests))
        };
        if !folder.join(MAIN).is_file() {
            Roots::Library
        } else if !folder.join(LIB).is_file() {
            Roots::Program
        } else if !is_solution || is_run() {
            Roots::Both
        } else {
            Roots::Library
        }
    }

    /// The exercise as a student first gets it.
    pub fn stub(&self, id: &ExerciseId) -> Result<Sources> {
        self.refuse_damage(id)?;
        if !self.reference(id).is_solution() {
            return Sources::read(&self.root.join(id.stored_stub_folder()));
        }
        match self.written_stub(id)? {
            Some(stub) => Ok(stub),
            None => self.derived_stub(id),
        }
    }

    /// The stub that the instructor has written by hand, if there is one. It need not compile.
    pub(crate) fn written_stub(&self, id: &ExerciseId) -> Result<Option<Sources>> {
        let solution = self.root.join(id.solution_folder());
        let mut stub = Sources::read(&solution.join(STUB_FOLDER))?;
        let root_file = solution.join(STUB_FILE);
        let roots = self.roots(id).handed_out();
        if root_file.exists() {
            let text = files::read_text(&root_file)?;
            stub.0.insert(roots[0].into(), text.into());
        }
        let is_written = |root: &&str| stub.0.contains_key(*root);
        if !roots.iter().any(is_written) {
            return Ok(None);
        }
        // Of a library and a program, one may be written and the other derived.
        if let Some(root) = roots.iter().find(|root| !is_written(root)) {
            let mut both = self.derived_from(root, id)?;
            both.0.append(&mut stub.0);
            return Ok(Some(both));
        }
        Ok(Some(stub))
    }

    /// The stub that follows from the solution.
    pub(crate) fn derived_stub(&self, id: &ExerciseId) -> Result<Sources> {
        let mut stub = Sources::default();
        for root in self.roots(id).handed_out() {
            stub.0.extend(self.derived_from(root, id)?.0);
        }
        Ok(stub)
    }

    /// Derives the stub of the crate whose first file is `root`.
    fn derived_from(&self, root: &str, id: &ExerciseId) -> Result<Sources> {
        let unit = self.unit(id)?;
        let used = unit.uses_exercises.iter().map(|id| &*id.name);
        let mut given: Vec<&str> = used.chain(["grader_kit"]).collect();
        let solution = self.solution(id)?;
        let folder = id.solution_folder();
        if root == MAIN {
            given.push(&id.name);
            let modules = modules::parse_program(&solution, &folder)?;
            return Ok(stub::of_modules(modules, &solution, &given));
        }
        Ok(stub::derive(&solution, &folder, &given)?)
    }
}
