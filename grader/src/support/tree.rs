//! Sets of files that are put together in memory, and written only when all are ready.

use super::files;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use zip::{ZipWriter, write::SimpleFileOptions};

/// The content of files by their paths, which have forward slashes.
pub type Tree = BTreeMap<String, Vec<u8>>;

pub fn of_texts<'a>(texts: impl IntoIterator<Item = (&'a str, String)>) -> Tree {
    texts
        .into_iter()
        .map(|(name, text)| (name.into(), text.into()))
        .collect()
}

/// Puts `folder` before each path.
pub fn in_folder(folder: &str, files: BTreeMap<String, impl Into<Vec<u8>>>) -> Tree {
    files
        .into_iter()
        .map(|(name, content)| (format!("{folder}/{name}"), content.into()))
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

/// The paths from `root` of the files in one of its folders. A folder that is absent has none.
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

/// Keeps the texts that `folder` lacks, or has with more than their line ends changed.
pub fn differing(folder: &Path, mut texts: Tree) -> Tree {
    texts.retain(|name, wanted| {
        match (files::read_text(&folder.join(name)), files::decode(wanted)) {
            (Ok(present), Ok(wanted)) => present != wanted,
            _ => true,
        }
    });
    texts
}

/// Writes those of a few files that have changed, each as [`files::write`] does.
pub fn write(folder: &Path, tree: &Tree) -> Result<()> {
    for (name, content) in tree {
        files::write_if_changed(&folder.join(name), content)?;
    }
    Ok(())
}

/// Writes those of the files that have changed into a folder that can be made again.
pub fn write_unsynced(folder: &Path, tree: &Tree) -> Result<()> {
    for (name, content) in tree {
        files::write_unsynced_if_changed(&folder.join(name), content)?;
    }
    Ok(())
}

/// Writes a new folder that nothing uses yet, and that the caller removes after an error. The files
/// are synced together at the end, so this is quick for hundreds of them.
pub fn write_aside(folder: &Path, tree: &Tree) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut paths = Vec::new();
    for (name, content) in tree {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, content)?;
        paths.push(path);
    }
    files::sync_files(&paths)
}

/// Syncs each folder on the way to these files, from the one above `root` downwards. Call this
/// after the files were moved there, or removed.
pub fn sync_folders<'a>(root: &Path, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let root = files::resolved(root)?;
    let mut folders: BTreeSet<PathBuf> = root.parent().map(Path::to_owned).into_iter().collect();
    for name in names {
        let above = Path::new(name).ancestors().skip(1);
        folders.extend(above.map(|folder| root.join(folder)));
    }
    let present: Vec<PathBuf> = folders.into_iter().filter(|path| path.is_dir()).collect();
    files::sync_folders(&present)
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
pub fn remove_empty_folders(root: &Path, file: &Path) {
    for above in file.ancestors().skip(1) {
        if above == root || (fs::remove_dir(above).is_err() && above.exists()) {
            break;
        }
    }
}

/// A zip file of the tree, in which scripts may be run.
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
