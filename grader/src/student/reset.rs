//! Puts an exercise's stub back.

use crate::authoring::{handout, saved, stubs, tree};
use crate::course::Course;
use crate::course::step::Step;
use crate::support::files;
use anyhow::Result;
use std::path::PathBuf;

/// Work that is past the limits of a check must still be resettable.
const MAX_FILES: usize = 10_000;

pub enum Reset {
    NothingToDo,
    /// With the folder that holds the exercise's old files, if it had any to replace.
    Done(Option<PathBuf>),
}

pub fn reset(course: &Course, step: &Step) -> Result<Reset> {
    let (root, folder) = (&course.root, step.exercise_folder());
    let stub = stubs::exercise_files(course, step)?;
    let sources = root.join(&folder).join("src");
    let mut own = Vec::new();
    if sources.is_dir() {
        let paths = files::walk(&sources, MAX_FILES)?;
        own.extend(paths.iter().map(|path| files::relative(path, root)));
        own.retain(|name| name.ends_with(".rs") && !stub.contains_key(name));
    }
    let mut changed = stub;
    changed.retain(|name, content| {
        !files::read_text(&root.join(name)).is_ok_and(|now| now.as_bytes() == content)
    });
    if changed.is_empty() && own.is_empty() {
        return Ok(Reset::NothingToDo);
    }
    let copies = save(course, changed.keys().chain(&own))?;
    tree::write(root, &changed)?;
    handout::remove_dropped(root, own.iter())?;
    Ok(Reset::Done(copies.map(|copies| copies.join(folder))))
}

/// Copies those of these files that exist into one new folder.
pub(super) fn save<'a>(
    course: &Course,
    names: impl Iterator<Item = &'a String>,
) -> Result<Option<PathBuf>> {
    let paths = names.map(|name| course.root.join(name));
    let paths: Vec<PathBuf> = paths.filter(|path| path.is_file()).collect();
    if paths.is_empty() {
        return Ok(None);
    }
    let folder = saved::new_folder(course)?;
    for path in paths {
        saved::keep_in(course, &folder, &path)?;
    }
    Ok(Some(folder))
}
