//! Reads all of an exercise but its cases: its settings, what it builds on, its signatures
//! and its stub.

use super::constraints::Constraint;
use super::document::{self, TomlTable};
use super::exercise::{ExerciseCrate, Outline};
use super::fixtures::test_file::TestFile;
use super::id::ExerciseId;
use super::paths::{RULES_FOLDER, SETTINGS_FILE, STUB_FILE, STUB_FOLDER};
use super::problem::{Problem, Problems, Span, TextFile};
use super::root::Course;
use super::rubric::Rubric;
use super::rust::api::{Api, CrateText};
use super::rust::bodies::Bodies;
use super::rust::sources::{MAIN, Sources};
use super::rust::{modules, stub};
use super::settings::{ExerciseSettings, Limits, Locate, SearchSettings, TestSettings};
use crate::support::{files, words};
use std::collections::BTreeMap;
use std::sync::Arc;
use toml::Spanned;

/// An exercise's settings, and what follows from them alone.
pub(super) struct Head {
    unit: ExerciseCrate,
    settings: ExerciseSettings,
    tests: BTreeMap<Spanned<String>, TestSettings>,
    search: SearchSettings,
    pub rubric: Rubric,
    constraints: Vec<Constraint>,
    /// Empty if the exercise has none.
    pub file: Arc<TextFile>,
}

impl Course {
    pub(crate) fn read_outline(&self, id: &ExerciseId) -> Result<Outline, Problems> {
        let mut problems = self.problems.clone();
        let head = self.read_head(id, &mut problems);
        let outline = self.outline_from(head, &mut problems);
        problems.or_some(outline)
    }

    pub fn exercise_settings(&self, id: &ExerciseId) -> Result<ExerciseSettings, Problems> {
        Ok(self.settings_and_rubric(id)?.0)
    }

    pub(crate) fn settings_and_rubric(
        &self,
        id: &ExerciseId,
    ) -> Result<(ExerciseSettings, Rubric), Problems> {
        let mut problems = self.problems.clone();
        let head = self.read_head(id, &mut problems);
        problems.or((head.settings, head.rubric))
    }

    /// When the faulty line is searched for in this exercise.
    pub(crate) fn locate(&self, id: &ExerciseId) -> Locate {
        let own = self.read_head(id, &mut Problems::default()).search.locate;
        own.or(self.search.locate).unwrap_or_default()
    }

    /// Loading the exercise reports what is wrong with it.
    pub(crate) fn rubric(&self, id: &ExerciseId) -> Rubric {
        self.read_head(id, &mut Problems::default()).rubric
    }

    pub fn unit(&self, id: &ExerciseId) -> Result<ExerciseCrate, Problems> {
        let mut problems = Problems::default();
        let head = self.read_head(id, &mut problems);
        problems.or(head.unit)
    }

    /// The exercise as a student first gets it.
    pub fn stub(&self, id: &ExerciseId) -> anyhow::Result<Sources> {
        self.refuse_damage(id)?;
        let reference = self.reference(id);
        if !reference.is_solution() {
            return Sources::read(&self.root.join(id.stored_stub_folder()));
        }
        self.written_stub(id)?
            .map_or_else(|| self.derived_stub(id), Ok)
    }

    /// The one that the instructor has written by hand, if any. It need not compile.
    pub(crate) fn written_stub(&self, id: &ExerciseId) -> anyhow::Result<Option<Sources>> {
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

    pub(crate) fn derived_stub(&self, id: &ExerciseId) -> anyhow::Result<Sources> {
        let mut stub = Sources::default();
        for root in self.roots(id).handed_out() {
            stub.0.extend(self.derived_from(root, id)?.0);
        }
        Ok(stub)
    }

    fn derived_from(&self, root: &str, id: &ExerciseId) -> anyhow::Result<Sources> {
        let unit = self.unit(id)?;
        let used = unit.uses_exercises.iter().map(|id| &*id.name);
        let mut given: Vec<&str> = used.chain(["grader_kit"]).collect();
        let (solution, folder) = (self.solution(id)?, id.solution_folder());
        if root == MAIN {
            given.push(&id.name);
            let modules = modules::parse_program(&solution, &folder)?;
            return Ok(stub::of_modules(modules, &solution, &given));
        }
        Ok(stub::derive(&solution, &folder, &given)?)
    }

    /// Checks the rules, and the fixtures of this exercise and of those that it builds on.
    pub(super) fn refuse_damage(&self, id: &ExerciseId) -> Result<(), Problems> {
        let mut problems = Problems::default();
        if self.integrity.has_inventory() {
            problems.keep(self.integrity.damage_in(&self.root, RULES_FOLDER));
            let mut wanted = vec![id.clone()];
            // An exercise uses only earlier ones, so one pass backwards meets them all.
            for id in self.exercise_ids.iter().rev() {
                if wanted.contains(id) {
                    problems.keep(self.integrity.damage_in(&self.root, &id.fixture_folder()));
                    // Loading reports what is wrong with the settings.
                    wanted.extend(
                        self.unit(id)
                            .into_iter()
                            .flat_map(|unit| unit.uses_exercises),
                    );
                }
            }
        }
        problems.or(())
    }

    pub(super) fn read_head(&self, id: &ExerciseId, problems: &mut Problems) -> Head {
        let path = self.root.join(id.fixture_folder()).join(SETTINGS_FILE);
        let file = match path.exists() {
            true => document::open(&self.root, &path),
            false => Ok(Arc::default()),
        };
        let file = problems.keep(file).unwrap_or_default();
        let mut table = problems.keep(TomlTable::parse(&file));
        let tests = table
            .as_mut()
            .map(|table| table.take_table("tests", problems));
        let tests = tests
            .and_then(|table| table.read(problems))
            .unwrap_or_default();
        let search = table
            .as_mut()
            .map(|table| SearchSettings::take(table, problems));
        let rubric = table.as_mut().map(|table| Rubric::take(table, problems));
        let constraints = table
            .as_mut()
            .map(|table| Constraint::take_all(table, problems));
        let settings = table.and_then(|table| table.read(problems));
        let settings = settings.unwrap_or_default();
        Head {
            unit: self.read_uses(id, &settings, &file, problems),
            settings,
            tests,
            search: search.unwrap_or_default(),
            rubric: rubric.unwrap_or_default(),
            constraints: constraints.unwrap_or_default(),
            file,
        }
    }

    fn read_uses(
        &self,
        id: &ExerciseId,
        settings: &ExerciseSettings,
        file: &Arc<TextFile>,
        problems: &mut Problems,
    ) -> ExerciseCrate {
        let earlier = || {
            self.exercise_ids
                .iter()
                .take_while(|earlier| *earlier != id)
        };
        let crates = &self.settings.crates;
        let mut unit = ExerciseCrate {
            id: id.clone(),
            uses_exercises: Vec::new(),
            uses_crates: Vec::new(),
        };
        for used in &settings.uses {
            let name = used.get_ref();
            if let Some(earlier) = earlier().find(|earlier| earlier.name == *name) {
                unit.uses_exercises.push(earlier.clone());
            } else if crates.contains_key(name) {
                unit.uses_crates.push(name.clone());
            } else {
                let message = format!(
                    "`{name}` is neither an earlier exercise nor in course.toml's [crates]"
                );
                let known = earlier().map(|id| &id.name).chain(crates.keys());
                let help = words::suggest(name, known);
                problems.add(Span::new(file, used.span()).problem(message, help));
            }
        }
        unit
    }

    pub(super) fn outline_from(&self, head: Head, problems: &mut Problems) -> Option<Outline> {
        let Head {
            unit,
            mut settings,
            tests,
            constraints,
            file,
            ..
        } = head;
        let prerequisites = self.prerequisites(&unit, problems);
        let mut api = problems.keep(self.read_api(&unit.id, &prerequisites))?;
        let problems_before = problems.0.len();
        let test_files = self.add_tests(&unit.id, &mut api, problems);
        problems.keep(self.add_program(&unit.id, &mut api))?;
        // A misspelt name must not leave a file visible.
        for name in tests
            .keys()
            .filter(|_| problems.0.len() == problems_before)
            .collect::<Vec<_>>()
        {
            let stems = || test_files.iter().map(|it| &it.stem);
            if !stems().any(|stem| stem == name.get_ref()) {
                let message = format!("there is no file tests/{name}.rs");
                problems.add(
                    Span::new(&file, name.span())
                        .problem(message, words::suggest(name.get_ref(), stems())),
                );
            }
        }
        if !constraints.is_empty() {
            let stub = Bodies::of(&problems.keep(self.stub(&unit.id))?, self.roots(&unit.id));
            for constraint in &constraints {
                problems.keep(constraint.check_name(&api, &stub));
            }
        }
        // `board::fill` is `fill` everywhere else, if no other function has that name.
        let renamed = (settings.functions.into_iter()).map(|(name, function)| {
            let known = api
                .named(name.get_ref())
                .map_or(name.get_ref(), |it| &it.name);
            (Spanned::new(name.span(), known.clone()), function)
        });
        settings.functions = renamed.collect();
        let with_settings = |file: TestFile| {
            let settings = tests.get(&*file.stem).copied().unwrap_or_default();
            (file, settings)
        };
        let course_limits = Limits::DEFAULT.with(self.settings.limits);
        Some(Outline {
            limits: course_limits.with(settings.limits),
            unit,
            prerequisites,
            settings,
            api,
            test_files: test_files.into_iter().map(with_settings).collect(),
        })
    }

    fn prerequisites(&self, unit: &ExerciseCrate, problems: &mut Problems) -> Vec<ExerciseCrate> {
        let (mut wanted, mut found) = (unit.uses_exercises.clone(), Vec::new());
        // An exercise uses only earlier ones, so one pass backwards meets them all.
        for id in self.exercise_ids.iter().rev() {
            if wanted.contains(id) {
                let unit = self.read_head(id, problems).unit;
                wanted.extend(unit.uses_exercises.clone());
                found.insert(0, unit);
            }
        }
        found
    }

    fn read_api(&self, id: &ExerciseId, prerequisites: &[ExerciseCrate]) -> Result<Api, Problem> {
        let others = || -> Result<Vec<_>, Problem> {
            let ids = prerequisites.iter().map(|unit| &unit.id);
            ids.map(|id| self.signatures(id)).collect()
        };
        let own = self.signatures(id)?;
        let mut api = Api::read(&own, &others)?;
        let all = || {
            let mut all: Vec<CrateText> = others()?;
            all.push(self.signatures(id)?);
            Ok(all)
        };
        self.take_over_provided(id, &mut api, &all)?;
        self.add_drivers(id, &mut api, &all)?;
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
}
