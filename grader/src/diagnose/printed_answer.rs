//! Says so when a function prints the right answer, and returns another.

use super::{Evidence, Failed, Remark, Remarks};
use crate::course::Value;
use crate::judge::verdict::{Fault, Finding, Subject};
use anyhow::Result;

const SENTENCE: &str = "It prints the right answer, but only what it returns is checked.";
/// A shorter text could be printed by chance.
const LEAST_CHARS: usize = 4;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let remark = |failed: Failed| (failed.number, Remark::Finding(Finding::saying(SENTENCE)));
    Ok(evidence.failures().filter(prints_it).map(remark).collect())
}

fn prints_it(failed: &Failed) -> bool {
    let Fault::WrongAnswer(differences) = &failed.failure.fault else {
        return false;
    };
    let printed = failed.failure.printed.trim_end();
    let is_printed = |expected: &Value| match expected {
        Value::Text(text) => text.trim_end() == printed,
        other => other.to_string() == printed,
    };
    let results = differences
        .iter()
        .filter(|it| it.subject == Subject::Result);
    printed.len() >= LEAST_CHARS
        && !failed.case.is_program()
        && results.flat_map(|it| it.expected()).any(is_printed)
}
