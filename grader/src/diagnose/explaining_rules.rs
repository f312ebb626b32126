//! What the exercise's `explain` rules say about wrong answers that no other rule has explained.

use super::{Evidence, Remark, Remarks};
use crate::course::exercise::Exercise;
use crate::judge::verdict::CaseVerdict;
use crate::run::Trial;
use crate::run::rules::{Question, Reply};
use anyhow::Result;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let (exercise, attempt) = (evidence.exercise, evidence.attempt);
    explain(
        exercise,
        &attempt.trials,
        &attempt.verdict.cases,
        |questions| evidence.runner.ask(exercise, questions),
    )
}

pub(crate) fn explain(
    exercise: &Exercise,
    trials: &[Trial],
    cases: &[CaseVerdict],
    ask: impl FnOnce(&[Question]) -> Result<Vec<Reply>>,
) -> Result<Remarks> {
    let (mut questions, mut asked_for) = (Vec::new(), Vec::new());
    for (number, (trial, case)) in trials.iter().zip(cases).enumerate() {
        if let Some(failure) = case.failure()
            && failure.findings.is_empty()
            // The rules are about answers, and this input has none.
            && (trial.case.examples.get(failure.example())).is_none_or(|it| it.expected_panic().is_none())
            && let Some(rules) = exercise.explain.get(&case.function)
        {
            questions.extend(trial.questions(failure.example(), rules));
            asked_for.resize(questions.len(), number);
        }
    }
    let mut remarks = Remarks::new();
    for (reply, number) in ask(&questions)?.into_iter().zip(asked_for) {
        if let Reply::Found(finding) = reply {
            remarks.push((number, Remark::Finding(finding)));
        }
    }
    remarks.dedup_by_key(|(number, _)| *number);
    Ok(remarks)
}
