//! Keeps what a run replaces, with a list of the changed grades. The old files gather in one
//! folder, which gets its number when the run ends, so a kill loses no change.

use super::change::GradeChange;
use super::{OutputFolder, STAFF_FOLDER, read_result_file};
use crate::class::results::StudentResult;
use crate::class::sheets::safe_csv::SafeCsv;
use crate::support::files;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

const HISTORY_FOLDER: &str = "staff/history";
const UNDER_WAY: &str = "staff/history/next";
const CHANGES_FILE: &str = "changes.csv";
const CHANGES_SHOWN: usize = 20;

pub struct GradeChanges {
    pub count: usize,
    /// The first few of them.
    pub first: Vec<GradeChange>,
    /// The file with the whole list, beside the old files.
    pub file: PathBuf,
}

/// Copies a file of the output folder into the history, unless this run has kept an older one.
pub fn keep(root: &Path, path: &Path) -> Result<()> {
    let name = path.strip_prefix(root)?;
    let name = name.strip_prefix(STAFF_FOLDER).unwrap_or(name);
    let copy = root.join(UNDER_WAY).join(name);
    if path.is_file() && !copy.exists() {
        files::write(&copy, files::read(path)?)?;
    }
    Ok(())
}

/// Writes a file of the output folder, and keeps the one that was there if it differs.
pub fn replace(root: &Path, path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old != content) {
        keep(root, path)?;
    }
    files::write_if_changed(path, content)
}

/// Moves a file of the output folder into the history.
pub fn retire(root: &Path, path: &Path) -> Result<()> {
    keep(root, path)?;
    files::remove(path)
}

pub fn is_worth_keeping(old: &StudentResult, new: &StudentResult) -> bool {
    old.sources_hash != new.sources_hash || !GradeChange::between(old, Some(new)).is_empty()
}

/// Numbers the folder of this run's old files. Gives the changed grades, if there are any.
pub fn close(output: &OutputFolder) -> Result<Option<GradeChanges>> {
    let under_way = output.root.join(UNDER_WAY);
    if !under_way.is_dir() {
        return Ok(None);
    }
    let mut changes = changes_since(&under_way.join("results"), output)?;
    files::write(&under_way.join(CHANGES_FILE), table(&changes)?)?;
    let folder = next_folder(&output.root.join(HISTORY_FOLDER))?;
    fs::rename(&under_way, &folder).with_context(|| format!("cannot make {}", folder.display()))?;
    files::sync_folder(&output.root.join(HISTORY_FOLDER))?;
    let count = changes.len();
    changes.truncate(CHANGES_SHOWN);
    Ok((count > 0).then(|| GradeChanges {
        count,
        first: changes,
        file: folder.join(CHANGES_FILE),
    }))
}

fn changes_since(old_results: &Path, output: &OutputFolder) -> Result<Vec<GradeChange>> {
    files::create_folder(old_results)?;
    let mut changes = Vec::new();
    for path in files::list(old_results)? {
        // A result that was damaged has no grades to compare.
        let Ok(old) = read_result_file(&path) else {
            continue;
        };
        let stays = output.run.students.binary_search(&old.student).is_ok();
        let new = stays
            .then(|| output.read_result(&old.student))
            .transpose()?;
        changes.extend(GradeChange::between(&old, new.as_ref()));
    }
    Ok(changes)
}

fn table(changes: &[GradeChange]) -> Result<Vec<u8>> {
    let mut table = SafeCsv::new(["student", "exercise", "old", "new", "cause"])?;
    for change in changes {
        table.row([
            change.student.clone(),
            change.subject.to_string(),
            change.old.to_string(),
            change.new.to_string(),
            change.cause.clone(),
        ])?;
    }
    table.finish()
}

fn next_folder(history: &Path) -> Result<PathBuf> {
    let folders = files::list(history)?.into_iter();
    let numbers = folders.filter_map(|path| files::name_of(&path).parse::<u32>().ok());
    Ok(history.join(format!("{:03}", numbers.max().unwrap_or(0) + 1)))
}
