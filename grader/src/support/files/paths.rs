//! Works out paths: where one leads, how it is shown, and where a program lies.

use anyhow::Result;
use std::borrow::Cow;
use std::env;
use std::path::{Component, Path, PathBuf};

/// Where a path leads, without links and `..`, even if its end does not exist yet.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        if real.has_root() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}

pub fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Spells `path` as it is seen from `base`, with forward slashes.
pub fn relative(path: &Path, base: &Path) -> String {
    let path = path.strip_prefix(base).unwrap_or(path).to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

/// Finds a program, with or without `.exe`. A bare name is looked for in the folders of `PATH`.
pub fn on_path(name: &Path) -> Option<PathBuf> {
    let is_bare = name.components().count() == 1;
    let program = if is_bare {
        let folders = env::var_os("PATH").unwrap_or_default();
        env::split_paths(&folders).find_map(|folder| program_at(folder.join(name)))?
    } else {
        program_at(name.to_owned())?
    };
    std::path::absolute(program).ok()
}

fn program_at(path: PathBuf) -> Option<PathBuf> {
    let with_suffix = path.with_added_extension(env::consts::EXE_EXTENSION);
    [with_suffix, path].into_iter().find(|file| file.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_does_not_exist_yet_is_resolved() {
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().canonicalize().unwrap();
        let path = folder.path().join("absent/../new/file");
        assert_eq!(resolved(&path).unwrap(), real.join("new").join("file"));
    }
}
