//! One call of the compiler: writes the sources into a folder, runs it there, and takes out what
//! it has made.
//!
//! That folder is a fresh one, or a workplace with the compiler's incremental cache. A sandbox
//! never gets a workplace, as one student's build could reach the next through it.

use super::OUT;
use super::job::{Job, LISTING, Target};
use super::outside_inputs::OutsideInputs;
use super::process::{self, CompilerEnding};
use super::toolchain::Toolchain;
use crate::build::store::{Store, Workplace};
use crate::confine::Scratch;
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

pub struct CompilerCall<'a> {
    pub job: &'a Job<'a>,
    pub toolchain: &'a Toolchain,
    pub store: &'a Store,
    /// The folder for the job's file. Without one, the call only shows how the compiler ends.
    pub destination: Option<&'a Path>,
}

pub struct CallResult {
    pub ending: CompilerEnding,
    pub outside_inputs: OutsideInputs,
}

impl CompilerCall<'_> {
    pub fn make(&self) -> Result<CallResult> {
        let mut scratch = self.store.scratch_for_compiler()?;
        match self.workplace()? {
            Some(workplace) => self.in_workplace(&workplace, &mut scratch),
            None => {
                let folder = scratch.home().to_owned();
                self.in_folder(&folder, &[], &mut scratch)
            }
        }
    }

    fn workplace(&self) -> Result<Option<Workplace>> {
        let job = self.job;
        if !job.incremental || self.store.sandbox.is_some() {
            return Ok(None);
        }
        let slot = Digest::of((
            job.target,
            job.profile,
            job.folder,
            job.root,
            // Each file of unit tests is built from the same root.
            job.test_file,
            job.library_names(),
            self.toolchain,
        ));
        self.store.workplace(&format!("{}-{slot}", job.name))
    }

    fn in_workplace(&self, workplace: &Workplace, scratch: &mut Scratch) -> Result<CallResult> {
        let folder = &workplace.path;
        files::remove_folder(&folder.join(self.job.folder))?;
        files::remove_folder(&folder.join(OUT))?;

        let result = self.in_folder(folder, &["-Cincremental=incremental"], scratch)?;
        if result.ending.is_decided() {
            self.store.keep_workplace(workplace)?;
        } else {
            files::remove_folder(folder)?;
        }
        Ok(result)
    }

    fn in_folder(
        &self,
        folder: &Path,
        flags: &[&str],
        scratch: &mut Scratch,
    ) -> Result<CallResult> {
        let job = self.job;
        let out = folder.join(OUT);
        let crate_folder = folder.join(job.folder);
        files::write_unsynced(&crate_folder.join("Cargo.toml"), job.manifest())?;
        job.sources.write_to(&crate_folder)?;
        files::create_folder(&out)?;

        let mut command = job.command(&self.toolchain.as_seen_from(self.store), folder, scratch)?;
        command.args(flags);
        if job.target == Target::Library {
            scratch.expect_move_between_folders();
        }
        let ending = process::run(command, scratch)?;
        if let Some(destination) = self.destination
            && ending.is_success()
        {
            self.take_out(scratch, &out, &destination.join(job.file_name()))?;
        }
        // A confined compiler can read nothing that the job's key does not cover.
        let outside_inputs = if scratch.is_confined() {
            OutsideInputs::default()
        } else {
            OutsideInputs::listed_in(&out.join(format!("{}.d", job.name)), folder)
        };
        Ok(CallResult {
            ending,
            outside_inputs,
        })
    }

    /// Moves the job's file to `destination`, and what belongs to it beside that.
    fn take_out(&self, scratch: &Scratch, out: &Path, destination: &Path) -> Result<()> {
        let job = self.job;
        let mut made = out.join(job.file_name());
        if job.target == Target::Library && !made.exists() {
            made = unmoved_library(out).context("the compiler has left no library")?;
        }
        scratch.take_out(&made, destination)?;

        let companion = |extension| out.join(job.name).with_extension(extension);
        if job.target == Target::Library && job.profile.listing {
            scratch.take_out(&companion(LISTING), &destination.with_extension(LISTING))?;
        }
        // Windows and macOS keep line tables beside the program.
        for extension in ["pdb", "dSYM"] {
            if job.profile.line_tables && companion(extension).exists() {
                let kept = destination.with_extension(extension);
                scratch.take_out(&companion(extension), &kept)?;
            }
        }
        Ok(())
    }
}

/// The compiler writes a library in a folder of its own, from which some sandboxes cannot move it.
fn unmoved_library(out: &Path) -> Option<PathBuf> {
    let mut folders = out.read_dir().ok()?.flatten().map(|entry| entry.path());
    let folder = folders.find(|path| files::name_of(path).ends_with("temp-archive"))?;
    files::list(&folder).ok()?.pop()
}
