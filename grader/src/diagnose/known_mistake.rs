//! Gives the hint of the known mistake whose fingerprint a function has.
//!
//! A wrong hint is worse than none, so none is given:
//!
//! - for a function that calls a failing one, or stands on an earlier exercise that fails;
//! - for a near match of a `bool`, or of an answer that never changes;
//! - for a bare constant answer;
//! - under a warning that a comparison has no effect, unless the mistake has such a line too.
//!
//! The search for the faulty line may drop the hint later; see [`MistakeLines`].

use super::answers::{ConstantAnswer, is_bare_constant};
use super::evidence::{Blame, Evidence};
use super::reference::{Fingerprint, Likeness, LineShape, MistakeLines, ReferenceRuns};
use super::remark::{Remark, Remarks};
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::Function;
use crate::course::values::types::Type;
use crate::judge::verdict::RecognisedMistake;
use anyhow::Result;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    // Wrong answers that come from other code say nothing about a function.
    if evidence.attempt.stands_on_failures {
        return Ok(remarks);
    }
    for failing in &evidence.functions {
        let Blame::Own(reference) = &failing.blame else {
            continue;
        };
        let function = &failing.function;
        let fingerprint = Fingerprint::of_attempt(function, evidence.attempt);
        if let Some(digest) = fingerprint.digest() {
            for failed in evidence.visible_failures_of(function) {
                remarks.push(Remark::Behaviour(digest.clone()).on(failed.position));
            }
        }
        if let Some(mistake) = recognise(evidence, function, &fingerprint, reference) {
            remarks.extend(evidence.on_all_failures(function, &Remark::Mistake(mistake)));
        }
    }
    Ok(remarks)
}

fn recognise(
    evidence: &Evidence,
    function: &Function,
    fingerprint: &Fingerprint,
    reference: &ReferenceRuns,
) -> Option<RecognisedMistake> {
    if is_bare_constant(evidence.attempt, function) {
        return None;
    }
    // Such answers are wrong in only one way, so very different mistakes come close.
    let has_one_symptom = matches!(function.returns, Type::Bool)
        || ConstantAnswer::of(evidence.attempt, function).is_some();
    let needed = if has_one_symptom {
        Likeness::Exact
    } else {
        Likeness::Near
    };
    let mistake = fingerprint.recognise(&reference.mistakes, needed)?;
    if let Some(lines) = reference.lines.get(&mistake.name)
        && has_idle_statement_unlike(evidence, function, lines)
    {
        return None;
    }
    Some(RecognisedMistake {
        name: mistake.name.clone(),
        hint: mistake.hint.clone(),
    })
}

/// Whether the compiler has found a statement without effect, and the mistake has no line like it.
fn has_idle_statement_unlike(
    evidence: &Evidence,
    function: &Function,
    mistake: &MistakeLines,
) -> bool {
    let package = &evidence.attempt.recipe.package;
    evidence
        .failures_of(function)
        .flat_map(|failed| &failed.failure.warnings)
        .filter(|warning| is_about_an_idle_statement(warning))
        .map(|warning| LineShape::at(package, warning.locations.first()?))
        .any(|shape| !shape.is_some_and(|shape| mistake.has_line_like(shape)))
}

/// The usual cause is `==` for `=`. A dropped `Result` does not count: its call has an effect, and
/// dropping it is often the very mistake.
fn is_about_an_idle_statement(warning: &Diagnostic) -> bool {
    let is_idle_comparison =
        warning.has_code("unused_must_use") && warning.message.starts_with("unused comparison");
    is_idle_comparison || warning.has_code("path_statements")
}
