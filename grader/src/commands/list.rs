//! `grader list`.

use super::{Context, Ending, print};
use crate::marking::{Marker, Work};
use crate::report::list::{Entry, Listing};
use crate::report::terminal;
use crate::support::parallel;
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader list\n  grader list --format json")]
pub struct Args {
    /// How to write the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let marker = Marker::new(&course, None)?;
    let entries = parallel::map(&course.select(&[])?, |step| {
        let summary = marker.summary(step, Work::Student)?;
        Ok(Entry::of(
            step,
            &course.exercise_settings(step)?,
            summary.status,
            summary.score,
            summary.max_score,
        ))
    });
    let listing = Listing::of(entries.into_iter().collect::<Result<_>>()?);
    print(&match args.format {
        Format::Text => listing.render(terminal::width()),
        Format::Json => serde_json::to_string_pretty(&listing)? + "\n",
    })?;
    Ok(Ending::Success)
}
