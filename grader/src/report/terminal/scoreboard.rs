//! Shows an exercise at a glance: its points, and a sign for each group of cases.

use super::page::{BAD, FAINT, GOOD, STRONG, pad, paint};
use crate::judge::verdict::{CaseVerdict, ExerciseStatus, ExerciseVerdict, GroupVerdict};
use crate::support::words::{count, printable};
use std::collections::BTreeSet;

/// Points further to the right than this are hard to match with their exercise.
const MAX_TITLE_WIDTH: usize = 60;

/// Returns the sign for a status, which differs in shape as well as in colour.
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
    let name = format!(
        "{} {} ",
        mark(verdict.status()),
        paint(STRONG, &verdict.exercise)
    );
    let room = width.min(MAX_TITLE_WIDTH) - standing.len();
    format!("{}{standing}\n", pad(&name, room))
}

/// Returns a sign and a name for each visible group, and then one for all hidden cases.
pub fn entries(verdict: &ExerciseVerdict) -> Vec<String> {
    let mut seen_groups = BTreeSet::new();
    let mut entries = Vec::new();
    for first in verdict.cases.iter().filter(|case| case.is_visible()) {
        if seen_groups.insert(&first.group) {
            let all_cases = verdict.cases.iter();
            let cases = all_cases.filter(|case| case.is_in(&first.group, false));
            let name = if cases.clone().all(|case| case.function == first.function) {
                name_with_function(first)
            } else {
                first.group.clone()
            };
            entries.push(entry(ExerciseStatus::of(cases), &name));
        }
    }
    entries.extend(hidden_entry(verdict));
    entries
}

/// Names the group of this case, all of whose cases call the same function.
fn name_with_function(case: &CaseVerdict) -> String {
    let CaseVerdict {
        function, group, ..
    } = case;
    if function == group || *function == format!("tests/{group}.rs") {
        function.clone()
    } else if case.is_test() || case.is_review() {
        group.clone()
    } else {
        format!("{function} ({group})")
    }
}

fn hidden_entry(verdict: &ExerciseVerdict) -> Option<String> {
    let hidden: Vec<&GroupVerdict> = verdict.groups.iter().filter(|group| group.hidden).collect();
    if hidden.is_empty() {
        return None;
    }
    let passed = hidden.iter().filter(|group| group.passed);
    let earned = passed.map(|group| group.points).sum();
    let possible = hidden.iter().map(|group| group.points).sum();
    let name = format!("hidden cases ({})", points(earned, possible));
    let all_cases = verdict.cases.iter();
    let status = ExerciseStatus::of(all_cases.filter(|case| case.is_in_hidden_group()));
    Some(entry(status, &name))
}

fn entry(status: ExerciseStatus, name: &str) -> String {
    format!("{} {}", mark(status), printable(name))
}

fn points(earned: u32, possible: u32) -> String {
    format!("{earned} of {}", count(possible as usize, "point"))
}
