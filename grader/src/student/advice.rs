//! Clippy's advice. It runs on a copy of the code, in a workspace of its own, so it never waits
//! for an editor's build, and an edited manifest or another broken exercise cannot stop it.

use crate::build::rustc::diagnostic::Diagnostic;
use crate::checking::Checker;
use crate::course::writing::manifests;
use crate::course::{Course, Exercise, ExerciseId, Sources};
use crate::support::tree::{self, Tree, in_folder};
use crate::support::words;
use anyhow::{Context, Result, ensure};
use std::process::{Command, Stdio};

/// No lint may stop the others, and signatures are not the student's to change. In place of a loop
/// over a grid's columns, `needless_range_loop` proposes one over its rows.
const LINTS: [&str; 4] = [
    "--cap-lints=warn",
    "--allow=clippy::needless_range_loop",
    "--allow=clippy::ptr_arg",
    "--allow=clippy::too_many_arguments",
];
const MAX_ERROR_CHARS: usize = 2_000;

/// A clippy that is known to be installed.
pub struct Clippy<'c> {
    checker: &'c Checker<'c>,
}

impl<'c> Clippy<'c> {
    pub fn find(checker: &'c Checker) -> Result<Self> {
        let clippy = Self { checker };
        let version = clippy.command().arg("--version").output();
        ensure!(
            version.is_ok_and(|output| output.status.success()),
            "clippy is not installed, so there is no advice; `rustup component add clippy` \
             installs it. No check needs it"
        );
        Ok(clippy)
    }

    fn command(&self) -> Command {
        let toolchain = &self.checker.runner.builder.toolchain;
        let mut command = Command::new(toolchain.tool("cargo-clippy"));
        command.arg("clippy").stdin(Stdio::null());
        command.env("CARGO", toolchain.tool("cargo"));
        command.env("RUSTC", &toolchain.rustc);
        command
    }

    /// Returns clippy's suggestions, in the order of the lines that they point at.
    pub fn advice(&self, exercise: &Exercise) -> Result<Vec<Diagnostic>> {
        let id = exercise.id();
        let files = workspace(self.checker.course, exercise)?;
        let workspace = self.checker.runner.builder.store.temporary_folder()?;
        tree::write_unsynced(workspace.path(), &files)?;

        let target = workspace.path().join("target");
        let output = self
            .command()
            .current_dir(workspace.path().join(id.exercise_folder()))
            .envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &target)))
            .args(["--offline", "--quiet", "--no-deps", "--message-format=json"])
            .arg("--")
            .args(LINTS)
            .output()
            .context("cannot run clippy")?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "clippy could not look at {id}, which changes no verdict:\n{}",
            words::shorten(said.trim(), MAX_ERROR_CHARS)
        );
        Ok(messages_about(id, &String::from_utf8_lossy(&output.stdout)))
    }
}

/// Gathers the code of an exercise and of those that it builds on, with sound manifests.
fn workspace(course: &Course, exercise: &Exercise) -> Result<Tree> {
    let mut files = manifests::kit_package();
    let mut members = Vec::new();
    for member in exercise.prerequisites.iter().chain([&exercise.unit]) {
        let folder = member.id.exercise_folder();
        let mut package = Sources::read(&course.root.join(&folder))?;
        let manifest = manifests::fitted_to(&package, manifests::of_unit(member));
        package.0.insert("Cargo.toml".into(), manifest.into());
        files.extend(in_folder(&folder, package.0));
        files.extend(course.helper_files(&member.uses_crates)?);
        members.push(folder);
    }
    let members: Vec<&str> = members.iter().map(String::as_str).collect();
    let manifest =
        manifests::workspace(&members, "grader/kit", "") + &manifests::course_crates(course);
    files.insert("Cargo.toml".into(), manifest.into());
    if let Ok(lock) = std::fs::read(course.root.join("Cargo.lock")) {
        files.insert("Cargo.lock".into(), lock);
    }
    Ok(files)
}

/// Reads those of Cargo's messages that point into this exercise.
fn messages_about(id: &ExerciseId, json_lines: &str) -> Vec<Diagnostic> {
    let parse = |line: &str| {
        let line: serde_json::Value = serde_json::from_str(line).ok()?;
        Diagnostic::parse(&line.get("message")?.to_string())
    };
    let mut advice: Vec<Diagnostic> = json_lines.lines().filter_map(parse).collect();
    let place = |advice: &Diagnostic| {
        let location = advice.locations.first()?;
        Some((location.file.clone(), location.line))
    };
    let own = id.exercise_folder() + "/";
    advice.retain(|advice| place(advice).is_some_and(|(file, _)| file.starts_with(&own)));
    advice.sort_by_key(place);
    advice
}
