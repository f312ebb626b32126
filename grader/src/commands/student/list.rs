//! `grader list`.

use crate::checking::{Checker, Work};
use crate::commands::{Context, Ending, print};
use crate::report::list::{Entry, Listing};
use crate::report::rubrics::ShownRubric;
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
        let (settings, rubric) = course.settings_and_rubric(id)?;
        Ok(Entry::of(
            id,
            &settings,
            ShownRubric::of(&rubric),
            summary.status,
            summary.score,
            summary.max_score,
        ))
    });
    let exercises = entries.into_iter().collect::<Result<_>>()?;
    let listing = Listing { exercises };
    print(&match args.format {
        Format::Text => listing.render(terminal::width()),
        Format::Json => listing.json()? + "\n",
    })?;
    Ok(Ending::Success)
}
