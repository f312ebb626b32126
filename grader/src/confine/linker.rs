//! What a sandbox must let in for a linker that lies outside the system's folders, as with conda,
//! Nix or a cluster's modules.

use crate::support::files;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Lists of folders in which a C toolchain finds its parts.
const SEARCH_PATHS: [&str; 3] = ["LD_LIBRARY_PATH", "LIBRARY_PATH", "COMPILER_PATH"];
/// The starts of the names of other variables that it needs. Student code can read these.
const SETTINGS: [&str; 4] = ["GCC_EXEC_PREFIX", "NIX_CC", "NIX_BINTOOLS", "NIX_LDFLAGS"];
/// Nix's programs name each other's folders in full, and anyone may read this one.
const NIX_STORE: &str = "/nix/store";

#[derive(Debug)]
pub(crate) struct Linker {
    /// Without a program, the compiler takes the system's `cc`.
    pub program: Option<PathBuf>,
    pub variables: Vec<(OsString, OsString)>,
    pub(super) readable: Vec<PathBuf>,
}

impl Linker {
    pub fn of_the_system() -> Self {
        Self {
            program: None,
            variables: vec![("PATH".into(), "/usr/bin:/bin".into())],
            readable: Vec::new(),
        }
    }

    pub fn at(program: &Path) -> Self {
        let is_needed = |name: &str| {
            name == "PATH"
                || SEARCH_PATHS.contains(&name)
                || SETTINGS.iter().any(|start| name.starts_with(start))
        };
        let variables = env::vars_os().filter(|(name, _)| is_needed(&name.to_string_lossy()));
        let mut readable = vec![PathBuf::from(NIX_STORE)];
        for list in SEARCH_PATHS.into_iter().filter_map(env::var_os) {
            readable.extend(env::split_paths(&list).filter(|folder| folder.is_absolute()));
        }
        // `program` may be a script around the real driver, which in turn starts others.
        let driver = said_by(program, "-print-libgcc-file-name");
        let ld = said_by(program, "-print-prog-name=ld").and_then(|ld| files::on_path(&ld));
        for part in [Some(program.to_owned()), driver, ld].into_iter().flatten() {
            let real = part.canonicalize().ok();
            readable.extend(
                real.iter()
                    .chain([&part])
                    .flat_map(|file| installation(file)),
            );
        }
        readable.extend(said_by(program, "-print-sysroot").filter(|root| root.parent().is_some()));
        readable.sort();
        readable.dedup();
        Self {
            program: Some(program.to_owned()),
            variables: variables.collect(),
            readable,
        }
    }
}

/// The file, and the folders of programs and libraries that were installed with it. Not all of
/// its prefix, which may be a home folder.
fn installation(file: &Path) -> Vec<PathBuf> {
    let is_of_tools = |folder: &Path| {
        let name = files::name_of(folder);
        ["bin", "lib", "lib64", "libexec"].contains(&&*name) || name.contains("-linux-")
    };
    let mut above = file.ancestors().skip(1);
    let own = above.find(|folder| folder.ends_with("bin") || folder.ends_with("lib"));
    let beside = own.and_then(|own| files::list(own.parent()?).ok());
    let folders = beside.into_iter().flatten();
    let tools = folders.filter(|folder| folder.is_dir() && is_of_tools(folder));
    tools.chain([file.to_owned()]).collect()
}

fn said_by(program: &Path, question: &str) -> Option<PathBuf> {
    let mut command = Command::new(program);
    let output = command.arg(question).stdin(Stdio::null()).output().ok()?;
    let answer = str::from_utf8(&output.stdout).ok()?.trim();
    (output.status.success() && !answer.is_empty()).then(|| answer.into())
}
