//! Says so when a function answers all its visible calls alike, as a placeholder does.

use super::{Evidence, Remark, Remarks};
use crate::course::rust::function::Function;
use crate::judge::Attempt;
use crate::judge::verdict::Finding;
use crate::run::outcome::Answer;
use anyhow::Result;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    for failing in (evidence.functions.iter()).filter(|it| it.failing_callee.is_none()) {
        if let Some((_, calls)) = constant(evidence.attempt, &failing.function) {
            let sentence = format!("It gives this same answer to all {calls} visible inputs.");
            remarks.extend(evidence.on_all(failing, Remark::Finding(Finding::saying(sentence))));
        }
    }
    Ok(remarks)
}

/// The answer, and to how many calls it is given.
pub(super) fn constant<'a>(
    attempt: &'a Attempt,
    function: &Function,
) -> Option<(&'a Answer, usize)> {
    let answers: Vec<_> = (attempt.trials.iter())
        .filter(|trial| trial.case.function.name == function.name && trial.case.is_visible())
        .flat_map(|trial| &trial.outcomes)
        .map(|outcome| outcome.answer())
        .collect();
    let first = (*answers.first()?)?;
    let is_constant = answers.iter().all(|answer| *answer == Some(first));
    (!function.params.is_empty() && answers.len() > 2 && is_constant)
        .then_some((first, answers.len()))
}

/// Whether it always gives one `true`, 0, `None` or empty list. That identifies no mistake.
pub(crate) fn is_bare_constant(attempt: &Attempt, function: &Function) -> bool {
    constant(attempt, function)
        .is_some_and(|(answer, _)| answer.after.is_empty() && answer.returned.parts().is_empty())
}
