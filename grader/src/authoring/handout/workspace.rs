//! Makes a handout a Cargo workspace: its manifest, its lock file, and the rules and the helper
//! crates, which are members.
//!
//! `cargo --locked` refuses a lock file that lists more than the workspace uses, and only Cargo can
//! tell what that is. So Cargo trims the lock file, in a copy of the manifests.

use crate::authoring::{derived_files, own_files};
use crate::checking::Checker;
use crate::course::paths::CRATES_FOLDER;
use crate::course::writing::manifests;
use crate::course::{Course, ExerciseId, RULES_FOLDER, Sources};
use crate::support::files;
use crate::support::staging::Staging;
use crate::support::tree::{self, Tree, in_folder};
use anyhow::{Context, Result, ensure};
use std::process::{Command, Stdio};

const LOCK_FILE: &str = "Cargo.lock";
/// Cargo wants to find the root of each target, and reads no other source.
const TARGET_ROOTS: [&str; 4] = ["/lib.rs", "/main.rs", "/build.rs", "/tests/exercises.rs"];
/// This keeps a student's `cargo fmt` from changing the fixtures, which would count as damage.
const NO_FORMATTING: &str = "disable_all_formatting = true\n";

/// The workspace's files. The lock file still lists all that the instructor's does.
pub fn files(course: &Course, ids: &[ExerciseId]) -> Result<Tree> {
    let mut members = vec!["grader", "grader/kit"];
    let rules_folder = course.root.join(RULES_FOLDER);
    let mut rules = Sources::read(&rules_folder)?.rust_in_src().0;
    if let Ok(manifest) = std::fs::read(rules_folder.join("Cargo.toml")) {
        rules.insert("Cargo.toml".into(), manifest.into());
        rules.insert("rustfmt.toml".into(), NO_FORMATTING.into());
        members.push(RULES_FOLDER);
    }

    let extra = "default-members = [\"grader\"]\nexclude = [\"solutions\", \"target\"]\n";
    let profiles = own_files::template("handout/profiles.toml", &[])?;
    let manifest = manifests::workspace(&members, "grader/kit", extra) + "\n" + &profiles;
    let exercises = ids.iter().map(ExerciseId::exercise_folder);
    let manifest = derived_files::with_members(course, &manifest, "", exercises)?;

    // The course's lock file serves only if it covers the grader's dependencies too.
    let lock = match files::read_text(&course.root.join(LOCK_FILE)) {
        Ok(lock) if lock.contains("name = \"grader\"\n") => lock,
        _ => own_files::text(LOCK_FILE)?,
    };
    let mut workspace = tree::of_texts([("Cargo.toml", manifest), (LOCK_FILE, lock)]);
    workspace.extend(in_folder(RULES_FOLDER, rules));
    workspace.extend(helper_crates(course, ids)?);
    Ok(workspace)
}

/// Only the helpers that these exercises use, as one for a later exercise may answer an earlier.
fn helper_crates(course: &Course, ids: &[ExerciseId]) -> Result<Tree> {
    let mut helpers = Tree::new();
    for id in ids {
        helpers.extend(course.helper_files(&course.unit(id)?.uses_crates)?);
    }
    if !helpers.is_empty() {
        helpers.insert(
            format!("{CRATES_FOLDER}/rustfmt.toml"),
            NO_FORMATTING.into(),
        );
    }
    Ok(helpers)
}

/// Fits the lock file among `package_files` to the manifests there. Its versions stay.
pub fn trim_lock_file(checker: &Checker, package_files: &mut Tree) -> Result<()> {
    let staging = Staging::open(&checker.course.cache())?;
    let folder = staging.path("workspace");
    let mut read_by_cargo = package_files.clone();
    read_by_cargo.retain(|name, _| {
        let is_target = TARGET_ROOTS.iter().any(|root| name.ends_with(root));
        is_target || name == LOCK_FILE || name.ends_with("Cargo.toml")
    });
    tree::write_unsynced(&folder, &read_by_cargo)?;

    let toolchain = &checker.runner.builder.toolchain;
    let update = |flags: &[&str]| {
        let mut cargo = Command::new(toolchain.tool("cargo"));
        cargo.args(["update", "--workspace"]).args(flags);
        cargo.env("RUSTC", &toolchain.rustc);
        cargo.current_dir(&folder).stdin(Stdio::null());
        cargo.output().context("cannot run cargo")
    };
    let mut output = update(&["--offline"])?;
    if !output.status.success() {
        output = update(&["--config", "net.retry=0"])?;
    }
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    package_files.insert(LOCK_FILE.into(), files::read(&folder.join(LOCK_FILE))?);
    Ok(())
}
