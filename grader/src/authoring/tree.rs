//! Files that are put together in memory, and written only when all are ready.

use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::{ZipWriter, write::SimpleFileOptions};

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

pub fn zipped(tree: &Tree) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in tree {
        let is_script = content.starts_with(b"#!/");
        let mode = if is_script { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}
