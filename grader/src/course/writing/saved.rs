//! Copies of work that is about to be replaced. They lie outside `target`, so that `cargo clean`
//! does not reach them.

use crate::course::root::Course;
use crate::support::files;
use crate::support::staging::Staging;
use anyhow::{Context, Result};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = ".saved";

/// A new, numbered folder for the copies that one command makes.
pub fn new_folder(course: &Course) -> Result<PathBuf> {
    new_folder_in(&course.root)
}

fn new_folder_in(root: &Path) -> Result<PathBuf> {
    let parent = root.join(FOLDER);
    files::create_folder(&parent)?;
    let numbers = files::list(&parent)?
        .into_iter()
        .filter_map(|path| files::name_of(&path).parse::<u64>().ok());
    let mut number = numbers.max().unwrap_or(0);
    loop {
        number += 1;
        let folder = parent.join(number.to_string());
        match fs::create_dir(&folder) {
            Ok(()) => {
                files::sync_folders(&[parent, root.to_owned()])?;
                return Ok(folder);
            }
            // Another command was quicker.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => {
                return Err(error).context(format!("cannot write in {}", parent.display()));
            }
        }
    }
}

/// Copies those of the course's files that exist into one new folder, under the same paths.
pub fn keep_all<'a>(
    course: &Course,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<Option<PathBuf>> {
    keep_all_in(&course.root, names)
}

pub(crate) fn keep_all_in<'a>(
    root: &Path,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<Option<PathBuf>> {
    let mut names: Vec<&String> = names.into_iter().collect();
    names.retain(|name| root.join(name).is_file());
    if names.is_empty() {
        return Ok(None);
    }
    let folder = new_folder_in(root)?;
    for name in names {
        files::write(&folder.join(name), files::read(&root.join(name))?)?;
    }
    Ok(Some(folder))
}

/// Writes a file, which may lie outside the course. If it held something else, says where the copy
/// of that is.
pub fn replace(course: &Course, path: &Path, content: &[u8]) -> Result<Option<PathBuf>> {
    let mut copy = None;
    if path.exists() {
        let old = files::read(path).context("cannot keep a copy of the file that is there")?;
        if old == content {
            return Ok(None);
        }
        let place = new_folder(course)?.join(&*files::name_of(path));
        files::write(copy.insert(place), old)?;
    }
    match Staging::open(&course.cache()) {
        Ok(staging) => staging.put(path, content)?,
        // Work can be handed in from a course that cannot be written to.
        Err(_) => files::write(path, content)?,
    }
    Ok(copy)
}
