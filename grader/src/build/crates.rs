//! Crates from the registry. Cargo builds them once; after that only their files are needed.

use super::Builder;
use super::rustc::Library;
use crate::course::LOCK_FILES;
use crate::support::{digest::Digest, files, words};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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
    /// The libraries of these names from `course.toml`.
    pub(super) fn registry_crates(&self, names: &BTreeSet<&String>) -> Result<Vec<Library>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let mut wanted = self.course.settings.crates.clone();
        wanted.retain(|name, _| names.iter().any(|wanted| *wanted == name));
        for (name, source) in &wanted {
            let why = "so that every copy of the course builds the same code";
            ensure!(
                source.get("path").is_none(),
                "course.toml: `{name}` must come from a registry, {why}"
            );
        }
        let mut manifest = toml::toml! {
            [package]
            name = "course-crates"
            edition = "2024"
            [lib]
            path = "lib.rs"
            [workspace]
            [profile.dev]
            opt-level = 1
            debug = false
        };
        manifest.insert("dependencies".into(), wanted.into());
        let manifest = manifest.to_string();
        let locks = LOCK_FILES.map(|name| self.course.root.join(name));
        let lock = locks.iter().find_map(|path| std::fs::read(path).ok());
        let key = Digest::of((&manifest, &lock, &self.toolchain, &self.store.root));
        let present =
            |libraries: &Vec<Library>| libraries.iter().all(|library| library.file.is_file());
        self.store.get_or_make(key, present, |folder| {
            files::write(&folder.join("Cargo.toml"), &manifest)?;
            files::write(&folder.join("lib.rs"), "")?;
            if let Some(lock) = &lock {
                files::write(&folder.join("Cargo.lock"), lock)?;
            }
            self.run_cargo(folder, names)
        })
    }

    fn run_cargo(&self, folder: &Path, names: &BTreeSet<&String>) -> Result<Vec<Library>> {
        let run = |extra: &[&str]| {
            Command::new(self.toolchain.tool("cargo"))
                .args(["build", "--message-format=json-render-diagnostics"])
                .args(["--target", self.toolchain.host(), "--target-dir"])
                .arg(self.store.root.join("cargo"))
                .args(extra)
                .env("RUSTC", &self.toolchain.rustc)
                .env_remove("RUSTC_WORKSPACE_WRAPPER")
                .current_dir(folder)
                .stdin(Stdio::null())
                .output()
                .context("cannot run cargo")
        };
        let mut output = run(&["--offline"])?;
        if !output.status.success() {
            output = run(&[])?;
        }
        let (listed, said) = (
            words::join(names, ", "),
            String::from_utf8_lossy(&output.stderr),
        );
        ensure!(
            output.status.success(),
            "cargo cannot build the course's crates ({listed}):\n{said}"
        );
        let stdout = String::from_utf8_lossy(&output.stdout);
        let artifacts: Vec<Artifact> = stdout
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        let is_library = |file: &&PathBuf| {
            let extension = file.extension().unwrap_or_default();
            extension == "rlib" || extension == std::env::consts::DLL_EXTENSION
        };
        let built = artifacts
            .iter()
            .flat_map(|artifact| artifact.filenames.iter().filter(is_library));
        let search: BTreeSet<PathBuf> = built
            .filter_map(|file| Some(file.parent()?.to_owned()))
            .collect();
        let library = |name: &&String| {
            let name = name.replace('-', "_");
            let own = artifacts
                .iter()
                .filter(|artifact| artifact.target.name == name);
            let files = own
                .flat_map(|artifact| &artifact.filenames)
                .filter(is_library);
            // A crate that a build script needs too is built twice; the one for the target counts.
            let file = files.max_by_key(|file| file.components().count());
            let file =
                file.with_context(|| format!("the crate `{name}` has no library of that name"))?;
            Ok(Library {
                file: file.clone(),
                name,
                search: search.iter().cloned().collect(),
            })
        };
        names.iter().map(library).collect()
    }
}
