//! An exercise at a glance: its points, and a sign for each group of cases.

use super::page::{BAD, FAINT, GOOD, STRONG, pad, paint};
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use crate::support::words::{count, printable};

/// Points further to the right than this are hard to match with their exercise.
const MAX_TITLE_WIDTH: usize = 60;

/// The sign for a state, which differs in shape as well as in colour.
pub fn mark(status: ExerciseStatus) -> String {
    match status {
        ExerciseStatus::Passed => paint(GOOD, "✓"),
        ExerciseStatus::Failed => paint(BAD, "✗"),
        ExerciseStatus::NotStarted => paint(FAINT, "·"),
    }
}

pub fn title(verdict: &ExerciseVerdict, width: usize) -> String {
    // A check of only some cases may have no whole group, and so no points.
    let standing = if verdict.groups.is_empty() {
        let passing = verdict.cases.iter().filter(|case| case.passed()).count();
        format!("{passing} of {}", count(verdict.cases.len(), "case"))
    } else {
        points(verdict.score(), verdict.max_score())
    };
    let (sign, id) = (mark(verdict.status()), paint(STRONG, &verdict.exercise));
    let room = width.min(MAX_TITLE_WIDTH) - standing.len();
    format!("{}{standing}\n", pad(&format!("{sign} {id} "), room))
}

/// Each function's state, and that of its other groups and hidden cases.
pub fn entries(verdict: &ExerciseVerdict) -> Vec<String> {
    let visible = || verdict.cases.iter().filter(|case| case.is_visible());
    let (mut seen, mut entries) = (Vec::new(), Vec::new());
    for first in visible() {
        let (group, function) = (&first.group, &first.function);
        if seen.contains(&group) {
            continue;
        }
        seen.push(group);
        let cases = verdict.cases.iter().filter(|case| case.is_in(group, false));
        let has_one_function = cases.clone().all(|case| case.function == *function);
        let name = match has_one_function && group != function {
            true if *function == format!("tests/{group}.rs") => function.clone(),
            true if first.is_test() => group.clone(),
            true => format!("{function} ({group})"),
            false => group.clone(),
        };
        entries.push(entry(ExerciseStatus::of(cases), &name));
    }
    entries.extend(hidden_entry(verdict));
    entries
}

fn hidden_entry(verdict: &ExerciseVerdict) -> Option<String> {
    let groups = || verdict.groups.iter().filter(|group| group.hidden);
    groups().next()?;
    let passed = groups().filter(|group| group.passed);
    let earned = passed.map(|group| group.points).sum();
    let possible = groups().map(|group| group.points).sum();
    let name = format!("hidden cases ({})", points(earned, possible));
    let cases = verdict
        .cases
        .iter()
        .filter(|case| case.is_in_hidden_group());
    Some(entry(ExerciseStatus::of(cases), &name))
}

fn entry(status: ExerciseStatus, name: &str) -> String {
    format!("{} {}", mark(status), printable(name))
}

fn points(earned: u32, possible: u32) -> String {
    format!("{earned} of {}", count(possible as usize, "point"))
}
