//! Tells a folder of the cache that is as it was made from one that is damaged.
//!
//! A folder is checked before it is used, and a build or a run counts only if what it used is
//! still unchanged afterwards.

use crate::support::digest::Digest;
use crate::support::parallel::Memo;
use crate::support::{cached, files};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

/// This file holds the digest of the others. It is hidden, so that it is not one of them.
const CHECKSUM: &str = ".checksum";
const MAX_FILES: usize = 10_000;
const MAX_KNOWN: usize = 256;

/// The folders that were checked lately. Every build uses the same few libraries, which need not
/// be read each time.
static KNOWN: LazyLock<Memo<PathBuf, IntactFolder>> = LazyLock::new(Memo::default);

/// What shows that a file has changed, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub bytes: u64,
    pub modified: SystemTime,
}

impl Stamp {
    /// A file that is missing has no stamp.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            bytes: metadata.len(),
            modified: metadata.modified().ok()?,
        })
    }

    /// Tells this build of the grader from any other.
    pub fn of_grader() -> Option<Self> {
        Self::of(&std::env::current_exe().ok()?)
    }
}

/// A folder that matched its checksum when it was looked at.
pub struct IntactFolder {
    folder: PathBuf,
    /// The digest of the names and contents of its files.
    pub content: Digest,
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
}

impl IntactFolder {
    /// Gives `None` for a folder that is missing or damaged.
    pub(super) fn check(folder: &Path) -> Option<Arc<Self>> {
        if let Some(known) = KNOWN.get(&folder.to_owned())
            && known.is_unchanged()
        {
            return Some(known);
        }
        let expected = cached::read(&folder.join(CHECKSUM))?;
        let found = Arc::new(Self::read(folder).ok()?);
        if expected != found.content.to_string().as_bytes() {
            return None;
        }
        let mut known = KNOWN.entries();
        if known.len() >= MAX_KNOWN {
            known.clear();
        }
        known.insert(folder.to_owned(), found.clone());
        Some(found)
    }

    /// Checks a folder that was found intact or made a moment ago, and is about to be used.
    pub fn require(folder: &Path) -> Result<Arc<Self>> {
        Self::check(folder).with_context(|| complaint(folder))
    }

    /// What came of using the folder counts only if this succeeds afterwards.
    pub fn require_unchanged(&self) -> Result<()> {
        ensure!(self.is_unchanged(), complaint(&self.folder));
        Ok(())
    }

    fn read(folder: &Path) -> Result<Self> {
        let mut stamps = BTreeMap::new();
        let mut digests = Vec::new();
        for path in files::walk(folder, MAX_FILES)? {
            // The stamp is taken first, so that a change during the reading shows later.
            stamps.insert(path.clone(), Stamp::of(&path));
            let digest = Digest::of_bytes(files::read(&path)?);
            digests.push((files::relative(&path, folder), digest));
        }
        Ok(Self {
            folder: folder.to_owned(),
            content: Digest::of(digests),
            stamps,
        })
    }

    fn is_unchanged(&self) -> bool {
        let mut stamps = self.stamps.iter();
        stamps.all(|(path, stamp)| Stamp::of(path) == *stamp)
    }
}

/// Makes the folder's present content the one that counts as intact.
pub fn write_checksum(folder: &Path) -> Result<()> {
    let content = IntactFolder::read(folder)?.content;
    cached::write(&folder.join(CHECKSUM), content.to_string().as_bytes())
}

/// The time at which this process or another last checked the folder.
pub fn last_use(folder: &Path) -> Option<SystemTime> {
    Some(Stamp::of(&folder.join(CHECKSUM))?.modified)
}

fn complaint(folder: &Path) -> String {
    format!(
        "{} was damaged or removed while it was in use; run the command again to rebuild it",
        folder.display()
    )
}
