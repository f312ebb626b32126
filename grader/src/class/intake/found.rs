//! The files of one submission, sorted by their paths.

use super::errors::ReadError;
use super::item::SubmittedFile;
use crate::course::ExerciseId;
use crate::course::rust::sources::is_rust_source;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::mem::take;

pub struct RefusedFile {
    pub why: String,
    pub costs: AtStake,
}

/// What may be lost with a file that was not read.
pub enum AtStake {
    Nothing,
    /// A part of this exercise may be lost.
    Exercise(ExerciseId),
    /// This exercise may be lost, unless its work is found elsewhere.
    UnlessStarted(ExerciseId),
    /// Any exercise that is not found elsewhere may be lost.
    Anything,
}

/// What the search has found. All paths are within the submission.
#[derive(Default)]
pub struct FoundFiles {
    /// A zip can give one path to several files, by its two kinds of slash.
    pub files: BTreeMap<String, Vec<SubmittedFile>>,
    /// The files that no exercise is known to build. At first, that is all of them.
    pub unbuilt: BTreeSet<String>,
    /// The folders that are named after an exercise and have the root of one of its crates.
    pub crates: BTreeMap<ExerciseId, BTreeSet<String>>,
    /// Rust files that are not under the `src` of one of those.
    pub loose: BTreeSet<String>,
    /// Files that are neither Rust nor usual in a Rust project.
    pub others: BTreeSet<String>,
    /// Links and the like, which may stand for any file under their path, with the reason.
    pub unreadable: BTreeMap<String, String>,
    pub refusals: BTreeMap<String, RefusedFile>,
    /// Whether any Rust file lies under an exercise's `src`.
    pub has_sources: bool,
    /// The limit at which the search was given up.
    pub gave_up: Option<String>,
}

impl FoundFiles {
    /// Notes what is wrong with a file, or passes on what is wrong with the machine.
    pub fn refuse(&mut self, path: String, error: ReadError, costs: AtStake) -> io::Result<()> {
        let why = match error {
            ReadError::Machine(error) => return Err(error),
            ReadError::Refused(why) => why,
        };
        if matches!(costs, AtStake::Exercise(_)) || !self.refusals.contains_key(&path) {
            self.refusals.insert(path, RefusedFile { why, costs });
        }
        Ok(())
    }

    /// Gives the exercise of the innermost crate that a path lies in, and the path within that.
    pub fn crate_around<'p>(&self, path: &'p str) -> Option<(&ExerciseId, &'p str)> {
        path.rmatch_indices('/').find_map(|(end, _)| {
            let mut crates = self.crates.iter();
            let (id, _) = crates.find(|(_, folders)| folders.contains(&path[..end]))?;
            Some((id, &path[end + 1..]))
        })
    }

    /// What is under a crate's `src` is that crate's, and what it does not build cannot cost it
    /// the grade for its work. That is known only once all files have been seen.
    pub fn settle_crates(&mut self) {
        let mut loose = take(&mut self.loose);
        let mut refusals = take(&mut self.refusals);
        loose.retain(|path| {
            !self
                .crate_around(path)
                .is_some_and(|(_, name)| is_rust_source(name))
        });
        for (path, RefusedFile { costs, .. }) in &mut refusals {
            let Some((id, _)) = self.crate_around(path) else {
                continue;
            };
            let is_its_own = match costs {
                AtStake::Exercise(own) => own == id,
                AtStake::Anything => self.unreadable.contains_key(path),
                AtStake::Nothing | AtStake::UnlessStarted(_) => false,
            };
            if is_its_own {
                *costs = AtStake::UnlessStarted(id.clone());
            }
        }
        self.loose = loose;
        self.refusals = refusals;
    }
}
