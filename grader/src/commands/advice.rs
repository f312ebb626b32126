//! `grader advice`.

use super::{Context, Ending, print, say, solution};
use crate::marking::Marker;
use crate::report::terminal::page::{NOTICE, paint};
use crate::student::advice::Clippy;
use crate::support::words::count;
use anyhow::Result;

const SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader advice 07")]
pub struct Args {
    /// Such as 07, 7, validation or a path
    exercise: String,
    /// Show every suggestion, not only the first few
    #[arg(long)]
    all: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let step = course.select_one(&args.exercise)?;
    let marker = Marker::new(&course, None)?;
    let clippy = Clippy::find(&marker)?;
    if !solution::passes(&marker, &step, "Advice on style")? {
        return Ok(Ending::NotPassed);
    }
    let advice = clippy.advice(&course.exercise(&step)?)?;
    if advice.is_empty() {
        say(format!("{step} passes, and clippy has nothing to suggest."))?;
        return Ok(Ending::Success);
    }
    say(format!(
        "{step} passes. Clippy has {}; your points do not depend on its advice.",
        count(advice.len(), "suggestion")
    ))?;
    let shown = if args.all { advice.len() } else { SHOWN };
    for suggestion in advice.iter().take(shown) {
        // Its notes are about switching lints on and off.
        let mut lines = suggestion.rendered.trim_end().lines();
        print(&format!(
            "\n{}\n",
            paint(NOTICE, lines.next().unwrap_or(""))
        ))?;
        lines
            .filter(|line| !line.trim_start().starts_with("= note: `#["))
            .try_for_each(say)?;
    }
    if let Some(more @ 1..) = advice.len().checked_sub(shown) {
        say(format!("\n{more} more: grader advice {} --all", step.id))?;
    }
    Ok(Ending::Success)
}
