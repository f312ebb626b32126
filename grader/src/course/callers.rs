//! Reads the course's code that calls a student's: provided functions, drivers and tests.

use super::document;
use super::fixtures::case::Files;
use super::fixtures::test_file::{TestFile, holds_a_test};
use super::id::ExerciseId;
use super::paths::{DRIVERS_FILE, TEST_DATA_FOLDER, TESTS_FOLDER};
use super::problem::{Problem, Problems, TextFile};
use super::root::Course;
use super::rust::api::{Api, Declared, UsedCrates};
use super::rust::function::{DRIVERS_CRATE, PROVIDED_CRATE};
use super::rust::modules::Module;
use super::rust::sources::Sources;
use crate::support::files;
use std::sync::Arc;

impl Course {
    /// Puts the course's copy in place of each provided function.
    pub(super) fn take_over_provided(
        &self,
        id: &ExerciseId,
        api: &mut Api,
        used: UsedCrates,
    ) -> Result<(), Problem> {
        let Some(text) = api.provided_copy.take() else {
            return Ok(());
        };
        let path = format!("{}/provided.rs", id.fixture_folder());
        let file = Module::parse(Arc::new(TextFile { path, text }))?;
        for copy in Api::of_drivers(PROVIDED_CRATE, file, used)?.declared {
            let mut originals = api.declared.iter_mut();
            if let Some(original) = originals.find(|original| original.name == copy.name)
                && original.callable.is_ok()
                && copy.callable.is_ok()
            {
                original.callable = copy.callable;
            }
        }
        Ok(())
    }

    /// A driver takes the place of a function of the same name, which it may wrap.
    pub(super) fn add_drivers(
        &self,
        id: &ExerciseId,
        api: &mut Api,
        used: UsedCrates,
    ) -> Result<(), Problem> {
        let path = self.root.join(id.fixture_folder()).join(DRIVERS_FILE);
        if path.exists() {
            let file = Module::parse(document::open(&self.root, &path)?)?;
            for driver in Api::of_drivers(DRIVERS_CRATE, file, used)?.declared {
                api.declared.retain(|declared| declared.name != driver.name);
                api.declared.push(driver);
            }
        }
        Ok(())
    }

    /// Reads the exercise's files of tests, and declares each test as a function.
    pub(super) fn add_tests(
        &self,
        id: &ExerciseId,
        api: &mut Api,
        problems: &mut Problems,
    ) -> Vec<TestFile> {
        let mut test_files = self.read_test_files(id, problems);
        if test_files.is_empty() {
            return test_files;
        }
        let shared = problems.keep(self.test_support(&id.fixture_folder()));
        let shared = shared.unwrap_or_default();
        refuse_shared_tests(&shared, id, problems);
        let data = working_files(&shared, id, problems);
        for file in &mut test_files {
            file.data = data.clone();
            api.declared.extend(file.tests.iter().map(|test| Declared {
                name: test.function.name.clone(),
                place: test.function.place.clone(),
                provided: true,
                callable: Ok(test.function.clone()),
            }));
        }
        test_files
    }

    fn read_test_files(&self, id: &ExerciseId, problems: &mut Problems) -> Vec<TestFile> {
        let folder = self.root.join(id.fixture_folder()).join(TESTS_FOLDER);
        if !folder.is_dir() {
            return Vec::new();
        }
        let mut test_files = Vec::new();
        for path in problems.keep(files::list(&folder)).unwrap_or_default() {
            if path.is_file()
                && is_test_file(&files::name_of(&path))
                && let Some(file) = problems.keep(document::open(&self.root, &path))
            {
                test_files.extend(problems.keep(TestFile::read(&file)));
            }
        }
        test_files
    }

    /// The modules and the data that an exercise's test files share, by their paths from its
    /// fixture folder.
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
}

/// A shared module may hold no tests of its own, as they would not be run.
fn refuse_shared_tests(shared: &Sources, id: &ExerciseId, problems: &mut Problems) {
    for (name, _) in shared.rust_files() {
        if data_name(name).is_none() && shared.text(name).is_some_and(|code| holds_a_test(&code)) {
            problems.add(Problem::new(
                format!("the tests in {}/{name} would not run", id.fixture_folder()),
                "move them into a file that lies directly in tests/",
            ));
        }
    }
}

/// The files that each test finds in its working folder. They are passed on byte for byte.
fn working_files(shared: &Sources, id: &ExerciseId, problems: &mut Problems) -> Files {
    let mut data = Files::new();
    for (path, content) in &shared.0 {
        let Some(name) = data_name(path) else {
            continue;
        };
        match str::from_utf8(content) {
            Ok(text) => _ = data.insert(name.into(), text.into()),
            Err(_) => problems.add(Problem::new(
                format!("{}/{path} is not text in UTF-8", id.fixture_folder()),
                "move it out of that folder, and read it with `include_bytes!`",
            )),
        }
    }
    data
}

/// The name that a file has in the tests' working folder, given its path from the fixture folder.
pub(crate) fn data_name(path: &str) -> Option<&str> {
    path.strip_prefix(TEST_DATA_FOLDER)?.strip_prefix('/')
}

/// `name` is a path from the tests' folder.
fn is_test_file(name: &str) -> bool {
    name.ends_with(".rs") && !name.contains('/') && !name.starts_with('.')
}
