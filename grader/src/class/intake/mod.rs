//! Reading submissions: who handed in, and which code is theirs for each exercise.

use crate::course::Course;
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::support::files;
use anyhow::Result;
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
    pub path: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    /// Rust sources only.
    pub code: BTreeMap<Step, Sources>,
    /// Exercises with two candidates, or whose files were refused: a person has to look.
    pub undecided: BTreeSet<Step>,
    pub notes: Vec<String>,
}

/// Everyone who handed in, sorted by `student`.
pub fn list(path: &Path, _course: &Course) -> Result<Vec<Entry>> {
    let entry = |path: PathBuf| Entry {
        student: files::name_of(&path).into(),
        platform_id: None,
        late: false,
        path,
    };
    Ok(files::list(path)?.into_iter().map(entry).collect())
}

impl Entry {
    /// Fails only for a fault of the machine. What is wrong with the submission is in the notes.
    pub fn read(&self, course: &Course) -> Result<Contents> {
        let mut contents = Contents::default();
        for step in &course.steps {
            let sources = Sources::read(&self.path.join(step.exercise_folder()))?.rust_only();
            if !sources.0.is_empty() {
                contents.code.insert(step.clone(), sources);
            }
        }
        Ok(contents)
    }
}
