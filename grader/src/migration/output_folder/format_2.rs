//! Converts the files of format 2 into those of format 3.
//!
//! Format 2 had the old form of verdicts, and kept the notes on a submission as sentences. It spelled
//! students' file names in one of two ways, which a marker file chose between.

use crate::migration::verdict;
use crate::support::digest::Digest;
use crate::support::words;
use serde_json::{Value as Json, json};
use std::path::Path;

pub(super) const TRANSLITERATION_MARKER: &str = "transliterated.txt";
const NEXT_FORMAT: u32 = 3;

/// What a folder of the formats 1 and 2 made of letters outside ASCII in a file's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileStems {
    LettersDropped,
    Transliterated,
}

impl FileStems {
    pub fn of_folder(staff: &Path) -> Self {
        if staff.join(TRANSLITERATION_MARKER).exists() {
            Self::Transliterated
        } else {
            Self::LettersDropped
        }
    }

    /// Gives the name of a student's files, without their extension.
    pub fn of(self, student: &str) -> String {
        const MAX_CHARS: usize = 40;
        const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
        let is_plain = student.starts_with(|c: char| c.is_ascii_alphanumeric())
            && (student.chars()).all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
            && student.len() <= MAX_CHARS
            && !DEVICES.contains(&student.trim_end_matches(|c: char| c.is_ascii_digit()));
        if is_plain {
            return student.into();
        }
        let mut slug = match self {
            Self::LettersDropped => words::slug(student),
            Self::Transliterated => words::slug(&deunicode::deunicode(student)),
        };
        slug.truncate(MAX_CHARS);
        let slug = if slug.is_empty() { "student" } else { &slug };
        format!("{slug}+{}", &Digest::of_bytes(student).to_string()[..16])
    }
}

pub(super) fn students(run: &Json) -> Vec<String> {
    serde_json::from_value(run["students"].clone()).unwrap_or_default()
}

/// Students keep the names of their files, as those may have been sent.
pub(super) fn upgrade_assignment(
    mut assignment: Json,
    students: &[String],
    stems: FileStems,
) -> Json {
    let kept_stems = students
        .iter()
        .filter(|student| stems.of(student) != FileStems::Transliterated.of(student))
        .map(|student| (student.clone(), Json::from(stems.of(student))));
    assignment["file_stems"] = Json::Object(kept_stems.collect());
    assignment["format"] = NEXT_FORMAT.into();
    assignment
}

/// The record of a run is the same in the formats 1 and 2.
pub(super) fn upgrade_run(mut run: Json) -> Json {
    run["format"] = NEXT_FORMAT.into();
    upgrade_conditions(&mut run);
    run
}

pub(super) fn upgrade_work(mut work: Json) -> Json {
    upgrade_notes(&mut work);
    work
}

pub(super) fn upgrade_result(mut result: Json) -> Json {
    result["format"] = NEXT_FORMAT.into();
    upgrade_conditions(&mut result);
    upgrade_notes(&mut result);
    for exercise in result["exercises"].as_array_mut().into_iter().flatten() {
        if let Some(stored) = exercise.get_mut("verdict") {
            // The score is in the report. Without a verdict, pages show the report's own text.
            *stored = verdict::from_format_2(stored.take()).unwrap_or_default();
        }
    }
    result
}

/// Whatever does not mention private inputs was graded without them.
fn upgrade_conditions(holder: &mut Json) {
    if let Some(conditions) = holder["marked_with"].as_object_mut() {
        conditions.entry("private_inputs").or_insert(false.into());
    }
}

fn upgrade_notes(holder: &mut Json) {
    for note in holder["notes"].as_array_mut().into_iter().flatten() {
        *note = json!({ "text": note.take() });
    }
}
