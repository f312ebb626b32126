//! Lets `cargo test` in an exercise's folder run its cases. Each exercise's manifest names this file.

use std::env;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};

#[test]
fn grader_check() -> ExitCode {
    let is_missing = |error: &io::Error| error.kind() == ErrorKind::NotFound;
    let mut ended = check(Path::new("grader"));
    if ended.as_ref().is_err_and(is_missing) {
        // The one that `cargo run` has built lies a folder above this test.
        ended = env::current_exe().and_then(|test| check(&test.with_file_name("../grader")));
    }
    match ended {
        Ok(status) if status.success() => return ExitCode::SUCCESS,
        Ok(_) => eprintln!("The grader's report is above."),
        Err(error) if is_missing(&error) => eprintln!(
            "The cases were not run, as `grader` is not installed, or not on the PATH.\n\
             In the folder that has its source, run: cargo install --path grader --locked\n\
             To run only your own tests: cargo test --lib"
        ),
        Err(error) => eprintln!("The cases were not run, as `grader` does not start: {error}"),
    }
    ExitCode::FAILURE
}

/// Cargo starts a test in its package's folder, and names the package as the exercise is named.
fn check(grader: &Path) -> io::Result<ExitStatus> {
    let arguments = ["check", env!("CARGO_PKG_NAME")];
    Command::new(grader).args(arguments).status()
}
