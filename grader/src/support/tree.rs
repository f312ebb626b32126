//! Files that are put together in memory, and written only when all are ready.

use super::files;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::{ZipWriter, write::SimpleFileOptions};

/// Content by path, with forward slashes.
pub type Tree = BTreeMap<String, Vec<u8>>;

pub fn of_texts<'a>(texts: impl IntoIterator<Item = (&'a str, String)>) -> Tree {
    texts
        .into_iter()
        .map(|(name, text)| (name.into(), text.into()))
        .collect()
}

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

/// The files in a folder of `root`, by their paths from `root`. One that is not there has none.
pub fn names_in(root: &Path, folder: &str, limit: usize) -> Result<Vec<String>> {
    let folder = root.join(folder);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let paths = files::walk(&folder, limit)?;
    Ok(paths
        .iter()
        .map(|path| files::relative(path, root))
        .collect())
}

/// Those of these texts that `folder` lacks, or has with more than its line ends changed.
pub fn differing(folder: &Path, mut texts: Tree) -> Tree {
    texts.retain(|name, text| {
        let is_same = |now: String| files::decode(text).is_ok_and(|text| now == text);
        !files::read_text(&folder.join(name)).is_ok_and(is_same)
    });
    texts
}

pub fn write(folder: &Path, tree: &Tree) -> Result<()> {
    tree.iter().try_for_each(|(name, content)| {
        files::write_if_changed(&folder.join(name), content).map(drop)
    })
}

/// Removes files, and the folders that this leaves empty.
pub fn remove<'a>(folder: &Path, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let paths = names.into_iter().map(|name| folder.join(name));
    for path in paths.filter(|path| path.is_file()) {
        files::remove(&path)?;
        remove_empty_folders(folder, &path);
    }
    Ok(())
}

/// Removes the empty folders between `root` and a file that is gone.
pub(crate) fn remove_empty_folders(root: &Path, file: &Path) {
    for above in file.ancestors().skip(1) {
        if above == root || (fs::remove_dir(above).is_err() && above.exists()) {
            break;
        }
    }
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
