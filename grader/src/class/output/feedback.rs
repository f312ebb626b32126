//! The part of a result that its student may see.

use super::result::{Adjustment, FORMAT, State, StudentResult};
use crate::report::ci::json::ExerciseReport;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Feedback<'r> {
    pub format: u32,
    pub student: &'r str,
    pub late: bool,
    pub missing: bool,
    /// There is none while a grade is pending.
    pub score: Option<u32>,
    pub max_score: u32,
    pub sources_hash: &'r str,
    pub course_version: &'r str,
    pub toolchain: &'r str,
    pub exercises: Vec<ExerciseFeedback<'r>>,
}

#[derive(Debug, Serialize)]
pub struct ExerciseFeedback<'r> {
    pub id: &'r str,
    pub name: &'r str,
    /// There is none if it is excused or pending.
    pub score: Option<u32>,
    pub max_score: u32,
    /// Why there is no report.
    pub note: Option<&'static str>,
    pub adjustment: Option<&'r Adjustment>,
    pub report: Option<&'r ExerciseReport>,
}

impl<'r> Feedback<'r> {
    /// With `reveal`, hidden failures are shown in full.
    pub fn of(result: &'r StudentResult, reveal: bool) -> Self {
        let exercises = result.exercises.iter().map(|exercise| ExerciseFeedback {
            id: &exercise.id,
            name: &exercise.name,
            score: exercise.mark().points(),
            max_score: exercise.max_score,
            note: note(&exercise.state),
            adjustment: exercise.adjustment.as_ref(),
            report: match reveal {
                true => exercise.report.as_ref(),
                false => exercise.report_without_hidden.as_ref(),
            },
        });
        Self {
            format: FORMAT,
            student: &result.student,
            late: result.late,
            missing: result.missing,
            score: result.total(),
            max_score: result.max(),
            sources_hash: &result.sources_hash,
            course_version: &result.marked_with.course_version,
            toolchain: &result.marked_with.toolchain,
            exercises: exercises.collect(),
        }
    }
}

/// A fault's own words stay out: they may quote the course.
fn note(state: &State) -> Option<&'static str> {
    match state {
        State::Marked => None,
        State::NoFiles => Some("No files were found for this exercise."),
        State::Untouched => Some("This exercise is as it was handed out."),
        State::Undecided => Some("The files for this exercise need a look from the staff."),
        State::Fault(_) => Some("This exercise could not be run, through no fault of yours."),
    }
}
