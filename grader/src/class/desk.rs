//! An output folder while one run writes in it.

use super::grades;
use super::history::{self, Changes, remove};
use super::output::{
    GRADES_FILE, Output, RESULTS_FOLDER, Run, STAFF_FOLDER, STUDENTS_FOLDER, file_stem, run_path,
    write_json,
};
use super::pages::INDEX;
use super::result::{Mark, State, StudentResult};
use super::shard::Shard;
use super::staff_sheets::StaffSheets;
use crate::confine;
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// The sole right to write in an output folder. The system takes it back from a run that is killed.
pub struct Desk {
    pub root: PathBuf,
    _lock: File,
}

/// How a finished run came out.
#[derive(Default)]
pub struct Tally {
    pub missing: usize,
    pub undecided: usize,
    pub faulty: usize,
    /// A student, and what went wrong.
    pub first_fault: Option<(String, String)>,
    pub changes: Changes,
}

impl Desk {
    /// If another run has the folder, calls `waiting` and waits for that to end.
    pub fn claim(root: &Path, shard: Option<Shard>, waiting: impl FnOnce()) -> Result<Self> {
        let (shown, lock) = (root.display(), root.join(STAFF_FOLDER).join("lock"));
        files::create_folder(root)?;
        let is_new = files::list(root)?.is_empty();
        for name in [GRADES_FILE, INDEX, STUDENTS_FOLDER, RESULTS_FOLDER] {
            ensure!(
                !root.join(name).exists() || run_path(root).exists(),
                "{shown} holds a {name} that the grader did not write; choose another --out"
            );
        }
        let staff = root.join(STAFF_FOLDER);
        files::create_folder(&staff)?;
        // Some disks have no permissions. Where they are needed, the sandbox's trial will say so.
        let _ = confine::set_mode(if is_new { root } else { &staff }, 0o700);
        let lock = File::create(lock).with_context(|| format!("cannot write in {shown}"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                waiting();
                lock.lock()
            }
            other => other.map_err(Into::into),
        }
        .with_context(|| format!("cannot lock {shown}"))?;
        if let Ok(Output { run, .. }) = Output::open(root) {
            let held = run
                .shard
                .map_or("a whole class".into(), |s| format!("shard {s}"));
            ensure!(
                run.shard == shard,
                "{shown} holds {held}; give each shard, and the whole class, a folder of its own"
            );
        }
        Ok(Self {
            root: root.to_owned(),
            _lock: lock,
        })
    }

    pub fn begin(&self, mut run: Run, sheets: &StaffSheets) -> Result<Output> {
        run.finished = false;
        write_json(&run_path(&self.root), &run)?;
        for folder in [RESULTS_FOLDER, STUDENTS_FOLDER].map(|name| self.root.join(name)) {
            files::create_folder(&folder)?;
            // What a kill left of a file that was being written.
            for entry in fs::read_dir(&folder)?.flatten() {
                if entry.file_name().to_string_lossy().starts_with(".new") {
                    remove(&entry.path())?;
                }
            }
        }
        sheets.keep_in(&self.root)?;
        Ok(Output::new(&self.root, run))
    }

    /// `old` is the result that is stored now, if it can be read.
    pub fn store(
        &self,
        output: &Output,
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
    pub fn finish(&self, output: &mut Output) -> Result<Tally> {
        self.retire_absent(output)?;
        history::replace(
            &self.root,
            &self.root.join(GRADES_FILE),
            &grades::table(output)?,
        )?;
        let mut tally = Tally::default();
        for result in output.results() {
            let result = result?;
            let path = output.feedback_path(&result.student, "json");
            write_json(&path, &result.feedback(output.run.reveal))?;
            tally.add(&result);
        }
        tally.changes = history::close(output)?;
        output.run.finished = output.unstored.is_empty();
        write_json(&run_path(&self.root), &output.run)?;
        Ok(tally)
    }

    /// Moves the results of those who are no longer in the class into the history.
    fn retire_absent(&self, output: &Output) -> Result<()> {
        let present: BTreeSet<String> = output.run.students.iter().map(|s| file_stem(s)).collect();
        for path in files::list(&self.root.join(RESULTS_FOLDER))? {
            let name = files::name_of(&path);
            let Some(stem) = name.strip_suffix(".json").filter(|s| !present.contains(*s)) else {
                continue;
            };
            for extension in ["json", "html"] {
                let feedback = self
                    .root
                    .join(STUDENTS_FOLDER)
                    .join(format!("{stem}.{extension}"));
                if feedback.exists() {
                    remove(&feedback)?;
                }
            }
            history::retire(&self.root, &path)?;
        }
        Ok(())
    }
}

impl Tally {
    fn add(&mut self, result: &StudentResult) {
        let pending = || {
            result
                .exercises
                .iter()
                .filter(|e| e.mark() == Mark::Pending)
        };
        let fault = pending().find_map(|exercise| match &exercise.state {
            State::Fault(why) => Some((result.student.clone(), why.clone())),
            _ => None,
        });
        self.missing += usize::from(result.missing);
        self.undecided += usize::from(pending().any(|e| e.state == State::Undecided));
        self.faulty += usize::from(fault.is_some());
        self.first_fault = self.first_fault.take().or(fault);
    }
}
