//! `grader cargo-test`, which `cargo test NAME` starts in an exercise's folder.

use crate::commands::shared::libtest;
use crate::commands::{Context, Ending};
use anyhow::Result;
use clap::Parser;
use libtest_mimic::Arguments;

#[derive(clap::Args)]
pub struct CargoTestArgs {
    exercise: String,
    /// What Cargo has passed to the test
    #[arg(last = true)]
    for_libtest: Vec<String>,
}

pub fn run(context: &Context, args: &CargoTestArgs) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.exercise)?;
    let words = args.for_libtest.iter().map(String::as_str);
    let arguments = Arguments::parse_from(["cargo test --"].into_iter().chain(words));
    let conclusion = libtest::run_exercise(course, id, &arguments)?;
    Ok(Ending::passed(!conclusion.has_failed()))
}
