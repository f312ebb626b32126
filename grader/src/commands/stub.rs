//! `grader stub`.

use super::{Context, Ending, say};
use crate::authoring::stubs;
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
    for step in course.select(&args.exercises)? {
        for (name, content) in stubs::derived_files(&course, &step)? {
            if files::write_if_changed(&course.root.join(&name), content)? {
                say(format!("wrote {name}"))?;
            }
        }
    }
    Ok(Ending::Success)
}
