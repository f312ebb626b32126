//! Puts an exercise's stub back, after keeping a copy of the work that it replaces.

use crate::course::writing::{saved, stubs};
use crate::course::{Course, ExerciseId};
use crate::support::tree;
use anyhow::Result;
use std::path::PathBuf;

/// This is far more than a check allows, as work that is too large to check must still be reset.
const MAX_FILES: usize = 10_000;

/// What a reset did.
pub enum ResetResult {
    NothingToDo,
    /// Files of the stub were gone, and nothing had to be replaced.
    MissingFilesRestored,
    WorkReplaced {
        /// The folder that holds the exercise's old files.
        saved_in: PathBuf,
    },
}

/// Removes the modules that the student has added, too. Their other files stay.
pub fn reset(course: &Course, id: &ExerciseId) -> Result<ResetResult> {
    let folder = id.exercise_folder();
    let stub = stubs::exercise_files(course, id)?;
    let mut added = tree::names_in(&course.root, &format!("{folder}/src"), MAX_FILES)?;
    added.retain(|name| name.ends_with(".rs") && !stub.contains_key(name));
    let changed = stubs::differing(course, stub);
    if changed.is_empty() && added.is_empty() {
        return Ok(ResetResult::NothingToDo);
    }
    let copies = saved::keep_all(course, changed.keys().chain(&added))?;
    tree::write(&course.root, &changed)?;
    tree::remove(&course.root, &added)?;
    Ok(match copies {
        Some(copies) => ResetResult::WorkReplaced {
            saved_in: copies.join(folder),
        },
        None => ResetResult::MissingFilesRestored,
    })
}
