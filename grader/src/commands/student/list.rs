//! `grader list`.

use crate::checking::{Checker, Work};
use crate::commands::{Context, Ending, print};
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
    let checker = Checker::new(&course, None)?;
    let entries = parallel::map(&course.select(&[])?, |id| {
        let summary = checker.summary(id, Work::Student)?;
        Ok(Entry::of(
            id,
            &course.exercise_settings(id)?,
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
