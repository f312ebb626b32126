//! Reads and writes the assignment of an output folder.
//!
//! The facts are in one file, so a kill leaves them old or new. The roster, the platforms' tables
//! and the list of lines are files of their own, which the staff can read and edit.

use super::{RUN_FILE, history, read_json};
use crate::class::assignment::Assignment;
use crate::class::assignment::lines::file::{self, LineFile};
use crate::class::results::FORMAT;
use crate::class::sheets::Sheet;
use crate::class::sheets::roster::Roster;
use crate::support::files;
use crate::support::words::{count, listing};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const ASSIGNMENT_FILE: &str = "staff/assignment.json";
const ROSTER_FILE: &str = "staff/roster.csv";
const WORKSHEET_FILE: &str = "staff/worksheet.csv";
const GRADEBOOK_FILE: &str = "staff/gradebook.csv";
/// This file lists the lines that count, for people to read.
const LINES_FILE: &str = "staff/adjustments.csv";
const REPLACED_FOLDER: &str = "staff/replaced";

/// What a run wants of the roster that the folder has.
#[derive(Clone, Copy, PartialEq)]
pub enum StoredRoster {
    Needed,
    /// The run brings another roster, so this one may be damaged.
    AboutToBeReplaced,
}

#[derive(Serialize)]
struct AssignmentFile<'a> {
    format: u32,
    #[serde(flatten)]
    assignment: &'a Assignment,
}

#[derive(Deserialize)]
struct FormatNumber {
    format: u32,
}

/// Reads the folder's assignment. There is none before the first run.
pub fn read(root: &Path, stored_roster: StoredRoster) -> Result<Option<Assignment>> {
    let path = root.join(ASSIGNMENT_FILE);
    if !path.exists() && !root.join(RUN_FILE).exists() {
        return Ok(None);
    }
    let shown = root.display();
    let damaged = || format!("{shown} is damaged; staff/history there has its earlier files");
    // A later format may keep its facts elsewhere.
    let numbered_file = if path.exists() {
        ASSIGNMENT_FILE
    } else {
        RUN_FILE
    };
    let FormatNumber { format } = read_json(&root.join(numbered_file)).with_context(damaged)?;
    ensure!(
        format <= FORMAT,
        "{shown} has format {format}, and this grader reads format {FORMAT}; install a newer grader"
    );
    let mut assignment: Assignment = read_json(&path).with_context(damaged)?;
    let read_sheet = |name| {
        let path = root.join(name);
        path.exists().then(|| Sheet::read(&path)).transpose()
    };
    let roster = read_sheet(ROSTER_FILE).and_then(|sheet| sheet.map(Roster::of).transpose());
    assignment.roster = match stored_roster {
        StoredRoster::Needed => roster?,
        StoredRoster::AboutToBeReplaced => roster.unwrap_or_default(),
    };
    assignment.worksheet = read_sheet(WORKSHEET_FILE)?;
    assignment.gradebook = read_sheet(GRADEBOOK_FILE)?;
    Ok(Some(assignment))
}

pub(super) fn write(root: &Path, assignment: &Assignment) -> Result<()> {
    let roster = assignment.roster.as_ref().map(|roster| &roster.sheet);
    for (name, sheet) in [
        (ROSTER_FILE, roster),
        (WORKSHEET_FILE, assignment.worksheet.as_ref()),
        (GRADEBOOK_FILE, assignment.gradebook.as_ref()),
    ] {
        if let Some(sheet) = sheet {
            history::replace(root, &root.join(name), sheet.text.as_bytes())?;
        }
    }
    let facts = serde_json::to_vec(&AssignmentFile {
        format: FORMAT,
        assignment,
    })?;
    history::replace(root, &root.join(ASSIGNMENT_FILE), &facts)?;
    let lines = list_of_lines(assignment)?;
    history::replace(root, &root.join(LINES_FILE), lines.as_bytes())
}

/// Gives the folder's list of lines, if it says something else than the grader wrote there.
pub fn edited_lines(root: &Path, assignment: &Assignment) -> Result<Option<LineFile>> {
    let path = root.join(LINES_FILE);
    if !path.exists() || files::read(&path)? == list_of_lines(assignment)?.as_bytes() {
        return Ok(None);
    }
    Ok(Some(LineFile {
        is_own_list: true,
        ..LineFile::read(&path)?
    }))
}

/// The folder's own list needs no option: it is read whenever it has been edited.
pub fn put_edited_lines_first(
    root: &Path,
    assignment: &Assignment,
    given_files: &mut Vec<LineFile>,
) -> Result<()> {
    let own_path = files::resolved(&root.join(LINES_FILE))?;
    given_files.retain(|file| Path::new(&file.real_path) != own_path);
    given_files.splice(..0, edited_lines(root, assignment)?);
    Ok(())
}

fn list_of_lines(assignment: &Assignment) -> Result<String> {
    file::to_csv(assignment.ledger.standing_lines(), &assignment.id)
}

/// Copies the folder's roster if the assignment has another, and says whom the new one lacks.
pub fn keep_old_roster(root: &Path, assignment: &Assignment) -> Result<Option<String>> {
    let path = root.join(ROSTER_FILE);
    let Some(new) = assignment.roster.as_ref().filter(|_| path.exists()) else {
        return Ok(None);
    };
    let old = Roster::read(&path).ok();
    if (old.as_ref()).is_some_and(|old| old.sheet.text == new.sheet.text) {
        return Ok(None);
    }
    let copy = copy_to_replaced(root, &path)?;
    let copy = copy.display();
    let new_path = new.sheet.path.display();
    let Some(old) = old else {
        return Ok(Some(format!(
            "{new_path} takes the place of a roster that cannot be read, and is kept as {copy}."
        )));
    };
    let dropped = old.dropped_by(new);
    let names = count(dropped.len(), "name");
    let heading = format!("{new_path} takes the place of the roster, and withdraws {names}:");
    let list = listing(&heading, dropped);
    Ok(list.map(|list| format!("{list}\nThe old file is kept as {copy}.")))
}

/// The copy's name holds whatever becomes of this run, which is not so in the history.
fn copy_to_replaced(root: &Path, path: &Path) -> Result<PathBuf> {
    let content = files::read(path)?;
    let name = files::name_of(path);
    let mut number = 1;
    loop {
        let copy = root
            .join(REPLACED_FOLDER)
            .join(format!("{number:03}-{name}"));
        if !copy.exists() || files::read(&copy)? == content {
            files::write_if_changed(&copy, content)?;
            return Ok(copy);
        }
        number += 1;
    }
}
