//! A folder for one process to work in, and the list of what else it may read.

use super::sandbox::Sandbox;
use super::{Bounds, Process, Restraints, Role, disk};
use crate::support::files;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// User ids that distributions leave unassigned, and that containers still map.
const SPARE_USERS: std::ops::Range<u32> = 60_600..61_100;
const MAX_FILES: usize = 10_000;

pub struct Scratch {
    sandbox: Option<Arc<Sandbox>>,
    folder: tempfile::TempDir,
    home: PathBuf,
    readable: Vec<PathBuf>,
    moves_between_folders: bool,
}

impl Scratch {
    /// Without a sandbox it is only a temporary folder in `parent`.
    pub fn new(sandbox: Option<&Arc<Sandbox>>, parent: &Path) -> Result<Self> {
        let public = sandbox.and_then(|sandbox| sandbox.public_area.as_ref());
        let folder = files::temporary_folder(public.map_or(parent, |area| area.path()))?;
        disk::set_mode(folder.path(), 0o700)?;
        let home = folder.path().join("home");
        files::create_folder(&home)?;
        Ok(Self {
            sandbox: sandbox.cloned(),
            folder,
            home,
            readable: Vec::new(),
            moves_between_folders: false,
        })
    }

    /// The only folder that the process may write in.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Lets the process read and run a file, or the files directly in a folder. Returns the path
    /// by which it reaches them.
    pub fn admit(&mut self, path: &Path) -> Result<PathBuf> {
        if !self.needs_other_user() {
            self.readable.push(path.to_owned());
            return Ok(path.to_owned());
        }
        let copies = self.folder.path().join(self.readable.len().to_string());
        self.readable.push(copies.clone());
        files::create_folder(&copies)?;
        let originals = if path.is_dir() {
            files::list(path)?
        } else {
            vec![path.to_owned()]
        };
        for original in originals.iter().filter(|original| original.is_file()) {
            let copy = copies.join(&*files::name_of(original));
            disk::copy_program(original, &copy)
                .with_context(|| format!("cannot write {}", copy.display()))?;
        }
        Ok(if path.is_dir() {
            copies
        } else {
            copies.join(&*files::name_of(path))
        })
    }

    /// Where the sandbox cannot allow that, the process is told that its moves succeed, and each
    /// file stays where it was written.
    pub(crate) fn expect_move_between_folders(&mut self) {
        self.moves_between_folders = true;
    }

    /// All that a confined compiler may see of the environment.
    pub(crate) fn linker_variables(&self) -> Option<Vec<(OsString, OsString)>> {
        Some(self.sandbox.as_ref()?.linker.variables.clone())
    }

    pub fn start(&self, command: Command, bounds: Bounds, role: Role) -> Result<Process> {
        let program = Path::new(command.get_program()).display().to_string();
        let restraints = self.sandbox.as_deref().map(|sandbox| Restraints {
            confinement: sandbox.confinement,
            role,
            readable: sandbox
                .shared
                .iter()
                .chain(&self.readable)
                .map(PathBuf::as_path)
                .collect(),
            writable: &self.home,
            user: self.needs_other_user().then(spare_user),
            moves_between_folders: self.moves_between_folders,
        });
        if let Some(user) = restraints.as_ref().and_then(|restraints| restraints.user) {
            let files = files::walk(self.folder.path(), MAX_FILES)?;
            let above = files
                .iter()
                .flat_map(|file| file.ancestors())
                .filter(|path| path.starts_with(self.folder.path()));
            for path in above
                .map(Path::to_owned)
                .chain(files::list(&self.home)?)
                .chain([self.home.clone()])
            {
                disk::give(&path, user)?;
            }
        }
        Process::start(command, bounds, restraints)
            .with_context(|| format!("cannot start {program}"))
    }

    /// Moves a file that the process made to where only the grader can change it.
    pub fn take_out(&self, file: &Path, destination: &Path) -> Result<()> {
        let moved = match self.needs_other_user() {
            true => disk::copy_program(file, destination),
            false => std::fs::rename(file, destination),
        };
        moved.with_context(|| format!("cannot write {}", destination.display()))
    }

    pub fn is_confined(&self) -> bool {
        self.sandbox.is_some()
    }

    fn needs_other_user(&self) -> bool {
        self.sandbox
            .as_ref()
            .is_some_and(|sandbox| sandbox.confinement.other_user)
    }
}

/// Processes that run at the same time get different ones, so they cannot see each other's files.
fn spare_user() -> u32 {
    static STARTED: AtomicU32 = AtomicU32::new(0);
    SPARE_USERS.start + STARTED.fetch_add(1, Relaxed) % SPARE_USERS.len() as u32
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_scratch(self.folder.path());
    }
}

/// Folders can be nested deeply enough to overflow the stack of a recursive removal, so they are
/// moved up to one level first. What cannot be removed is left in the cache.
pub fn remove_scratch(scratch: &Path) {
    let subfolders = |folder: &Path| -> Vec<PathBuf> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.map(|entry| entry.path()).collect()
    };
    let (mut folders, mut moved) = (subfolders(scratch), 0);
    while let Some(folder) = folders.pop() {
        for inner in subfolders(&folder) {
            moved += 1;
            let flat = scratch.join(format!("left-{}-{moved}", std::process::id()));
            if disk::set_mode(&inner, 0o700)
                .and_then(|()| std::fs::rename(&inner, &flat))
                .is_ok()
            {
                folders.push(flat);
            }
        }
    }
    let _ = std::fs::remove_dir_all(scratch);
}
