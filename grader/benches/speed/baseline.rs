//! A Cargo workspace of exercises that carry their cases as plain tests.

use crate::course::ExerciseId;
use crate::course::exercise::Exercise;
use crate::course::writing::manifests;
use crate::plain_tests::PlainTests;
use crate::process::{self, Finished};
use crate::support::files;
use crate::testbed::lib_path;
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
    tests: BTreeMap<ExerciseId, PlainTests>,
}

impl Baseline {
    /// It holds these exercises and the kit, and nothing else for Cargo to look at.
    pub fn new(exercises: &[Exercise]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut tests = BTreeMap::new();
        for exercise in exercises {
            let (step, manifest) = (exercise.id(), manifests::of_unit(&exercise.unit));
            let package = folder.path().join(step.exercise_folder());
            files::write(&package.join("Cargo.toml"), manifest)?;
            tests.insert(step.clone(), PlainTests::of(exercise)?);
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

    pub fn save(&self, step: &ExerciseId, code: &str) -> Result<()> {
        let text = [code, &self.tests[step].module].concat();
        files::write(&lib_path(self.folder.path(), step), text)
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
        // Such as `test result: ok. 80 passed; 0 failed; 0 ignored; ...`.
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

pub fn compiled(run: &Finished, step: &ExerciseId) -> bool {
    run.stderr.contains(&format!("Compiling {} v", step.name))
}

/// Into `kit`, without its development dependencies.
pub fn write_kit(root: &Path) -> Result<()> {
    let kit = root.join("kit");
    for (name, text) in grader_kit::SOURCES {
        files::write(&kit.join(name), text)?;
    }
    let manifest = "[package]\nname = \"grader-kit\"\nedition = \"2024\"\n";
    files::write(&kit.join("Cargo.toml"), manifest)
}
