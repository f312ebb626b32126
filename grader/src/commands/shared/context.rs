//! What commands start from: the course, and how far the student is in it.

use crate::checking::{Checker, Work};
use crate::commands::say;
use crate::course::handout::ready;
use crate::course::{Course, ExerciseId};
use crate::judge::verdict::ExerciseStatus;
use crate::support::words::printable;
use anyhow::{Context as _, Result};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Once;

/// The options that every command has.
#[derive(clap::Args)]
pub struct Context {
    /// The course's folder [default: the one that you are in]
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl Context {
    pub fn course(&self) -> Result<Course> {
        // The warning comes first, as another grader may be why the course cannot be opened.
        warn_of_another_grader(&self.root()?);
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

/// Warns once if the handout came with another grader. That is no error, as a newer grader reads
/// older handouts.
///
/// `build.rs` gives the grader's source an id, which a handout keeps in `grader/source-id`, so the
/// comparison reads only that one line.
fn warn_of_another_grader(root: &Path) {
    static WARNED: Once = Once::new();
    if ready::came_with_another(root) {
        let here = std::env::current_dir().unwrap_or_default();
        let warning = format!(
            "Warning: this is not the grader that came with this handout, so its results may differ.\n\
             To install that one: {}",
            ready::install_command(root, &here)
        );
        // A reader that has gone is no error.
        WARNED.call_once(|| drop(writeln!(std::io::stderr(), "{}", printable(&warning))));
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

/// Tells whether the student's code passes. If it does not, this says that `reward` has to wait.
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
