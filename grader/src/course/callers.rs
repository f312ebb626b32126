//! Reads the course's code that calls a student's: provided functions, drivers and tests.

use super::document;
use super::fixtures::case::Files;
use super::fixtures::test_file::{TestFile, holds_a_test};
use super::id::ExerciseId;
use super::paths::{DRIVERS_FILE, TEST_DATA_FOLDER, TESTS_FOLDER};
use super::problem::{Problem, Problems, TextFile};
use super::root::Course;
use super::rust::api::{Api, CrateText, Declared};
use super::rust::function::{DRIVERS_CRATE, FunctionKind, PROVIDED_CRATE};
use super::rust::modules::{self, Module};
use super::rust::provided;
use super::rust::sources::Sources;
use crate::support::files;
use std::path::PathBuf;
use std::sync::Arc;

type Crates<'a> = &'a dyn Fn() -> Result<Vec<CrateText<'a>>, Problem>;

impl Course {
    /// Puts the course's copy in place of each provided function of the crate `own`.
    pub(super) fn take_over_provided<'a>(
        &self,
        id: &ExerciseId,
        api: &mut Api,
        own: &CrateText,
        all: Crates<'a>,
    ) -> Result<(), Problem> {
        if !api.declared.iter().any(|it| it.provided) {
            return Ok(());
        }
        let modules = modules::parse_crate(&own.sources, &own.folder)?;
        let Some(text) = provided::as_drivers(&modules[0], own.name) else {
            return Ok(());
        };
        let path = format!("{}/provided.rs", id.fixture_folder());
        let copy = Module::parse(Arc::new(TextFile { path, text }))?;
        for copied in
            Api::of_modules(PROVIDED_CRATE, FunctionKind::Driver, vec![copy], all)?.declared
        {
            let mut originals = api.declared.iter_mut();
            if let Some(original) = originals.find(|it| it.name == copied.name)
                && original.callable.is_ok()
                && copied.callable.is_ok()
            {
                original.callable = copied.callable;
            }
        }
        Ok(())
    }

    /// A driver takes the place of a function of the same name, which it may wrap.
    pub(super) fn add_drivers<'a>(
        &self,
        id: &ExerciseId,
        api: &mut Api,
        all: Crates<'a>,
    ) -> Result<(), Problem> {
        let path = self.root.join(id.fixture_folder()).join(DRIVERS_FILE);
        if path.exists() {
            let module = Module::parse(document::open(&self.root, &path)?)?;
            for driver in
                Api::of_modules(DRIVERS_CRATE, FunctionKind::Driver, vec![module], all)?.declared
            {
                api.declared.retain(|it| it.name != driver.name);
                api.declared.push(driver);
            }
        }
        Ok(())
    }

    pub(super) fn add_tests(
        &self,
        id: &ExerciseId,
        api: &mut Api,
        problems: &mut Problems,
    ) -> Vec<TestFile> {
        let (folder, mut found) = (self.tests_folder(id), Vec::new());
        let paths = folder.is_dir().then(|| problems.keep(files::list(&folder)));
        for path in paths.flatten().unwrap_or_default() {
            if path.is_file()
                && is_test_file(&files::name_of(&path))
                && let Some(file) = problems.keep(document::open(&self.root, &path))
            {
                found.extend(problems.keep(TestFile::read(&file)));
            }
        }
        if !found.is_empty() {
            let shared = problems.keep(self.test_support(&id.fixture_folder()));
            share(&shared.unwrap_or_default(), id, &mut found, problems);
        }
        let tests = found.iter().flat_map(|file: &TestFile| &file.tests);
        api.declared.extend(tests.map(|test| Declared {
            name: test.function.name.clone(),
            place: test.function.place.clone(),
            provided: true,
            callable: Ok(test.function.clone()),
        }));
        found
    }

    /// What an exercise's test files share, by path from its fixture folder: modules, and data.
    pub(crate) fn test_support(&self, fixture_folder: &str) -> anyhow::Result<Sources> {
        let Sources(all) = Sources::read(&self.root.join(fixture_folder).join(TESTS_FOLDER))?;
        let mut shared: Sources = all
            .into_iter()
            .filter(|(name, _)| !is_test_file(name))
            .map(|(name, file)| (format!("{TESTS_FOLDER}/{name}"), file))
            .collect();
        // Any other .toml file here holds cases.
        shared
            .0
            .retain(|name, _| !name.ends_with(".toml") || data_name(name).is_some());
        Ok(shared)
    }

    fn tests_folder(&self, id: &ExerciseId) -> PathBuf {
        self.root.join(id.fixture_folder()).join(TESTS_FOLDER)
    }
}

/// Gives each test the files for its working folder. A shared module may hold no tests of its own.
fn share(shared: &Sources, id: &ExerciseId, found: &mut [TestFile], problems: &mut Problems) {
    let mut data = Files::new();
    for (name, content) in &shared.0 {
        let path = format!("{}/{name}", id.fixture_folder());
        match (data_name(name), str::from_utf8(content)) {
            (Some(name), Ok(text)) => _ = data.insert(name.into(), text.into()),
            (Some(_), Err(_)) => problems.add(Problem::new(
                format!("{path} is not text in UTF-8"),
                "move it out of that folder, and read it with `include_bytes!`",
            )),
            (None, Ok(code)) if name.ends_with(".rs") && holds_a_test(code) => {
                problems.add(Problem::new(
                    format!("the tests in {path} would not run"),
                    "move them into a file that lies directly in tests/",
                ));
            }
            _ => {}
        }
    }
    for file in found {
        file.data = data.clone();
    }
}

/// Of a file in the tests' working folder, given its path from the fixture folder.
pub(crate) fn data_name(path: &str) -> Option<&str> {
    path.strip_prefix(TEST_DATA_FOLDER)?.strip_prefix('/')
}

/// `name` is from the tests' folder.
fn is_test_file(name: &str) -> bool {
    name.ends_with(".rs") && !name.contains('/') && !name.starts_with('.')
}
