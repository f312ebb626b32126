//! The parts of the grader's JSON that the measurements check.

use crate::confine::Confinement;
use crate::judge::verdict::{CaseStatus, ExerciseStatus};
use serde::Deserialize;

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
    pub status: CaseStatus,
}

#[derive(Deserialize)]
pub struct Listing {
    pub exercises: Vec<Listed>,
}

#[derive(Deserialize)]
pub struct Listed {
    pub status: ExerciseStatus,
}

#[derive(Deserialize)]
pub struct Run {
    pub marked_with: Conditions,
}

#[derive(Deserialize)]
pub struct Conditions {
    pub confinement: Confinement,
}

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
