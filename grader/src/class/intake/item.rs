//! Folders and zips as one kind of tree. No link in it is followed.

use super::archive::Archive;
use super::errors::{ReadError, within};
use crate::support::words;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A folder on disk may hold this many files and folders.
const MAX_CHILDREN: usize = 100_000;
const MAX_SHOWN_CHARS: usize = 200;

pub type NamedItem = (String, FolderItem);
pub type NamedItems = Vec<NamedItem>;

#[derive(Clone, Debug)]
pub enum FolderItem {
    File(SubmittedFile),
    Folder(SubmittedFolder),
    /// It is neither, or may not be read. The reason is in words that follow its name.
    Unreadable(&'static str),
}

pub const LINK: FolderItem = FolderItem::Unreadable("is a link, and links are never followed");

#[derive(Clone, Debug)]
pub enum SubmittedFile {
    OnDisk(PathBuf),
    /// The number is the file's place in the zip's index.
    Zipped {
        archive: Archive,
        index: usize,
    },
}

#[derive(Clone, Debug)]
pub enum SubmittedFolder {
    OnDisk(PathBuf),
    Listed(Arc<NamedItems>),
}

impl SubmittedFile {
    /// Stops at `limit` bytes, whatever size the file claims.
    pub fn copy_to(&self, sink: &mut impl Write, limit: u64) -> Result<u64, ReadError> {
        let mut copy = |source: &mut dyn Read, claimed: u64| {
            let size = match claimed > limit {
                true => claimed,
                false => io::copy(&mut source.take(limit + 1), sink)?,
            };
            within(size, limit)
        };
        match self {
            Self::OnDisk(path) => copy(&mut File::open(path)?, fs::metadata(path)?.len()),
            Self::Zipped { archive, index } => archive.with_file(*index, copy),
        }
    }

    pub fn bytes(&self, limit: u64) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes, limit)?;
        Ok(bytes)
    }
}

impl SubmittedFolder {
    pub fn of(children: NamedItems) -> Self {
        Self::Listed(Arc::new(children))
    }

    /// Lists its items by name, without what systems and editors leave behind.
    pub fn children(&self) -> Result<NamedItems, ReadError> {
        let mut children = match self {
            Self::Listed(children) => children.to_vec(),
            Self::OnDisk(path) => on_disk(path)?,
        };
        children.retain(|(name, _)| !is_litter(name));
        children.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(children)
    }
}

impl FolderItem {
    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder(_))
    }

    /// Says whether it is a folder with something of this name in it.
    pub fn holds(&self, wanted: &str) -> bool {
        match self {
            Self::Folder(SubmittedFolder::OnDisk(path)) => {
                path.join(wanted).symlink_metadata().is_ok()
            }
            Self::Folder(SubmittedFolder::Listed(children)) => {
                children.iter().any(|(name, _)| name == wanted)
            }
            Self::File(_) | Self::Unreadable(_) => false,
        }
    }
}

fn on_disk(path: &Path) -> Result<NamedItems, ReadError> {
    let mut children = NamedItems::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let item = match entry.file_type()? {
            kind if kind.is_symlink() => LINK,
            kind if kind.is_dir() => FolderItem::Folder(SubmittedFolder::OnDisk(entry.path())),
            kind if kind.is_file() => FolderItem::File(SubmittedFile::OnDisk(entry.path())),
            _ => FolderItem::Unreadable("is neither a file nor a folder"),
        };
        children.push((entry.file_name().to_string_lossy().into(), item));
        if children.len() > MAX_CHILDREN {
            let why = format!("holds more than {MAX_CHILDREN} files");
            return Err(ReadError::Refused(why));
        }
    }
    Ok(children)
}

fn is_litter(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && !name.starts_with("../");
    is_hidden || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Gives a file's name without its extension.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Gives a file's extension in lower case. It is empty if the name has none.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .to_lowercase()
}

pub fn has_extension(name: &str, wanted: &str) -> bool {
    extension(name) == wanted
}

/// Says whether it is an archive of a kind that is not opened.
pub fn is_other_archive(name: &str) -> bool {
    let kinds = [
        "7z", "rar", "tar", "gz", "tgz", "bz2", "xz", "zst", "crate", "zipx",
    ];
    kinds.contains(&&*extension(name))
}

/// Writes a name that a student chose as one short line of plain text.
pub fn shown(name: &str) -> String {
    words::printable(&words::shorten(name, MAX_SHOWN_CHARS)).replace('\n', "\\n")
}
