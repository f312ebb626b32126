//! Finished builds, each in a folder named by all that went into it.

use crate::confine::{Cell, Sandbox};
use crate::support::{digest::Digest, files};
use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const RECORD: &str = "record.json";

pub struct Store {
    pub root: PathBuf,
    /// If there is one, everything that is built or run for this store is confined.
    pub sandbox: Option<Arc<Sandbox>>,
}

/// A folder that is kept between builds, for the compiler's incremental cache. Only its holder
/// works in it.
pub struct Workplace {
    pub path: PathBuf,
    _lock: File,
}

impl Store {
    pub fn folder(&self, key: Digest) -> PathBuf {
        self.root.join("builds").join(key.to_string())
    }

    /// The record stored under `key`. If there is none that is still `valid`, `make` fills an
    /// empty folder and returns one. It must not use the store itself.
    pub fn get_or_make<R: Serialize + DeserializeOwned>(
        &self,
        key: Digest,
        valid: impl Fn(&R) -> bool,
        make: impl FnOnce(&Path) -> Result<R>,
    ) -> Result<R> {
        let folder = self.folder(key);
        let stored = || files::recall(&folder.join(RECORD)).filter(&valid);
        if let Some(record) = stored() {
            return Ok(record);
        }
        let lock = self.lock_file(&key.to_string()[..2])?;
        lock.lock().context("cannot lock the build cache")?;
        if let Some(record) = stored() {
            return Ok(record);
        }
        // The record is written last, so a folder without one is what a killed build left.
        if folder.exists() {
            fs::remove_dir_all(&folder)
                .with_context(|| format!("cannot remove {}", folder.display()))?;
        }
        files::create_folder(&folder)?;
        let record = make(&folder)?;
        files::write(&folder.join(RECORD), serde_json::to_vec(&record)?)?;
        Ok(record)
    }

    /// The workplace of this name, unless another build holds it.
    pub fn workplace(&self, name: &str) -> Result<Option<Workplace>> {
        let (lock, path) = (self.lock_file(name)?, self.root.join("work").join(name));
        Ok(lock
            .try_lock()
            .is_ok()
            .then_some(Workplace { path, _lock: lock }))
    }

    pub fn cell(&self) -> Result<Cell> {
        Cell::new(self.sandbox.as_ref(), &self.root.join("tmp"))
    }

    pub fn temporary_folder(&self) -> Result<tempfile::TempDir> {
        files::temporary_folder(&self.root.join("tmp"))
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let folder = self.root.join("locks");
        files::create_folder(&folder)?;
        // Not truncated: on Windows a lock may forbid that.
        (File::options().write(true).create(true).truncate(false))
            .open(folder.join(name))
            .with_context(|| format!("cannot write in {}", folder.display()))
    }
}
