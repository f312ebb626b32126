//! The stub and the known mistakes must compile, and must not pass.

use super::compile_gap;
use crate::authoring::manifests;
use crate::course::exercise::Exercise;
use crate::course::mistake::Mistake;
use crate::course::problem::Problem;
use crate::judge::verdict::CaseVerdict;
use crate::marking::{Filter, Marker, Work};
use anyhow::Result;

pub fn stub_gaps(marker: &Marker, exercise: &Exercise) -> Result<Vec<Problem>> {
    let (course, step) = (marker.course, exercise.step());
    let recipe = Work::Variant(&course.stub(step)?).recipe(course, exercise)?;
    let attempt = marker.attempt(exercise, recipe, &Filter::default())?;
    let mut gaps = Vec::new();
    if let Some(mut gap) = compile_gap(&attempt, &format!("the stub of {step}")) {
        gap.help += "\n\nmark what it needs with `// grader: provided`";
        gaps.push(gap);
    }
    for warning in attempt.built.iter().flat_map(|program| &program.warnings) {
        if !manifests::stub_allows(&warning.code) {
            let message = format!("the stub of {step} has a warning");
            gaps.push(Problem::new(message, warning.rendered.trim_end()));
        }
    }
    for group in &attempt.verdict.groups {
        if group.passed && group.points > 0 {
            let name = &group.name;
            gaps.push(Problem::new(
                format!("the untouched stub of {step} earns the points of `{name}`"),
                "add a case that needs the student's code, or give the group `points = 0`",
            ));
        }
    }
    Ok(gaps)
}

pub fn mistake_gap(
    marker: &Marker,
    exercise: &Exercise,
    mistake: &Mistake,
) -> Result<Option<Problem>> {
    let (name, function) = (&mistake.name, &mistake.function);
    let attempt = marker.attempt_mistake(exercise, mistake)?;
    if let Some(gap) = compile_gap(&attempt, &format!("the mistake `{name}`")) {
        return Ok(Some(mistake.place.problem(gap.message, gap.help)));
    }
    let message = format!("no visible case of `{function}` catches the mistake `{name}`");
    let help = format!(
        "add one on which it differs from the solution: `grader add {} {function} NAME=VALUE …`",
        exercise.step().id
    );
    let uncaught = attempt.verdict.cases.iter().all(CaseVerdict::passed);
    Ok(uncaught.then(|| mistake.place.problem(message, help)))
}
