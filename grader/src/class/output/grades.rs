//! The table of grades, as `grades.csv` and `grades.xlsx`.

use super::table::{self, TableCell};
use super::{GRADES_FILE, INDEX_FILE, OutputFolder, WORKBOOK_FILE, history};
use crate::class::results::grade::Grade;
use crate::class::results::{ExerciseResult, ExerciseState, StudentResult};
use crate::support::words;
use anyhow::Result;
use std::collections::HashMap;

const MAX_NOTE_CHARS: usize = 1_000;
const MAX_FAULT_CHARS: usize = 200;

pub fn write(output: &OutputFolder) -> Result<()> {
    let rows = rows(output)?;
    let root = &output.root;
    history::replace(root, &root.join(GRADES_FILE), &table::as_csv(&rows)?)?;
    history::replace(root, &root.join(WORKBOOK_FILE), &table::as_xlsx(&rows)?)
}

/// The first row has the titles.
fn rows(output: &OutputFolder) -> Result<Vec<Vec<TableCell>>> {
    let ids = output.run.exercises.iter().map(|column| &*column.id);
    let titles = ["student"].into_iter().chain(ids);
    let titles = titles.chain(["total", "max", "note", "late"]);
    let mut rows = vec![titles.map(TableCell::text).collect()];
    for result in output.read_results() {
        let result = result?;
        let mut cells = vec![TableCell::text(&result.student)];
        cells.extend(
            result
                .exercises
                .iter()
                .map(|exercise| match exercise.grade() {
                    Grade::Points(points) => TableCell::Number(points),
                    Grade::Excused => TableCell::text("excused"),
                    Grade::Pending => TableCell::Empty,
                }),
        );
        cells.extend([
            result.total().map_or(TableCell::Empty, TableCell::Number),
            TableCell::Number(result.max()),
            TableCell::text(&note(&result)),
            TableCell::text(if result.late { "yes" } else { "" }),
        ]);
        rows.push(cells);
    }
    Ok(rows)
}

/// Says what the staff should know about a row. Exercises with the same remark share it.
pub fn note(result: &StudentResult) -> String {
    let mut remarks = Vec::new();
    let mut exercises_with = HashMap::<String, Vec<&str>>::new();
    for exercise in &result.exercises {
        for remark in remarks_on(exercise, result) {
            let ids = exercises_with.entry(remark.clone()).or_default();
            if ids.is_empty() {
                remarks.push(remark);
            }
            ids.push(&exercise.id);
        }
    }
    let remarks = remarks
        .iter()
        .map(|remark| format!("{}: {remark}", exercises_with[remark].join(" ")));
    let question = result.total_marks.question.iter().map(ToString::to_string);
    let of_total = question.chain(result.reckoning().adjustments());
    let missing = result.missing.then(|| "missing".into());
    let parts = missing
        .into_iter()
        .chain(remarks)
        .chain(of_total.map(|remark| format!("total: {remark}")))
        .chain(result.staff_notes());
    words::shorten(&words::join(parts, "; "), MAX_NOTE_CHARS)
}

fn remarks_on(exercise: &ExerciseResult, result: &StudentResult) -> Vec<String> {
    let mut remarks = Vec::from_iter(state_remark(exercise, result));
    remarks.extend(exercise.marks.question.as_ref().map(ToString::to_string));
    let unmarked = exercise.unmarked_groups().into_iter();
    remarks.extend(unmarked.map(|group| format!("{group} is not marked yet")));
    if exercise.has_unconfirmed_marks() {
        remarks.push(format!(
            "the code has changed since it was marked; confirm the marks in {INDEX_FILE}, or add \
             --confirm {}",
            words::shell_word(&result.student)
        ));
    }
    remarks.extend(exercise.reckoning().adjustments());
    remarks
}

fn state_remark(exercise: &ExerciseResult, result: &StudentResult) -> Option<String> {
    let compiles = (exercise.report.as_ref()).is_none_or(|report| report.compile_errors.is_empty());
    match &exercise.state {
        ExerciseState::Marked if !compiles => Some("does not compile".into()),
        ExerciseState::NoFiles if !result.missing => Some("no files".into()),
        ExerciseState::Marked | ExerciseState::NoFiles | ExerciseState::Untouched => None,
        _ if exercise.is_settled() => None,
        ExerciseState::Undecided => Some("undecided".into()),
        ExerciseState::Unchecked => {
            Some("not checked as the course is now; run `grader grade` here".into())
        }
        ExerciseState::Refused { refusal, score } => Some(format!(
            "the code {refusal}, and earns {score} there; read it, and set the grade with \
             --adjustments"
        )),
        ExerciseState::Fault(why) => {
            let why = words::shorten(why, MAX_FAULT_CHARS);
            Some(format!("not graded, as {why}"))
        }
    }
}
