//! Submissions as the output folder keeps them, so that it can grade them again without their
//! download. Each is stored under its digest, and so none ever overwrites another.

use super::read_json;
use crate::class::assignment::submissions::WorkSummary;
use crate::class::intake::SubmissionContents;
use crate::class::results::{CodeVersion, WorkId, texts};
use crate::course::{ExerciseId, Sources};
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "staff/submissions";

#[derive(Serialize, Deserialize)]
pub struct StoredWork {
    /// There is one for each exercise that was looked for.
    pub exercises: Vec<StoredExercise>,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredExercise {
    pub id: ExerciseId,
    pub is_undecided: bool,
    /// Whether these are the very bytes that were handed in, and not only their text.
    pub is_exact: bool,
    pub files: BTreeMap<String, FileContent>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum FileContent {
    Text(String),
    Bytes(Vec<u8>),
}

impl StoredWork {
    pub fn of(mut contents: SubmissionContents, looked_for: &[ExerciseId]) -> Self {
        let content = |bytes| match String::from_utf8(bytes) {
            Ok(text) => FileContent::Text(text),
            Err(error) => FileContent::Bytes(error.into_bytes()),
        };
        let exercise = |id: &ExerciseId| {
            let files = contents.code.remove(id).unwrap_or_default().0.into_iter();
            StoredExercise {
                id: id.clone(),
                is_undecided: contents.undecided.contains(id),
                is_exact: true,
                files: files
                    .map(|(name, bytes)| (name, content(bytes.to_vec())))
                    .collect(),
            }
        };
        Self {
            exercises: looked_for.iter().map(exercise).collect(),
            notes: contents.notes,
        }
    }

    pub fn read(root: &Path, id: &WorkId) -> Result<Self> {
        read_json(&path(root, id))
            .context("the stored submission is lost; give it to `grade` again")
    }

    pub fn store(&self, root: &Path) -> Result<WorkSummary> {
        let work = self.summary()?;
        files::write_if_changed(&path(root, &work.id), serde_json::to_vec(self)?)?;
        Ok(work)
    }

    pub fn summary(&self) -> Result<WorkSummary> {
        let version = |exercise: &StoredExercise| {
            let version = CodeVersion::of(&texts(&exercise.sources()));
            (exercise.id.digits().to_owned(), version)
        };
        Ok(WorkSummary {
            id: WorkId(Digest::of_bytes(serde_json::to_vec(self)?).to_string()),
            versions: self.exercises.iter().map(version).collect(),
        })
    }

    /// Whether checking this exercise would see what the student handed in.
    pub fn has_exactly(&self, id: &ExerciseId) -> bool {
        (self.exercises.iter()).any(|exercise| exercise.id == *id && exercise.is_exact)
    }

    pub fn contents(&self) -> SubmissionContents {
        let all = || self.exercises.iter();
        let with_code = all().filter(|exercise| !exercise.files.is_empty());
        let undecided = all().filter(|exercise| exercise.is_undecided);
        SubmissionContents {
            code: (with_code.map(|exercise| (exercise.id.clone(), exercise.sources()))).collect(),
            undecided: undecided.map(|exercise| exercise.id.clone()).collect(),
            notes: self.notes.clone(),
        }
    }
}

impl StoredExercise {
    fn sources(&self) -> Sources {
        let bytes = |content| match content {
            FileContent::Text(text) => text.into_bytes(),
            FileContent::Bytes(bytes) => bytes,
        };
        let files = self.files.clone().into_iter();
        files
            .map(|(name, content)| (name, bytes(content)))
            .collect()
    }
}

fn path(root: &Path, id: &WorkId) -> PathBuf {
    root.join(FOLDER).join(format!("{}.json", id.0))
}
