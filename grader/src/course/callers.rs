//! Reads the course's code that calls a student's: provided functions, drivers and tests.

use super::document;
use super::fixtures::case::Files;
use super::fixtures::plain_tests::is_plain;
use super::fixtures::test_file::{LISTED_TESTS_FILE, ListedTests, TestFile};
use super::fixtures::test_source::FileItems;
use super::id::ExerciseId;
use super::paths::{DRIVERS_FILE, TEST_DATA_FOLDER, TESTS_FOLDER};
use super::problem::{Problem, Problems, TextFile};
use super::root::Course;
use super::rust::api::{Api, Declared, UsedCrates};
use super::rust::function::{DRIVERS_CRATE, PROVIDED_CRATE};
use super::rust::modules::Module;
use super::rust::sources::Sources;
use super::rust::tokens::Token;
use crate::support::files;
use anyhow::Context;
use std::path::PathBuf;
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
        listed: &ListedTests,
        api: &mut Api,
        problems: &mut Problems,
    ) -> Vec<TestFile> {
        let texts = self.test_texts(id, problems);
        if texts.is_empty() {
            return Vec::new();
        }
        let shared = problems.keep(self.test_support(&id.fixture_folder()));
        let shared = shared.unwrap_or_default();
        let has_plain_modules = check_shared_modules(&shared, id, problems);
        let data = working_files(&shared, id, problems);
        let of_handout = problems.keep(self.tests_of_handout(id)).flatten();
        let listed = of_handout.as_ref().unwrap_or(listed);
        let read = |text| problems.keep(TestFile::read(text, listed, has_plain_modules));
        let mut test_files = Vec::from_iter(texts.iter().filter_map(read));
        for file in &mut test_files {
            file.data = data.clone();
            if !self.reference(id).is_solution() {
                // A handout has no solution to ask, and may have been made on another system.
                file.needs_listing = false;
                let is_here = |name: &String| !file.gated.contains(name);
                file.tests
                    .retain(|test| is_here(&test.function.path.within));
            }
            api.declared.extend(file.tests.iter().map(|test| Declared {
                name: test.function.name.clone(),
                place: test.function.place.clone(),
                provided: true,
                callable: Ok(test.function.clone()),
            }));
        }
        test_files
    }

    fn tests_of_handout(&self, id: &ExerciseId) -> anyhow::Result<Option<ListedTests>> {
        let Some(text) = self.derived_text(id, LISTED_TESTS_FILE)? else {
            return Ok(None);
        };
        serde_json::from_str(&text).with_context(|| {
            let folder = id.derived_folder();
            format!("{folder}/{LISTED_TESTS_FILE} is damaged; get a fresh handout")
        })
    }

    /// The files that lie directly in the exercise's folder of tests.
    pub(crate) fn test_texts(
        &self,
        id: &ExerciseId,
        problems: &mut Problems,
    ) -> Vec<Arc<TextFile>> {
        let folder = self.root.join(id.fixture_folder()).join(TESTS_FOLDER);
        if !folder.is_dir() {
            return Vec::new();
        }
        let mut paths = problems.keep(files::list(&folder)).unwrap_or_default();
        paths.retain(|path| path.is_file() && is_test_file(&files::name_of(path)));
        let open = |path: &PathBuf| problems.keep(document::open(&self.root, path));
        paths.iter().filter_map(open).collect()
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

/// Refuses the tests of a shared module, and says whether all such modules are plain.
fn check_shared_modules(shared: &Sources, id: &ExerciseId, problems: &mut Problems) -> bool {
    let mut are_plain = true;
    for (name, _) in shared
        .rust_files()
        .filter(|(name, _)| data_name(name).is_none())
    {
        let path = format!("{}/{name}", id.fixture_folder());
        let text = shared.text(name).unwrap_or_default();
        // The compiler says what is wrong with a module that does not parse, if a test needs it.
        let Ok(module) = Module::parse(Arc::new(TextFile { path, text })) else {
            are_plain = false;
            continue;
        };
        are_plain &= is_plain(&module);
        if FileItems::of(&module).written_tests().next().is_some() {
            problems.add(Problem::new(
                format!("the tests in {} belong to no one file", module.file.path),
                "move them into a file that lies directly in tests/",
            ));
        }
    }
    are_plain
}

/// Cargo tells a test where its crate's program is, in a variable whose name starts so.
pub(crate) const PROGRAM_VARIABLE: &str = "CARGO_BIN_EXE_";

/// Whether these tests start their crate's program.
pub(crate) fn start_the_program(tests: &Sources) -> bool {
    let names_it = |token: &Token| match token {
        Token::Text(text) => text.starts_with(PROGRAM_VARIABLE),
        _ => token.is_one_of(&["cargo_bin", "cargo_bin_cmd"]),
    };
    let mut files = tests.rust_files();
    files.any(|(_, file)| file.tokens_with_tests().list.iter().any(names_it))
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
