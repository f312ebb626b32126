//! A place in the course's cache to write files before they move to where they belong. So a
//! command that is killed, or runs out of room, leaves no partial file among anyone's own.

use super::files;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub struct Staging {
    folder: PathBuf,
    /// Whoever holds it knows that all in the folder was left by a command that is gone.
    _lock: File,
}

impl Staging {
    /// Waits until no other command uses it, and empties it.
    pub fn open(cache: &Path) -> Result<Self> {
        files::create_folder(cache)?;
        let path = cache.join("staging.lock");
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let _lock = lock.with_context(|| format!("cannot lock {}", path.display()))?;
        let folder = cache.join("staging");
        remove_folder(&folder)?;
        files::create_folder(&folder)?;
        Ok(Self { folder, _lock })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes one file, whole or not at all.
    pub fn put(&self, path: &Path, content: &[u8]) -> Result<()> {
        let staged = self.path("file");
        match fs::write(&staged, content) {
            Ok(()) => move_into_place(&staged, path, content),
            Err(_) => files::write(path, content),
        }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // The next command tries again.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Gives `path` the file at `staged`, which holds `content`.
pub fn move_into_place(staged: &Path, path: &Path, content: &[u8]) -> Result<()> {
    let rename = || {
        // As in `files::write`, a link and the permissions stay.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if let Ok(old) = fs::metadata(&path) {
            fs::set_permissions(staged, old.permissions())?;
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(staged, path)
    };
    // Nothing can be renamed to another disk.
    rename().or_else(|_| files::write(path, content))
}

pub fn remove_folder(path: &Path) -> Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", path.display())),
    }
}
