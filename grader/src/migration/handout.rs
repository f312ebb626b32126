//! Handouts of earlier formats. Their files are converted as they are read and never rewritten,
//! since they must go on matching the handout's inventory.
//!
//! | format | written by | how it differs from the next |
//! | --- | --- | --- |
//! | 1 | bbf9809 | it did not forbid editing its fixtures, and did not say where mistakes lie |
//! | 2 | 6c750f1 | it did not state its format, kept reference runs in `clues/` with each fingerprint as `marks`, and had no list of agreed results |
//!
//! Generated examples, hidden points and the digests in fingerprints are the same in all formats.

use crate::support::files;
use anyhow::{Context, Result};
use serde_json::{Value as Json, json};
use std::path::Path;

const FIRST_STATED_FORMAT: u32 = 3;

/// The format of a handout that does not state it. `came_with` says whether it lists a file.
pub(crate) fn unstated_format(came_with: impl Fn(&str) -> bool) -> u32 {
    if came_with("fixtures/README.md") {
        2
    } else {
        1
    }
}

/// Whether a changed fixture is someone's work, in a handout that never said not to edit it. A file
/// that is emptied, zeroed or cut within a line is damaged in any format.
pub(crate) fn is_permitted_edit(format: u32, content: &[u8]) -> bool {
    format == 1 && content.ends_with(b"\n") && !content.contains(&0)
}

/// What today's handout would have under `name` in an exercise's folder `derived`, if a handout of
/// this format has it in another place or form.
pub(crate) fn derived_file(format: u32, derived: &Path, name: &str) -> Result<Option<String>> {
    if format >= FIRST_STATED_FORMAT {
        return Ok(None);
    }
    if let Some(file) = name.strip_prefix("reference_runs/") {
        let path = derived.join("clues").join(file);
        if !path.exists() {
            return Ok(None);
        }
        let runs = reference_runs(&files::read_text(&path)?);
        return Ok(Some(runs.context("the reference runs cannot be read")?));
    }
    // Nothing says where the solution differs from a written stub, so no result is agreed.
    if name == "agreed_results.json" && derived.join("signatures").is_dir() {
        return Ok(Some("[]".into()));
    }
    Ok(None)
}

fn reference_runs(stored: &str) -> Option<String> {
    let stored: Json = serde_json::from_str(stored).ok()?;
    let mistake = |old: &Json| json!({ "name": old["name"], "hint": old["hint"], "fingerprint": old["marks"] });
    let mistakes: Vec<Json> = stored["mistakes"].as_array()?.iter().map(mistake).collect();
    let lines = stored.get("lines").cloned().unwrap_or(json!({}));
    Some(json!({ "mistakes": mistakes, "lines": lines, "draws": stored["draws"] }).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::reference::ReferenceRuns;

    #[test]
    fn clues_become_reference_runs() {
        let derived = tempfile::tempdir().unwrap();
        let clues = r#"{"mistakes":[{"name":"a","hint":"b","marks":{"7":0,"8":99}}],"draws":{}}"#;
        files::write(&derived.path().join("clues/f.json"), clues).unwrap();
        let read = |format| derived_file(format, derived.path(), "reference_runs/f.json").unwrap();

        let runs: ReferenceRuns = serde_json::from_str(&read(1).unwrap()).unwrap();
        let fingerprint = serde_json::to_value(&runs.mistakes[0].fingerprint).unwrap();
        assert_eq!(fingerprint, json!({ "7": 0, "8": 99 }));
        assert_eq!(read(FIRST_STATED_FORMAT), None);
    }

    #[test]
    fn beside_a_written_stub_no_result_is_agreed() {
        let derived = tempfile::tempdir().unwrap();
        let read = || derived_file(2, derived.path(), "agreed_results.json").unwrap();
        assert_eq!(read(), None);
        files::create_folder(&derived.path().join("signatures")).unwrap();
        assert_eq!(read().unwrap(), "[]");
    }

    #[test]
    fn only_the_first_format_permits_edits() {
        assert!(is_permitted_edit(1, b"edited\n"));
        assert!(!is_permitted_edit(2, b"edited\n"));
        assert!(!is_permitted_edit(1, b"cut sho") && !is_permitted_edit(1, b"\0\0\n"));
    }
}
