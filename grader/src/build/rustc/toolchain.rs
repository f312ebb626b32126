//! Finds the compiler, and the linker that Cargo would use.
//!
//! Asking the compiler about itself takes longer than a cached check, so its answers are kept
//! until anything changes that could choose another one.

use crate::build::store::{Stamp, Store};
use crate::support::digest::Digest;
use crate::support::{cached, files};
use anyhow::{Context, Result, ensure};
use cargo_config2::{Config, PathAndArgs, ResolveOptions};
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The first release with the 2024 edition. `.ci/old-rust-check` holds the kit and the course to it.
pub const OLDEST_RUST: &str = "1.85";

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Toolchain {
    /// The compiler itself rather than rustup's proxy, which takes time on every call.
    pub rustc: PathBuf,
    /// All that `rustc -vV` says.
    description: String,
    pub sysroot: PathBuf,
    /// The stamp of the compiler's file, which shows that it was updated.
    stamp: Option<Stamp>,
    /// The linker that Cargo's settings name. Without one, the compiler chooses.
    #[serde(skip)]
    pub linker: Option<PathBuf>,
}

impl Toolchain {
    pub fn find(course_root: &Path, store: &Store) -> Result<Self> {
        let mut toolchain = Self::find_compiler(course_root, store)?;
        ensure!(
            !toolchain.is_older_than(OLDEST_RUST),
            "{} is {}, and the exercises need Rust {OLDEST_RUST} or later; \
             run `rustup update`, or install Rust from https://rustup.rs",
            toolchain.rustc.display(),
            toolchain.version()
        );
        // A linker that is no program on `PATH`, such as `rust-lld`, works only together with
        // flags that are not taken over.
        let named = toolchain.linker_named_by_cargo(course_root, ResolveOptions::default());
        toolchain.linker = named.and_then(|name| files::on_path(&name));
        Ok(toolchain)
    }

    fn find_compiler(course_root: &Path, store: &Store) -> Result<Self> {
        let named = env::var_os("RUSTC").filter(|name| !name.is_empty());
        let named = PathBuf::from(named.unwrap_or_else(|| "rustc".into()));
        let found = files::on_path(&named).with_context(|| {
            let name = named.display();
            format!("cannot find {name}; install Rust from https://rustup.rs")
        })?;
        let memo = store.derived_path(rustup_inputs(&found, course_root), "toolchain.json");
        if let Some(known) = cached::read_json::<Self>(&memo)
            && known.stamp == Stamp::of(&known.own_rustc())
        {
            return Ok(known);
        }

        let mut toolchain = Self {
            description: ask(&found, course_root, &["-vV"])?,
            sysroot: ask(&found, course_root, &["--print", "sysroot"])?.into(),
            rustc: found.clone(),
            stamp: None,
            linker: None,
        };
        let own_rustc = toolchain.own_rustc();
        if is_rustup_proxy(&found) {
            toolchain.rustc = own_rustc.clone();
        }
        if toolchain.rustc.canonicalize().ok() == own_rustc.canonicalize().ok() {
            toolchain.stamp = Stamp::of(&own_rustc);
            cached::write_json(&memo, &toolchain)?;
        } else {
            // It may be a script that picks a compiler by rules of its own, so nothing is kept.
            toolchain.stamp = Stamp::of(&found);
        }
        Ok(toolchain)
    }

    /// Gives a path, or a name to look for on `PATH`. conda's Rust, for one, has no `cc`, and
    /// names its linker only in Cargo's settings. Settings that cannot be read name none.
    fn linker_named_by_cargo(
        &self,
        course_root: &Path,
        options: ResolveOptions,
    ) -> Option<PathBuf> {
        let options = options
            .rustc(PathAndArgs::new(&self.rustc))
            .host_triple(self.host());
        let config = Config::load_with_options(course_root, options).ok()?;
        let settings = config.target(self.host()).ok()?;
        let flags = settings.rustflags.unwrap_or_default().flags;
        let mut last_first = flags.iter().rev().map(|flag| flag.trim_start_matches("-C"));
        let in_flags = last_first.find_map(|flag| flag.strip_prefix("linker="));
        let linker = in_flags.map(PathBuf::from).or(settings.linker)?;
        let is_bare_name = linker.components().count() <= 1;
        Some(if is_bare_name {
            linker
        } else {
            course_root.join(linker)
        })
    }

    /// The compiler's name and release, such as `rustc 1.95.0 (59807616e 2026-04-14)`.
    pub fn version(&self) -> &str {
        self.description.lines().next().unwrap_or_default()
    }

    /// Compares with a release such as `1.85`. A compiler that does not say its own is given a
    /// chance.
    pub fn is_older_than(&self, release: &str) -> bool {
        let major_and_minor = |release: &str| -> Option<[u32; 2]> {
            let mut parts = release.split('.');
            Some([parts.next()?.parse().ok()?, parts.next()?.parse().ok()?])
        };
        let own = self.version().split(' ').nth(1).and_then(major_and_minor);
        own.is_some() && own < major_and_minor(release)
    }

    /// The target that the compiler builds for, such as `x86_64-unknown-linux-gnu`.
    pub fn host(&self) -> &str {
        let mut lines = self.description.lines();
        let host = lines.find_map(|line| line.strip_prefix("host: "));
        host.unwrap_or_default()
    }

    /// The folder in which programs find the standard library when they start.
    pub fn std_folder(&self) -> PathBuf {
        let targets = self.sysroot.join("lib/rustlib");
        targets.join(self.host()).join("lib")
    }

    /// This toolchain, with the paths by which the store's processes reach it.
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

    /// Makes a Cargo command use this toolchain's compiler and linker, wherever they were named.
    pub fn impose_on(&self, cargo: &mut Command) {
        cargo.env("RUSTC", &self.rustc);
        if let Some(linker) = &self.linker {
            let target = self.host().to_uppercase().replace(['-', '.'], "_");
            cargo.env(format!("CARGO_TARGET_{target}_LINKER"), linker);
        }
    }

    fn own_rustc(&self) -> PathBuf {
        self.sysroot.join("bin").join(executable("rustc"))
    }
}

/// The file name of a program on this system.
pub fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

/// rustup's proxies are copies of it, or links to it.
fn is_rustup_proxy(rustc: &Path) -> bool {
    let size = |path: &Path| Stamp::of(path).map(|stamp| stamp.bytes);
    size(rustc) == size(&rustc.with_file_name(executable("rustup")))
}

/// A digest of everything that rustup looks at to choose a toolchain.
fn rustup_inputs(rustc: &Path, course_root: &Path) -> Digest {
    let rustup_home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let rustup_home = rustup_home.or_else(|| Some(env::home_dir()?.join(".rustup")));
    let pins = course_root
        .ancestors()
        .flat_map(|folder| ["rust-toolchain.toml", "rust-toolchain"].map(|name| folder.join(name)));
    let settings = pins.chain(rustup_home.iter().map(|home| home.join("settings.toml")));
    let settings: Vec<_> = settings.map(|path| std::fs::read(path).ok()).collect();
    Digest::of((
        rustc,
        Stamp::of(rustc),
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
        .output()
        .with_context(|| format!("cannot run {}", rustc.display()))?;
    ensure!(
        output.status.success(),
        "{} does not work: {}",
        rustc.display(),
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn toolchain(release: &str) -> Toolchain {
        Toolchain {
            rustc: "rustc".into(),
            description: format!("rustc {release} (0 2026-01-01)\nhost: x86_64-unknown-linux-gnu"),
            sysroot: PathBuf::new(),
            stamp: None,
            linker: None,
        }
    }

    #[test]
    fn releases_are_compared_by_their_numbers() {
        assert!(toolchain("1.84.1").is_older_than("1.85"));
        assert!(toolchain("1.9.0").is_older_than("1.85"));
        for release in ["1.85.0", "1.100.0-nightly", "unknown"] {
            assert!(!toolchain(release).is_older_than("1.85"), "{release}");
        }
    }

    #[test]
    fn a_linker_in_the_flags_comes_before_the_setting() {
        let course = tempfile::tempdir().unwrap();
        let root = course.path();
        let settings = "[target.x86_64-unknown-linux-gnu]\nlinker = 'tools/cc'";
        files::write_unsynced(&root.join(".cargo/config.toml"), settings).unwrap();
        let linker = |variable: (&str, &str)| {
            let options = ResolveOptions::default().cargo_home(None).env([variable]);
            toolchain("1.85.0").linker_named_by_cargo(root, options)
        };
        assert_eq!(linker(("RUSTFLAGS", "-O")), Some(root.join("tools/cc")));
        let flags = ("RUSTFLAGS", "-Clinker=first -C linker=last");
        assert_eq!(linker(flags), Some("last".into()));
        let variable = "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER";
        assert_eq!(linker((variable, "bin/cc")), Some(root.join("bin/cc")));
    }
}
