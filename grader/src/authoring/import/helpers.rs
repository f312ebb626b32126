//! Copies the crates that a crate uses by their paths into the course, as its helper crates.

use super::manifest::{self, CrateManifest};
use super::original::OriginalCrate;
use crate::course::Sources;
use crate::course::fixtures::test_file::holds_a_test;
use crate::course::paths::{CRATES_FOLDER, TESTS_FOLDER};
use crate::course::rust::built_files::Roots;
use crate::support::files;
use crate::support::tree::{Tree, in_folder};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use toml::Table;

/// Adds the crate in `folder` to `copied` under `name`, with the crates that it uses by path.
/// `solutions` are the folders of all the crates that are being imported.
pub fn copy(name: &str, folder: &Path, solutions: &[PathBuf], copied: &mut Tree) -> Result<()> {
    let home = format!("{CRATES_FOLDER}/{name}");
    if copied.contains_key(&format!("{home}/{}", manifest::NAME)) {
        return Ok(());
    }
    let folder = files::resolved(folder)?;
    let in_helper = || format!("in {}, which it uses", folder.display());
    let manifest = manifest_in(&folder).with_context(in_helper)?;
    let mut code = library_of(&folder, &manifest).with_context(in_helper)?;
    ensure!(
        !(has_tests(&folder, &code) && solutions.contains(&folder)),
        "it uses {}, which is to be an exercise too, and students must not get its solution; \
         import that one first",
        folder.display()
    );
    code.insert(manifest::NAME, standalone(name, &manifest));
    copied.extend(in_folder(&home, code.0));
    for dependency in &manifest.dependencies {
        if let Some(inner) = dependency
            .folder
            .as_ref()
            .filter(|_| !dependency.is_for_tests)
        {
            copy(&dependency.name, inner, solutions, copied)?;
        }
    }
    Ok(())
}

/// Whether the crate in `folder` has no tests, and one of these crates uses it by its path.
pub fn only_helps(folder: &Path, solutions: &[PathBuf]) -> bool {
    let manifests = solutions.iter().flat_map(|solution| manifest_in(solution));
    let dependencies = manifests.flat_map(|manifest| manifest.dependencies);
    let mut used = dependencies.filter_map(|used| files::resolved(&used.folder?).ok());
    let code = manifest_in(folder).and_then(|manifest| library_of(folder, &manifest));
    code.is_ok_and(|code| !has_tests(folder, &code)) && used.any(|used| used == folder)
}

fn manifest_in(folder: &Path) -> Result<CrateManifest> {
    CrateManifest::read(folder, &folder.join(manifest::NAME))
}

fn library_of(folder: &Path, manifest: &CrateManifest) -> Result<Sources> {
    OriginalCrate { folder, manifest }.code(Roots::Library)
}

fn has_tests(folder: &Path, code: &Sources) -> bool {
    let mut texts = code.0.keys().filter_map(|name| code.text(name));
    texts.any(|text| holds_a_test(&text)) || folder.join(TESTS_FOLDER).is_dir()
}

/// A manifest that needs no workspace. It builds no tests, as their crates are left out.
fn standalone(name: &str, manifest: &CrateManifest) -> String {
    let mut dependencies = Table::new();
    for dependency in manifest
        .dependencies
        .iter()
        .filter(|used| !used.is_for_tests)
    {
        let source = match dependency.folder {
            Some(_) => {
                Table::from_iter([("path".into(), format!("../{}", dependency.name).into())])
            }
            None => dependency.source.clone(),
        };
        dependencies.insert(dependency.name.clone(), source.into());
    }
    let edition = manifest.edition.as_str();
    let is_proc_macro = manifest.is_proc_macro;
    let written = toml::toml! {
        [package]
        name = name
        edition = edition
        [lib]
        proc-macro = is_proc_macro
        test = false
        doctest = false
    };
    let tables = written
        .into_iter()
        .chain([("dependencies".into(), dependencies.into())]);
    Table::from_iter(tables).to_string()
}
