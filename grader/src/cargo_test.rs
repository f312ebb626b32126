//! A course's cases as the tests of a `cargo test` target.

use crate::checking::Work;
use crate::commands::fail;
use crate::commands::shared::libtest;
use crate::course::Course;
use anyhow::Result;
use libtest_mimic::{Arguments, Conclusion};
use std::process::ExitCode;

/// Runs every case, hidden ones too, on the solutions of the course that `folder` lies in.
pub fn solutions(folder: &str) -> ExitCode {
    main(folder, Work::Solution)
}

/// Runs the cases on the student's code.
pub fn exercises(folder: &str) -> ExitCode {
    main(folder, Work::Student)
}

fn main(folder: &str, work: Work<'static>) -> ExitCode {
    let run = || -> Result<Conclusion> {
        libtest::run_course(Course::find(folder.as_ref())?, work, Arguments::from_args())
    };
    match run() {
        Ok(conclusion) => conclusion.exit_code(),
        Err(error) => fail(&error),
    }
}
