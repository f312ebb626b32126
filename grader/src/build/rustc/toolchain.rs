//! Finds the compiler. Asking it takes longer than a cached check, so the answer is kept until
//! anything changes that could choose another one.

use super::linker;
use crate::build::store::{DERIVED, Store};
use crate::support::cached;
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

/// The first with the 2024 edition. `.ci/old-rust-check` holds the kit and the course to it.
pub(crate) const OLDEST_RUST: &str = "1.85";

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Toolchain {
    /// The compiler itself rather than rustup's proxy, which takes time on every call.
    pub rustc: PathBuf,
    /// All that `rustc -vV` says.
    pub description: String,
    pub sysroot: PathBuf,
    stamp: Option<Stamp>,
    /// The one that Cargo's settings name.
    #[serde(skip)]
    pub(crate) linker: Option<PathBuf>,
}

/// A file's size and time of change.
pub type Stamp = (u64, SystemTime);

pub fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Tells this build of the grader from any other.
pub fn grader_stamp() -> Option<Stamp> {
    stamp(&env::current_exe().ok()?)
}

impl Toolchain {
    pub fn find(course_root: &Path, cache: &Path) -> Result<Self> {
        let mut toolchain = Self::find_compiler(course_root, cache)?;
        ensure!(
            !toolchain.is_older_than(OLDEST_RUST),
            "{} is {}, and the exercises need Rust {OLDEST_RUST} or later; \
             run `rustup update`, or install Rust from https://rustup.rs",
            toolchain.rustc.display(),
            toolchain.version()
        );
        let named = linker::named_by_cargo(course_root, toolchain.host());
        // Others, such as `rust-lld`, work only together with flags that are not taken over.
        toolchain.linker = named.and_then(|name| files::on_path(&name));
        Ok(toolchain)
    }

    fn find_compiler(course_root: &Path, cache: &Path) -> Result<Self> {
        let named = env::var_os("RUSTC").filter(|name| !name.is_empty());
        let named = PathBuf::from(named.unwrap_or_else(|| "rustc".into()));
        let found = files::on_path(&named).with_context(|| {
            format!(
                "cannot find {}; install Rust from https://rustup.rs",
                named.display()
            )
        })?;
        let memo = format!("{}-toolchain.json", choice(&found, course_root));
        let memo = cache.join(DERIVED).join(memo);
        let known: Option<Self> = cached::read_json(&memo);
        if let Some(known) = known.filter(|known| known.stamp == stamp(&known.own_rustc())) {
            return Ok(known);
        }
        let mut toolchain = Self {
            description: ask(&found, course_root, &["-vV"])?,
            sysroot: ask(&found, course_root, &["--print", "sysroot"])?.into(),
            rustc: found.clone(),
            stamp: None,
            linker: None,
        };
        toolchain.stamp = stamp(&toolchain.own_rustc());
        let size = |path: &Path| stamp(path).map(|(size, _)| size);
        if size(&found) == size(&found.with_file_name(executable("rustup"))) {
            toolchain.rustc = toolchain.own_rustc();
        }
        // Any other program may be a script that picks a compiler by rules of its own.
        if toolchain.rustc.canonicalize().ok() == toolchain.own_rustc().canonicalize().ok() {
            cached::write_json(&memo, &toolchain)?;
        } else {
            toolchain.stamp = stamp(&found);
        }
        Ok(toolchain)
    }

    /// Such as `rustc 1.95.0 (59807616e 2026-04-14)`.
    pub fn version(&self) -> &str {
        self.description.lines().next().unwrap_or_default()
    }

    /// Than a release such as `1.85`. One that does not say its own is given a chance.
    pub(crate) fn is_older_than(&self, release: &str) -> bool {
        let numbers = |release: &str| -> Option<(u32, u32)> {
            let mut parts = release.split('.');
            Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
        };
        let own = self.version().split(' ').nth(1).and_then(numbers);
        own.is_some() && own < numbers(release)
    }

    pub fn host(&self) -> &str {
        let mut lines = self.description.lines();
        lines
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap_or_default()
    }

    /// Where programs find the standard library when they start.
    pub fn std_folder(&self) -> PathBuf {
        self.sysroot
            .join("lib/rustlib")
            .join(self.host())
            .join("lib")
    }

    /// This toolchain, by the paths that the store's processes reach it by.
    pub fn as_seen_from(&self, store: &Store) -> Self {
        let mut seen = self.clone();
        if let Some(sandbox) = &store.sandbox {
            seen.sysroot = sandbox.sysroot.clone();
            seen.rustc = seen.own_rustc();
            seen.linker = sandbox.linker.program.clone();
        }
        seen
    }

    /// A tool such as `cargo`, from beside the compiler if it is there.
    pub fn tool(&self, name: &str) -> PathBuf {
        let beside = self.sysroot.join("bin").join(executable(name));
        if beside.is_file() {
            beside
        } else {
            name.into()
        }
    }

    /// The variable that makes Cargo use this linker, wherever it was named.
    pub(crate) fn linker_for_cargo(&self) -> Option<(String, &PathBuf)> {
        Some((
            linker::variable(self.host(), "LINKER"),
            self.linker.as_ref()?,
        ))
    }

    fn own_rustc(&self) -> PathBuf {
        self.sysroot.join("bin").join(executable("rustc"))
    }
}

pub fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

/// Everything that rustup looks at to choose a toolchain.
fn choice(rustc: &Path, course_root: &Path) -> Digest {
    let rustup_home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let rustup_home = rustup_home.or_else(|| Some(env::home_dir()?.join(".rustup")));
    let pins = course_root
        .ancestors()
        .flat_map(|folder| ["rust-toolchain.toml", "rust-toolchain"].map(|name| folder.join(name)));
    let settings = pins.chain(rustup_home.iter().map(|home| home.join("settings.toml")));
    let settings: Vec<_> = settings.map(|path| std::fs::read(path).ok()).collect();
    Digest::of((
        rustc,
        stamp(rustc),
        env::var_os("RUSTUP_TOOLCHAIN"),
        course_root,
        &rustup_home,
        settings,
    ))
}

fn ask(rustc: &Path, folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new(rustc)
        .args(arguments)
        .current_dir(folder)
        .output();
    let output = output.with_context(|| format!("cannot run {}", rustc.display()))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{} does not work: {}",
        rustc.display(),
        complaint.trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}
