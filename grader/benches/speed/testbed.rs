//! The course that is measured, and temporary copies of it.

use crate::checking::Checker;
use crate::course::ExerciseId;
use crate::course::exercise::Exercise;
use crate::course::rust::sources::{LIB, Sources};
use crate::process::{self, Finished};
use crate::reports::Report;
use crate::settings::Settings;
use crate::support::files;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// The exercise that the single-exercise rows work on, and the function that they edit.
pub const EXERCISE: &str = "07";
pub const FUNCTION: &str = "grid_valid";

const MAX_FILES: usize = 10_000;

pub struct Testbed<'a> {
    pub settings: &'a Settings,
    pub checker: Checker<'a>,
}

impl Testbed<'_> {
    pub fn load(&self, selection: &str) -> Result<Vec<Exercise>> {
        let steps = self.checker.course.select(&[selection.into()])?;
        self.checker.load(&steps)
    }

    pub fn exercise(&self) -> Result<Exercise> {
        Ok(self.load(EXERCISE)?.remove(0))
    }

    pub fn solution(&self, step: &ExerciseId) -> Result<String> {
        lib_of(&self.checker.course.solution(step)?)
    }

    /// With an empty cache.
    pub fn copy(&self) -> Result<CourseCopy> {
        CourseCopy::new(&self.checker.course.root, self.settings)
    }
}

pub fn lib_of(sources: &Sources) -> Result<String> {
    sources
        .text(LIB)
        .with_context(|| format!("{LIB} is missing"))
}

/// Where an exercise's code lies in a course, a submission or the baseline's workspace.
pub fn lib_path(root: &Path, step: &ExerciseId) -> PathBuf {
    root.join(step.exercise_folder()).join(LIB)
}

pub struct CourseCopy {
    folder: TempDir,
    grader: PathBuf,
}

impl CourseCopy {
    pub fn new(original: &Path, settings: &Settings) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut paths = vec![original.join("Cargo.toml"), original.join("Cargo.lock")];
        for part in ["exercises", "fixtures", "solutions"] {
            paths.extend(files::walk(&original.join(part), MAX_FILES)?);
        }
        for path in paths {
            let copy = folder.path().join(path.strip_prefix(original)?);
            files::write(&copy, std::fs::read(&path)?)?;
        }
        let grader = settings.grader.clone();
        Ok(Self { folder, grader })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn grader(&self) -> Command {
        process::command(&self.grader, self.root())
    }

    pub fn save(&self, step: &ExerciseId, code: &str) -> Result<()> {
        files::write(&lib_path(self.root(), step), code)
    }

    pub fn check(&self, step: &ExerciseId) -> Result<Finished> {
        process::run(self.grader().args(["check", &step.id, "--no-locate"]))
    }

    /// The verdict on the code as it is now, with each hidden case listed.
    pub fn report(&self, step: &ExerciseId) -> Result<Report> {
        let run = process::run(self.grader().args([
            "check",
            &step.id,
            "--no-locate",
            "--reveal",
            "--format",
            "json",
        ]))?;
        run.require(matches!(run.code, Some(0 | 1)), "give a verdict")?;
        Ok(serde_json::from_str(&run.stdout)?)
    }
}
