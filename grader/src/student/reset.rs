//! Puts an exercise's stub back.

use crate::course::writing::{saved, stubs};
use crate::course::{Course, ExerciseId};
use crate::support::tree;
use anyhow::Result;
use std::path::PathBuf;

/// Work that is past the limits of a check must still be resettable.
const MAX_FILES: usize = 10_000;

pub enum Reset {
    NothingToDo,
    /// With the folder that holds the exercise's old files, if it had any to replace.
    Done(Option<PathBuf>),
}

pub fn reset(course: &Course, id: &ExerciseId) -> Result<Reset> {
    let (root, folder) = (&course.root, id.exercise_folder());
    let stub = stubs::exercise_files(course, id)?;
    let mut added = tree::names_in(root, &format!("{folder}/src"), MAX_FILES)?;
    added.retain(|name| name.ends_with(".rs") && !stub.contains_key(name));
    let changed = tree::differing(root, stub);
    if changed.is_empty() && added.is_empty() {
        return Ok(Reset::NothingToDo);
    }
    let copies = saved::keep_all(course, changed.keys().chain(&added))?;
    tree::write(root, &changed)?;
    tree::remove(root, &added)?;
    Ok(Reset::Done(copies.map(|copies| copies.join(folder))))
}
