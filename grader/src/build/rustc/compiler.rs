//! Gives a job's result, from the store if it is there, and settles whose fault a failure is.
//!
//! A build uses a snapshot of the sources. It is stored under a digest of that snapshot, the
//! flags, the content of the libraries, the compiler and the confinement.
//!
//! A fault of the machine is an error, and is never stored. Code can make the compiler print any
//! words, so an experiment decides: a failure that does not plainly lie in the code is the code's
//! only if right code compiles in its place, the code fails again, and the disk and `ulimit` leave
//! the promised room. Even then it is kept for this run alone.

use super::call::{CallResult, CompilerCall};
use super::diagnostic::Diagnostic;
use super::job::Strictness;
use super::job::{Job, Target, library_folders};
use super::outside_inputs::OutsideInputs;
use super::process::{self, CompilerEnding};
use super::toolchain::Toolchain;
use crate::build::store::{IntactFolder, Store};
use crate::course::Sources;
use crate::support::digest::Digest;
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

const MAX_DIAGNOSTICS: usize = 200;

static THIS_RUN: LazyLock<RunId> = LazyLock::new(|| RunId {
    process: std::process::id(),
    started: SystemTime::now(),
});

/// Tells one run of the grader from any other.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct RunId {
    process: u32,
    started: SystemTime,
}

/// A toolchain that works for one store.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub toolchain: &'a Toolchain,
    pub store: &'a Store,
}

/// What became of a job.
pub struct Compiled {
    /// The library or program, unless the code has errors.
    pub file: Option<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the file holds something that its sources do not show.
    pub reads_outside: bool,
}

impl Compiled {
    pub fn into_errors(mut self) -> Vec<Diagnostic> {
        self.diagnostics.retain(|diagnostic| diagnostic.is_error);
        self.diagnostics
    }
}

/// What the store keeps of a job, beside its file.
#[derive(Serialize, Deserialize)]
struct JobRecord {
    status: JobStatus,
    diagnostics: Vec<Diagnostic>,
    outside_inputs: OutsideInputs,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum JobStatus {
    Succeeded,
    Refused,
    /// The machine may have had a part in the failure, so it holds for this run only.
    FailedInRun(RunId),
}

impl JobRecord {
    fn still_holds(&self) -> bool {
        let is_current = match self.status {
            JobStatus::Succeeded | JobStatus::Refused => true,
            JobStatus::FailedInRun(run) => run == *THIS_RUN,
        };
        is_current && self.outside_inputs.are_unchanged()
    }
}

impl Compiler<'_> {
    /// Builds an empty library and an empty program, and stores neither.
    pub fn require_working(&self) -> Result<()> {
        let sources = Sources::default();
        for target in [Target::Library, Target::Program] {
            self.require_right_code_to_compile(&Job::new(target, "empty", "empty", &sources))?;
        }
        Ok(())
    }

    pub fn compile(&self, job: &Job) -> Result<Compiled> {
        let libraries = intact(&library_folders(job.libraries))?;
        let key = self.key(job, &libraries);
        let make = |folder: &Path| {
            let record = self.settle(job, folder);
            for library in &libraries {
                library.require_unchanged()?;
            }
            record
        };
        let record = self.store.get_or_make(key, JobRecord::still_holds, make)?;
        let has_file = record.status == JobStatus::Succeeded;
        Ok(Compiled {
            file: has_file.then(|| self.store.folder(key).join(job.file_name())),
            reads_outside: !record.outside_inputs.is_empty(),
            diagnostics: record.diagnostics,
        })
    }

    /// The key names no path, so a course that moves keeps its builds. Libraries count by their
    /// content, as one that was built again does not fit what was built on the old one.
    fn key(&self, job: &Job, libraries: &[Arc<IntactFolder>]) -> Digest {
        let mut contents: Vec<Digest> = libraries.iter().map(|folder| folder.content).collect();
        contents.sort();
        let without_paths = Job {
            libraries: &[],
            ..*job
        };
        let sandbox = self.store.sandbox.as_ref();
        Digest::of((
            without_paths,
            job.library_names(),
            contents,
            job.flags(),
            self.toolchain,
            self.store.confinement(),
            sandbox.map(|sandbox| &sandbox.linker.program),
        ))
    }

    /// Does the job, and leaves its file in `destination`. A failure that is not the code's is an
    /// error.
    fn settle(&self, job: &Job, destination: &Path) -> Result<JobRecord> {
        let mut result = self.call(job, Some(destination))?;
        if !result.ending.is_decided() {
            self.require_right_code_to_compile(job)?;
            let afresh = Job {
                incremental: false,
                ..*job
            };
            result = self.call(&afresh, Some(destination))?;
        }
        let (status, mut diagnostics) = match result.ending {
            CompilerEnding::Succeeded(warnings) => (JobStatus::Succeeded, warnings),
            CompilerEnding::Refused(diagnostics) => (JobStatus::Refused, diagnostics),
            CompilerEnding::Doubtful(diagnostics) => (self.clear_the_machine(job)?, diagnostics),
            CompilerEnding::Unfinished { last_words } => {
                let error = Diagnostic::unfinished(&last_words);
                (self.clear_the_machine(job)?, vec![error])
            }
            CompilerEnding::Killed { how } => bail!("{how}; the machine may be short of memory"),
        };
        // The errors of a copy that diagnosis has rewritten are all read, and none is shown.
        if job.strictness != Strictness::WithoutLints || job.test_file.is_some() {
            diagnostics.truncate(MAX_DIAGNOSTICS);
        }
        Ok(JobRecord {
            status,
            diagnostics,
            outside_inputs: result.outside_inputs,
        })
    }

    /// Gives the status of a job that has failed doubtfully twice, if the machine is sound.
    fn clear_the_machine(&self, job: &Job) -> Result<JobStatus> {
        process::require_room(&self.store.scratch_for_compiler()?)?;
        // The machine may have broken since right code was first tried.
        self.require_right_code_to_compile(job)?;
        Ok(JobStatus::FailedInRun(*THIS_RUN))
    }

    /// Does the job on code that is right, and without its libraries, which may be a student's.
    fn require_right_code_to_compile(&self, job: &Job) -> Result<()> {
        let right_code = Job {
            sources: &Sources::from_texts([(job.root, "pub fn main() {}")]),
            libraries: &[],
            incremental: false,
            ..*job
        };
        let complaint = match self.call(&right_code, None)?.ending {
            CompilerEnding::Succeeded(_) => return Ok(()),
            CompilerEnding::Refused(diagnostics) | CompilerEnding::Doubtful(diagnostics) => {
                let first = diagnostics.first().map(|error| error.rendered.trim());
                first.unwrap_or_default().to_owned()
            }
            CompilerEnding::Unfinished { last_words } => last_words.trim().to_owned(),
            CompilerEnding::Killed { how } => format!("{how}; the machine may be short of memory"),
        };
        bail!("the compiler does not work here, even on right code:\n{complaint}")
    }

    fn call(&self, job: &Job, destination: Option<&Path>) -> Result<CallResult> {
        let call = CompilerCall {
            job,
            toolchain: self.toolchain,
            store: self.store,
            destination,
        };
        call.make()
    }
}

fn intact(folders: &[PathBuf]) -> Result<Vec<Arc<IntactFolder>>> {
    let folders = folders.iter();
    folders.map(|path| IntactFolder::require(path)).collect()
}
