//! Finished builds, each in a folder named by all that went into it.

pub(crate) mod integrity;
pub(crate) mod trimming;

use crate::confine::{Confinement, Sandbox, Scratch};
use crate::support::digest::Digest;
use crate::support::{cached, files};
use anyhow::{Context, Result};
use integrity::Intact;
use serde::{Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const RECORD: &str = "record.json";
pub(super) const BUILDS: &str = "builds";
pub(super) const WORKPLACES: &str = "work";
pub(super) const DERIVED: &str = "derived";
pub(super) const TEMPORARY: &str = "tmp";

pub struct Store {
    pub root: PathBuf,
    /// If there is one, everything that is built or run for this store is confined.
    pub sandbox: Option<Arc<Sandbox>>,
    /// Otherwise this confines the programs, and leaves the builds as they are.
    pub guard: Option<Arc<Sandbox>>,
}

/// A folder that is kept between builds, for the compiler's incremental cache. Only its holder
/// works in it.
pub struct Workplace {
    pub path: PathBuf,
    bytes_before: u64,
    _lock: File,
}

impl Store {
    pub fn folder(&self, key: Digest) -> PathBuf {
        self.root.join(BUILDS).join(key.to_string())
    }

    /// The record stored under `key`. If there is none that is intact and still `valid`, `make`
    /// fills an empty folder, which then becomes the key's, and returns one. It must not use the
    /// store itself.
    pub fn get_or_make<R: Serialize + DeserializeOwned>(
        &self,
        key: Digest,
        valid: impl Fn(&R) -> bool,
        make: impl FnOnce(&Path) -> Result<R>,
    ) -> Result<R> {
        let folder = self.folder(key);
        let stored = || {
            let intact = integrity::check(&folder)?;
            let record = files::recall(&folder.join(RECORD)).filter(&valid);
            record.filter(|_| intact.require_unchanged().is_ok())
        };
        if let Some(record) = stored() {
            return Ok(record);
        }
        let lock = lock_file(&self.root, &key.to_string()[..2])?;
        lock.lock().context("cannot lock the build cache")?;
        if let Some(record) = stored() {
            return Ok(record);
        }
        let unfinished = self.temporary_folder()?;
        let record = make(unfinished.path())?;
        files::write_unsynced(
            &unfinished.path().join(RECORD),
            serde_json::to_vec(&record)?,
        )?;
        integrity::write_checksum(unfinished.path())?;
        trimming::note_growth(&self.root, trimming::bytes_on_disk(unfinished.path()));
        remove_if_there(&folder)?;
        files::create_folder(&self.root.join(BUILDS))?;
        fs::rename(unfinished.path(), &folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(record)
    }

    /// The workplace of this name, unless another build holds it. It is empty unless its last
    /// holder left it with a checksum that still fits.
    pub fn workplace(&self, name: &str) -> Result<Option<Workplace>> {
        let (lock, path) = (
            lock_file(&self.root, name)?,
            self.root.join(WORKPLACES).join(name),
        );
        if lock.try_lock().is_err() {
            return Ok(None);
        }
        if integrity::check(&path).is_none() {
            remove_if_there(&path)?;
        }
        Ok(Some(Workplace {
            bytes_before: trimming::bytes_on_disk(&path),
            path,
            _lock: lock,
        }))
    }

    /// Lets the next holder go on from what is there.
    pub(super) fn keep_workplace(&self, workplace: &Workplace) -> Result<()> {
        let bytes = trimming::bytes_on_disk(&workplace.path);
        trimming::note_growth(&self.root, bytes.saturating_sub(workplace.bytes_before));
        integrity::write_checksum(&workplace.path)
    }

    /// The build that a program belongs to, checked. There is none for a file from elsewhere.
    pub(crate) fn build_of(&self, file: &Path) -> Result<Option<Arc<Intact>>> {
        let folder = file.parent();
        let stored = folder.filter(|folder| folder.starts_with(self.root.join(BUILDS)));
        stored.map(integrity::require).transpose()
    }

    /// Where something that follows from `key`, and is no build, is kept.
    pub(crate) fn derived_path(&self, key: Digest, name: &str) -> PathBuf {
        self.root.join(DERIVED).join(format!("{key}-{name}"))
    }

    pub(crate) fn keep_derived(&self, path: &Path, content: &[u8]) -> Result<()> {
        cached::write(path, content)?;
        trimming::note_growth(&self.root, content.len() as u64);
        Ok(())
    }

    /// It belongs in every key: the same code can read other files under another.
    pub(crate) fn confinement(&self) -> Confinement {
        let sandbox = self.sandbox.as_ref();
        sandbox.map_or_else(Confinement::default, |sandbox| sandbox.confinement)
    }

    pub(crate) fn scratch(&self) -> Result<Scratch> {
        Scratch::new(self.sandbox.as_ref(), &self.root.join(TEMPORARY))
    }

    pub(crate) fn scratch_for_program(&self) -> Result<Scratch> {
        let sandbox = self.sandbox.as_ref().or(self.guard.as_ref());
        Scratch::new(sandbox, &self.root.join(TEMPORARY))
    }

    pub fn temporary_folder(&self) -> Result<tempfile::TempDir> {
        files::temporary_folder(&self.root.join(TEMPORARY))
    }
}

pub(super) fn lock_file(root: &Path, name: &str) -> Result<File> {
    let folder = root.join("locks");
    files::create_folder(&folder)?;
    // Not truncated: on Windows a lock may forbid that.
    (File::options().read(true).write(true))
        .create(true)
        .truncate(false)
        .open(folder.join(name))
        .with_context(|| format!("cannot write in {}", folder.display()))
}

pub(super) fn remove_if_there(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))
}
