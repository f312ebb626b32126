//! Holds a function's fingerprint against those of the known mistakes.

use super::answers::{constant, is_bare_constant};
use super::evidence::FailingFunction;
use super::reference::LineShape;
use super::reference::{Fingerprint, KnownMistake, Likeness};
use super::{Evidence, Remark, Remarks};
use crate::course::values::types::Type;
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
            let visible = evidence
                .failures_of(failing)
                .filter(|it| it.case.is_visible());
            remarks.extend(visible.map(|it| (it.number, Remark::Behaviour(digest.clone()))));
        }
        // Such answers are wrong in one way only, so very different mistakes come close.
        let exactly = matches!(failing.function.returns, Type::Bool)
            || constant(attempt, &failing.function).is_some();
        if let Some(mistake) = fingerprint.recognise(
            &failing.reference.mistakes,
            if exactly {
                Likeness::Exact
            } else {
                Likeness::Near
            },
        ) && !is_bare_constant(attempt, &failing.function)
            && !compiler_knows_better(evidence, failing, &mistake.name)
        {
            let KnownMistake { name, hint, .. } = mistake.clone();
            remarks.extend(evidence.on_all(failing, Remark::Mistake { name, hint }));
        }
    }
    Ok(remarks)
}

/// Whether a statement has no effect, as with `==` for `=`, and the mistake has no line like it.
fn compiler_knows_better(evidence: &Evidence, failing: &FailingFunction, mistake: &str) -> bool {
    let Some(lines) = failing.reference.lines.get(mistake) else {
        return false;
    };
    let warnings = evidence
        .failures_of(failing)
        .flat_map(|it| &it.failure.warnings);
    // A dropped `Result` has its effect, and is often the very mistake.
    let mut idle = warnings.filter(|it| {
        it.has_code("unused_must_use") && it.message.starts_with("unused comparison")
            || it.has_code("path_statements")
    });
    let package = &evidence.attempt.recipe.package;
    idle.any(|it| !lines.agree_with(LineShape::at(package, &it.locations[0]), false))
}
