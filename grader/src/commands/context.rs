//! What commands start from: the course, and how far the student is in it.

use super::say;
use crate::course::Course;
use crate::course::step::Step;
use crate::judge::verdict::ExerciseStatus;
use crate::marking::{Marker, Work};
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
    pub(super) fn root(&self) -> Result<PathBuf> {
        Course::find_root(self.start())
    }

    fn start(&self) -> &Path {
        self.course.as_deref().unwrap_or(".".as_ref())
    }
}

/// The exercise that a word names, or else the first that does not pass.
pub fn chosen_or_current(course: &Course, word: Option<&str>) -> Result<Step> {
    match word {
        Some(word) => course.select_one(word),
        None => Marker::new(course, None)?
            .current_step(Work::Student)?
            .context("every exercise passes; name the one that you mean"),
    }
}

/// Whether the student's code passes. If not, says that `reward` has to wait.
pub fn has_earned(marker: &Marker, step: &Step, reward: &str) -> Result<bool> {
    let passed = marker.summary(step, Work::Student)?.status == ExerciseStatus::Passed;
    if !passed {
        let id = &step.id;
        say(format!(
            "{reward} is shown once {step} passes.\n\
             `grader check {id}` shows what is left, and `grader hint {id}` helps."
        ))?;
    }
    Ok(passed)
}
