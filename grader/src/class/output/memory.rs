//! Where an output folder keeps its assignment.

use super::work::StoredWork;
use super::{STAFF_FOLDER, history, migration, read_json, run_path};
use crate::class::assignment::Assignment;
use crate::class::assignment::lines::file::{self, LineFile};
use crate::class::results::{FORMAT, WorkId};
use crate::class::sheets::Sheet;
use crate::class::sheets::roster::Roster;
use crate::support::files;
use crate::support::words::{count, listing};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const ASSIGNMENT_FILE: &str = "staff/assignment.json";
const ROSTER_FILE: &str = "staff/roster.csv";
const WORKSHEET_FILE: &str = "staff/worksheet.csv";
const GRADEBOOK_FILE: &str = "staff/gradebook.csv";
/// The lines that count, for people to read.
pub const LINES_FILE: &str = "staff/adjustments.csv";
const REPLACED_FOLDER: &str = "replaced";

/// What a folder holds.
pub struct FolderFacts {
    pub assignment: Assignment,
    /// The submissions of an earlier release's folder, which that did not store by themselves.
    pub recovered: BTreeMap<WorkId, StoredWork>,
    /// What the staff should know of how that folder was read.
    pub notices: Vec<String>,
}

#[derive(Serialize)]
struct Versioned<'a> {
    format: u32,
    #[serde(flatten)]
    assignment: &'a Assignment,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

impl FolderFacts {
    /// There is none before the first run. A roster that is about to be replaced may be damaged.
    pub fn read(root: &Path, replaces_roster: bool) -> Result<Option<Self>> {
        let path = root.join(ASSIGNMENT_FILE);
        let versioned = [path.clone(), run_path(root)];
        let Some(versioned) = versioned.iter().find(|path| path.exists()) else {
            return Ok(None);
        };
        let cure = || {
            format!(
                "{} is damaged; staff/history there has its earlier files",
                root.display()
            )
        };
        let Version { format } = read_json(versioned).with_context(cure)?;
        ensure!(
            format <= FORMAT,
            "{} has format {format}, and this grader reads format {FORMAT}; install a newer grader",
            root.display()
        );
        let mut memory = match format {
            FORMAT => Self::of(read_json(&path).with_context(cure)?),
            _ => migration::read_folder(root)?,
        };
        let read = |name| {
            let path = root.join(name);
            path.exists().then(|| Sheet::read(&path)).transpose()
        };
        memory.assignment.roster =
            match read(ROSTER_FILE).and_then(|sheet| sheet.map(Roster::of).transpose()) {
                Err(_) if replaces_roster => None,
                roster => roster?,
            };
        memory.assignment.worksheet = read(WORKSHEET_FILE)?;
        memory.assignment.gradebook = read(GRADEBOOK_FILE)?;
        Ok(Some(memory))
    }

    pub fn of(assignment: Assignment) -> Self {
        Self {
            assignment,
            recovered: BTreeMap::new(),
            notices: Vec::new(),
        }
    }

    /// The folder's list of lines, if it says something else than the grader wrote there.
    pub fn edited_lines(&self, root: &Path) -> Result<Option<LineFile>> {
        let path = root.join(LINES_FILE);
        if !path.exists() || files::read(&path)? == lines_table(&self.assignment)?.as_bytes() {
            return Ok(None);
        }
        Ok(Some(LineFile {
            is_own_list: true,
            ..LineFile::read(&path)?
        }))
    }

    /// The folder's own list needs no option: it is read whenever it has been edited.
    pub fn put_edited_lines_first(&self, root: &Path, files: &mut Vec<LineFile>) -> Result<()> {
        let own_path = files::resolved(&root.join(LINES_FILE))?;
        files.retain(|file| Path::new(&file.real_path) != own_path);
        files.splice(..0, self.edited_lines(root)?);
        Ok(())
    }

    /// Each file is written whole, and the facts are in one, so a kill leaves them old or new.
    pub fn write(&self, root: &Path) -> Result<()> {
        let assignment = &self.assignment;
        for work in self.recovered.values() {
            work.store(root)?;
        }
        let sheets = [
            (
                ROSTER_FILE,
                assignment.roster.as_ref().map(|roster| &roster.sheet),
            ),
            (WORKSHEET_FILE, assignment.worksheet.as_ref()),
            (GRADEBOOK_FILE, assignment.gradebook.as_ref()),
        ];
        for (name, sheet) in sheets {
            if let Some(sheet) = sheet {
                history::replace(root, &root.join(name), sheet.text.as_bytes())?;
            }
        }
        let facts = serde_json::to_vec(&Versioned {
            format: FORMAT,
            assignment,
        })?;
        history::replace(root, &root.join(ASSIGNMENT_FILE), &facts)?;
        let lines = lines_table(assignment)?;
        history::replace(root, &root.join(LINES_FILE), lines.as_bytes())?;
        migration::remove_leftovers(root)
    }

    /// Copies the folder's roster if the assignment has another, and says whom that lacks.
    pub fn keep_old_roster(&self, root: &Path) -> Result<Option<String>> {
        let path = root.join(ROSTER_FILE);
        let old = Roster::read(&path);
        let is_replaced = |new: &&Roster| {
            !old.as_ref()
                .is_ok_and(|old| old.sheet.text == new.sheet.text)
        };
        let new = self.assignment.roster.as_ref().filter(|_| path.exists());
        let Some(new) = new.filter(is_replaced) else {
            return Ok(None);
        };
        let copy = copy_to_replaced(root, &path)?;
        let (shown, copy) = (new.sheet.path.display(), copy.display());
        let Ok(dropped) = old.map(|old| old.dropped_by(new)) else {
            return Ok(Some(format!(
                "{shown} takes the place of a roster that cannot be read, and is kept as {copy}."
            )));
        };
        let names = count(dropped.len(), "name");
        let heading = format!("{shown} takes the place of the roster, and withdraws {names}:");
        let list = listing(&heading, dropped);
        Ok(list.map(|list| format!("{list}\nThe old file is kept as {copy}.")))
    }
}

fn lines_table(assignment: &Assignment) -> Result<String> {
    let standing = assignment.ledger.standing().into_iter();
    file::to_csv(standing.map(|record| &record.line), &assignment.id)
}

/// Under a name that holds from now on, whatever becomes of this run.
fn copy_to_replaced(root: &Path, path: &Path) -> Result<PathBuf> {
    let (content, name) = (files::read(path)?, files::name_of(path));
    let folder = root.join(STAFF_FOLDER).join(REPLACED_FOLDER);
    let mut number = 1;
    loop {
        let copy = folder.join(format!("{number:03}-{name}"));
        if !copy.exists() || files::read(&copy)? == content {
            files::write_if_changed(&copy, content)?;
            return Ok(copy);
        }
        number += 1;
    }
}
