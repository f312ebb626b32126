//! Runs the stub and the known mistakes, which must compile, and must not pass.

use super::lookalikes::CaughtMistake;
use super::solution::compile_gap;
use crate::checking::attempt;
use crate::checking::{Checker, Filter, Work};
use crate::course::fixtures::mistake::Mistake;
use crate::course::writing::manifests;
use crate::course::{Exercise, FunctionKind, Problem};
use crate::diagnose::reference::KnownMistake;
use crate::judge::Attempt;
use crate::judge::verdict::{CaseStatus, CaseVerdict};
use anyhow::Result;

/// What came of running a known mistake.
pub enum TriedMistake<'a> {
    Caught(CaughtMistake<'a>),
    /// The mistake does not compile, or no visible case catches it.
    Gap(Problem),
}

pub fn stub_gaps(checker: &Checker, exercise: &Exercise) -> Result<Vec<Problem>> {
    let course = checker.course;
    let id = exercise.id();
    let recipe = Work::Variant(&course.stub(id)?).recipe(course, exercise)?;
    let attempt = attempt::make(&checker.runner, exercise, recipe, &Filter::default())?;
    let mut gaps = Vec::new();
    // A hand-written stub may be broken, as making it compile may be the exercise.
    let is_derived = course.written_stub(id)?.is_none();
    // A test of a macro may not compile until that is written, and counts as not started.
    let is_not_built = |case: &CaseVerdict| case.status() == CaseStatus::NotBuilt;
    let only_lacks_macros =
        exercise.calls(FunctionKind::Test) && !attempt.verdict.cases.iter().any(is_not_built);
    if is_derived
        && !only_lacks_macros
        && let Some(mut gap) = compile_gap(&attempt, &format!("the stub of {id}"))
    {
        gap.help += "\n\nmark what it needs with `// grader: provided`";
        gaps.push(gap);
    }
    for warning in attempt.parts[0]
        .built
        .compiled()
        .iter()
        .flat_map(|program| &program.warnings)
    {
        if is_derived
            && !warning.is_error
            && !warning.code.as_deref().is_some_and(manifests::stub_allows)
        {
            let message = format!("the stub of {id} has a warning");
            gaps.push(Problem::new(message, warning.rendered.trim_end()));
        }
    }
    for group in &attempt.verdict.groups {
        if group.passed && group.points > 0 {
            let name = &group.name;
            gaps.push(Problem::new(
                format!("the untouched stub of {id} earns the points of `{name}`"),
                "add a case that needs the student's code, or give the group `points = 0`",
            ));
        }
    }
    Ok(gaps)
}

pub fn judge_mistake<'a>(
    exercise: &Exercise,
    mistake: &'a Mistake,
    attempt: &Attempt,
) -> TriedMistake<'a> {
    let Mistake {
        name,
        function,
        place,
        ..
    } = mistake;
    if let Some(gap) = compile_gap(attempt, &format!("the mistake `{name}`")) {
        return TriedMistake::Gap(place.problem(gap.message, gap.help));
    }
    if !attempt.verdict.cases.iter().all(CaseVerdict::passed) {
        return TriedMistake::Caught(CaughtMistake::of(mistake, attempt));
    }
    let message = format!("no visible case of `{function}` catches the mistake `{name}`");
    let help = format!(
        "add one on which it differs from the solution: `grader add {} {function} NAME=VALUE …`",
        exercise.id().digits()
    );
    TriedMistake::Gap(place.problem(message, help))
}

/// Stores what the mistakes do, which a handout would else find out again.
pub fn keep_runs(
    checker: &Checker,
    exercise: &Exercise,
    mistakes: &[Mistake],
    caught: &[CaughtMistake],
) -> Result<()> {
    for function in exercise.functions() {
        let is_own = |mistake: &Mistake| mistake.function == function.name;
        let own = caught.iter().filter(|caught| is_own(caught.mistake));
        let known =
            Vec::from_iter(own.map(|own| KnownMistake::of(own.mistake, own.fingerprint.clone())));
        if !known.is_empty() && known.len() == mistakes.iter().filter(|own| is_own(own)).count() {
            checker.reference_runs_with(exercise, &function, Some(known))?;
        }
    }
    Ok(())
}
