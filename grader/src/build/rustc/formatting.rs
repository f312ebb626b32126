//! One call of rustfmt, under the compiler's limits and in its sandbox.

use super::RUSTFMT;
use super::process;
use super::toolchain::Toolchain;
use crate::build::store::Store;
use crate::confine::{self, Role};
use crate::course::rust::edition::RustEdition;
use crate::support::files;
use anyhow::{Result, ensure};
use std::fs::File;
use std::process::{Command, Stdio};

/// Gives the code as rustfmt would have it, unless rustfmt refuses it.
pub fn format(
    code: &str,
    edition: RustEdition,
    toolchain: &Toolchain,
    store: &Store,
) -> Result<Option<String>> {
    let scratch = store.scratch_for_compiler()?;
    let [input, settings] = ["code.rs", "rustfmt.toml"].map(|name| scratch.home().join(name));
    files::write_unsynced(&input, code)?;
    files::write_unsynced(&settings, "newline_style = \"Unix\"")?;
    let (reader, writer) = std::io::pipe()?;
    let mut command = Command::new(toolchain.as_seen_from(store).tool(RUSTFMT));
    // From standard input, it follows no `mod` line.
    command
        .args(["--edition", edition.year(), "--config-path"])
        .arg(settings)
        .current_dir(scratch.home())
        .stdin(File::open(input)?)
        .stdout(writer)
        .stderr(Stdio::null());
    let mut process = scratch.start(command, process::bounds(), Role::Compiler)?;
    let formatted = std::io::read_to_string(reader)?;
    let status = process.wait()?;
    ensure!(
        !confine::was_killed_from_outside(status),
        "rustfmt was ended from outside ({status}); the machine may be short of memory"
    );
    Ok(status.success().then_some(formatted))
}
