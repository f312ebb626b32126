//! An output folder: where each thing lies in it, and its results, one at a time.

use super::result::{Conditions, FORMAT, StudentResult};
use super::shard::Shard;
use crate::support::{digest::Digest, files};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Holds only what is safe to send, each file to the student that it is named after.
pub const STUDENTS_FOLDER: &str = "students";
pub const STAFF_FOLDER: &str = "staff";
pub const RESULTS_FOLDER: &str = "staff/results";
pub const GRADES_FILE: &str = "grades.csv";

const MAX_STEM_CHARS: usize = 40;

/// What a run is about. Only the results of its `students` count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub format: u32,
    /// The course's.
    pub title: String,
    pub exercises: Vec<Column>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub id: String,
    pub name: String,
    pub max_score: u32,
}

pub struct Output {
    pub root: PathBuf,
    pub run: Run,
    /// Stand-ins for the results that could not be written.
    pub(super) unstored: BTreeMap<String, StudentResult>,
}

impl Output {
    pub fn open(root: &Path) -> Result<Self> {
        let run: Run = read_json(&run_path(root))?;
        ensure!(
            run.format == FORMAT,
            "{} has format {}, and this grader reads format {FORMAT}",
            root.display(),
            run.format
        );
        Ok(Self::new(root, run))
    }

    pub fn new(root: &Path, run: Run) -> Self {
        Self {
            root: root.to_owned(),
            run,
            unstored: BTreeMap::new(),
        }
    }

    /// In the order of the students' names. Each is read when it is asked for.
    pub fn results(&self) -> impl Iterator<Item = Result<StudentResult>> {
        self.run.students.iter().map(|name| self.result(name))
    }

    pub fn result(&self, student: &str) -> Result<StudentResult> {
        match self.unstored.get(student) {
            Some(stand_in) => Ok(stand_in.clone()),
            None => read_json(&self.result_path(student)),
        }
    }

    pub fn result_path(&self, student: &str) -> PathBuf {
        let name = format!("{}.json", file_stem(student));
        self.root.join(RESULTS_FOLDER).join(name)
    }

    /// Where a file for this student to read belongs.
    pub fn feedback_path(&self, student: &str, extension: &str) -> PathBuf {
        let name = format!("{}.{extension}", file_stem(student));
        self.root.join(STUDENTS_FOLDER).join(name)
    }
}

pub(super) fn run_path(root: &Path) -> PathBuf {
    root.join(STAFF_FOLDER).join("run.json")
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || -> Result<T> { Ok(serde_json::from_slice(&std::fs::read(path)?)?) };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    files::write_if_changed(path, serde_json::to_string_pretty(value)? + "\n").map(drop)
}

/// A name that is safe in a path, a link and a shell, and that no other student has, even where
/// letter case does not count. A plain name stays as it is. Any other gets a hash after a `+`,
/// which no plain name holds.
pub fn file_stem(student: &str) -> String {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    let without_number = student.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&without_number);
    if student.starts_with(|c: char| c.is_ascii_alphanumeric())
        && student.chars().all(is_plain)
        && student.len() <= MAX_STEM_CHARS
        && !is_device
    {
        return student.into();
    }
    let lower = student.to_ascii_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric());
    let mut stem = crate::support::words::join(words.filter(|word| !word.is_empty()), "-");
    stem.truncate(MAX_STEM_CHARS);
    let hash = Digest::of_bytes(student).to_string();
    let stem = if stem.is_empty() { "student" } else { &stem };
    format!("{stem}+{}", &hash[..16])
}

#[cfg(test)]
mod tests {
    use super::file_stem;
    use std::collections::BTreeSet;

    #[test]
    fn file_names_are_safe_and_distinct() {
        let (long, longer) = ("x".repeat(300), "x".repeat(301));
        let names = [
            "ada", "Ada", "ada ", "ada.", "../ada", "a/b", "a\\b", "a-b", "-rf", "", ".", "..",
            "李", "王", "nul", "com1", "a\nb", &long, &longer,
        ];
        let mut stems: BTreeSet<String> = names.into_iter().map(file_stem).collect();
        stems.insert(file_stem(&file_stem("Ada")));
        assert_eq!(stems.len(), names.len() + 1);
        let is_safe = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '+');
        for stem in &stems {
            assert!(stem.len() < 60 && stem.chars().all(is_safe), "{stem}");
            assert!(!stem.starts_with(['-', '+']), "{stem}");
        }
        assert!(stems.contains("ada") && !stems.contains("nul") && !stems.contains("com1"));
    }
}
