//! Brings an output folder of an earlier format to the present one, before a command opens it.
//!
//! | format | what it lacks | it is converted in |
//! | --- | --- | --- |
//! | 1 | an assignment: there are only results, with the code as text | `format_1` |
//! | 2 | kinds of faults and notes, and a record of the students' file names | `format_2` |
//!
//! An upgrade that is interrupted loses nothing. The new files are written aside, and one rename
//! makes them count. They are then moved into place, which any later run can finish. The files that
//! they replace are kept in `staff/history/before-upgrade`.

mod format_1;
mod format_2;
#[cfg(test)]
mod tests;

use crate::confine;
use crate::support::files;
use anyhow::{Context, Result};
use serde_json::Value as Json;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A part of the class page's script. It finds the marks that a page of 6c750f1 left in a browser.
pub const EARLIER_MARKS_SCRIPT: &str = include_str!("earlier_marks.js");

const STAFF: &str = "staff";
// These lie within the staff's folder.
const ASSIGNMENT: &str = "assignment.json";
const RUN: &str = "run.json";
const RESULTS: &str = "results";
const SUBMISSIONS: &str = "submissions";
/// The results that an interrupted run has replaced, and has yet to list the changes of.
const REPLACED_RESULTS: &str = "history/next/results";
const BEING_WRITTEN: &str = "upgrade.unfinished";
const WRITTEN: &str = "upgrade";
const ORIGINALS: &str = "history/before-upgrade";
/// The files that the present format has no use for.
const OBSOLETE: [&str; 2] = [format_1::MARKING, format_2::TRANSLITERATION_MARKER];
const MAX_FILES: usize = 1_000_000;

/// What the staff should know of an upgrade.
#[derive(Default)]
pub struct FolderUpgrade {
    pub notices: Vec<String>,
}

/// An upgraded copy of a folder's files for the staff. It is deleted when it is dropped.
pub struct UpgradedCopy {
    pub folder: TempDir,
}

/// Upgrades the folder, unless it needs none. The caller must hold the folder's lock.
pub fn upgrade_in_place(root: &Path) -> Result<Option<FolderUpgrade>> {
    upgrade(&root.join(STAFF), root).with_context(|| cannot_upgrade(root))
}

/// Upgrades a copy of the folder, unless it needs none. This is for a folder that is only read.
pub fn upgraded_copy(root: &Path) -> Result<Option<UpgradedCopy>> {
    let staff = root.join(STAFF);
    if !is_outdated(&staff) && !staff.join(WRITTEN).exists() {
        return Ok(None);
    }
    let copy = || {
        let folder = tempfile::tempdir()?;
        // Results hold hidden cases. Some disks have no permissions.
        let _ = confine::set_mode(folder.path(), 0o700);
        let copied_staff = folder.path().join(STAFF);
        for path in files::walk(&staff, MAX_FILES)? {
            let name = path.strip_prefix(&staff)?;
            if !name.starts_with("history") {
                files::write_unsynced(&copied_staff.join(name), files::read(&path)?)?;
            }
        }
        upgrade(&copied_staff, root)?;
        anyhow::Ok(Some(UpgradedCopy { folder }))
    };
    copy().with_context(|| cannot_upgrade(root))
}

fn cannot_upgrade(root: &Path) -> String {
    format!("cannot upgrade {} from an earlier release", root.display())
}

/// `known_as` is the output folder as its users name it, which is elsewhere if `staff` is a copy.
fn upgrade(staff: &Path, known_as: &Path) -> Result<Option<FolderUpgrade>> {
    let upgrade = if staff.join(WRITTEN).exists() {
        FolderUpgrade::default()
    } else if is_outdated(staff) {
        write_aside(staff, known_as)?
    } else {
        return Ok(None);
    };
    move_into_place(staff)?;
    Ok(Some(upgrade))
}

/// A folder that is new, damaged or of a later format is left for its reader to describe.
fn is_outdated(staff: &Path) -> bool {
    let format = |name| read_json(&staff.join(name)).ok()?["format"].as_u64();
    if staff.join(ASSIGNMENT).exists() {
        format(ASSIGNMENT) == Some(2)
    } else {
        format(RUN) == Some(1)
    }
}

/// Writes the new form of each file, and changes none that the folder has.
fn write_aside(staff: &Path, known_as: &Path) -> Result<FolderUpgrade> {
    let aside = staff.join(BEING_WRITTEN);
    if aside.exists() {
        fs::remove_dir_all(&aside)?;
    }
    let write = |name: &Path, content: &Json| files::write(&aside.join(name), content.to_string());

    for name in files_within(staff, SUBMISSIONS)? {
        // A damaged file stays as it is. The grade that needs it says so.
        if let Ok(work) = read_json(&staff.join(&name)) {
            write(&name, &format_2::upgrade_work(work))?;
        }
    }
    for folder in [RESULTS, REPLACED_RESULTS] {
        for name in files_within(staff, folder)? {
            if let Ok(result) = read_json(&staff.join(&name)).and_then(upgrade_result) {
                write(&name, &result)?;
            }
        }
    }

    let run = read_json(&staff.join(RUN));
    let students = run.as_ref().map_or(Vec::new(), format_2::students);
    let file_stems = format_2::FileStems::of_folder(staff);
    let mut upgrade = FolderUpgrade::default();
    let assignment = if staff.join(ASSIGNMENT).exists() {
        read_json(&staff.join(ASSIGNMENT))?
    } else {
        let recovered = format_1::recover_assignment(staff, known_as, file_stems)?;
        for (id, work) in recovered.submissions {
            let name = Path::new(SUBMISSIONS).join(format!("{id}.json"));
            write(&name, &format_2::upgrade_work(work))?;
        }
        upgrade.notices = recovered.notices;
        recovered.assignment
    };
    let assignment = format_2::upgrade_assignment(assignment, &students, file_stems);
    write(ASSIGNMENT.as_ref(), &assignment)?;
    if let Ok(run) = run {
        write(RUN.as_ref(), &format_2::upgrade_run(run))?;
    }

    fs::rename(&aside, staff.join(WRITTEN))?;
    files::sync_folder(staff)?;
    Ok(upgrade)
}

/// Each result has its own format, as an interrupted run can leave two formats side by side.
fn upgrade_result(stored: Json) -> Result<Json> {
    let in_format_2 = match stored["format"].as_u64() {
        Some(1) => format_1::upgrade_result(stored)?.result,
        Some(2) => stored,
        _ => anyhow::bail!("this is no result of an earlier release"),
    };
    Ok(format_2::upgrade_result(in_format_2))
}

/// Every step here can be repeated, and the folder of new files goes only after the last one.
fn move_into_place(staff: &Path) -> Result<()> {
    let written = staff.join(WRITTEN);
    let mut new_files = files::walk(&written, MAX_FILES)?;
    // These two come first, as their format keeps an earlier release out of the folder.
    new_files.sort_by_key(|path| !path.ends_with(RUN) && !path.ends_with(ASSIGNMENT));
    for path in new_files {
        let name = path.strip_prefix(&written)?;
        keep_original(staff, name)?;
        files::write(&staff.join(name), files::read(&path)?)?;
    }
    for name in OBSOLETE {
        if staff.join(name).exists() {
            keep_original(staff, name.as_ref())?;
            files::remove(&staff.join(name))?;
        }
    }
    // Without this rename, files that come back after a power cut could undo a later run.
    let finished = staff.join(BEING_WRITTEN);
    fs::rename(&written, &finished)?;
    files::sync_folder(staff)?;
    Ok(fs::remove_dir_all(&finished)?)
}

fn keep_original(staff: &Path, name: &Path) -> Result<()> {
    let original = staff.join(name);
    let copy = staff.join(ORIGINALS).join(name);
    if original.exists() && !copy.exists() {
        files::write(&copy, files::read(&original)?)?;
    }
    Ok(())
}

/// Lists the JSON files of one folder, by their paths within the staff's folder.
fn files_within(staff: &Path, folder: &str) -> Result<Vec<PathBuf>> {
    if !staff.join(folder).is_dir() {
        return Ok(Vec::new());
    }
    let paths = files::list(&staff.join(folder))?.into_iter();
    let json_files = paths.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
    Ok(json_files
        .map(|path| Path::new(folder).join(&*files::name_of(&path)))
        .collect())
}

/// Reads a file that holds one JSON object.
fn read_json(path: &Path) -> Result<Json> {
    let object = serde_json::from_slice(&files::read(path)?);
    let object = object.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Json::Object(object))
}
