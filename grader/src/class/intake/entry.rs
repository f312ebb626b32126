//! One student's submission, before and after it is read.

use super::item::{Children, Folder, Item, shown};
use super::{placing, search};
use crate::course::{Course, ExerciseId, Sources};
use crate::support::files;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// One student's submission, not yet read.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Unique in the class, and the same on every run.
    pub student: String,
    /// Canvas's user id, or Moodle's participant id.
    pub platform_id: Option<String>,
    pub late: bool,
    /// Its own folder or file, or else the one that holds it.
    pub path: PathBuf,
    pub(super) parts: Children,
    pub(crate) origin: Origin,
}

/// Where a submission's name comes from, if that bears on whose it is.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// It is a student's name, or a group's.
    Canvas,
    /// Canvas's anonymous grading.
    Anonymous,
    Gradescope {
        email: Option<String>,
        number: Option<String>,
    },
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    /// The Rust files under `src`, and the other files that they take in.
    pub code: BTreeMap<ExerciseId, Sources>,
    /// Exercises with two candidates, refused files or misplaced work: a person has to look.
    pub undecided: BTreeSet<ExerciseId>,
    pub notes: Vec<String>,
}

impl Entry {
    /// A folder that is known to be one student's, however much it looks like a class.
    pub fn single(folder: &Path) -> Self {
        let whole = Item::Folder(Folder::OnDisk(folder.to_owned()));
        Self {
            student: files::name_of(folder).into(),
            platform_id: None,
            late: false,
            path: folder.to_owned(),
            parts: vec![(String::new(), whole)],
            origin: Origin::Other,
        }
    }

    /// What the platform knows them by besides their name and id.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &String> {
        let keys = match &self.origin {
            Origin::Gradescope { email, number } => [email, number],
            _ => [&None; 2],
        };
        keys.into_iter().flatten()
    }

    /// Without what is put behind the names of namesakes.
    pub(crate) fn plain_name(&self) -> &str {
        let mut marks = self.platform_id.iter().chain(self.keys());
        let name = marks.find_map(|mark| self.student.strip_suffix(&format!(" ({mark})")));
        name.unwrap_or(&self.student)
    }

    /// Fails only for a fault of the machine. What is wrong with the submission is in the notes.
    pub fn read(&self, course: &Course) -> Result<Contents> {
        let read = || placing::place(search::search(&self.parts, course)?, course);
        read().with_context(|| format!("cannot read {}", shown(&self.path.to_string_lossy())))
    }
}
