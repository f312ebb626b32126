//! A handout's lock file. `cargo --locked` refuses one that lists more than the workspace uses,
//! and only Cargo can tell what that is.

use crate::checking::Checker;
use crate::support::files;
use crate::support::staging::Staging;
use crate::support::tree::{self, Tree};
use anyhow::{Context, Result, ensure};
use std::process::{Command, Stdio};

pub const NAME: &str = "Cargo.lock";
/// Cargo wants to find the root of each target, and reads no other source.
const TARGET_ROOTS: [&str; 4] = ["/lib.rs", "/main.rs", "/build.rs", "/tests/exercises.rs"];

/// The lock file in `handout`, with the same versions, fitted to the manifests there.
pub fn fitted(checker: &Checker, handout: &Tree) -> Result<Vec<u8>> {
    let staging = Staging::open(&checker.course.cache())?;
    let folder = staging.path("workspace");
    let mut workspace = handout.clone();
    workspace.retain(|name, _| {
        let is_target = TARGET_ROOTS.iter().any(|root| name.ends_with(root));
        is_target || name == NAME || name.ends_with("Cargo.toml")
    });
    tree::write_unsynced(&folder, &workspace)?;
    let toolchain = &checker.runner.builder.toolchain;
    let update = |extra: &[&str]| {
        let mut cargo = Command::new(toolchain.tool("cargo"));
        cargo.args(["update", "--workspace"]).args(extra);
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
    files::read(&folder.join(NAME))
}
