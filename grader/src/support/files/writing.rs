//! Replaces files whole or not at all, and makes and removes folders.
//!
//! The content goes to a new file beside the old one, which is then renamed over it. That alone
//! survives a kill. To survive a power cut, the new file is also synced before the rename, and its
//! folder after it, which takes some milliseconds.
//!
//! `tempfile` names the new file, and removes it on an error. `atomic-write-file` does not fit: it
//! replaces a link instead of writing through it, and it cannot leave the syncs out.

use super::syncing::{sync, sync_folder};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// Starts the name of a file that is still being written.
pub const UNFINISHED_PREFIX: &str = ".new";

/// What a write must survive.
#[derive(Clone, Copy, PartialEq)]
enum Survives {
    Kill,
    PowerCut,
}

/// Writes a file and makes its folder. Both are on the disk when this returns.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_from(path, content.as_ref())
}

/// Does what [`write`] does, for content that is too large to hold.
pub fn write_from(path: &Path, mut content: impl Read) -> Result<()> {
    replace(path, &mut content, Survives::PowerCut)
}

/// Does what [`write`] does, unless the file already has this content.
pub fn write_if_changed(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    if has_content(path, content.as_ref()) {
        return Ok(());
    }
    write(path, content)
}

/// Writes a file that can be made again, and makes its folder. This does not wait for the disk, so
/// a power cut may leave the file empty.
pub fn write_unsynced(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_unsynced_from(path, content.as_ref())
}

/// Does what [`write_unsynced`] does, for content that is too large to hold.
pub fn write_unsynced_from(path: &Path, mut content: impl Read) -> Result<()> {
    replace(path, &mut content, Survives::Kill)
}

/// Does what [`write_unsynced`] does, unless the file already has this content.
pub fn write_unsynced_if_changed(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    if has_content(path, content.as_ref()) {
        return Ok(());
    }
    write_unsynced(path, content)
}

fn has_content(path: &Path, content: &[u8]) -> bool {
    fs::read(path).is_ok_and(|present| present == content)
}

fn replace(path: &Path, content: &mut dyn Read, survives: Survives) -> Result<()> {
    write_and_rename(path, content, survives)
        .with_context(|| format!("cannot write {}", path.display()))
}

fn write_and_rename(path: &Path, content: &mut dyn Read, survives: Survives) -> Result<()> {
    // Writing through a link keeps the link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().context("it has no folder")?;
    let new_folders = folder.ancestors().take_while(|above| !above.exists());
    let new_folder_count = new_folders.count();
    fs::create_dir_all(folder)?;

    // `tempfile` would make a file that only its owner can read.
    let mut unfinished = tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    io::copy(content, unfinished.as_file_mut())?;
    if let Ok(old) = fs::metadata(&path) {
        unfinished.as_file().set_permissions(old.permissions())?;
    }
    if survives == Survives::PowerCut {
        sync(unfinished.as_file())?;
    }

    // Unlike `persist`, on Windows this can replace a file that is being read.
    fs::rename(unfinished.path(), &path)?;
    unfinished.disable_cleanup(true);
    if survives == Survives::PowerCut {
        // The name of each new folder is stored in the one above it.
        for changed in folder.ancestors().take(1 + new_folder_count) {
            sync_folder(changed)?;
        }
    }
    Ok(())
}

/// Waits until no other process holds this lock file, and holds it until the result is dropped.
pub fn lock(path: &Path) -> Result<File> {
    if let Some(folder) = path.parent() {
        create_folder(folder)?;
    }
    let locked = File::create(path).and_then(|file| file.lock().map(|()| file));
    locked.with_context(|| format!("cannot lock {}", path.display()))
}

pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// Removes a folder with all that it holds, if it is there.
pub fn remove_folder(path: &Path) -> Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// Makes a folder inside `parent`, which is removed when it is dropped.
pub fn temporary_folder(parent: &Path) -> Result<tempfile::TempDir> {
    create_folder(parent)?;
    tempfile::tempdir_in(parent).with_context(|| format!("cannot write in {}", parent.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct FailingSource;

    impl Read for FailingSource {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the source broke off"))
        }
    }

    #[test]
    fn a_write_that_fails_midway_leaves_only_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("marks.csv");
        write(&path, "old").unwrap();
        assert!(write_from(&path, b"new".chain(FailingSource)).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_and_the_permissions_stay() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new/folder/file");
        let link = folder.path().join("link");
        write(&file, "old").unwrap();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o750)).unwrap();
        symlink(&file, &link).unwrap();

        write(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    }
}
