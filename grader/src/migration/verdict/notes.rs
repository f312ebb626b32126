//! Converts stored notes, which were only their sentences.

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};

const UNDIAGNOSED: &str = "The result stands, but the search for its cause failed";

/// Each reason for skipping the search for the faulty line, with the words that it began with.
const SKIPPED: [(&str, &str); 7] = [
    (
        "earlier_exercise_fails",
        "an earlier exercise does not pass",
    ),
    ("could_harm", "this code "),
    ("too_large", "the code is too large"),
    ("slow", "the failing cases take too many steps"),
    ("unusual", "the grader cannot rewrite this code"),
    ("program", "the failing case runs a whole program"),
    ("failed", "this machine could not build or run"),
];

pub fn upgrade(note: &str) -> Result<Json> {
    recognise(note).with_context(|| format!("no release wrote this note: {note}"))
}

fn recognise(note: &str) -> Option<Json> {
    if let Some(rest) = note.strip_prefix("This exercise builds on ") {
        let (names, _) = rest.split_once(", which ")?;
        return Some(json!({ "builds_on_failing": failing_exercises(names)? }));
    }
    if let Some(rest) = note.strip_prefix("Your ") {
        let (names_and_verb, _) = rest.split_once(" not pass yet")?;
        let (names, _) = names_and_verb.rsplit_once(' ')?;
        return Some(json!({ "checked_on_solutions": failing_exercises(names)? }));
    }
    if note.starts_with("Write `") {
        return Some(json!({ "constraint_of_unstarted": { "requirement": note } }));
    }
    if let Some(rest) = note.strip_prefix(UNDIAGNOSED) {
        let reason = rest.strip_suffix('.')?.strip_prefix(": ");
        return Some(json!({ "diagnosis_failed": { "reason": reason } }));
    }
    let about_search = note.strip_prefix("The search for the faulty line ")?;
    Some(json!({ "search_limited": search_limit(about_search)? }))
}

fn search_limit(words: &str) -> Option<Json> {
    if let Some(rest) = words.strip_prefix("stopped at its limit, after ") {
        let tried: usize = rest.split(' ').next()?.parse().ok()?;
        return Some(json!({ "cut": { "tried": tried } }));
    }
    let why = words.strip_prefix("was skipped, as ")?;
    let (limit, _) = SKIPPED.iter().find(|(_, start)| why.starts_with(start))?;
    Some(json!(limit))
}

/// Reads a list such as `01 empty_matrix, 02 coordinates`.
fn failing_exercises(names: &str) -> Option<Json> {
    let exercise = |named: &str| {
        let (digits, name) = named.split_once(' ')?;
        let number: u32 = digits.parse().ok()?;
        Some(json!({ "number": number, "id": digits, "name": name }))
    };
    let all: Vec<Json> = names.split(", ").map(exercise).collect::<Option<_>>()?;
    let (first, others) = all.split_first()?;
    Some(json!({ "first": first, "others": others }))
}
