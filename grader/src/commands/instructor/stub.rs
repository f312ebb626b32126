//! `grader stub` writes the stubs and manifests that follow from the solutions.

use crate::authoring::derived_files;
use crate::commands::{Context, Ending, say};
use crate::support::files;
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader stub 07")]
pub struct Args {
    /// Such as 07 or 01-08 [default: all]
    exercises: Vec<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let outdated = derived_files::outdated(&course, &course.select(&args.exercises)?)?;
    let copies = derived_files::replace(&course, &outdated)?;
    for name in outdated.keys() {
        say(format!("wrote {name}"))?;
    }
    match copies {
        Some(folder) => say(format!(
            "What was there before is in {}.",
            files::relative(&folder, &course.root)
        ))?,
        None if outdated.is_empty() => say("The stubs are up to date.")?,
        None => {}
    }
    Ok(Ending::Success)
}
