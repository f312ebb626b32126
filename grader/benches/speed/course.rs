//! The course that is measured, as its files show it, and temporary copies of it.

use crate::process::{self, Finished};
use crate::reports::{ExerciseReport, Report};
use crate::{edit, files};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub const LIB: &str = "src/lib.rs";

pub struct Course {
    pub root: PathBuf,
    pub exercises: Vec<Exercise>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exercise {
    /// The exercise's number, such as `07`.
    pub id: String,
    /// The name of its crate, such as `validation`.
    pub name: String,
    pub is_optimised: bool,
    /// The crates that it uses, itself or through earlier exercises.
    pub prerequisites: BTreeSet<String>,
}

/// An entry of a solution's `mistakes.toml`.
#[derive(Deserialize)]
pub struct Mistake {
    pub name: String,
    code: String,
}

impl Course {
    pub fn read(root: PathBuf) -> Result<Self> {
        let mut exercises: Vec<Exercise> = Vec::new();
        for folder in files::list(&root.join("exercises"))? {
            let folder_name = files::name_of(&folder);
            let Some((id, name)) = folder_name.split_once('_') else {
                continue;
            };
            let settings = root
                .join("fixtures")
                .join(&folder_name)
                .join("exercise.toml");
            let settings: toml::Table = files::read_text(&settings)?.parse()?;
            let manifest: toml::Table = files::read_text(&folder.join("Cargo.toml"))?.parse()?;
            let used = manifest.get("dependencies").and_then(toml::Value::as_table);
            let mut prerequisites: BTreeSet<String> =
                used.iter().flat_map(|used| used.keys()).cloned().collect();
            for earlier in exercises.iter().rev() {
                if prerequisites.contains(&earlier.name) {
                    prerequisites.extend(earlier.prerequisites.iter().cloned());
                }
            }
            exercises.push(Exercise {
                id: id.into(),
                name: name.into(),
                is_optimised: settings.get("optimize") == Some(&true.into()),
                prerequisites,
            });
        }
        Ok(Self { root, exercises })
    }

    /// The exercises of a selection such as `07`, `01-08` or `01,03-05`.
    pub fn select(&self, selection: &str) -> Result<Vec<Exercise>> {
        let mut chosen = self.exercises.clone();
        chosen.retain(|exercise| {
            selection.split(',').any(|part| {
                let (first, last) = part.split_once('-').unwrap_or((part, part));
                (first..=last).contains(&exercise.id.as_str())
            })
        });
        ensure!(!chosen.is_empty(), "`{selection}` names no exercise");
        Ok(chosen)
    }

    pub fn exercise(&self, id: &str) -> Result<Exercise> {
        Ok(self.select(id)?.remove(0))
    }

    /// The solution's `src/lib.rs`.
    pub fn solution(&self, exercise: &Exercise) -> Result<String> {
        files::read_text(&exercise.solution_folder(&self.root).join(LIB))
    }

    pub fn mistakes(&self, exercise: &Exercise) -> Result<Vec<Mistake>> {
        #[derive(Deserialize)]
        struct MistakeFile {
            mistake: Vec<Mistake>,
        }
        let path = exercise.solution_folder(&self.root).join("mistakes.toml");
        Ok(toml::from_str::<MistakeFile>(&files::read_text(&path)?)?.mistake)
    }

    /// The solution's `src/lib.rs`, with the mistake made.
    pub fn with_mistake(&self, exercise: &Exercise, mistake: &Mistake) -> Result<String> {
        Ok(edit::without_functions_of(&self.solution(exercise)?, &mistake.code)? + &mistake.code)
    }

    /// Puts the solution's code in place of the exercise's, in a copy or a handout at `root`.
    pub fn solve(&self, exercise: &Exercise, root: &Path) -> Result<()> {
        let solution = exercise.solution_folder(&self.root);
        files::copy_folder(&solution.join("src"), &exercise.folder(root).join("src"))
    }

    pub fn solve_all(&self, root: &Path) -> Result<()> {
        let mut exercises = self.exercises.iter();
        exercises.try_for_each(|exercise| self.solve(exercise, root))
    }
}

impl Exercise {
    /// The exercise's folder in a course, a submission or the baseline's workspace.
    pub fn folder(&self, root: &Path) -> PathBuf {
        root.join("exercises").join(self.to_string())
    }

    pub fn lib_path(&self, root: &Path) -> PathBuf {
        self.folder(root).join(LIB)
    }

    pub fn solution_folder(&self, root: &Path) -> PathBuf {
        root.join("solutions").join(self.to_string())
    }

    pub fn fixture_folder(&self, root: &Path) -> PathBuf {
        root.join("fixtures").join(self.to_string())
    }
}

/// The name of the exercise's folders, such as `07_validation`.
impl fmt::Display for Exercise {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}_{}", self.id, self.name)
    }
}

/// A temporary copy of the course, which starts with an empty cache.
pub struct CourseCopy {
    folder: TempDir,
    grader: PathBuf,
}

impl CourseCopy {
    pub fn new(course: &Course, grader: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        for name in ["Cargo.toml", "Cargo.lock"] {
            files::copy(&course.root.join(name), &folder.path().join(name))?;
        }
        for name in ["exercises", "fixtures", "solutions"] {
            files::copy_folder(&course.root.join(name), &folder.path().join(name))?;
        }
        let grader = grader.to_owned();
        Ok(Self { folder, grader })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn grader(&self) -> Command {
        process::command(&self.grader, self.root())
    }

    pub fn save(&self, exercise: &Exercise, code: &str) -> Result<()> {
        files::write(&exercise.lib_path(self.root()), code)
    }

    pub fn check(&self, exercise: &Exercise) -> Result<Finished> {
        process::run(self.grader().args(["check", &exercise.id, "--no-locate"]))
    }

    /// The verdict on the code as it is, with each hidden case listed.
    pub fn report(&self, exercise: &Exercise) -> Result<ExerciseReport> {
        let mut check = self.grader();
        check.args(["check", &exercise.id, "--no-locate"]);
        let run = process::run(check.args(["--reveal", "--format", "json"]))?;
        run.require(matches!(run.code, Some(0 | 1)), "give a verdict")?;
        let mut report: Report = serde_json::from_str(&run.stdout)?;
        report.exercises.pop().context("the report is empty")
    }
}
