//! An exercise and its plain tests as a community exercise of rustlings.

use crate::baseline::{self, PROFILE};
use crate::course::Exercise;
use crate::files;
use crate::plain_tests::PlainTests;
use crate::process::{self, Finished};
use crate::testbed::Testbed;
use anyhow::Result;
use tempfile::TempDir;

pub const VERSION: &str = "rustlings 6.5.0";

/// `later` stays pending: after the last exercise, rustlings would check them all again.
const INFO: &str = r#"format_version = 1
exercises = [
    { name = "measured", hint = "" },
    { name = "later", hint = "", test = false },
]
"#;

/// The lints are those that a library's code trips only by standing in a program.
const MANIFEST: &str = r#"bin = [
    { name = "measured", path = "exercises/measured.rs" },
    { name = "later", path = "exercises/later.rs" },
]
[package]
name = "exercises"
edition = "2024"
[workspace]
[dependencies]
grader-kit.path = "kit"
[lints]
rust.dead_code = "allow"
clippy.ptr_arg = "allow"
"#;

const MAIN: &str = "\nfn main() {}\n";

pub struct Rustlings {
    folder: TempDir,
    tests: PlainTests,
}

impl Rustlings {
    /// There is none unless [`VERSION`] is on the `PATH`.
    pub fn new(testbed: &Testbed, exercise: &Exercise) -> Result<Option<Self>> {
        let folder = tempfile::tempdir()?;
        let root = folder.path();
        let version = process::run(process::command("rustlings", root).arg("--version"));
        if !version.is_ok_and(|run| run.stdout.trim() == VERSION) {
            return Ok(None);
        }
        files::write(&root.join("info.toml"), INFO)?;
        files::write(&root.join("Cargo.toml"), [MANIFEST, PROFILE].concat())?;
        files::write(&root.join("exercises/later.rs"), MAIN)?;
        baseline::write_kit(root)?;
        let tests = PlainTests::of_expected_values(&testbed.printed_cases(exercise)?)?;
        Ok(Some(Self { folder, tests }))
    }

    /// Saves the code, and times the verdict.
    pub fn run(&self, code: &str) -> Result<Finished> {
        let root = self.folder.path();
        let text = [code, MAIN, &self.tests.module].concat();
        files::write(&root.join("exercises/measured.rs"), text)?;
        process::run(process::command("rustlings", root).args(["run", "measured"]))
    }
}
