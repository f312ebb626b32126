//! A folder for one process to work in, and the list of what else it may read.

use super::sandbox::Sandbox;
use super::{Bounds, Grants, Process, Refusal, Restraints, Role, disk};
use crate::support::files;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// User ids that distributions leave unassigned, and that containers still map.
const SPARE_USERS: std::ops::Range<u32> = 60_600..61_100;
const MAX_FILES: usize = 10_000;
const CANNOT_GRANT: &str = "the sandbox cannot grant here what the exercise's `allow` asks for: \
    `loopback` needs network namespaces, and both it and `processes` need seccomp's notifications; \
    grade on a machine that has those";

pub struct Scratch {
    sandbox: Option<Arc<Sandbox>>,
    folder: tempfile::TempDir,
    home: PathBuf,
    /// The files that the process may read, or their originals if it reads copies.
    admitted: Vec<PathBuf>,
    moves_between_folders: bool,
    refusal: Arc<OnceLock<Refusal>>,
}

impl Scratch {
    /// Without a sandbox it is only a temporary folder in `parent`.
    pub fn new(sandbox: Option<&Arc<Sandbox>>, parent: &Path) -> Result<Self> {
        let public = sandbox.and_then(|sandbox| sandbox.public_area.as_ref());
        let folder = files::temporary_folder(public.map_or(parent, |area| area.path()))?;
        disk::set_mode(folder.path(), 0o700)?;
        // In a jail it lies beside the system's folders, so it has none of their names.
        let home = folder.path().join("own");
        files::create_folder(&home)?;
        Ok(Self {
            sandbox: sandbox.cloned(),
            folder,
            home,
            admitted: Vec::new(),
            moves_between_folders: false,
            refusal: Arc::default(),
        })
    }

    /// The only folder that the process may write in.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Lets the process read and run a file, or the files directly in a folder. Returns the path
    /// by which it reaches them.
    pub fn admit(&mut self, path: &Path) -> Result<PathBuf> {
        self.admitted.push(path.to_owned());
        if !self.needs_other_user() {
            return Ok(path.to_owned());
        }
        let copies = self.folder.path().join(self.admitted.len().to_string());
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
        let user = self.needs_other_user().then(spare_user);
        let root = match user {
            #[cfg(unix)]
            Some(user) if role == Role::Program => self.jail_for(&command, user, bounds.grants)?,
            _ => None,
        };
        if let (Some(user), None) = (user, root) {
            self.give_to(user)?;
        }
        let restraints = self.sandbox.as_deref().map(|sandbox| Restraints {
            confinement: sandbox.confinement,
            role,
            grants: bounds.grants,
            readable: (sandbox.shared.iter().chain(&self.admitted))
                .map(PathBuf::as_path)
                .collect(),
            writable: &self.home,
            user,
            root,
            refusal: &self.refusal,
            moves_between_folders: self.moves_between_folders,
        });
        let has_grants = restraints.is_some() && bounds.grants != Grants::default();
        Process::start(command, bounds, restraints).with_context(|| match root {
            _ if has_grants => CANNOT_GRANT.into(),
            Some(_) => format!("cannot start {program} under `chroot`"),
            None => format!("cannot start {program}"),
        })
    }

    /// The first thing that the sandbox has refused the process, of those that right code may do.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal.get().copied()
    }

    fn give_to(&self, user: u32) -> Result<()> {
        let files = files::walk(self.folder.path(), MAX_FILES)?;
        let above = (files.iter().flat_map(|file| file.ancestors()))
            .filter(|path| path.starts_with(self.folder.path()));
        let inside = files::list(&self.home)?.into_iter();
        for path in above.map(Path::to_owned).chain(inside) {
            disk::give(&path, user)?;
        }
        Ok(disk::give(&self.home, user)?)
    }

    /// Makes the folder a jail for this user, if the sandbox has jails.
    #[cfg(unix)]
    fn jail_for(&self, command: &Command, user: u32, grants: Grants) -> Result<Option<&Path>> {
        let Some(jails) = (self.sandbox.as_ref()).and_then(|sandbox| sandbox.jails.get()) else {
            return Ok(None);
        };
        let needs = jails.needs(&self.admitted, || self.libraries_of(command))?;
        self.give_to(user)?;
        let jail = super::jail::Jail {
            root: self.folder.path(),
            program: command.get_program().as_ref(),
            user,
            has_loopback: grants.loopback,
        };
        jails.furnish(&jail, &needs)?;
        Ok(Some(self.folder.path()))
    }

    /// Asks `ldd` for a program's libraries. It reads a stranger's file, so it is confined as the
    /// compiler is.
    #[cfg(unix)]
    fn libraries_of(&self, command: &Command) -> Result<String> {
        let (reader, writer) = std::io::pipe()?;
        let variables = command.get_envs();
        let mut ldd = Command::new("ldd");
        ldd.arg(command.get_program())
            .current_dir(&self.home)
            .env_clear()
            .envs(self.linker_variables().unwrap_or_default())
            .envs(variables.filter_map(|(name, value)| Some((name, value?))))
            .stdin(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .stdout(writer);
        let mut process = self.start(ldd, Bounds::default(), Role::Compiler)?;
        let listing = std::io::read_to_string(reader)?;
        let status = process.wait()?;
        anyhow::ensure!(status.success(), "`ldd` failed on a program ({status})");
        Ok(listing)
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

/// Processes that run at the same time get different users, so they cannot see each other's files.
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
    let mut folders = subfolders(scratch);
    let mut moved = 0;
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
