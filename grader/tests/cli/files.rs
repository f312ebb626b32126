//! Listing files.

use std::io;
use std::path::{Path, PathBuf};

/// The entries of a folder by name, without hidden ones.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// Every file under a folder, outside hidden folders and Cargo's builds.
pub fn walk(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in list(folder)? {
        let is_build = path.ends_with("target")
            && (path.join("CACHEDIR.TAG").is_file() || folder.join("Cargo.toml").is_file());
        if path.is_file() {
            files.push(path);
        } else if path.is_dir() && !is_build {
            files.extend(walk(&path)?);
        }
    }
    Ok(files)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap().to_string_lossy().into()
}

/// `path` as seen from `base`, with forward slashes.
pub fn relative(path: &Path, base: &Path) -> String {
    let path = path.strip_prefix(base).unwrap().to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}
