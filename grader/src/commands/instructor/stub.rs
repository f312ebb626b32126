//! `grader stub`.

use crate::commands::{Context, Ending, say};
use crate::course::writing::stubs;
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
    let outdated = stubs::outdated(&course, &course.select(&args.exercises)?)?;
    let copies = stubs::replace(&course, &outdated)?;
    outdated
        .keys()
        .try_for_each(|name| say(format!("wrote {name}")))?;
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
