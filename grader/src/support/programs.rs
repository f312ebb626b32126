//! Finding other programs.

use std::env;
use std::path::{Path, PathBuf};

/// A bare name is looked for in the folders of `PATH`.
pub fn on_path(name: &Path) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let found = match name.components().count() {
        1 => env::split_paths(&path)
            .map(|folder| folder.join(name))
            .find(|file| file.is_file())?,
        _ => name.is_file().then(|| name.to_owned())?,
    };
    std::path::absolute(found).ok()
}
