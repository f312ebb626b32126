//! An output folder: where each thing lies in it, and its results, one at a time.

pub(crate) mod change;
pub(crate) mod feedback;
pub(crate) mod file_names;
pub(crate) mod grades;
pub(crate) mod history;
pub(crate) mod lock;
pub(crate) mod memory;
pub(crate) mod merge;
mod migration;
pub(crate) mod summary;
mod table;
pub(crate) mod work;

use super::assignment::shard::Shard;
use super::assignment::{Assignment, GradeColumn};
use super::results::{Conditions, StudentResult};
use crate::support::files;
use anyhow::{Context, Result};
use file_names::Spelling;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Holds only what is safe to send, each file to the student that it is named after.
pub const STUDENTS_FOLDER: &str = "students";
pub const STAFF_FOLDER: &str = "staff";
pub const RESULTS_FOLDER: &str = "staff/results";
pub const GRADES_FILE: &str = "grades.csv";
pub const WORKBOOK_FILE: &str = "grades.xlsx";
pub const INDEX_FILE: &str = "index.html";

/// What the last run was about. Only the results of its `students` count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    pub format: u32,
    /// The course's.
    pub title: String,
    pub exercises: Vec<GradeColumn>,
    pub marked_with: Conditions,
    /// Whether students are shown hidden failures.
    pub reveal: bool,
    pub shard: Option<Shard>,
    /// A hash of the whole class's names, of which a shard has only some.
    pub class: String,
    /// False while results may still be lacking or stale.
    pub finished: bool,
    /// Sorted.
    pub students: Vec<String>,
}

pub struct OutputFolder {
    pub root: PathBuf,
    pub run: RunRecord,
    pub assignment: Assignment,
    /// Stand-ins for the results that could not be written.
    pub(super) unstored: BTreeMap<String, StudentResult>,
    spelling: Spelling,
}

impl OutputFolder {
    fn new(root: &Path, run: RunRecord, assignment: Assignment) -> Self {
        Self {
            root: root.to_owned(),
            run,
            assignment,
            unstored: BTreeMap::new(),
            spelling: Spelling::of_folder(root),
        }
    }

    /// In the order of the students' names. Each is read when it is asked for.
    pub(crate) fn read_results(&self) -> impl Iterator<Item = Result<StudentResult>> {
        self.run.students.iter().map(|name| self.read_result(name))
    }

    pub(crate) fn read_result(&self, student: &str) -> Result<StudentResult> {
        match self.unstored.get(student) {
            Some(stand_in) => Ok(stand_in.clone()),
            None => migration::read_result(&self.result_path(student)),
        }
    }

    /// Of the files about this student.
    pub(crate) fn stem(&self, student: &str) -> String {
        self.spelling.stem(student)
    }

    pub fn result_path(&self, student: &str) -> PathBuf {
        result_path(&self.root, self.spelling, student)
    }

    /// Where a file for this student to read belongs.
    pub fn feedback_path(&self, student: &str, extension: &str) -> PathBuf {
        let name = format!("{}.{extension}", self.stem(student));
        self.root.join(STUDENTS_FOLDER).join(name)
    }
}

fn result_path(root: &Path, spelling: Spelling, student: &str) -> PathBuf {
    let name = format!("{}.json", spelling.stem(student));
    root.join(RESULTS_FOLDER).join(name)
}

pub(super) fn run_path(root: &Path) -> PathBuf {
    root.join(STAFF_FOLDER).join("run.json")
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&files::read(path)?)
        .with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    files::write_if_changed(path, serde_json::to_string_pretty(value)? + "\n")
}
