//! An output folder while one run writes in it.

use super::feedback::Feedback;
use super::file_names::Spelling;
use super::memory::FolderFacts;
use super::summary::RunSummary;
use super::{
    GRADES_FILE, INDEX_FILE, OutputFolder, RESULTS_FOLDER, RunRecord, STAFF_FOLDER,
    STUDENTS_FOLDER, WORKBOOK_FILE, grades, history, run_path, write_json,
};
use super::{read_json, work};
use crate::class::assignment::shard::Shard;
use crate::class::results::StudentResult;
use crate::confine;
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// The sole right to write in an output folder. The system takes it back from a run that is killed.
pub struct LockedOutput {
    pub root: PathBuf,
    _lock: File,
}

impl LockedOutput {
    /// If another run has the folder, calls `waiting` and waits for that to end.
    pub fn claim(root: &Path, shard: Option<Shard>, waiting: impl FnOnce()) -> Result<Self> {
        prepare_folder(root)?;
        let lock = lock(root, waiting)?;
        if let Ok(run) = read_json::<RunRecord>(&run_path(root)) {
            let held = run
                .shard
                .map_or("a whole class".into(), |held| format!("shard {held}"));
            ensure!(
                run.shard == shard,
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
    pub(crate) fn begin(&self, mut run: RunRecord, memory: FolderFacts) -> Result<OutputFolder> {
        if !run_path(&self.root).exists() {
            Spelling::start_folder(&self.root)?;
        }
        memory.write(&self.root)?;
        run.finished = false;
        write_json(&run_path(&self.root), &run)?;
        for name in [RESULTS_FOLDER, STUDENTS_FOLDER, work::FOLDER] {
            let folder = self.root.join(name);
            files::create_folder(&folder)?;
            // What a kill left of a file that was being written.
            for entry in fs::read_dir(&folder)?.flatten() {
                if entry
                    .file_name()
                    .to_string_lossy()
                    .starts_with(files::UNFINISHED_PREFIX)
                {
                    files::remove(&entry.path())?;
                }
            }
        }
        Ok(OutputFolder::new(&self.root, run, memory.assignment))
    }

    /// `old` is the result that is stored now, if it can be read.
    pub(crate) fn store(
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
    pub(crate) fn complete(&self, output: &mut OutputFolder) -> Result<RunSummary> {
        self.retire_absent(output)?;
        grades::write(output)?;
        let mut summary = RunSummary::default();
        for result in output.read_results() {
            let result = result?;
            let path = output.feedback_path(&result.student, "json");
            let feedback = Feedback::of(&result, output.run.reveal);
            let json = serde_json::to_string_pretty(&feedback)? + "\n";
            files::write_unsynced_if_changed(&path, json)?;
            summary.add(&result);
        }
        summary.changes = history::close(output)?;
        output.run.finished = output.unstored.is_empty();
        write_json(&run_path(&self.root), &output.run)?;
        Ok(summary)
    }

    /// Moves the results of those who are no longer in the class into the history.
    fn retire_absent(&self, output: &OutputFolder) -> Result<()> {
        let students = output.run.students.iter();
        let present: BTreeSet<String> = students.map(|student| output.stem(student)).collect();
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
            !root.join(name).exists() || run_path(root).exists(),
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
