//! An output folder: where each thing lies in it, and its results, one at a time.
//!
//! A run takes the folder's [`lock`], and stores the assignment's [`facts`] and the submitted
//! [`work`] before it grades anyone. A stored result counts only for the work, the course and the
//! seed that it was checked with, so any later run finishes an interrupted one. The [`grades`], each
//! student's [`feedback`] and the [`summary`] follow from the results. Whatever a run replaces goes
//! into the [`history`], with each [`change`] of a grade. [`merge`] joins the folders of shards.

pub mod change;
pub mod facts;
pub mod feedback;
mod file_names;
pub mod grades;
pub mod history;
pub mod lock;
pub mod merge;
pub mod summary;
mod table;
pub mod work;

use super::assignment::shard::Shard;
use super::assignment::{Assignment, GradeColumn};
use super::results::{Conditions, FORMAT, StudentResult};
use crate::support::files;
use anyhow::{Context, Result, ensure};
use facts::StoredRoster;
use feedback::HiddenFailures;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// This folder holds only what is safe to send, each file to the student that it is named after.
pub const STUDENTS_FOLDER: &str = "students";
pub const STAFF_FOLDER: &str = "staff";
pub const RESULTS_FOLDER: &str = "staff/results";
pub const GRADES_FILE: &str = "grades.csv";
pub const WORKBOOK_FILE: &str = "grades.xlsx";
pub const INDEX_FILE: &str = "index.html";
const RUN_FILE: &str = "staff/run.json";

/// What the last run was about. Only the results of its `students` count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    pub format: u32,
    /// The title of the course.
    pub title: String,
    pub exercises: Vec<GradeColumn>,
    pub marked_with: Conditions,
    /// Whether students are shown hidden failures.
    pub reveal: bool,
    pub shard: Option<Shard>,
    /// A hash of the whole class's names, of which a shard has only some.
    pub class: String,
    /// It is false while results may still be lacking or stale.
    pub finished: bool,
    /// The students' names, sorted.
    pub students: Vec<String>,
}

impl RunRecord {
    /// Says what students are shown.
    pub fn hidden_failures(&self) -> HiddenFailures {
        if self.reveal {
            HiddenFailures::Revealed
        } else {
            HiddenFailures::Withheld
        }
    }
}

pub struct OutputFolder {
    pub root: PathBuf,
    pub run: RunRecord,
    pub assignment: Assignment,
    /// Stand-ins for the results that could not be written, by their students' names.
    pub(super) unstored: BTreeMap<String, StudentResult>,
}

impl OutputFolder {
    fn new(root: &Path, run: RunRecord, assignment: Assignment) -> Self {
        Self {
            root: root.to_owned(),
            run,
            assignment,
            unstored: BTreeMap::new(),
        }
    }

    /// Opens a folder for reading, unless no run has begun in it.
    pub fn open(root: &Path) -> Result<Option<Self>> {
        let run_path = root.join(RUN_FILE);
        if !run_path.is_file() {
            return Ok(None);
        }
        let Some(assignment) = facts::read(root, StoredRoster::Needed)? else {
            return Ok(None);
        };
        Ok(Some(Self::new(root, read_json(&run_path)?, assignment)))
    }

    /// Gives the results in the order of the students' names. Each is read when it is asked for.
    pub fn read_results(&self) -> impl Iterator<Item = Result<StudentResult>> {
        self.run.students.iter().map(|name| self.read_result(name))
    }

    pub fn read_result(&self, student: &str) -> Result<StudentResult> {
        match self.unstored.get(student) {
            Some(stand_in) => Ok(stand_in.clone()),
            None => read_result_file(&self.result_path(student)),
        }
    }

    /// Gives the name of the files about this student, without their extension.
    pub fn file_stem(&self, student: &str) -> String {
        let recorded = self.assignment.file_stems.get(student).cloned();
        recorded.unwrap_or_else(|| file_names::stem(student))
    }

    pub fn result_path(&self, student: &str) -> PathBuf {
        let name = format!("{}.json", self.file_stem(student));
        self.root.join(RESULTS_FOLDER).join(name)
    }

    /// Says where a file for this student to read belongs.
    pub fn feedback_path(&self, student: &str, extension: &str) -> PathBuf {
        let name = format!("{}.{extension}", self.file_stem(student));
        self.root.join(STUDENTS_FOLDER).join(name)
    }
}

fn read_result_file(path: &Path) -> Result<StudentResult> {
    let result: StudentResult = read_json(path)?;
    ensure!(
        result.format == FORMAT,
        "{} has format {}, and this grader reads format {FORMAT}",
        path.display(),
        result.format
    );
    Ok(result)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&files::read(path)?)
        .with_context(|| format!("cannot read {}", path.display()))
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    files::write_if_changed(path, serde_json::to_string_pretty(value)? + "\n")
}
