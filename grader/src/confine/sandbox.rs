//! What keeps strangers' code from the answers, the network and the rest of the machine.

use super::{HAS_SECCOMP, Linker, disk, system};
use crate::support::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// This variable is set to try a machine without Landlock on one that has it.
const NO_LANDLOCK: &str = "GRADER_NO_LANDLOCK";

/// Where the linker and the C library are. Not all of `/usr`: courses get installed there too.
const SYSTEM_PATHS: [&str; 9] = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
];

/// The means of confinement that are in force. Results record them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Confinement {
    /// Files are limited to a list.
    pub landlock: bool,
    /// System calls are limited to a list.
    pub seccomp: bool,
    /// Each process has a user id of its own.
    pub other_user: bool,
}

impl std::fmt::Display for Confinement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            (self.landlock, "Landlock"),
            (self.other_user, "another user id"),
            (self.seccomp, "seccomp"),
        ];
        let used: Vec<&str> = parts
            .into_iter()
            .filter_map(|(used, name)| used.then_some(name))
            .collect();
        match &used[..] {
            [] => f.write_str("no sandbox"),
            used => write!(f, "{} and resource limits", used.join(", ")),
        }
    }
}

impl Confinement {
    /// The ways that this system may support, best first. Only a trial shows whether one works.
    pub fn candidates() -> Vec<Self> {
        let landlock = system::has_landlock() && std::env::var_os(NO_LANDLOCK).is_none();
        let mut ways = Vec::new();
        if landlock {
            // Landlock alone leaves a file's owner free to `chmod` it.
            ways.push(Self {
                landlock: true,
                seccomp: true,
                other_user: false,
            });
        }
        if system::is_root() {
            ways.extend([true, false].map(|seccomp| Self {
                landlock: false,
                seccomp,
                other_user: true,
            }));
        }
        ways.retain(|way| HAS_SECCOMP || !way.seccomp);
        ways
    }

    /// What to say where there is no candidate.
    pub(crate) fn requirement() -> String {
        if cfg!(target_os = "linux") && !HAS_SECCOMP {
            let processor = std::env::consts::ARCH;
            return format!("that needs root, as the grader has no seccomp filter for {processor}");
        }
        "that needs Linux, with Landlock or as root".into()
    }
}

pub struct Sandbox {
    pub confinement: Confinement,
    /// What every confined process may read and run.
    pub(super) shared: Vec<PathBuf>,
    /// The toolchain, where confined processes reach it.
    pub sysroot: PathBuf,
    pub(crate) linker: Linker,
    /// A folder that other users can pass through, as they cannot enter the course.
    pub(super) public_area: Option<tempfile::TempDir>,
    #[cfg(unix)]
    pub(super) jails: std::sync::OnceLock<super::jail::Jails>,
}

impl Sandbox {
    /// `std_folder` lies within `sysroot`.
    pub fn new(confinement: Confinement, sysroot: &Path, std_folder: &Path) -> Result<Self> {
        let mut sandbox = Self {
            confinement,
            shared: Vec::new(),
            sysroot: sysroot.to_owned(),
            linker: Linker::of_the_system(),
            public_area: None,
            #[cfg(unix)]
            jails: Default::default(),
        };
        if confinement.other_user {
            let area = tempfile::Builder::new().prefix("grader-").tempdir()?;
            disk::set_mode(area.path(), 0o711)?;
            if !disk::is_public(sysroot) {
                sandbox.sysroot = area.path().join("toolchain");
                let target_folder = std_folder
                    .parent()
                    .unwrap_or(std_folder)
                    .strip_prefix(sysroot)?;
                mirror_toolchain(sysroot, &sandbox.sysroot, target_folder)?;
            }
            sandbox.public_area = Some(area);
        }
        // A system's own Rust has `/usr` for its sysroot.
        let toolchain = ["bin", "lib", "libexec"].map(|folder| sandbox.sysroot.join(folder));
        sandbox.shared = SYSTEM_PATHS
            .into_iter()
            .map(PathBuf::from)
            .chain(toolchain)
            .collect();
        Ok(sandbox)
    }

    /// A sandbox for programs on their owner's computer, where nothing is secret. They may read all
    /// that they could without it, and change nothing outside their folder.
    pub(crate) fn against_harm(sysroot: &Path) -> Option<Self> {
        let mut candidates = Confinement::candidates().into_iter();
        let confinement = candidates.find(|confinement| confinement.landlock)?;
        let mut sandbox = Self::new(confinement, sysroot, sysroot).ok()?;
        sandbox.shared = vec!["/".into()];
        Some(sandbox)
    }

    /// From now on, a program with a user of its own sees only its scratch folder. Until now it
    /// has seen what the compiler does, so that a trial could show what that can open.
    pub(crate) fn jail_programs(&self) {
        #[cfg(unix)]
        self.jails.get_or_init(Default::default);
    }

    pub(crate) fn with_linker(mut self, linker: Linker) -> Self {
        self.shared.extend(linker.readable.iter().cloned());
        Self { linker, ..self }
    }
}

/// Makes the compiler reachable for other users, when it lies under a private home folder.
fn mirror_toolchain(from: &Path, to: &Path, target_folder: &Path) -> Result<()> {
    let programs = ["bin/rustc", "bin/clippy-driver", "bin/rustfmt"].map(|name| from.join(name));
    let mut wanted = Vec::from_iter(programs.into_iter().filter(|path| path.is_file()));
    wanted.extend(
        files::list(&from.join("lib"))?
            .into_iter()
            .filter(|path| path.is_file()),
    );
    wanted.extend(files::walk(&from.join(target_folder), 10_000)?);
    for file in wanted {
        let copy = to.join(file.strip_prefix(from)?);
        for folder in copy
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(to))
        {
            std::fs::create_dir_all(folder)?;
            disk::set_mode(folder, 0o755)?;
        }
        // A link shares its permissions with the original, which must stay as they are.
        let linked =
            disk::others_can_read(&file) && std::fs::hard_link(file.canonicalize()?, &copy).is_ok();
        if !linked {
            std::fs::copy(&file, &copy)?;
            disk::set_mode(&copy, 0o755)?;
        }
    }
    Ok(())
}
