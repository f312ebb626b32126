//! A Cargo workspace of exercises that carry their cases as plain tests.

use crate::course::Exercise;
use crate::files;
use crate::plain_tests::PlainTests;
use crate::process::{self, Finished};
use crate::testbed::Testbed;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// The kit is built as in the course's own workspace. Debug information would only slow the baseline down.
pub const PROFILE: &str = "[profile.dev]\ndebug = false\npackage.grader-kit.opt-level = 1\n";

/// Cargo's exit status for a failed test or build.
pub const FAILED: i32 = 101;

pub struct Baseline {
    folder: TempDir,
    tests: BTreeMap<Exercise, PlainTests>,
}

impl Baseline {
    /// It holds these exercises and the kit, and nothing else for Cargo to look at.
    pub fn new(testbed: &Testbed, exercises: &[Exercise]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut tests = BTreeMap::new();
        for exercise in exercises {
            let original = exercise.folder(&testbed.course.root).join("Cargo.toml");
            let mut manifest: toml::Table = files::read_text(&original)?.parse()?;
            // That test starts the grader.
            manifest.remove("test");
            let copy = exercise.folder(folder.path()).join("Cargo.toml");
            files::write(&copy, manifest.to_string())?;
            let cases = testbed.printed_cases(exercise)?;
            tests.insert(exercise.clone(), PlainTests::of_expected_values(&cases)?);
        }
        let manifest = format!(
            "[workspace]\nresolver = \"3\"\n\
             members = [\"exercises/*\"]\ndefault-members = [\"exercises/*\"]\n\
             dependencies.grader-kit.path = \"kit\"\n{PROFILE}"
        );
        files::write(&folder.path().join("Cargo.toml"), manifest)?;
        write_kit(folder.path())?;
        Ok(Self { folder, tests })
    }

    pub fn test_count(&self) -> usize {
        self.tests.values().map(|tests| tests.count).sum()
    }

    pub fn save(&self, exercise: &Exercise, code: &str) -> Result<()> {
        let text = [code, &self.tests[exercise].module].concat();
        files::write(&exercise.lib_path(self.folder.path()), text)
    }

    pub fn cargo_test(&self) -> Command {
        let mut command = process::command("cargo", self.folder.path());
        command.args(["test", "--lib"]);
        command
    }

    /// Runs every test, and requires this exit status.
    pub fn test(&self, code: i32) -> Result<Finished> {
        let run = process::run(&mut self.cargo_test())?.exited(code)?;
        run.require(self.ran_every_test(&run), "run every test")?;
        Ok(run)
    }

    pub fn ran_every_test(&self, run: &Finished) -> bool {
        // A summary reads `test result: ok. 80 passed; 0 failed; 0 ignored; ...`.
        let lines = run.stdout.lines();
        let summaries = lines.filter(|line| line.starts_with("test result: "));
        let passed_and_failed = summaries.flat_map(|line| {
            let numbers = line
                .split(' ')
                .filter_map(|word| word.parse::<usize>().ok());
            numbers.take(2)
        });
        passed_and_failed.sum::<usize>() == self.test_count()
    }
}

pub fn compiled(run: &Finished, exercise: &Exercise) -> bool {
    run.stderr
        .contains(&format!("Compiling {} v", exercise.name))
}

/// Writes the kit into the folder `kit`, without its development dependencies.
pub fn write_kit(root: &Path) -> Result<()> {
    let kit = root.join("kit");
    for (name, text) in grader_kit::SOURCES {
        files::write(&kit.join(name), text)?;
    }
    let manifest = "[package]\nname = \"grader-kit\"\nedition = \"2024\"\n";
    files::write(&kit.join("Cargo.toml"), manifest)
}
