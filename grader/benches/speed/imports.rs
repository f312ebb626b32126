//! A new course, into which crates are imported.

use crate::course::LIB;
use crate::files;
use crate::process::{self, Finished};
use crate::testbed::Testbed;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// The course is `course` in its folder, with room beside it.
pub struct Imports<'a> {
    folder: TempDir,
    grader: &'a Path,
}

pub struct Imported {
    pub original: PathBuf,
    /// The name of the new exercise, such as `02_leap`.
    pub folder_name: String,
}

impl<'a> Imports<'a> {
    pub fn new(testbed: &'a Testbed) -> Result<Self> {
        let imports = Self {
            folder: tempfile::tempdir()?,
            grader: &testbed.settings.grader,
        };
        imports.run("", &["init", "course"])?.exited(0)?;
        Ok(imports)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn run(&self, place: &str, arguments: &[&str]) -> Result<Finished> {
        process::run(process::command(self.grader, &self.path(place)).args(arguments))
    }

    pub fn import(&self, original: &Path) -> Result<Imported> {
        let before = files::list(&self.path("course/exercises"))?;
        let path = original.to_string_lossy();
        self.run("course", &["import", &path])?.exited(0)?;
        let mut now = files::list(&self.path("course/exercises"))?.into_iter();
        let added = now.find(|path| !before.contains(path));
        Ok(Imported {
            original: original.into(),
            folder_name: files::name_of(&added.context("nothing was added")?),
        })
    }
}

impl Imported {
    /// Reads a file of the original.
    pub fn read(&self, name: &str) -> Result<String> {
        files::read_text(&self.original.join(name))
    }

    pub fn lib_in(&self, root: &Path) -> PathBuf {
        root.join("exercises").join(&self.folder_name).join(LIB)
    }
}

/// Cargo builds without debug information, as for the other rows' baseline.
pub fn cargo_test(folder: &Path) -> Command {
    let mut command = process::command("cargo", folder);
    command.args(["test", "--config", "profile.dev.debug=false"]);
    command.args(["--", "--include-ignored"]);
    command
}
