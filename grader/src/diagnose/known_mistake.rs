//! Holds a function's fingerprint against those of the known mistakes.

use super::constant_answer::is_constant;
use super::fingerprint::{Fingerprint, KnownMistake};
use super::{Evidence, Remark, Remarks};
use anyhow::Result;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let (attempt, mut remarks) = (evidence.attempt, Remarks::new());
    for failing in &evidence.functions {
        // Wrong answers that come from other code say nothing about this function.
        if failing.failing_callee.is_some() || attempt.stands_on_failures {
            continue;
        }
        let fingerprint = Fingerprint::of_attempt(&failing.function, attempt);
        if let Some(digest) = fingerprint.digest() {
            let visible = evidence.failures_of(failing).filter(|it| !it.case.hidden);
            remarks.extend(visible.map(|it| (it.number, Remark::Behaviour(digest.clone()))));
        }
        let exactly = is_constant(evidence, &failing.function);
        if let Some(mistake) = fingerprint.recognise(&failing.reference.mistakes, exactly) {
            let KnownMistake { name, hint, .. } = mistake.clone();
            remarks.extend(evidence.on_all(failing, Remark::Mistake { name, hint }));
        }
    }
    Ok(remarks)
}
