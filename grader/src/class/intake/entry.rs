//! One student's submission, before and after it is read.

use super::item::{FolderItem, NamedItems, SubmittedFolder, shown};
use super::sender::Sender;
use super::{placing, search};
use crate::course::{Course, ExerciseId, Sources};
use crate::support::files;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SubmissionContents {
    /// The Rust files under `src`, and the other files that they take in.
    pub code: BTreeMap<ExerciseId, Sources>,
    /// Exercises with two candidates, refused files or misplaced work: a person has to look.
    pub undecided: BTreeSet<ExerciseId>,
    pub notes: Vec<String>,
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
