//! `grader reset`.

use crate::commands::{Context, Ending, say};
use crate::student::reset::{Reset, reset};
use crate::support::files;
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader reset 07")]
pub struct Args {
    /// Such as 07, 7, validation or a path
    exercise: String,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.exercise)?;
    say(match reset(&course, &id)? {
        Reset::NothingToDo => format!("{id} is still as you got it; nothing was changed."),
        Reset::Done(None) => format!("{id} is back to its stub."),
        Reset::Done(Some(copies)) => format!(
            "{id} is back to its stub.\nYour old work is in {}",
            files::relative(&copies, &std::env::current_dir()?)
        ),
    })?;
    Ok(Ending::Success)
}
