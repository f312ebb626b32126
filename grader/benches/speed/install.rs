//! A student's first minute: from a fresh handout to a verdict, against installing rustlings.

use crate::files;
use crate::process;
use crate::rustlings::VERSION;
use crate::table::Row;
use crate::testbed::Testbed;
use anyhow::{Context, Result};
use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

const TARGET: f64 = 1.3;
const FIRST: &str = "01";
const RUSTLINGS: &str = "cargo install rustlings --version 6.5.0 --locked";

pub fn against_rustlings(testbed: &Testbed) -> Result<Vec<Row>> {
    download_rustlings()?;
    let rounds = testbed.settings.install_rounds;
    let times = process::interleave(rounds, |_| from_handout(testbed), |_| rustlings())?;
    let work = format!("a handout's install and first verdict, against installing {VERSION}");
    Ok(vec![Row::ratio("install", work, times, Some(TARGET))])
}

fn from_handout(testbed: &Testbed) -> Result<Duration> {
    let folder = tempfile::tempdir()?;
    let fresh = testbed.handout()?;
    let handout = fresh.path();
    let tools = folder.path().join("tools");
    process::run(&mut cargo("cargo fetch --locked", handout))?.exited(0)?;
    testbed
        .course
        .solve(&testbed.course.exercise(FIRST)?, handout)?;

    let readme = files::read_text(&handout.join("README.md"))?;
    let mut lines = readme.lines().map(str::trim);
    let line = lines.find(|line| line.starts_with("cargo install "));
    let line = line.context("the handout's README has no `cargo install` line")?;
    let installing = install(line, handout, &tools)?;
    let mut grader = process::command(tools.join(format!("bin/grader{EXE_SUFFIX}")), handout);
    let verdict = process::run(grader.args(["check", FIRST]))?.exited(0)?;
    Ok(installing + verdict.time)
}

fn rustlings() -> Result<Duration> {
    let folder = tempfile::tempdir()?;
    install(RUSTLINGS, folder.path(), &folder.path().join("tools"))
}

/// `cargo install` cannot be told to download only. It does download before it starts the compiler,
/// so it is run with a flag that stops the first one.
fn download_rustlings() -> Result<()> {
    const STOP: &str = "-Clinker=stop-after-downloading";
    let folder = tempfile::tempdir()?;
    let mut command = cargo(RUSTLINGS, folder.path());
    command.args(["--root", ".", "--target-dir", "target"]);
    let run = process::run(command.env("CARGO_ENCODED_RUSTFLAGS", STOP))?;
    run.require(run.stderr.contains("Compiling"), "download its crates")
}

/// Installs offline, so that no download is timed.
fn install(line: &str, folder: &Path, root: &Path) -> Result<Duration> {
    let mut command = cargo(line, folder);
    command.args(["--offline", "--root"]).arg(root);
    Ok(process::run(&mut command)?.exited(0)?.time)
}

fn cargo(line: &str, folder: &Path) -> Command {
    let mut command = process::command("cargo", folder);
    command.args(line.split_whitespace().skip(1));
    // A compiler cache would spare either side its work.
    command.env("RUSTC_WRAPPER", "");
    command
}
