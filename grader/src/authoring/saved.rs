//! Copies of work that is about to be replaced. They lie outside `target`, so that `cargo clean`
//! does not reach them.

use crate::course::Course;
use crate::support::files;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

pub const FOLDER: &str = ".saved";

/// A new, numbered folder for the copies that one command makes.
pub fn new_folder(course: &Course) -> Result<PathBuf> {
    let parent = course.root.join(FOLDER);
    files::create_folder(&parent)?;
    let numbers = files::list(&parent)?
        .into_iter()
        .filter_map(|path| files::name_of(&path).parse::<u64>().ok());
    let mut number = numbers.max().unwrap_or(0);
    loop {
        number += 1;
        let folder = parent.join(number.to_string());
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
            made => {
                return made
                    .map(|()| folder)
                    .with_context(|| format!("cannot write in {}", parent.display()));
            }
        }
    }
}

/// Copies a file of the course into `folder`, under the same path, and says where the copy is.
pub fn keep_in(course: &Course, folder: &Path, path: &Path) -> Result<PathBuf> {
    let copy = folder.join(path.strip_prefix(&course.root)?);
    let content = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    files::write(&copy, content)?;
    Ok(copy)
}

/// Copies one file of the course, and says where the copy is.
pub fn keep(course: &Course, path: &Path) -> Result<PathBuf> {
    keep_in(course, &new_folder(course)?, path)
}
