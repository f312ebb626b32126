//! Files that are put together in memory, and written only when all are ready.

use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::Path;

/// Content by path, with forward slashes.
pub type Tree = BTreeMap<String, Vec<u8>>;

pub fn in_folder(folder: &str, files: Tree) -> Tree {
    files
        .into_iter()
        .map(|(name, content)| (format!("{folder}/{name}"), content))
        .collect()
}

/// Whether a folder is absent, or holds nothing but a Git repository's own data.
pub fn is_vacant(folder: &Path) -> Result<bool> {
    if !folder.exists() {
        return Ok(true);
    }
    ensure!(
        folder.is_dir(),
        "{} is a file; name a new folder",
        folder.display()
    );
    let mut entries = folder
        .read_dir()
        .with_context(|| format!("cannot list {}", folder.display()))?;
    Ok(entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git")))
}

pub fn write(folder: &Path, tree: &Tree) -> Result<()> {
    tree.iter().try_for_each(|(name, content)| {
        files::write_if_changed(&folder.join(name), content).map(drop)
    })
}
