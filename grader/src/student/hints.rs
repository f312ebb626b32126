//! How many of a function's hints a student has seen.

use crate::course::writing::saved;
use crate::course::{Course, ExerciseId};
use crate::support::files;
use anyhow::Result;
use std::collections::BTreeMap;

/// By the names of the exercise and the function, which outlive a renumbering.
type Seen = BTreeMap<String, BTreeMap<String, usize>>;

/// The hints that were given before and one more, as long as there is one.
pub fn reveal_next<'h>(
    course: &Course,
    id: &ExerciseId,
    function: &str,
    hints: &'h [String],
) -> Result<&'h [String]> {
    let path = course.root.join(saved::FOLDER).join("hints.json");
    // A record that is lost or spoilt only makes the hints start again.
    let record = files::read_text(&path).unwrap_or_default();
    let mut seen: Seen = serde_json::from_str(&record).unwrap_or_default();
    let of_exercise = seen.entry(id.name.clone()).or_default();
    let count = of_exercise.entry(function.into()).or_default();
    *count = count.saturating_add(1).min(hints.len());
    let revealed = &hints[..*count];
    files::write_if_changed(&path, serde_json::to_string_pretty(&seen)?)?;
    Ok(revealed)
}
