//! The parts of the grader's JSON that the measurements check.

use serde::Deserialize;

/// What `check --format json` prints.
#[derive(Deserialize)]
pub struct Report {
    pub exercises: Vec<ExerciseReport>,
}

#[derive(Deserialize)]
pub struct ExerciseReport {
    pub score: u32,
    pub max_score: u32,
    pub compile_errors: Vec<String>,
    pub cases: Vec<CaseReport>,
}

#[derive(Deserialize)]
pub struct CaseReport {
    pub name: String,
    pub call: String,
    pub status: Status,
    #[serde(default)]
    pub suspects: Vec<Place>,
    #[serde(default)]
    pub failure: FailureReport,
}

#[derive(Default, Deserialize)]
pub struct FailureReport {
    #[serde(default)]
    pub findings: Vec<Finding>,
}

#[derive(Deserialize)]
pub struct Finding {
    pub location: Option<Place>,
}

/// The status of a case or of an exercise.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Wrong,
    Panicked,
    TimedOut,
    OutOfMemory,
    #[serde(other)]
    Other,
}

/// A line of code.
#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

/// What `replay --format json` prints.
#[derive(Deserialize)]
pub struct Replay {
    pub steps: Vec<Place>,
}

/// What `list --format json` prints.
#[derive(Deserialize)]
pub struct Listing {
    pub exercises: Vec<ListedExercise>,
}

#[derive(Deserialize)]
pub struct ListedExercise {
    pub status: Status,
}

/// What `grade` writes for one student.
#[derive(Deserialize)]
pub struct StudentResult {
    pub student: String,
    pub exercises: Vec<ExerciseResult>,
}

#[derive(Deserialize)]
pub struct ExerciseResult {
    pub id: String,
    pub report: Option<ExerciseReport>,
}

impl StudentResult {
    /// The report on the exercise with this number, if it was graded.
    pub fn report(&self, id: &str) -> Option<&ExerciseReport> {
        let exercise = self.exercises.iter().find(|exercise| exercise.id == id)?;
        exercise.report.as_ref()
    }
}
