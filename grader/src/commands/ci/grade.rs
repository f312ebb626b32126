//! `grader grade`, which adds submissions and marks to an output folder, and grades its class.

use super::exports::Exports;
use super::publish::Destination;
use crate::class::assignment::lines::file::LineFile;
use crate::class::assignment::update::AssignmentUpdate;
use crate::class::grading::options::GradeOptions;
use crate::class::grading::{self, GradedClass, RunInput, RunProgress};
use crate::class::intake::{self, Download, HandIn};
use crate::class::sheets::roster::Roster;
use crate::commands::shared::progress;
use crate::commands::{Context, Ending, say};
use crate::course::Course;
use crate::course::handout::integrity::is_handout;
use crate::support::files::resolved;
use crate::support::words::count;
use anyhow::{Result, ensure};
use std::path::Path;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader grade downloads --out graded --only 01-08 --roster class.csv
  grader grade late --out graded
  grader grade --out graded --adjustments marks
  grader grade downloads --out shards/0 --shard 0/4

The folder is one assignment. It remembers its exercises, options, submissions and marks, and each
run adds to them. After a kill or a change, run it again: it grades only what it must.")]
pub struct Args {
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    options: GradeOptions,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let options = &args.options;
    ensure!(
        !is_handout(&course.root),
        "{} is a handout, which lacks the hidden cases; grade in the staff's copy of the course, \
         or name that with --course",
        course.root.display()
    );
    let exports = args.destination.exports.read(context)?;
    let hand_ins = match &options.submissions {
        Some(submissions) => find_hand_ins(submissions, &args.destination.out, &course)?,
        None => Vec::new(),
    };
    let update = read_update(options, &exports)?;
    let locked = args.destination.claim(options.shard)?.locked;
    let meter = progress::Meter::start();
    let show = |run: RunProgress| meter.show(run.done, run.students, run.last_student);
    let input = RunInput {
        hand_ins: &hand_ins,
        update,
        options,
    };
    let GradedClass {
        output,
        exercises_run,
    } = grading::grade(&course, input, &locked, show, say)?;
    let confinement = output.run.marked_with.confinement;
    say(format!(
        "Ran {}, with {confinement}.",
        count(exercises_run, "exercise")
    ))?;
    args.destination.publish(&locked, output, &exports)
}

fn find_hand_ins(submissions: &Path, out: &Path, course: &Course) -> Result<Vec<HandIn>> {
    ensure!(
        !resolved(out)?.starts_with(resolved(submissions)?),
        "{} lies inside the submissions, and would be taken for one; choose an --out beside them",
        out.display()
    );
    let Download { hand_ins, strays } = intake::find_submissions(submissions, course)?;
    if !strays.is_empty() {
        say(format!("Not taken for submissions: {}", strays.join(", ")))?;
    }
    Ok(hand_ins)
}

fn read_update(options: &GradeOptions, exports: &Exports) -> Result<AssignmentUpdate> {
    let mut notices = Vec::new();
    let mut update = AssignmentUpdate {
        options: exports.options.clone(),
        roster: options.roster.as_deref().map(Roster::read).transpose()?,
        worksheet: exports.worksheet.clone(),
        arrivals: Vec::new(),
        files: LineFile::read_all(&options.adjustment_files, &mut notices)?,
        decisions: options.decisions.clone(),
    };
    update.options.generator_seed = options.generator_seed;
    update.options.teamwork = options.teamwork();
    notices.into_iter().try_for_each(say)?;
    Ok(update)
}
