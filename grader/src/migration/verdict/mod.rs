//! Converts a verdict as output folders of the formats 1 and 2 stored it.
//!
//! Those verdicts kept much in fields that were made for something else. `failure` finds the faults
//! among empty lists and special names, `warnings` takes suspect lines out of fake compiler
//! warnings, and `notes` tells each note's kind from its words.

mod failure;
mod notes;
#[cfg(test)]
mod tests;
mod warnings;

use anyhow::{Context, Result, bail};
use failure::OldFailure;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use warnings::OldDiagnostic;

#[derive(Deserialize)]
struct OldVerdict {
    step: Json,
    folder: String,
    blocks: bool,
    groups: Json,
    cases: Vec<OldCase>,
    compile_failure: Option<OldCompileFailure>,
    withheld_points: u32,
    notes: Vec<String>,
    #[serde(default)]
    inherits_faults: bool,
}

#[derive(Deserialize)]
struct OldCompileFailure {
    folder: String,
    errors: Vec<OldDiagnostic>,
}

#[derive(Deserialize)]
struct OldCase {
    name: String,
    function: String,
    group: String,
    hidden: bool,
    #[serde(default)]
    is_private: bool,
    status: String,
    failure: Option<OldFailure>,
    /// If there is a `mistake`, its hint comes first.
    hints: Vec<String>,
    mistake: Option<String>,
    behaviour: Option<String>,
    cpu_time: Json,
}

/// Takes the JSON of a verdict as it was stored, and gives that of an `ExerciseVerdict`.
pub(super) fn from_format_2(stored: Json) -> Result<Json> {
    let old: OldVerdict = serde_json::from_value(stored).context("this is not a verdict")?;
    let cases = old.cases.into_iter().map(upgrade_case);
    let notes = old.notes.iter().map(|note| notes::upgrade(note));
    let compile_failure = old.compile_failure.map(|failure| {
        let errors: Vec<Json> = failure.errors.iter().map(OldDiagnostic::upgrade).collect();
        json!({ "folder": failure.folder, "errors": errors })
    });
    Ok(json!({
        "exercise": old.step,
        "folder": old.folder,
        "blocks": old.blocks,
        "groups": old.groups,
        "cases": cases.collect::<Result<Vec<_>>>()?,
        "compile_failure": compile_failure,
        "withheld_points": old.withheld_points,
        "notes": notes.collect::<Result<Vec<_>>>()?,
        "inherits_faults": old.inherits_faults,
    }))
}

fn upgrade_case(old: OldCase) -> Result<Json> {
    let is_test = old.function.ends_with(".rs");
    let is_program = old.function == "main"
        && !old
            .failure
            .as_ref()
            .is_some_and(OldFailure::called_a_public_function);
    // A driver was not told from the student's own function, and no report tells them apart.
    let kind = if is_test {
        "test"
    } else if is_program {
        "program"
    } else {
        "own"
    };
    let visibility = match (old.hidden, old.is_private) {
        (false, _) => "visible",
        (true, false) => "hidden",
        (true, true) => "private",
    };
    let result = match (old.failure, old.status.as_str()) {
        (Some(failure), _) => json!({ "failed": failure.upgrade(is_test)? }),
        (None, status @ ("passed" | "not_run")) => json!(status),
        (None, status) => bail!("the case `{}` is {status}, but has no failure", old.name),
    };
    let mut hints = old.hints.into_iter();
    let mistake = old
        .mistake
        .map(|name| json!({ "name": name, "hint": hints.next() }));
    Ok(json!({
        "name": old.name,
        "function": old.function,
        "kind": kind,
        "group": old.group,
        "visibility": visibility,
        "result": result,
        "hint": hints.next(),
        "mistake": mistake,
        "behaviour": old.behaviour,
        "cpu_time": old.cpu_time,
    }))
}
