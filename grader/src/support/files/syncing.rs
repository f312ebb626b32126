//! Waits until files and folders have reached the disk, so that a power cut cannot undo them.
//!
//! A file's content and its name are stored apart. Syncing the file saves the content, and syncing
//! its folder saves the name.

use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A sync waits for the disk and needs no core. A file system serves all syncs that are waiting
/// with one flush, so hundreds of files take little longer than a few.
const SYNCS_AT_ONCE: usize = 32;

/// Saves the content of files that were written without a sync.
pub fn sync_files(paths: &[PathBuf]) -> Result<()> {
    at_once(paths, |path| {
        // Windows syncs only a file that is open for writing.
        let file = File::options().write(true).open(path);
        file.and_then(|file| sync(&file))
            .with_context(|| format!("cannot write {}", path.display()))
    })
}

pub fn sync_folders(folders: &[PathBuf]) -> Result<()> {
    at_once(folders, sync_folder)
}

/// Saves the names in a folder, after files were added to it, renamed or removed.
pub fn sync_folder(folder: &Path) -> Result<()> {
    // Windows has no such step, and keeps names in its file system's journal.
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(folder).and_then(|folder| sync(&folder)) {
        // A drop box can be written to, but not opened.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(()),
        result => result.with_context(|| format!("cannot write in {}", folder.display())),
    }
}

/// Syncs an open file or folder. Some network drives and virtual machines' shared folders cannot,
/// and work must still be saved there.
pub(super) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    // The standard library has no kind for what macOS answers.
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) {
        return true;
    }
    matches!(
        error.kind(),
        ErrorKind::Unsupported | ErrorKind::InvalidInput
    )
}

fn at_once(paths: &[PathBuf], sync_one: fn(&Path) -> Result<()>) -> Result<()> {
    let sync_each = move |share: &[PathBuf]| share.iter().try_for_each(|path| sync_one(path));
    let share_size = paths.len().div_ceil(SYNCS_AT_ONCE).max(1);
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for share in paths.chunks(share_size) {
            match std::thread::Builder::new().spawn_scoped(scope, move || sync_each(share)) {
                Ok(thread) => threads.push(thread),
                // A container may allow only a few threads.
                Err(_) => sync_each(share)?,
            }
        }
        threads.into_iter().try_for_each(|thread| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}
