//! Opens a zip as a folder, within limits on its size, its entries and its paths.

use super::archive::{self, Archive, ArchiveEntryKind, ZipSource};
use super::errors::{ReadError, within};
use super::item::{FolderItem, LINK, NamedItems, SubmittedFile, SubmittedFolder};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Seek};

pub const MAX_DEPTH: usize = 40;
const MAX_PATH_BYTES: usize = 1024;
const MAX_NAME_BYTES: usize = 255;
/// A larger zip from inside another goes into a nameless temporary file.
const IN_MEMORY_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct ZipLimits {
    pub bytes: u64,
    pub entries: usize,
}

/// These leave room for a `target` folder that was left in.
pub const STUDENT: ZipLimits = ZipLimits {
    bytes: 512 << 20,
    entries: 50_000,
};

pub const CLASS: ZipLimits = ZipLimits {
    bytes: 64 << 30,
    entries: 500_000,
};

/// The work of opening zips, which counts even for one that is then refused.
#[derive(Default)]
pub struct ZipCost {
    pub bytes: u64,
    pub entries: usize,
}

pub fn open(
    file: &SubmittedFile,
    limits: ZipLimits,
    cost: &mut ZipCost,
) -> Result<SubmittedFolder, ReadError> {
    let mut source = seekable(file, limits.bytes, cost)?;
    cost.entries += archive::check_index(&mut source, limits.entries)?;
    let archive = Archive::new(source)?;
    let mut root = ZipFolder::default();
    for (index, entry) in archive.entries()?.into_iter().enumerate() {
        let leaf = match entry.kind {
            ArchiveEntryKind::Folder => None,
            ArchiveEntryKind::Link => Some(LINK),
            ArchiveEntryKind::File => {
                let archive = archive.clone();
                Some(FolderItem::File(SubmittedFile::Zipped { archive, index }))
            }
        };
        root.insert(&entry.path, leaf);
    }
    Ok(root.into_folder())
}

/// A zip inside another can only be read from its start, so it is copied.
fn seekable(
    file: &SubmittedFile,
    max_bytes: u64,
    cost: &mut ZipCost,
) -> Result<Box<dyn ZipSource>, ReadError> {
    if let SubmittedFile::OnDisk(path) = file {
        let file = File::open(path)?;
        cost.bytes += within(file.metadata()?.len(), max_bytes)?;
        return Ok(Box::new(BufReader::new(file)));
    }
    let mut copy = ZipCopy {
        file: tempfile::spooled_tempfile(IN_MEMORY_BYTES),
        error: None,
    };
    let copied = file.copy_to(&mut copy, max_bytes);
    // A temporary folder that is full or closed is no fault of the student's.
    if let Some(error) = copy.error {
        return Err(ReadError::Machine(error));
    }
    cost.bytes += copy.file.stream_position()?;
    copied?;
    Ok(Box::new(BufReader::new(copy.file)))
}

/// A copy that keeps an error in writing, to tell it from one in reading.
struct ZipCopy {
    file: tempfile::SpooledTempFile,
    error: Option<io::Error>,
}

impl io::Write for ZipCopy {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| {
            self.error = Some(error);
            io::Error::other("the copy failed")
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A folder in the making, from the paths in a zip.
#[derive(Default)]
struct ZipFolder {
    folders: BTreeMap<String, ZipFolder>,
    leaves: NamedItems,
}

impl ZipFolder {
    /// A path without a leaf is a folder's.
    fn insert(&mut self, path: &str, leaf: Option<FolderItem>) {
        let parts = Vec::from_iter(path.split('/').filter(|part| !["", "."].contains(part)));
        let mut folder = self;
        let mut length = 0;
        for (depth, &part) in parts.iter().enumerate() {
            length += part.len() + 1;
            let is_too_long =
                depth >= MAX_DEPTH || length > MAX_PATH_BYTES || part.len() > MAX_NAME_BYTES;
            if is_too_long || part == ".." || part.contains('\0') {
                let why = if is_too_long {
                    "has a path that is too long"
                } else {
                    "has a path that is not safe"
                };
                let refused = leaf.map(|_| (parts[depth..].join("/"), FolderItem::Unreadable(why)));
                return folder.leaves.extend(refused);
            }
            if depth + 1 == parts.len()
                && let Some(leaf) = leaf
            {
                return folder.leaves.push((part.into(), leaf));
            }
            folder = folder.folders.entry(part.into()).or_default();
        }
    }

    fn into_folder(self) -> SubmittedFolder {
        let folders = self.folders.into_iter();
        let folders =
            folders.map(|(name, folder)| (name, FolderItem::Folder(folder.into_folder())));
        SubmittedFolder::of(folders.chain(self.leaves).collect())
    }
}
