//! One student's submission, before and after it is read.

use super::item::{FolderItem, NamedItems, SubmittedFolder, shown};
use super::placing::{self, SubmissionContents};
use super::search;
use super::sender::Sender;
use crate::course::Course;
use crate::support::files;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// One student's submission, not yet read.
#[derive(Clone, Debug)]
pub struct HandIn {
    pub sender: Sender,
    pub late: bool,
    /// Its own folder or file, or else the one that holds it.
    pub path: PathBuf,
    pub(super) parts: NamedItems,
}

impl HandIn {
    /// A folder that is known to be one student's, however much it looks like a class.
    pub fn single(folder: &Path) -> Self {
        let whole = FolderItem::Folder(SubmittedFolder::OnDisk(folder.to_owned()));
        Self {
            sender: Sender::named(&files::name_of(folder)),
            late: false,
            path: folder.to_owned(),
            parts: vec![(String::new(), whole)],
        }
    }

    /// Fails only for a fault of the machine. What is wrong with the submission is in the notes.
    pub fn read(&self, course: &Course) -> Result<SubmissionContents> {
        let read = || placing::place(search::search(&self.parts, course)?, course);
        read().with_context(|| format!("cannot read {}", shown(&self.path.to_string_lossy())))
    }
}
