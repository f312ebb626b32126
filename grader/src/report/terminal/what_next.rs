//! The last lines of a report, which say what a student can do next: ask for a hint, step through
//! the failure, or go on to the next lesson.

use super::page::Page;
use crate::course::ExerciseId;
use crate::diagnose::locate;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};

/// A verdict that the report has shown.
pub(crate) struct ReportedExercise<'a> {
    pub verdict: &'a ExerciseVerdict,
    /// Whether all the exercise's cases were checked.
    pub is_whole: bool,
}

/// What the course has to offer after a check.
pub(crate) struct Offers<'a> {
    /// All the course's exercises, in their order.
    pub exercises: &'a [ExerciseId],
    /// Tells whether an exercise has hints for a function.
    pub has_hints: &'a dyn Fn(&ExerciseId, &str) -> bool,
    /// Whether `grader replay` would run the code that was checked.
    pub can_replay: bool,
}

/// The function to work on. Code that does not compile has none.
pub fn failing_function(verdict: &ExerciseVerdict) -> Option<&str> {
    let hidden = || verdict.cases.iter().find(|case| !case.passed());
    let case = verdict.first_failure().or_else(hidden)?;
    verdict.compile_failure.is_none().then_some(&case.function)
}

/// Returns `None` if there is nothing to suggest.
pub(crate) fn render(
    reported: &[ReportedExercise],
    offers: &Offers,
    width: usize,
) -> Option<String> {
    let mut exercises = reported.iter();
    let failed = exercises.find(|exercise| exercise.verdict.status() == ExerciseStatus::Failed);
    let suggestions = match failed {
        Some(failed) => offers.help_with(failed),
        None => Vec::from_iter(offers.next_lesson(reported)),
    };
    let mut page = Page::new(width);
    for suggestion in &suggestions {
        page.command(&suggestion.lead, &suggestion.command);
    }
    (!suggestions.is_empty()).then(|| format!("\n{}", page.finish()))
}

struct SuggestedCommand {
    lead: String,
    command: String,
}

impl Offers<'_> {
    /// After a check of only some cases, the commands name the function. Without that, they might
    /// choose another.
    fn help_with(&self, failed: &ReportedExercise) -> Vec<SuggestedCommand> {
        let verdict = failed.verdict;
        let Some(function) = failing_function(verdict) else {
            return Vec::new();
        };
        let digits = verdict.exercise.digits();
        let mut suggestions = Vec::new();
        if (self.has_hints)(&verdict.exercise, function) {
            let mut command = format!("grader hint {digits}");
            if !failed.is_whole {
                command += &format!(" --function {function}");
            }
            let lead = "Stuck?".into();
            suggestions.push(SuggestedCommand { lead, command });
        }
        if self.can_replay
            && let Some(case) = locate::subject(verdict)
        {
            let mut command = format!("grader replay {digits}");
            if !failed.is_whole {
                command += &format!(" {function}");
                if is_safe_in_quotes(&case.name) {
                    command += &format!(" --case \"{}\"", case.name);
                }
            }
            let lead = "Step through it:".into();
            suggestions.push(SuggestedCommand { lead, command });
        }
        suggestions
    }

    fn next_lesson(&self, reported: &[ReportedExercise]) -> Option<SuggestedCommand> {
        let is_done = |exercise: &ReportedExercise| exercise.is_whole && exercise.verdict.passed();
        let last = &reported.last()?.verdict.exercise;
        let next = self.exercises.iter().find(|id| *id > last)?;
        reported.iter().all(is_done).then(|| SuggestedCommand {
            lead: format!("Next is {next}:"),
            command: format!("grader lesson {}", next.digits()),
        })
    }
}

/// Whether the text means the same to every shell, when it stands in double quotes.
fn is_safe_in_quotes(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || " ,.:'()-_".contains(c))
}
