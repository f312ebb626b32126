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
    let mut page = Page::new(width);
    let mut checked = exercises.iter().zip(verdicts);
    let is_whole = |(exercise, verdict): (&Exercise, &ExerciseVerdict)| {
        verdict.groups.len() == exercise.groups.len()
    };
    let failed = (checked.clone()).find(|(_, verdict)| verdict.status() == ExerciseStatus::Failed);
    if let Some((exercise, verdict)) = failed {
        let function = failing_function(verdict);
        let Some(function) = function.filter(|name| !hints(exercise, name).is_empty()) else {
            return String::new();
        };
        let mut command = format!("grader hint {}", verdict.step.id);
        if !is_whole((exercise, verdict)) {
            command += &format!(" --function {function}");
        }
        page.command("Stuck?", &command);
    } else if checked.all(|both| both.1.passed() && is_whole(both))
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
