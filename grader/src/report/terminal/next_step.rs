//! What a student can do after a check: ask for a hint, or go on.

use super::page::Page;
use crate::course::id::ExerciseId;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};

/// The function to work on. Code that does not compile has none.
pub fn failing_function(verdict: &ExerciseVerdict) -> Option<&str> {
    let hidden = || verdict.cases.iter().find(|case| !case.passed());
    let case = verdict.first_failure().or_else(hidden)?;
    verdict.compile_failure.is_none().then_some(&case.function)
}

/// Follows a report on these verdicts, each with whether it covers all its exercise's cases.
pub(crate) fn render(
    all_ids: &[ExerciseId],
    checked: &[(&ExerciseVerdict, bool)],
    has_hints: impl Fn(&ExerciseId, &str) -> bool,
    width: usize,
) -> String {
    let mut page = Page::new(width);
    let failed = checked
        .iter()
        .find(|(verdict, _)| verdict.status() == ExerciseStatus::Failed);
    if let Some((verdict, is_whole)) = failed
        && let Some(function) = failing_function(verdict)
        && has_hints(&verdict.step, function)
    {
        let mut command = format!("grader hint {}", verdict.step.digits());
        if !is_whole {
            command += &format!(" --function {function}");
        }
        page.command("Stuck?", &command);
    } else if checked
        .iter()
        .all(|(verdict, is_whole)| verdict.passed() && *is_whole)
        && let Some((last, _)) = checked.last()
        && let Some(next) = all_ids.iter().find(|id| **id > last.step)
    {
        let command = format!("grader lesson {}", next.digits());
        page.command(&format!("Next is {next}:"), &command);
    } else {
        return String::new();
    }
    format!("\n{}", page.finish())
}
