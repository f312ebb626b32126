//! An output folder while one run writes in it.

use super::feedback::Feedback;
use super::summary::RunSummary;
use super::{
    GRADES_FILE, INDEX_FILE, OutputFolder, RESULTS_FOLDER, RUN_FILE, RunRecord, STAFF_FOLDER,
    STUDENTS_FOLDER, WORKBOOK_FILE, facts, grades, history, read_json, work, write_json,
};
use crate::class::assignment::Assignment;
use crate::class::assignment::shard::Shard;
use crate::class::results::StudentResult;
use crate::confine;
use crate::support::files;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// The sole right to write in an output folder. The system takes it back from a run that is killed.
pub struct LockedOutput {
    pub root: PathBuf,
    _lock: File,
}

/// The part of a run's record that says whose folder it is.
#[derive(Deserialize)]
struct FolderOwner {
    shard: Option<Shard>,
}

impl LockedOutput {
    /// If another run has the folder, calls `waiting` and waits for that to end.
    pub fn claim(root: &Path, shard: Option<Shard>, waiting: impl FnOnce()) -> Result<Self> {
        prepare_folder(root)?;
        let lock = lock(root, waiting)?;
        if let Ok(owner) = read_json::<FolderOwner>(&root.join(RUN_FILE)) {
            let held = match owner.shard {
                Some(held) => format!("shard {held}"),
                None => "a whole class".into(),
            };
            ensure!(
                owner.shard == shard,
                "{} holds {held}; give each shard, and the whole class, a folder of its own",
                root.display()
            );
        }
        Ok(Self {
            root: root.to_owned(),
            _lock: lock,
        })
    }

    /// Stores the assignment, and marks the run as unfinished until [`Self::complete`].
    pub fn begin(&self, mut run: RunRecord, assignment: Assignment) -> Result<OutputFolder> {
        facts::write(&self.root, &assignment)?;
        run.finished = false;
        write_json(&self.root.join(RUN_FILE), &run)?;
        for name in [RESULTS_FOLDER, STUDENTS_FOLDER, work::FOLDER] {
            let folder = self.root.join(name);
            files::create_folder(&folder)?;
            remove_unfinished_files(&folder)?;
        }
        Ok(OutputFolder::new(&self.root, run, assignment))
    }

    /// Writes one result. `old` is the result that is stored now, if it can be read.
    pub fn store(
        &self,
        output: &OutputFolder,
        old: Option<&StudentResult>,
        new: &StudentResult,
    ) -> Result<()> {
        let path = output.result_path(&new.student);
        if old.is_none_or(|old| history::is_worth_keeping(old, new)) {
            history::keep(&self.root, &path)?;
        }
        write_json(&path, new)
    }

    /// Writes all that follows from the results.
    pub fn complete(&self, output: &mut OutputFolder) -> Result<RunSummary> {
        self.retire_absent(output)?;
        grades::write(output)?;
        let mut summary = RunSummary::default();
        for result in output.read_results() {
            let result = result?;
            let path = output.feedback_path(&result.student, "json");
            let feedback = Feedback::of(&result, output.run.hidden_failures());
            let json = serde_json::to_string_pretty(&feedback)? + "\n";
            files::write_unsynced_if_changed(&path, json)?;
            summary.add(&result);
        }
        summary.changes = history::close(output)?;
        output.run.finished = output.unstored.is_empty();
        write_json(&self.root.join(RUN_FILE), &output.run)?;
        Ok(summary)
    }

    /// Moves the results of those who are no longer in the class into the history.
    fn retire_absent(&self, output: &OutputFolder) -> Result<()> {
        let students = output.run.students.iter();
        let present: BTreeSet<String> = students.map(|student| output.file_stem(student)).collect();
        let feedback_folder = self.root.join(STUDENTS_FOLDER);
        for path in files::list(&self.root.join(RESULTS_FOLDER))? {
            let name = files::name_of(&path);
            let stem = name.strip_suffix(".json");
            let Some(stem) = stem.filter(|stem| !present.contains(*stem)) else {
                continue;
            };
            for extension in ["json", "html"] {
                let feedback = feedback_folder.join(format!("{stem}.{extension}"));
                if feedback.exists() {
                    files::remove(&feedback)?;
                }
            }
            history::retire(&self.root, &path)?;
        }
        Ok(())
    }
}

/// Removes what a kill has left of files that were being written.
fn remove_unfinished_files(folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let path = entry.path();
        if files::name_of(&path).starts_with(files::UNFINISHED_PREFIX) {
            files::remove(&path)?;
        }
    }
    Ok(())
}

/// Makes the folder, closed to other users, unless a run would replace someone else's files in it.
fn prepare_folder(root: &Path) -> Result<()> {
    files::create_folder(root)?;
    // A first run that was refused has left the staff's folder.
    let is_ours = |path: &PathBuf| path.ends_with(STAFF_FOLDER);
    let is_new = files::list(root)?.iter().all(is_ours);
    for name in [
        GRADES_FILE,
        WORKBOOK_FILE,
        INDEX_FILE,
        STUDENTS_FOLDER,
        RESULTS_FOLDER,
    ] {
        ensure!(
            !root.join(name).exists() || root.join(RUN_FILE).exists(),
            "{} holds a {name} that the grader did not write; choose another --out",
            root.display()
        );
    }
    let staff = root.join(STAFF_FOLDER);
    files::create_folder(&staff)?;
    // Some disks have no permissions. Where they are needed, the sandbox's trial will say so.
    let _ = confine::set_mode(if is_new { root } else { &staff }, 0o700);
    Ok(())
}

fn lock(root: &Path, waiting: impl FnOnce()) -> Result<File> {
    let shown = root.display();
    let file = File::create(root.join(STAFF_FOLDER).join("lock"))
        .with_context(|| format!("cannot write in {shown}"))?;
    let locked = match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            waiting();
            file.lock()
        }
        other => other.map_err(Into::into),
    };
    locked.with_context(|| format!("cannot lock {shown}"))?;
    Ok(file)
}
