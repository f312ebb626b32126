//! `grades.csv`.

use super::output::Output;
use super::result::{State, StudentResult};
use super::sheet::Writer;
use crate::support::words;
use anyhow::Result;

const MAX_NOTE_CHARS: usize = 1_000;
const MAX_FAULT_CHARS: usize = 200;

pub fn table(output: &Output) -> Result<Vec<u8>> {
    let ids = output.run.exercises.iter().map(|column| &*column.id);
    let titles = ["student"].into_iter().chain(ids);
    let mut table = Writer::new(titles.chain(["total", "max", "note", "late"]))?;
    for result in output.results() {
        let result = result?;
        let mut cells = vec![result.student.clone()];
        cells.extend(result.exercises.iter().map(|each| each.mark().to_string()));
        cells.extend([
            result.total().map_or(String::new(), |sum| sum.to_string()),
            result.max().to_string(),
            note(&result),
            if result.late { "yes" } else { "" }.into(),
        ]);
        table.row(cells)?;
    }
    table.finish()
}

/// What the staff should know about a row. Exercises with the same remark share it.
pub fn note(result: &StudentResult) -> String {
    let mut remarks: Vec<(Vec<&str>, String)> = Vec::new();
    for exercise in &result.exercises {
        let errors = exercise
            .report
            .iter()
            .flat_map(|report| &report.compile_errors);
        let state = match &exercise.state {
            State::Marked if errors.count() > 0 => Some("does not compile".into()),
            State::NoFiles if !result.missing => Some("no files".into()),
            State::Marked | State::NoFiles | State::Untouched => None,
            State::Undecided => Some("undecided".into()),
            State::Fault(why) => Some(format!(
                "not marked, as {}",
                words::shorten(why, MAX_FAULT_CHARS)
            )),
        };
        let adjustment = exercise.adjustment.as_ref().map(ToString::to_string);
        for remark in state.into_iter().chain(adjustment) {
            match remarks.iter_mut().find(|(_, known)| *known == remark) {
                Some((ids, _)) => ids.push(&exercise.id),
                None => remarks.push((vec![&exercise.id], remark)),
            }
        }
    }
    let remarks = remarks
        .iter()
        .map(|(ids, remark)| format!("{}: {remark}", ids.join(" ")));
    let missing = result.missing.then(|| "missing".into());
    let parts = missing
        .into_iter()
        .chain(remarks)
        .chain(result.notes.clone());
    words::shorten(&words::join(parts, "; "), MAX_NOTE_CHARS)
}
