//! Keeps the cache within its limit, by dropping what has lain unused for longest.
//!
//! The limit is 64 MiB, or `GRADER_CACHE_MB`. What the last command used stays whatever its size,
//! so that a class is regraded quickly. Every command holds a shared lock on the cache, and only
//! the last to end trims it, so nothing is taken from under a command that runs.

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
/// This file has a byte for each block that was added since the last trim. Measuring the whole
/// cache takes too long to do after every edit.
const GROWTH_FILE: &str = "growth";

/// One command's use of the cache. The cache is trimmed when this is dropped.
pub struct CacheUse {
    root: PathBuf,
    limit_bytes: u64,
    started: SystemTime,
    /// There is no lock on a cache that cannot be written, and so cannot be trimmed either.
    lock: Option<File>,
}

/// A build, a workplace or a derived file, which stays or goes as a whole.
struct CachedItem {
    path: PathBuf,
    bytes: u64,
    last_use: SystemTime,
}

impl CacheUse {
    pub fn begin(root: &Path) -> Result<Self> {
        let setting = std::env::var(LIMIT_VARIABLE).unwrap_or_default();
        Ok(Self::with_limit(root, limit_bytes(&setting)?))
    }

    fn with_limit(root: &Path, limit_bytes: u64) -> Self {
        let lock = lock_file(root, "cache").ok();
        let lock = lock.filter(|lock| lock.lock_shared().is_ok());
        // Files get their times from the disk's own clock, which may lag behind this machine's.
        let disk_time = lock.as_ref().and_then(|_| {
            let file = tempfile::tempfile_in(root).ok()?;
            file.metadata().ok()?.modified().ok()
        });
        let now = SystemTime::now();
        Self {
            root: root.to_owned(),
            limit_bytes,
            started: disk_time.map_or(now, |disk_time| disk_time.min(now)),
            lock,
        }
    }

    /// How much the cache may grow between two trims.
    fn slack_bytes(&self) -> u64 {
        self.limit_bytes / 8
    }

    fn is_trim_due(&self) -> bool {
        match self.root.join(GROWTH_FILE).metadata() {
            Ok(growth) => growth.len() * BLOCK_BYTES > self.slack_bytes(),
            Err(_) => true,
        }
    }

    fn trim(&self) {
        let folders = [BUILDS, WORKPLACES, DERIVED].map(|name| self.root.join(name));
        let paths = folders.iter().flat_map(|folder| children(folder));
        let mut items: Vec<CachedItem> = paths.map(CachedItem::at).collect();
        items.sort_by_key(|item| Reverse(item.last_use));
        let room = self.limit_bytes - self.slack_bytes();
        let mut total = 0;
        for item in items {
            total += item.bytes;
            if total > room && item.last_use < self.started {
                item.remove();
            }
        }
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
        // Commands that were killed have left these.
        for path in children(&self.root.join(TEMPORARY)) {
            confine::remove_scratch(&path);
        }
        if self.is_trim_due() {
            self.trim();
        }
    }
}

impl CachedItem {
    fn at(path: PathBuf) -> Self {
        let last_use = if path.is_dir() {
            integrity::last_use(&path)
        } else {
            path.metadata().and_then(|file| file.modified()).ok()
        };
        Self {
            bytes: bytes_on_disk(&path),
            last_use: last_use.unwrap_or(SystemTime::UNIX_EPOCH),
            path,
        }
    }

    /// What cannot be removed is tried again by the next trim.
    fn remove(&self) {
        let _ = if self.path.is_dir() {
            fs::remove_dir_all(&self.path)
        } else {
            fs::remove_file(&self.path)
        };
    }
}

/// Reads the value of [`LIMIT_VARIABLE`]. An empty variable counts as unset.
fn limit_bytes(setting: &str) -> Result<u64> {
    let megabytes = if setting.is_empty() {
        DEFAULT_LIMIT_MB
    } else {
        setting.trim().parse().ok().with_context(|| {
            format!("{LIMIT_VARIABLE} is `{setting}`; set it to a whole number of MiB, such as 500")
        })?
    };
    Ok(megabytes.saturating_mul(1 << 20))
}

pub fn note_growth(root: &Path, bytes: u64) {
    let blocks = vec![b'.'; bytes.div_ceil(BLOCK_BYTES) as usize];
    // Without the file, a trim is due anyway.
    if let Ok(mut file) = File::options().append(true).open(root.join(GROWTH_FILE)) {
        let _ = file.write_all(&blocks);
    }
}

pub fn bytes_on_disk(path: &Path) -> u64 {
    let size = |entry: walkdir::DirEntry| match entry.metadata() {
        Ok(folder) if folder.is_dir() => BLOCK_BYTES,
        Ok(file) => file.len().next_multiple_of(BLOCK_BYTES),
        Err(_) => 0,
    };
    let entries = walkdir::WalkDir::new(path).follow_root_links(false);
    entries.into_iter().flatten().map(size).sum()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    const MIB: u64 = 1 << 20;

    /// Makes a file of one MiB that was last used at this time.
    fn file_used_at(root: &Path, name: &str, time: SystemTime) -> PathBuf {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = File::create(&path).unwrap();
        file.set_len(MIB).unwrap();
        file.set_modified(time).unwrap();
        path
    }

    fn days_ago(days: u64) -> SystemTime {
        SystemTime::now() - Duration::from_secs(days * 86_400)
    }

    #[test]
    fn the_longest_unused_go_first() {
        let cache = tempfile::tempdir().unwrap();
        let files = [3, 1, 4, 2]
            .map(|days| file_used_at(cache.path(), &format!("derived/{days}"), days_ago(days)));
        drop(CacheUse::with_limit(cache.path(), 3 * MIB));
        assert_eq!(files.map(|file| file.exists()), [false, true, false, true]);
    }

    #[test]
    fn what_the_command_used_stays_whatever_its_size() {
        let cache = tempfile::tempdir().unwrap();
        let command = CacheUse::with_limit(cache.path(), 1);
        let used = file_used_at(cache.path(), "derived/used", command.started);
        drop(command);
        assert!(used.exists());
    }

    #[test]
    fn only_a_command_that_is_alone_trims() {
        let cache = tempfile::tempdir().unwrap();
        let litter = ["builds/old/program", "tmp/left/home/file"]
            .map(|name| file_used_at(cache.path(), name, days_ago(1)));
        let running = CacheUse::with_limit(cache.path(), 1);
        drop(CacheUse::with_limit(cache.path(), 1));
        assert!(litter.iter().all(|file| file.exists()));
        drop(running);
        assert!(litter.iter().all(|file| !file.exists()));
    }

    #[test]
    fn a_limit_that_is_no_number_is_refused() {
        assert_eq!(limit_bytes("").unwrap(), 64 * MIB);
        assert_eq!(limit_bytes(" 7").unwrap(), 7 * MIB);
        let error = limit_bytes("1 GB").unwrap_err().to_string();
        assert!(error.starts_with("GRADER_CACHE_MB is `1 GB`"), "{error}");
    }
}
