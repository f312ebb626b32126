//! Where the files go.

use crate::course::Course;
use crate::course::handout::inventory::Inventory;
use crate::course::writing::saved;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// The path that is given, or else `name` among the course's build products.
pub fn place(course: &Course, given: Option<&Path>, name: &str) -> PathBuf {
    given.map_or_else(|| course.root.join("target/ci").join(name), Path::to_owned)
}

pub fn is_handout(folder: &Path) -> bool {
    !Inventory::read(folder).is_empty()
}

/// Writes a file. If it held something else, says where the copy of that is.
pub fn put(course: &Course, path: &Path, content: &[u8]) -> Result<Option<PathBuf>> {
    let shown = path.display();
    ensure!(
        path.is_file() || !path.exists(),
        "{shown} is in the way, and is no file; move it, or name another place with --out"
    );
    saved::replace(course, path, content)
}
