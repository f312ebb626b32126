//! Says so when a function answers all its visible calls alike, as a placeholder does.

use super::{Evidence, Remark, Remarks};
use crate::course::rust::api::Function;
use crate::judge::verdict::Finding;
use anyhow::Result;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    for failing in &evidence.functions {
        if failing.failing_callee.is_none() && is_constant(evidence, &failing.function) {
            let finding = Finding::saying("It gives this same answer for every input.");
            remarks.extend(evidence.on_all(failing, Remark::Finding(finding)));
        }
    }
    Ok(remarks)
}

pub(super) fn is_constant(evidence: &Evidence, function: &Function) -> bool {
    let answers: Vec<_> = (evidence.attempt.trials.iter())
        .filter(|trial| trial.case.function.name == function.name && !trial.case.hidden)
        .flat_map(|trial| &trial.outcomes)
        .map(|outcome| outcome.answer())
        .collect();
    !function.params.is_empty()
        && answers.len() > 2
        && (answers.iter()).all(|answer| answer.is_some() && *answer == answers[0])
}
