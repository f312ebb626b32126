//! `grader grade`.

use super::publish::Destination;
use crate::class::grading::{self, Graded};
use crate::class::intake::{self, Submissions};
use crate::commands::shared::progress;
use crate::commands::{Context, Ending, say};
use crate::support::files::resolved;
use crate::support::words::count;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader grade downloads --out graded --only 01-08
  grader grade downloads --out graded --roster class.csv --adjustments by-hand.csv
  grader grade downloads --out shards/0 --shard 0/4

After a kill or a change, run the same command again: it grades only what it must.")]
pub struct Args {
    #[command(flatten)]
    options: grading::Options,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let (course, options) = (context.course()?, &args.options);
    let (submissions, out) = (&options.submissions, &args.destination.out);
    ensure!(
        !resolved(out)?.starts_with(resolved(submissions)?),
        "{} lies inside the submissions, and would be taken for one; choose an --out beside them",
        out.display()
    );
    let exports = args.destination.exports.read(context)?;
    let Submissions {
        mut entries,
        strays,
    } = intake::find_submissions(submissions, &course)?;
    exports.mark_late(&mut entries, options.roster.as_deref(), out);
    if !strays.is_empty() {
        say(format!("Not taken for submissions: {}", strays.join(", ")))?;
    }
    let locked = args.destination.claim(options.shard)?;
    let show = |done, total, student: &str| progress::show(done, total, student);
    let Graded {
        output,
        exercises_run,
    } = grading::grade(&course, entries, options, &locked, show, say)?;
    if !course.steps.iter().any(|id| course.has_solution(id)) {
        say("This course is a handout, so the grades leave out its hidden cases.")?;
    }
    let confinement = output.run.marked_with.confinement;
    say(format!(
        "Ran {}, with {confinement}.",
        count(exercises_run, "exercise")
    ))?;
    args.destination.publish(&locked, output, &exports)
}
