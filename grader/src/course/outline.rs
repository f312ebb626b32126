//! Reads all of an exercise but its cases: its settings, what it builds on, and its signatures.

use super::constraints::Constraint;
use super::exercise::{ExerciseCrate, Outline};
use super::exercise_file::ExerciseFile;
use super::fixtures::test_file::{ListedTests, TestFile};
use super::id::ExerciseId;
use super::paths::{CRATES_FOLDER, RULES_FOLDER};
use super::problem::{Problem, Problems, Span};
use super::root::Course;
use super::rubric::Rubric;
use super::rust::api::{Api, CrateText, Declared};
use super::rust::bodies::Bodies;
use super::rust::sources::{MAIN, Sources};
use super::rust::{modules, program};
use super::settings::{ExerciseSettings, Limits, Locate};
use crate::support::words;
use std::sync::Arc;
use toml::Spanned;

impl Course {
    pub(crate) fn read_outline(&self, id: &ExerciseId) -> Result<Outline, Problems> {
        let mut problems = self.problems.clone();
        let outline = self.outline(id, &ListedTests::new(), &mut problems);
        problems.or_some(outline)
    }

    pub fn exercise_settings(&self, id: &ExerciseId) -> Result<ExerciseSettings, Problems> {
        let written = self.exercise_file(id);
        let mut problems = self.problems.clone();
        problems.add_all(&written.problems);
        problems.or(written.settings.clone())
    }

    pub fn unit(&self, id: &ExerciseId) -> Result<ExerciseCrate, Problems> {
        let written = self.exercise_file(id);
        written.problems.clone().or(written.unit.clone())
    }

    pub(crate) fn constraints(&self, id: &ExerciseId) -> Result<Vec<Constraint>, Problems> {
        let written = self.exercise_file(id);
        written.problems.clone().or(written.constraints.clone())
    }

    /// When the faulty line is searched for in this exercise.
    pub(crate) fn locate(&self, id: &ExerciseId) -> Locate {
        let own = self.exercise_file(id).settings.locate;
        own.or(self.settings.locate).unwrap_or_default()
    }

    /// The rubric, as far as it can be read. Loading the exercise reports what is wrong with it.
    pub(crate) fn rubric(&self, id: &ExerciseId) -> Rubric {
        self.exercise_file(id).settings.rubric()
    }

    /// Checks that a handout's rules and crates are whole, and the fixtures of this exercise and
    /// of those that it builds on.
    pub(super) fn refuse_damage(&self, id: &ExerciseId) -> Result<(), Problems> {
        let mut problems = Problems::default();
        if self.integrity.has_inventory() {
            problems.keep(self.integrity.check_folder(RULES_FOLDER));
            problems.keep(self.integrity.check_folder(CRATES_FOLDER));
            problems.keep(self.integrity.check_folder(&id.fixture_folder()));
            for earlier in self.prerequisites(id) {
                let folder = earlier.unit.id.fixture_folder();
                problems.keep(self.integrity.check_folder(&folder));
            }
        }
        problems.or(())
    }

    /// Gives `None` if the exercise's functions cannot be read.
    pub(super) fn outline(
        &self,
        id: &ExerciseId,
        listed: &ListedTests,
        problems: &mut Problems,
    ) -> Option<Outline> {
        let written = self.exercise_file(id);
        problems.add_all(&written.problems);
        let mut prerequisites = Vec::new();
        for earlier in self.prerequisites(id) {
            problems.add_all(&earlier.problems);
            prerequisites.push(earlier.unit.clone());
        }

        let mut api = problems.keep(self.read_api(id, &prerequisites))?;
        let problems_before = problems.count();
        let test_files = self.add_tests(id, listed, &mut api, problems);
        problems.keep(self.add_program(id, &mut api))?;
        if problems.count() == problems_before {
            refuse_unknown_test_files(&written, &test_files, problems);
        }
        if !written.constraints.is_empty() {
            let stub = Bodies::of(&problems.keep(self.stub(id))?, self.roots(id));
            for constraint in &written.constraints {
                problems.keep(constraint.check_name(&api, &stub));
            }
        }

        let settings = with_names_of_api(written.settings.clone(), &api);
        let course_limits = Limits::DEFAULT.with(self.settings.limits);
        Some(Outline {
            unit: written.unit.clone(),
            limits: course_limits.with(settings.limits),
            prerequisites,
            settings,
            api,
            roots: self.roots(id),
            test_files,
        })
    }

    /// The exercises that this one builds on, directly or not, in the course's order.
    fn prerequisites(&self, id: &ExerciseId) -> Vec<Arc<ExerciseFile>> {
        let mut wanted = self.exercise_file(id).unit.uses_exercises.clone();
        let mut found = Vec::new();
        // An exercise uses only earlier ones, so one pass backwards meets them all.
        for id in self.exercise_ids.iter().rev() {
            if wanted.contains(id) {
                let earlier = self.exercise_file(id);
                wanted.extend(earlier.unit.uses_exercises.clone());
                found.insert(0, earlier);
            }
        }
        found
    }

    fn read_api(&self, id: &ExerciseId, prerequisites: &[ExerciseCrate]) -> Result<Api, Problem> {
        // Few signatures name a type of an earlier exercise, so those are read only on demand.
        let earlier = || -> Result<Vec<_>, Problem> {
            let ids = prerequisites.iter().map(|unit| &unit.id);
            ids.map(|id| self.signatures(id)).collect()
        };
        let earlier_and_own = || {
            let mut all: Vec<CrateText> = earlier()?;
            all.push(self.signatures(id)?);
            Ok(all)
        };
        let own = self.signatures(id)?;
        let mut api = Api::read(&own, &earlier)?;
        self.take_over_provided(id, &mut api, &earlier_and_own)?;
        self.add_drivers(id, &mut api, &earlier_and_own)?;
        Ok(api)
    }

    /// The code that an exercise's signatures are read from.
    fn signatures<'a>(&self, id: &'a ExerciseId) -> Result<CrateText<'a>, Problem> {
        let folder = self.reference(id).code_folder(id);
        Ok(CrateText {
            name: &id.name,
            sources: Sources::read(&self.root.join(&folder))?,
            folder,
        })
    }

    /// Declares the `main` of `src/main.rs`. It comes last, as a program stands on all the rest.
    fn add_program(&self, id: &ExerciseId, api: &mut Api) -> Result<(), Problem> {
        let folder = self.reference(id).code_folder(id);
        if !self.root.join(&folder).join(MAIN).is_file() {
            return Ok(());
        }
        let is_program = self.roots(id).has_program();
        let is_main = |declared: &Declared| declared.name == program::NAME;
        if !is_program && api.declared.iter().any(is_main) {
            return Ok(());
        }
        let sources = Sources::read(&self.root.join(&folder))?;
        let modules = modules::parse_program(&sources, &folder);
        let function = match modules.and_then(|modules| program::function(&modules[0])) {
            Ok(function) => function,
            Err(problem) if is_program => return Err(problem),
            // No case runs it, so it is the instructor's own affair.
            Err(_) => return Ok(()),
        };
        api.declared.retain(|declared| !is_main(declared));
        api.declared.push(Declared {
            name: function.name.clone(),
            place: function.place.clone(),
            provided: !is_program,
            callable: Ok(Arc::new(function)),
        });
        Ok(())
    }
}

/// A misspelt name under `[tests]` would leave a file visible that was meant to be hidden.
fn refuse_unknown_test_files(written: &ExerciseFile, files: &[TestFile], problems: &mut Problems) {
    let stems = || files.iter().map(|file| &file.stem);
    for name in written.settings.tests.keys() {
        if !stems().any(|stem| stem == name.get_ref()) {
            let message = format!("there is no file tests/{name}.rs");
            let help = words::suggest(name.get_ref(), stems());
            problems.add(Span::new(&written.file, name.span()).problem(message, help));
        }
    }
}

/// Names each function as cases do: `board::fill` is `fill`, if no other function has that name.
/// An entry that only forbids is left out, as it may name a method or a helper that no case calls.
fn with_names_of_api(mut settings: ExerciseSettings, api: &Api) -> ExerciseSettings {
    for (name, function) in std::mem::take(&mut settings.functions) {
        if !function.only_forbids() {
            let declared = api.named(name.get_ref());
            let known = declared.map_or(name.get_ref(), |declared| &declared.name);
            let name = Spanned::new(name.span(), known.clone());
            settings.functions.insert(name, function);
        }
    }
    settings
}
