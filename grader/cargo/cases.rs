//! Lets `cargo test` in an exercise's folder run its cases. Each exercise's manifest names this file.

use std::env;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};

/// Cargo starts a test in its package's folder, and names the package as the exercise is named.
const EXERCISE: &str = env!("CARGO_PKG_NAME");

/// A plain `cargo test` gets the grader's whole report. With a name or a flag, each case is a test.
fn main() -> ExitCode {
    let given = Vec::from_iter(env::args().skip(1));
    if given.is_empty() {
        return run_grader(&["check", EXERCISE]);
    }
    let mut arguments = vec!["cargo-test", EXERCISE, "--"];
    arguments.extend(given.iter().map(String::as_str));
    run_grader(&arguments)
}

/// A manifest without `harness = false` never calls `main`, and must not pass for want of a test.
#[test]
fn grader_check() -> ExitCode {
    run_grader(&["check", EXERCISE])
}

fn run_grader(arguments: &[&str]) -> ExitCode {
    let run =
        |grader: &Path| -> io::Result<ExitStatus> { Command::new(grader).args(arguments).status() };
    let is_missing = |error: &io::Error| error.kind() == ErrorKind::NotFound;
    let mut ended = run(Path::new("grader"));
    if ended.as_ref().is_err_and(is_missing) {
        // The one that `cargo run` has built lies a folder above this test.
        ended = env::current_exe().and_then(|test| run(&test.with_file_name("../grader")));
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
    // Cargo passes this on, and it is what libtest gives for a failing test.
    ExitCode::from(101)
}
