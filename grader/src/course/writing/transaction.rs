//! Changes many files of a course, so that a kill at any moment leaves it as it was, as it should
//! be, or marked as unfinished.
//!
//! All files are written aside and synced first, which is where a full disk stops it. Then the
//! journal marks the course, the files are renamed into place, and the journal is removed.

use crate::course::handout::inventory::{self, Inventory, entry, spell};
use crate::course::handout::unfinished::{self, WritingCommand};
use crate::course::paths::COURSE_FILE;
use crate::support::files::{self, remove_folder};
use crate::support::staging::{Staging, move_into_place};
use crate::support::tree::{self, Tree};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// These make a folder a workspace, a handout and a course, so they come when all else is there.
const WRITTEN_LAST: [&str; 4] = [
    "solutions/Cargo.toml",
    "Cargo.toml",
    inventory::FILE,
    COURSE_FILE,
];
const STAGED: &str = "files";

pub struct Transaction<'a> {
    pub root: &'a Path,
    pub writer: WritingCommand,
    /// Without this place, or if it is on another disk, files are written aside within `root`.
    pub staging: Option<&'a Staging>,
}

impl Transaction<'_> {
    /// Makes the changes that `change` asks for. If it fails, the files that it added are removed.
    pub fn all_or_nothing<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let is_new = !self.root.exists();
        let result = change().and_then(|value| self.finish().map(|()| value));
        if result.is_err() && self.undo().is_ok() && is_new {
            // This fails if someone else has put anything there.
            let _ = fs::remove_dir(self.root);
        }
        result
    }

    /// Writes a folder that is not there yet in one step, and says whether that was possible.
    pub fn create(&self, files: &Tree) -> Result<bool> {
        let is_free = self.root.symlink_metadata().is_err();
        let Some(staging) = self.staging.filter(|_| is_free) else {
            return Ok(false);
        };
        self.root.parent().map_or(Ok(()), files::create_folder)?;
        let is_created = stage_and_move(staging, files, self.root);
        if is_created {
            tree::sync_folders(self.root, files.keys())?;
        }
        Ok(is_created)
    }

    /// Removes files in this order, and then writes others. The course stays unfinished.
    pub fn write(&self, files: &Tree, to_remove: &[String]) -> Result<()> {
        let staged = self.own_folder().join(STAGED);
        let prepared = self.stage(files, &staged);
        if let Err(error) = prepared.and_then(|()| self.record(files, to_remove)) {
            // The first error says more.
            let _ = self.tidy();
            return Err(error);
        }
        tree::remove(self.root, to_remove)?;
        for (name, content) in in_order(files) {
            move_into_place(&staged.join(name), &self.root.join(name), content)?;
        }
        // The journal must outlast a power cut that could undo any of this.
        tree::sync_folders(self.root, files.keys().chain(to_remove))
    }

    pub fn finish(&self) -> Result<()> {
        remove_folder(&self.own_folder().join(STAGED))?;
        remove_folder(&self.own_folder())?;
        // A journal that came back after a power cut would undo the command.
        tree::sync_folders(self.root, [&unfinished::FOLDER.to_owned()])
    }

    /// Removes what an unfinished run of this command added, except for files edited since.
    pub fn undo(&self) -> Result<()> {
        let journal = self.writer.journal(self.root);
        if journal.exists() {
            let text = files::read_text(&journal)?;
            // The files go in the reverse of the order in which they were written.
            for (name, digest) in text.lines().rev().filter_map(entry) {
                let added = Inventory([(name.clone(), digest)].into());
                let path = self.root.join(&name);
                if fs::read(&path).is_ok_and(|now| added.came_with(&name, &now)) {
                    files::remove(&path)?;
                }
                tree::remove_empty_folders(self.root, &path);
            }
            files::remove(&journal)?;
        }
        self.tidy()
    }

    fn own_folder(&self) -> PathBuf {
        self.root.join(unfinished::FOLDER)
    }

    fn stage(&self, files: &Tree, staged: &Path) -> Result<()> {
        remove_folder(staged)?;
        let is_staged =
            (self.staging).is_some_and(|staging| stage_and_move(staging, files, staged));
        if !is_staged {
            let shown = self.root.display();
            tree::write_aside(staged, files).with_context(|| format!("cannot write in {shown}"))?;
        }
        Ok(())
    }

    /// Adds to the journal the files that nobody would miss.
    fn record(&self, files: &Tree, to_remove: &[String]) -> Result<()> {
        let path = self.writer.journal(self.root);
        let mut journal = files::read_text(&path).unwrap_or_default();
        for (name, content) in in_order(files) {
            let is_own = journal.contains(&format!(" {name}\n")) || to_remove.contains(name);
            if is_own || !self.root.join(name).exists() {
                journal += &spell(&Tree::from([(name.clone(), content.clone())]));
            }
        }
        files::write(&path, journal)?;
        files::sync_folder(self.root)
    }

    /// Removes what was written aside. A journal stays.
    fn tidy(&self) -> Result<()> {
        match WritingCommand::of(self.root) {
            Some(_) => remove_folder(&self.own_folder().join(STAGED)),
            None if self.own_folder().is_dir() => self.finish(),
            None => Ok(()),
        }
    }
}

fn in_order(files: &Tree) -> Vec<(&String, &Vec<u8>)> {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|(name, _)| WRITTEN_LAST.iter().position(|last| last == name));
    files
}

/// Writes the files aside and renames them to the folder `to`, and says whether that worked.
fn stage_and_move(staging: &Staging, files: &Tree, to: &Path) -> bool {
    let staged = staging.path(STAGED);
    let moved = tree::write_aside(&staged, files).and_then(|()| {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(fs::rename(&staged, to)?)
    });
    if moved.is_err() {
        // The next try may need the room.
        let _ = remove_folder(&staged);
    }
    moved.is_ok()
}
