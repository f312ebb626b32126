//! Folders and zips as one kind of tree. No link in it is followed.

use super::archive::Archive;
use crate::support::words;
use anyhow::anyhow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Of one folder on disk.
const MAX_CHILDREN: usize = 100_000;
const MAX_SHOWN_CHARS: usize = 200;

/// Each with its name.
pub type NamedItems = Vec<(String, FolderItem)>;

#[derive(Clone, Debug)]
pub enum FolderItem {
    File(SubmittedFile),
    Folder(SubmittedFolder),
    /// What it is, in words that follow its name.
    Unreadable(&'static str),
}

pub const LINK: FolderItem = FolderItem::Unreadable("is a link, and links are never followed");

#[derive(Clone, Debug)]
pub enum SubmittedFile {
    OnDisk(PathBuf),
    /// With its number in the zip's index.
    Zipped(Archive, usize),
}

#[derive(Clone, Debug)]
pub enum SubmittedFolder {
    OnDisk(PathBuf),
    Listed(Arc<NamedItems>),
}

#[derive(Debug)]
pub enum ReadError {
    /// The submission's doing, in words that follow a file's name.
    Refused(String),
    Machine(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // Unpacking keeps the modes and the long names that a student's zip had.
            ErrorKind::PermissionDenied | ErrorKind::InvalidFilename => {
                Self::Refused(format!("cannot be read ({error})"))
            }
            kind if kind == ErrorKind::InvalidInput || error.raw_os_error().is_none() => {
                Self::Refused(format!("is damaged ({error})"))
            }
            _ => Self::Machine(error),
        }
    }
}

impl ReadError {
    /// For where no note can be made of it.
    pub fn about(self, path: &Path) -> anyhow::Error {
        match self {
            Self::Refused(why) => anyhow!("{} {why}", path.display()),
            Self::Machine(error) => anyhow!("cannot read {}: {error}", path.display()),
        }
    }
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
            Self::Zipped(archive, index) => archive.with_file(*index, copy),
        }
    }

    pub fn bytes(&self, limit: u64) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes, limit)?;
        Ok(bytes)
    }
}

/// Passes `size` on, or refuses it.
pub fn within(size: u64, limit: u64) -> Result<u64, ReadError> {
    let mib = limit.div_ceil(1 << 20);
    match size <= limit {
        true => Ok(size),
        false => Err(ReadError::Refused(format!(
            "is larger than the limit of {mib} MiB"
        ))),
    }
}

impl SubmittedFolder {
    pub fn of(children: NamedItems) -> Self {
        Self::Listed(Arc::new(children))
    }

    /// By name, without what systems and editors leave behind.
    pub fn children(&self) -> Result<NamedItems, ReadError> {
        let mut children = match self {
            Self::Listed(children) => children.to_vec(),
            Self::OnDisk(path) => on_disk(path)?,
        };
        children.retain(|(name, _)| !is_litter(name));
        children.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(children)
    }
}

impl FolderItem {
    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder(_))
    }

    /// Whether it is a folder with something of this name in it.
    pub fn holds(&self, wanted: &str) -> bool {
        match self {
            Self::Folder(SubmittedFolder::OnDisk(path)) => {
                path.join(wanted).symlink_metadata().is_ok()
            }
            Self::Folder(SubmittedFolder::Listed(children)) => {
                children.iter().any(|(name, _)| name == wanted)
            }
            _ => false,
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

/// A file's name without its extension, and the extension in lower case.
pub fn split_extension(name: &str) -> (&str, String) {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem, extension.to_lowercase())
}

pub fn has_extension(name: &str, wanted: &str) -> bool {
    split_extension(name).1 == wanted
}

/// An archive of a kind that is not opened.
pub fn is_other_archive(name: &str) -> bool {
    let kinds = [
        "7z", "rar", "tar", "gz", "tgz", "bz2", "xz", "zst", "crate", "zipx",
    ];
    kinds.contains(&&*split_extension(name).1)
}

/// A name that a student chose, as one short line of plain text.
pub fn shown(name: &str) -> String {
    words::printable(&words::shorten(name, MAX_SHOWN_CHARS)).replace('\n', "\\n")
}
