//! What a student can do after a check: ask for a hint, step through the failure, or go on.

use super::page::Page;
use crate::course::id::ExerciseId;
use crate::diagnose::locate;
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
    can_replay: bool,
    width: usize,
) -> String {
    let mut page = Page::new(width);
    let failed = checked
        .iter()
        .find(|(verdict, _)| verdict.status() == ExerciseStatus::Failed);
    if let Some((verdict, is_whole)) = failed
        && let Some(function) = failing_function(verdict)
    {
        let id = verdict.exercise.digits();
        let (mut hint, mut replay) = (format!("grader hint {id}"), format!("grader replay {id}"));
        let case = locate::subject(verdict).filter(|_| can_replay);
        if !is_whole {
            hint += &format!(" --function {function}");
            replay += &format!(" {function}");
        }
        if has_hints(&verdict.exercise, function) {
            page.command("Stuck?", &hint);
        } else if case.is_none() {
            return String::new();
        }
        if let Some(case) = case {
            // In quotes, these mean the same to every shell.
            let is_plain = |c: char| c.is_alphanumeric() || " ,.:'()-_".contains(c);
            if !is_whole && case.name.chars().all(is_plain) {
                replay += &format!(" --case \"{}\"", case.name);
            }
            page.command("Step through it:", &replay);
        }
    } else if checked
        .iter()
        .all(|(verdict, is_whole)| verdict.passed() && *is_whole)
        && let Some((last, _)) = checked.last()
        && let Some(next) = all_ids.iter().find(|id| **id > last.exercise)
    {
        let command = format!("grader lesson {}", next.digits());
        page.command(&format!("Next is {next}:"), &command);
    } else {
        return String::new();
    }
    format!("\n{}", page.finish())
}
