//! The graders that a handout carries ready to run, and the id that ties a grader to a handout.
//!
//! `build.rs` gives the grader's source an id, which a handout keeps in `grader/source-id`. So a
//! command can compare the two by reading one line.

use crate::support::files;
use std::env::consts::{ARCH, OS};
use std::path::Path;

/// Names the source that this grader was built from.
pub(crate) const SOURCE_ID: &str = env!("GRADER_SOURCE_ID");
/// Holds the id of the grader that wrote the handout, if that had one.
pub(crate) const SOURCE_ID_FILE: &str = "grader/source-id";
pub(crate) const FOLDER: &str = "grader/ready";

/// A system that `.github/workflows/release.yml` builds for.
pub(crate) struct System {
    /// What a student would call it.
    pub title: &'static str,
    /// The system and the processor are spelled as in `std::env::consts`.
    pub os: &'static str,
    pub arch: &'static str,
    pub file: &'static str,
}

pub(crate) const SYSTEMS: [System; 5] = [
    System {
        title: "Linux or WSL, on Intel or AMD",
        os: "linux",
        arch: "x86_64",
        file: "grader-x86_64-unknown-linux-gnu",
    },
    System {
        title: "Linux or WSL, on Arm",
        os: "linux",
        arch: "aarch64",
        file: "grader-aarch64-unknown-linux-gnu",
    },
    System {
        title: "macOS, on Apple silicon",
        os: "macos",
        arch: "aarch64",
        file: "grader-aarch64-apple-darwin",
    },
    System {
        title: "macOS, on Intel",
        os: "macos",
        arch: "x86_64",
        file: "grader-x86_64-apple-darwin",
    },
    System {
        title: "Windows, in PowerShell",
        os: "windows",
        arch: "x86_64",
        file: "grader-x86_64-pc-windows-msvc.exe",
    },
];

impl System {
    /// The path of this system's grader within a handout.
    pub fn path(&self) -> String {
        format!("{FOLDER}/{}", self.file)
    }

    /// The command that copies the grader from `path` to where Cargo would put it. A zip may have
    /// lost the execute bit, and macOS refuses to run what a browser has marked as downloaded.
    pub fn install_command(&self, path: &str) -> String {
        let path = quoted(path);
        let to = "~/.cargo/bin/grader";
        let install = format!("mkdir -p ~/.cargo/bin && install -m 755 {path} {to}");
        match self.os {
            "windows" => format!("Copy-Item {path} {to}.exe; Unblock-File {to}.exe"),
            "macos" => format!("{install} && xattr -c {to}"),
            _ => install,
        }
    }
}

/// Whether the handout at `root` came with another grader than this one.
pub(crate) fn came_with_another(root: &Path) -> bool {
    files::read_text(&root.join(SOURCE_ID_FILE)).is_ok_and(|id| id.trim() != SOURCE_ID)
}

/// How someone in the folder `here` installs the grader of the handout at `root`.
pub(crate) fn install_command(root: &Path, here: &Path) -> String {
    let is_this_one = |system: &&System| {
        (system.os, system.arch) == (OS, ARCH)
            && !cfg!(target_env = "musl")
            && root.join(system.path()).is_file()
    };
    let shown = |name: &str| files::relative(&root.join(name), here);
    match SYSTEMS.iter().find(is_this_one) {
        Some(system) => system.install_command(&shown(&system.path())),
        None => {
            let source = quoted(&shown("grader"));
            format!("cargo install --path {source} --locked --force")
        }
    }
}

fn quoted(path: &str) -> String {
    if path.contains([' ', '\'', '(', '&']) {
        return format!("\"{path}\"");
    }
    path.into()
}
