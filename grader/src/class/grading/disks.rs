//! The disks that grading writes on. On a full one right code can fail.

use crate::checking::Checker;
use crate::confine;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

pub const MIN_FREE_MB: u64 = 128;
const MIB: u64 = 1024 * 1024;

pub struct Disks {
    folders: Vec<PathBuf>,
    min_free_mb: u64,
}

impl Disks {
    /// `checker` must be confined by now, if it is going to be.
    pub fn new(checker: &Checker, results_folder: &Path, min_free_mb: u64) -> Self {
        let mut folders = vec![results_folder.to_owned(), checker.course.cache()];
        folders.extend(
            checker
                .runner
                .confinement()
                .other_user
                .then(std::env::temp_dir),
        );
        Self {
            folders,
            min_free_mb,
        }
    }

    pub fn check_room(&self) -> Result<()> {
        for folder in &self.folders {
            let free_bytes = confine::free_bytes(folder);
            ensure!(
                free_bytes.is_none_or(|bytes| bytes / MIB >= self.min_free_mb),
                "the disk that holds {} has less than {} MiB free",
                folder.display(),
                self.min_free_mb
            );
        }
        Ok(())
    }
}
