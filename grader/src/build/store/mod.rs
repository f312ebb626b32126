//! The cache: finished builds, each in a folder that is named by all that went into it.
//!
//! Everything that can be made again lies under the course's `target/grader`, which may be deleted
//! at any time between commands. Every file there has a checksum, and what does not fit it is made
//! again ([`integrity`]). The cache is kept within a limit ([`trimming`]).

mod integrity;
mod trimming;

pub use integrity::{IntactFolder, Stamp};
pub use trimming::CacheUse;

use crate::confine::{Confinement, Sandbox, Scratch};
use crate::support::digest::Digest;
use crate::support::{cached, files};
use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The file in a build's folder that says what became of the build.
const RECORD: &str = "record.json";

// The folders of the cache.
const BUILDS: &str = "builds";
const WORKPLACES: &str = "work";
const DERIVED: &str = "derived";
const TEMPORARY: &str = "tmp";
const LOCKS: &str = "locks";

/// A cache folder, and the sandbox in which its content is built and run.
#[derive(Clone)]
pub struct Store {
    pub root: PathBuf,
    /// The sandbox for everything that is built or run for this store.
    pub sandbox: Option<Arc<Sandbox>>,
    /// A sandbox for programs alone, which applies where there is no other.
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
    /// A store in this folder that confines nothing.
    pub fn at(root: PathBuf) -> Self {
        Self {
            root,
            sandbox: None,
            guard: None,
        }
    }

    /// The folder of the build with this key.
    pub fn folder(&self, key: Digest) -> PathBuf {
        self.root.join(BUILDS).join(key.to_string())
    }

    /// Gives the record that is stored under `key`, if it is intact and `is_valid` accepts it.
    ///
    /// Otherwise `make` fills an empty folder and returns a record, and that folder becomes the
    /// key's. It runs under a lock, so it must not ask this store for another build.
    pub fn get_or_make<R: Serialize + DeserializeOwned>(
        &self,
        key: Digest,
        is_valid: impl Fn(&R) -> bool,
        make: impl FnOnce(&Path) -> Result<R>,
    ) -> Result<R> {
        let folder = self.folder(key);
        let stored = || {
            let intact = IntactFolder::check(&folder)?;
            let record = files::recall(&folder.join(RECORD)).filter(&is_valid);
            record.filter(|_| intact.require_unchanged().is_ok())
        };
        if let Some(record) = stored() {
            return Ok(record);
        }
        // Keys share their locks, so that there are only a few lock files.
        let lock = lock_file(&self.root, &format!("{BUILDS}/{}", &key.to_string()[..2]))?;
        lock.lock().context("cannot lock the build cache")?;
        if let Some(record) = stored() {
            return Ok(record);
        }

        let temporary = self.temporary_folder()?;
        let unfinished = temporary.path();
        let record = make(unfinished)?;
        files::write_unsynced(&unfinished.join(RECORD), serde_json::to_vec(&record)?)?;
        integrity::write_checksum(unfinished)?;
        trimming::note_growth(&self.root, trimming::bytes_on_disk(unfinished));
        files::remove_folder(&folder)?;
        files::create_folder(&self.root.join(BUILDS))?;
        fs::rename(unfinished, &folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(record)
    }

    /// Takes the workplace of this name, unless another build holds it. It is empty unless its
    /// last holder left it with a checksum that still fits.
    pub fn workplace(&self, name: &str) -> Result<Option<Workplace>> {
        let lock = lock_file(&self.root, name)?;
        if lock.try_lock().is_err() {
            return Ok(None);
        }
        let path = self.root.join(WORKPLACES).join(name);
        if IntactFolder::check(&path).is_none() {
            files::remove_folder(&path)?;
        }
        Ok(Some(Workplace {
            bytes_before: trimming::bytes_on_disk(&path),
            path,
            _lock: lock,
        }))
    }

    /// Lets the next holder go on from what the workplace holds.
    pub fn keep_workplace(&self, workplace: &Workplace) -> Result<()> {
        let bytes = trimming::bytes_on_disk(&workplace.path);
        trimming::note_growth(&self.root, bytes.saturating_sub(workplace.bytes_before));
        integrity::write_checksum(&workplace.path)
    }

    /// Checks the build that a program belongs to. A file from elsewhere belongs to none.
    pub fn build_of(&self, program: &Path) -> Result<Option<Arc<IntactFolder>>> {
        let builds = self.root.join(BUILDS);
        let folder = program.parent().filter(|path| path.starts_with(builds));
        folder.map(IntactFolder::require).transpose()
    }

    /// The place for a file that follows from `key` and is no build, such as a verdict.
    pub fn derived_path(&self, key: Digest, name: &str) -> PathBuf {
        self.root.join(DERIVED).join(format!("{key}-{name}"))
    }

    pub fn keep_derived(&self, path: &Path, content: &[u8]) -> Result<()> {
        cached::write(path, content)?;
        trimming::note_growth(&self.root, content.len() as u64);
        Ok(())
    }

    /// The confinement belongs in every key, as the same code can read other files under another.
    pub fn confinement(&self) -> Confinement {
        let sandbox = self.sandbox.as_ref();
        sandbox.map_or_else(Confinement::default, |sandbox| sandbox.confinement)
    }

    pub fn scratch_for_compiler(&self) -> Result<Scratch> {
        Scratch::new(self.sandbox.as_ref(), &self.root.join(TEMPORARY))
    }

    pub fn scratch_for_program(&self) -> Result<Scratch> {
        let sandbox = self.sandbox.as_ref().or(self.guard.as_ref());
        Scratch::new(sandbox, &self.root.join(TEMPORARY))
    }

    pub fn temporary_folder(&self) -> Result<tempfile::TempDir> {
        files::temporary_folder(&self.root.join(TEMPORARY))
    }
}

fn lock_file(root: &Path, name: &str) -> Result<File> {
    let path = root.join(LOCKS).join(name);
    let folder = path.parent().unwrap_or(root);
    files::create_folder(folder)?;
    File::options()
        .read(true)
        .write(true)
        .create(true)
        // On Windows, another process's lock may forbid truncating the file.
        .truncate(false)
        .open(&path)
        .with_context(|| format!("cannot write in {}", folder.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_is_made_again_only_if_it_is_damaged_or_invalid() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(folder.path().into());
        let key = Digest::of("a build");
        let get = |new_record: u8, least_valid: u8| {
            let make = |folder: &Path| {
                fs::write(folder.join("program"), "right")?;
                Ok(new_record)
            };
            let is_valid = |record: &u8| *record >= least_valid;
            store.get_or_make(key, is_valid, make).unwrap()
        };
        assert_eq!(get(1, 0), 1);
        assert_eq!(get(2, 0), 1);
        assert_eq!(get(3, 2), 3);

        let program = store.folder(key).join("program");
        assert!(store.build_of(&program).unwrap().is_some());
        fs::write(&program, "damaged").unwrap();
        assert!(store.build_of(&program).is_err());
        assert_eq!(get(4, 0), 4);
    }
}
