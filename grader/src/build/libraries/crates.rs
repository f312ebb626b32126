//! Crates from the registry, and the course's helper crates. Cargo builds them once, and after that
//! only their files are needed.
//!
//! The user's Cargo settings choose the registry and the linker. Their profiles and flags are
//! overruled.

use super::library_name;
use crate::build::Builder;
use crate::build::rustc::Library;
use crate::course::LOCK_FILES;
use crate::support::digest::Digest;
use crate::support::{files, tree, words};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// These flags stand last on the compiler's command line, so they overrule the user's profiles.
const FLAGS: [&str; 5] = [
    "-Copt-level=1",
    "-Cpanic=unwind",
    "-Coverflow-checks=on",
    "-Cdebug-assertions=on",
    "-Cdebuginfo=0",
];
/// These settings cover what no flag undoes, and what applies to macros and build scripts.
const SETTINGS: [&str; 3] = [
    "profile.dev.lto=false",
    "profile.dev.debug=false",
    "profile.dev.panic='unwind'",
];

/// What Cargo says of a crate that it has built.
#[derive(Deserialize)]
struct Artifact {
    target: ArtifactTarget,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct ArtifactTarget {
    name: String,
}

impl Builder<'_> {
    /// Gives the libraries of these crates from `course.toml`.
    pub(super) fn registry_crates(&self, names: &BTreeSet<&String>) -> Result<Vec<Library>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let manifest = self.manifest_using(names);
        let helpers = self.course.helper_files(names.iter().copied())?;
        let locks = LOCK_FILES.map(|name| self.course.root.join(name));
        let lock = locks.iter().find_map(|path| std::fs::read(path).ok());
        let key = Digest::of((&manifest, &helpers, &lock, &self.toolchain, FLAGS));
        let build = |folder: &Path| {
            // The project is new, as Cargo would take a damaged file of an earlier build for fresh.
            let temporary = self.store.temporary_folder()?;
            let project = temporary.path();
            files::write_unsynced(&project.join("Cargo.toml"), &manifest)?;
            files::write_unsynced(&project.join("lib.rs"), "")?;
            tree::write_unsynced(project, &helpers)?;
            if let Some(lock) = &lock {
                files::write_unsynced(&project.join("Cargo.lock"), lock)?;
            }
            let artifacts = self.run_cargo(project, names)?;
            let for_host = project.join("target").join(self.toolchain.host());
            keep_libraries(&artifacts, &for_host, folder)
        };
        let file_names = self.store.get_or_make(key, |_| true, build)?;
        let library = |&package: &&String| {
            let name = library_name(package);
            let file_name = file_names
                .get(&name)
                .with_context(|| format!("the crate `{name}` has no library of that name"))?;
            Ok(Library {
                file: self.store.folder(key).join(file_name),
                name,
                package: package.clone(),
                dependency_folders: Vec::new(),
            })
        };
        names.iter().map(library).collect()
    }

    /// The manifest of an empty package that depends on these crates.
    fn manifest_using(&self, names: &BTreeSet<&String>) -> String {
        let mut wanted = self.course.crates_for_manifest("");
        wanted.retain(|name, _| names.iter().any(|wanted| *wanted == name));
        let mut manifest = toml::toml! {
            [package]
            name = "course-crates"
            edition = "2024"
            [lib]
            path = "lib.rs"
            [workspace]
        };
        manifest.insert("dependencies".into(), wanted.into());
        manifest.to_string()
    }

    /// Builds the project, offline if Cargo has its crates already.
    fn run_cargo(&self, project: &Path, names: &BTreeSet<&String>) -> Result<Vec<Artifact>> {
        let target = project.join("target");
        let run = |extra: &[&str]| {
            let mut cargo = Command::new(self.toolchain.tool("cargo"));
            self.toolchain.impose_on(&mut cargo);
            cargo
                .args(["build", "--message-format=json-render-diagnostics"])
                .args(["--color=never", "--target", self.toolchain.host()])
                .args(SETTINGS.iter().flat_map(|setting| ["--config", setting]))
                .args(extra)
                .envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &target)))
                .envs(["RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"].map(|name| (name, "")))
                .env("CARGO_ENCODED_RUSTFLAGS", FLAGS.join("\u{1f}"))
                .current_dir(project)
                .stdin(Stdio::null())
                .output()
                .context("cannot run cargo")
        };
        let mut output = run(&["--offline"])?;
        if !output.status.success() {
            output = run(&[])?;
        }
        ensure!(
            output.status.success(),
            "cargo cannot build the course's crates ({}):\n{}",
            words::join(names, ", "),
            String::from_utf8_lossy(&output.stderr)
        );
        let stdout = String::from_utf8_lossy(&output.stdout);
        let artifacts = stdout.lines().map(serde_json::from_str);
        Ok(artifacts.flatten().collect())
    }
}

/// Copies into `folder` the macros, and the libraries under `for_host`; the others served only
/// macros and build scripts. Gives each crate's file name.
fn keep_libraries(
    artifacts: &[Artifact],
    for_host: &Path,
    folder: &Path,
) -> Result<BTreeMap<String, String>> {
    let mut kept = BTreeMap::new();
    for artifact in artifacts {
        for file in &artifact.filenames {
            let extension = file.extension().unwrap_or_default();
            if extension == std::env::consts::DLL_EXTENSION
                || (extension == "rlib" && file.starts_with(for_host))
            {
                let name = files::name_of(file).into_owned();
                let library = files::read(file)?;
                files::write_unsynced(&folder.join(&name), &library)?;
                if let Some(metadata) = metadata_apart(file, &library) {
                    files::write_unsynced(&folder.join(&name).with_extension("rmeta"), metadata)?;
                }
                kept.insert(artifact.target.name.clone(), name);
            }
        }
    }
    Ok(kept)
}

/// Nightly Cargo leaves a library's metadata out of it. Otherwise a copy would only slow each check,
/// which hashes all that is kept.
fn metadata_apart(file: &Path, library: &[u8]) -> Option<Vec<u8>> {
    let metadata = std::fs::read(file.with_extension("rmeta")).ok()?;
    let is_inside = memchr::memmem::find(library, &metadata).is_some();
    (!is_inside).then_some(metadata)
}
