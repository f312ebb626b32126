//! A place in the course's cache where files are written before they move to where they belong.
//! So a command that is killed, or runs out of room, leaves no partial file among anyone's own.

use super::files;
use anyhow::Result;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub struct Staging {
    folder: PathBuf,
    /// Whoever holds the lock knows that all in the folder was left by a command that is gone.
    _lock: File,
}

impl Staging {
    /// Waits until no other command uses the place, and empties it.
    pub fn open(cache: &Path) -> Result<Self> {
        let lock = files::lock(&cache.join("staging.lock"))?;
        let folder = cache.join("staging");
        files::remove_folder(&folder)?;
        files::create_folder(&folder)?;
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes one file, whole or not at all. It is on the disk when this returns.
    pub fn put(&self, path: &Path, content: &[u8]) -> Result<()> {
        let path = std::path::absolute(path)?;
        let staged = self.path("file");
        let is_staged = || {
            fs::write(&staged, content).is_ok()
                && files::sync_files(std::slice::from_ref(&staged)).is_ok()
        };
        match path.parent() {
            Some(folder) if folder.is_dir() && is_staged() => {
                move_into_place(&staged, &path, content)?;
                files::sync_folder(folder)
            }
            _ => files::write(&path, content),
        }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // If this fails, the next command tries again.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Gives `path` the file at `staged`, which holds `content` and is synced. As with
/// [`files::write`], a link and the permissions stay. The caller syncs the folder of `path`.
pub fn move_into_place(staged: &Path, path: &Path, content: &[u8]) -> Result<()> {
    let rename = || {
        if let Ok(old) = fs::metadata(path) {
            fs::set_permissions(staged, old.permissions())?;
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        fs::rename(staged, path)
    };
    // A rename would replace a link, and cannot reach another disk.
    if path.is_symlink() || rename().is_err() {
        files::write(path, content)?;
    }
    Ok(())
}
