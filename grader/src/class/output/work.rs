//! Submissions as the output folder keeps them, so that it can grade them again without their
//! download.
//!
//! A submission is stored byte for byte, with every exercise of the course. Its file is named by its
//! digest, so none ever overwrites another.

use super::read_json;
use crate::class::assignment::submissions::WorkSummary;
use crate::class::intake::{SubmissionContents, SubmissionNote};
use crate::class::results::{CodeVersion, WorkId, readable_texts};
use crate::course::{ExerciseId, Sources};
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(super) const FOLDER: &str = "staff/submissions";

#[derive(Serialize, Deserialize)]
pub struct StoredWork {
    /// There is one for each exercise that was looked for.
    exercises: Vec<StoredExercise>,
    notes: Vec<SubmissionNote>,
}

#[derive(Serialize, Deserialize)]
struct StoredExercise {
    id: ExerciseId,
    is_undecided: bool,
    /// Whether these are the very bytes that were handed in, and not only their text.
    is_exact: bool,
    files: BTreeMap<String, StoredFile>,
}

/// Text is stored as text, so that people can read it.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredFile {
    Text(String),
    Bytes(Vec<u8>),
}

impl StoredWork {
    pub fn of(mut contents: SubmissionContents, looked_for: &[ExerciseId]) -> Self {
        let exercise = |id: &ExerciseId| {
            let files = contents.code.remove(id).unwrap_or_default().0.into_iter();
            StoredExercise {
                id: id.clone(),
                is_undecided: contents.undecided.contains(id),
                is_exact: true,
                files: files
                    .map(|(name, bytes)| (name, StoredFile::of(bytes.to_vec())))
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
        let summary = self.summary()?;
        self.write(&path(root, &summary.id))?;
        Ok(summary)
    }

    fn write(&self, path: &Path) -> Result<()> {
        files::write_if_changed(path, serde_json::to_vec(self)?)
    }

    pub fn summary(&self) -> Result<WorkSummary> {
        let version = |exercise: &StoredExercise| {
            let version = CodeVersion::of(&readable_texts(&exercise.sources()));
            (exercise.id.digits().to_owned(), version)
        };
        Ok(WorkSummary {
            id: WorkId(Digest::of_bytes(serde_json::to_vec(self)?).to_string()),
            versions: self.exercises.iter().map(version).collect(),
        })
    }

    /// Says whether checking this exercise would see what the student handed in.
    pub fn has_exactly(&self, id: &ExerciseId) -> bool {
        let mut exercises = self.exercises.iter();
        exercises.any(|exercise| exercise.id == *id && exercise.is_exact)
    }

    pub fn contents(&self) -> SubmissionContents {
        let mut contents = SubmissionContents {
            notes: self.notes.clone(),
            ..SubmissionContents::default()
        };
        for exercise in &self.exercises {
            if !exercise.files.is_empty() {
                contents
                    .code
                    .insert(exercise.id.clone(), exercise.sources());
            }
            if exercise.is_undecided {
                contents.undecided.insert(exercise.id.clone());
            }
        }
        contents
    }
}

impl StoredExercise {
    fn sources(&self) -> Sources {
        let files = self.files.iter();
        files
            .map(|(name, file)| (name.clone(), file.bytes()))
            .collect()
    }
}

impl StoredFile {
    fn of(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }

    fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.clone().into_bytes(),
            Self::Bytes(bytes) => bytes.clone(),
        }
    }
}

/// Copies a submission from one output folder to another, under the same id.
pub(super) fn copy(id: &WorkId, from_root: &Path, to_root: &Path) -> Result<()> {
    StoredWork::read(from_root, id)?.write(&path(to_root, id))
}

fn path(root: &Path, id: &WorkId) -> PathBuf {
    root.join(FOLDER).join(format!("{}.json", id.0))
}
