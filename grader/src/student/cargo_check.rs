//! Runs the `cargo check` that an editor would run if the grader did not take its place.
//!
//! A verdict cannot stand in for it. Only Cargo's messages have the compiler's labels and quick
//! fixes, and cover the student's own tests and programs.

use crate::build::rustc::diagnostic::Diagnostic;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const MANIFEST: &str = "Cargo.toml";

#[derive(Deserialize)]
struct CargoLine<'a> {
    reason: &'a str,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

/// The manifest of the package that a file or folder lies in. There is none where the nearest is
/// the course's own, as that stands for the grader, which is slow to check.
pub fn manifest_around(path: &Path, course_root: Option<&Path>) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let folder = (path.ancestors()).find(|folder| folder.join(MANIFEST).is_file())?;
    let real = folder.canonicalize().ok()?;
    let holds_course = |root: &Path| {
        root.canonicalize()
            .is_ok_and(|root| root.starts_with(&real))
    };
    (!course_root.is_some_and(holds_course)).then(|| folder.join(MANIFEST))
}

/// Passes on each line as it comes, but for the one that ends them. Returns the compiler's messages.
/// It is an error if Cargo fails for another reason than the code.
pub fn run(manifest: &Path, pass_on: impl Fn(&str)) -> Result<Vec<Diagnostic>> {
    // Cargo stays in this process group, so an editor that ends the check ends Cargo too.
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["check", "--quiet", "--all-targets", "--keep-going"])
        .args(["--message-format=json", "--color=never", "--manifest-path"])
        .arg(manifest)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run cargo")?;
    let lines = BufReader::new(cargo.stdout.take().context("cannot read from cargo")?).lines();
    let mut messages = Vec::new();
    let ended = std::thread::scope(|scope| {
        // Its errors are read meanwhile, as a full pipe would hold it.
        let ended = scope.spawn(|| cargo.wait_with_output());
        for line in lines.map_while(Result::ok) {
            match serde_json::from_str::<CargoLine>(&line) {
                Ok(CargoLine { reason, message }) if reason != "build-finished" => {
                    messages.extend(message.and_then(|json| Diagnostic::parse(json.get())));
                    pass_on(&line);
                }
                Ok(_) | Err(_) => {}
            }
        }
        ended.join().ok().context("cannot wait for cargo")
    })??;
    ensure!(
        ended.status.success() || messages.iter().any(|message| message.is_error),
        "{}",
        String::from_utf8_lossy(&ended.stderr).trim()
    );
    Ok(messages)
}
