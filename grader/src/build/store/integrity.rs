//! Tells a folder of the cache that is as it was made from one that is damaged.

use crate::build::rustc::toolchain::{Stamp, stamp};
use crate::support::digest::Digest;
use crate::support::parallel::Memo;
use crate::support::{cached, files};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

/// Holds the digest of the other files. Hidden, so that it is not one of them.
const CHECKSUM: &str = ".checksum";
const MAX_FILES: usize = 10_000;
/// Every build uses the same few libraries, which need not be read each time.
const MAX_KNOWN: usize = 256;

static KNOWN: LazyLock<Memo<PathBuf, Intact>> = LazyLock::new(Memo::default);

/// A folder that held what was put there when it was looked at.
pub(crate) struct Intact {
    folder: PathBuf,
    pub content: Digest,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

/// From now on [`check`] accepts the folder only as it is now.
pub fn write_checksum(folder: &Path) -> Result<()> {
    let content = Intact::read(folder)?.content;
    cached::write(&folder.join(CHECKSUM), content.to_string().as_bytes())
}

pub fn check(folder: &Path) -> Option<Arc<Intact>> {
    let known = KNOWN.get(&folder.to_owned());
    if let Some(known) = known.filter(|known| known.is_unchanged()) {
        return Some(known);
    }
    let expected = cached::read(&folder.join(CHECKSUM))?;
    let found = Intact::read(folder).ok()?;
    if expected != found.content.to_string().as_bytes() {
        return None;
    }
    let (found, mut known) = (Arc::new(found), KNOWN.entries());
    if known.len() >= MAX_KNOWN {
        known.clear();
    }
    known.insert(folder.to_owned(), found.clone());
    Some(found)
}

/// When this process or another last checked the folder.
pub fn last_use(folder: &Path) -> Option<std::time::SystemTime> {
    Some(stamp(&folder.join(CHECKSUM))?.1)
}

/// For a folder that was found intact or made a moment ago, and is about to be used.
pub fn require(folder: &Path) -> Result<Arc<Intact>> {
    check(folder).with_context(|| complaint(folder))
}

fn complaint(folder: &Path) -> String {
    format!(
        "{} was damaged or removed while it was in use; run the command again to rebuild it",
        folder.display()
    )
}

impl Intact {
    fn read(folder: &Path) -> Result<Self> {
        let (mut stamps, mut digests) = (Vec::new(), Vec::new());
        for path in files::walk(folder, MAX_FILES)? {
            // Before the reading, so that a change during it shows later.
            let then = stamp(&path);
            let digest = Digest::of_bytes(files::read(&path)?);
            digests.push((files::relative(&path, folder), digest));
            stamps.push((path, then));
        }
        Ok(Self {
            folder: folder.to_owned(),
            content: Digest::of(digests),
            stamps,
        })
    }

    fn is_unchanged(&self) -> bool {
        self.stamps.iter().all(|(path, then)| stamp(path) == *then)
    }

    /// What came of using the folder counts only if this holds afterwards.
    pub fn require_unchanged(&self) -> Result<()> {
        ensure!(self.is_unchanged(), complaint(&self.folder));
        Ok(())
    }
}
