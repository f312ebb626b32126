//! Keeps the cache within its limit. Every command holds a shared lock on it, and the last to
//! end trims it, so nothing is taken from under a command that runs.

use super::{BUILDS, DERIVED, TEMPORARY, WORKPLACES, integrity, lock_file};
use crate::confine;
use anyhow::{Context, Result};
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const LIMIT_VARIABLE: &str = "GRADER_CACHE_MB";
const DEFAULT_LIMIT_MB: u64 = 64;
/// What a file takes on most disks, however short it is.
const BLOCK_BYTES: u64 = 4096;
/// Has a byte for each block that was added since the last trim. Measuring the whole cache takes
/// too long to do after every edit.
const GROWTH_FILE: &str = "growth";
/// The cache may grow by one such part of its limit between two trims.
const PARTS: u64 = 8;
/// Where format 1 of the cache had Cargo's builds.
const OLD_CARGO_FOLDER: &str = "cargo";

/// One command's use of the cache.
pub struct CacheUse {
    root: PathBuf,
    limit_bytes: u64,
    started: SystemTime,
    /// There is none in a cache that cannot be written, and so cannot be trimmed either.
    lock: Option<File>,
}

struct Entry {
    path: PathBuf,
    bytes: u64,
    last_use: SystemTime,
}

impl CacheUse {
    pub fn begin(root: &Path) -> Result<Self> {
        let limit_mb = match std::env::var(LIMIT_VARIABLE) {
            Ok(text) if !text.is_empty() => text.trim().parse().ok().with_context(|| {
                format!(
                    "{LIMIT_VARIABLE} is `{text}`; set it to a whole number of MiB, such as 500"
                )
            })?,
            _ => DEFAULT_LIMIT_MB,
        };
        let lock = lock_file(root, "cache").ok();
        let lock = lock.filter(|lock| lock.lock_shared().is_ok());
        // By the disk's own clock, which may lag behind this machine's.
        let started = lock.as_ref().and_then(|_| {
            let file = tempfile::tempfile_in(root).ok()?;
            file.metadata().ok()?.modified().ok()
        });
        let now = SystemTime::now();
        Ok(Self {
            root: root.to_owned(),
            limit_bytes: limit_mb.saturating_mul(1 << 20),
            started: started.map_or(now, |started| started.min(now)),
            lock,
        })
    }

    fn is_due(&self) -> bool {
        let growth = self.root.join(GROWTH_FILE).metadata();
        growth.map_or(true, |file| {
            file.len() * BLOCK_BYTES > self.limit_bytes / PARTS
        })
    }

    /// What this command has used stays whatever its size, so that a class is regraded quickly.
    fn trim(&self) {
        let folders = [BUILDS, WORKPLACES, DERIVED].map(|name| self.root.join(name));
        let paths = folders.iter().flat_map(|folder| children(folder));
        let mut entries: Vec<Entry> = paths.map(Entry::at).collect();
        entries.sort_by_key(|entry| Reverse(entry.last_use));
        let (mut kept, room) = (0, self.limit_bytes - self.limit_bytes / PARTS);
        for entry in entries {
            kept += entry.bytes;
            if kept > room && entry.last_use < self.started {
                remove(&entry.path);
            }
        }
        remove(&self.root.join(OLD_CARGO_FOLDER));
        // If this fails, the next command trims again.
        let _ = File::create(self.root.join(GROWTH_FILE));
    }
}

impl Drop for CacheUse {
    fn drop(&mut self) {
        let is_alone = |lock: &File| lock.unlock().is_ok() && lock.try_lock().is_ok();
        if !self.lock.as_ref().is_some_and(is_alone) {
            return;
        }
        // What commands that were killed have left.
        for path in children(&self.root.join(TEMPORARY)) {
            confine::remove_scratch(&path);
        }
        if self.is_due() {
            self.trim();
        }
    }
}

impl Entry {
    fn at(path: PathBuf) -> Self {
        let last_use = match path.is_dir() {
            true => integrity::last_use(&path),
            false => path.metadata().and_then(|file| file.modified()).ok(),
        };
        Self {
            bytes: bytes_on_disk(&path),
            last_use: last_use.unwrap_or(SystemTime::UNIX_EPOCH),
            path,
        }
    }
}

pub fn note_growth(root: &Path, bytes: u64) {
    let blocks = vec![b'.'; bytes.div_ceil(BLOCK_BYTES) as usize];
    // Without the file, a trim is due anyway.
    if let Ok(mut file) = File::options().append(true).open(root.join(GROWTH_FILE)) {
        let _ = file.write_all(&blocks);
    }
}

pub fn bytes_on_disk(path: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(path).follow_root_links(false);
    let sizes = entries
        .into_iter()
        .flatten()
        .map(|entry| match entry.metadata() {
            Ok(folder) if folder.is_dir() => BLOCK_BYTES,
            Ok(file) => file.len().next_multiple_of(BLOCK_BYTES),
            Err(_) => 0,
        });
    sizes.sum()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// What cannot be removed now is tried again by the next trim.
fn remove(path: &Path) {
    let _ = match path.is_dir() {
        true => fs::remove_dir_all(path),
        false => fs::remove_file(path),
    };
}
