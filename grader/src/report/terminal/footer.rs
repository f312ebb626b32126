//! What a student can do after a check: ask for a hint, or go on.

use super::page::Page;
use crate::course::exercise::Exercise;
use crate::course::step::Step;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};

/// The function to work on. Code that does not compile has none.
pub fn failing_function(verdict: &ExerciseVerdict) -> Option<&str> {
    let hidden = || verdict.cases.iter().find(|case| !case.passed());
    let case = verdict.first_failure().or_else(hidden)?;
    verdict.compile_failure.is_none().then_some(&case.function)
}

pub fn hints<'e>(exercise: &'e Exercise, function: &str) -> &'e [String] {
    let settings = exercise.function_settings(function);
    settings.map_or(&[], |settings| &settings.hints)
}

/// Follows a report on these exercises, which are among the course's `steps`.
pub fn render(
    steps: &[Step],
    exercises: &[Exercise],
    verdicts: &[ExerciseVerdict],
    width: usize,
) -> String {
    let checked = || exercises.iter().zip(verdicts);
    let mut page = Page::new(width);
    let failed = checked().find(|(_, verdict)| verdict.status() == ExerciseStatus::Failed);
    if let Some((exercise, verdict)) = failed
        && let Some(command) = hint_command(exercise, verdict)
    {
        page.command("Stuck?", &command);
    } else if checked().all(|(exercise, verdict)| verdict.passed() && is_whole(exercise, verdict))
        && let Some(last) = verdicts.last()
        && let Some(next) = steps.iter().find(|step| **step > last.step)
    {
        let command = format!("grader lesson {}", next.id);
        page.command(&format!("Next is {next}:"), &command);
    } else {
        return String::new();
    }
    format!("\n{}", page.finish())
}

/// `None` if there is no hint to ask for.
fn hint_command(exercise: &Exercise, verdict: &ExerciseVerdict) -> Option<String> {
    let function = failing_function(verdict).filter(|name| !hints(exercise, name).is_empty())?;
    let id = &verdict.step.id;
    Some(match is_whole(exercise, verdict) {
        true => format!("grader hint {id}"),
        false => format!("grader hint {id} --function {function}"),
    })
}

/// Whether no filter left a case out.
fn is_whole(exercise: &Exercise, verdict: &ExerciseVerdict) -> bool {
    verdict.groups.len() == exercise.groups.len()
}
