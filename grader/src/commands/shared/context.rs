//! What commands start from: the course, and how far the student is in it.

use crate::checking::{Checker, Work};
use crate::commands::say;
use crate::course::{Course, ExerciseId};
use crate::judge::verdict::ExerciseStatus;
use anyhow::{Context as _, Result};
use std::path::{Path, PathBuf};

/// The options that every command has.
#[derive(clap::Args)]
pub struct Context {
    /// The course's folder [default: the one that you are in]
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl Context {
    pub fn course(&self) -> Result<Course> {
        Course::find(self.start())
    }

    /// The course's folder, for commands that mend a course that cannot be opened.
    pub(crate) fn root(&self) -> Result<PathBuf> {
        Course::find_root(self.start())
    }

    fn start(&self) -> &Path {
        self.course.as_deref().unwrap_or(".".as_ref())
    }
}

/// The exercise that a word names, or else the first that does not pass.
pub fn chosen_or_current(course: &Course, word: Option<&str>) -> Result<ExerciseId> {
    match word {
        Some(word) => course.select_one(word),
        None => Checker::new(course, None)?
            .current_exercise(Work::Student)?
            .context("every exercise passes; name the one that you mean"),
    }
}

/// Whether the student's code passes. If not, says that `reward` has to wait.
pub fn has_earned(checker: &Checker, id: &ExerciseId, reward: &str) -> Result<bool> {
    let passed = checker.summary(id, Work::Student)?.status == ExerciseStatus::Passed;
    if !passed {
        let digits = id.digits();
        say(format!(
            "{reward} is shown once {id} passes.\n\
             `grader check {digits}` shows what is left, and `grader hint {digits}` helps."
        ))?;
    }
    Ok(passed)
}
