//! `grader handout` writes the students' copy of the course.

use crate::authoring::grader_package::Recipient;
use crate::authoring::handout::{self, Contents};
use crate::authoring::ready_graders;
use crate::checking::Checker;
use crate::commands::shared::progress;
use crate::commands::{Context, Ending, say};
use crate::course::ExerciseId;
use crate::support::words::{count, join};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grader handout ../students --only 01-08\n  grader handout ../students --with-solutions 01-04\n  grader handout ../students --binaries ../release"
)]
pub struct Args {
    /// A new or empty folder, or an earlier handout that nobody has changed
    folder: PathBuf,
    /// Hand out only these exercises, and those that they build on
    #[arg(long, value_name = "EXERCISES")]
    only: Vec<String>,
    /// Release the solutions of these exercises
    #[arg(long, value_name = "EXERCISES")]
    with_solutions: Vec<String>,
    /// Include the ready graders in this folder, from a release, so that students need not build one
    #[arg(long, value_name = "DIR")]
    binaries: Option<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let asked = course.select(&args.only)?;
    let ready_graders = ready_graders::read(args.binaries.as_deref())?;
    let mut contents = Contents::new(&course, &asked, ready_graders, Recipient::Students)?;
    if !args.with_solutions.is_empty() {
        contents.released = course.select(&args.with_solutions)?;
    }
    let checker = Checker::new(&course, None)?;
    let meter = progress::Meter::start();
    let show = |done, id: &ExerciseId| {
        if meter.has_taken_long() {
            meter.show(done, contents.exercises.len(), id);
        }
    };
    let assemble = || contents.assemble(&checker, show);
    let assembled = progress::meanwhile("Generating the inputs…", assemble)?;
    handout::write(&course, &args.folder, &assembled.files)?;

    say_what_it_holds(&contents, &asked, args)?;
    if let Some(why) = assembled.lock_file_error {
        say(format!(
            "Warning: Cargo could not update the handout's Cargo.lock, so `cargo test --locked` \
             and the like fail there. Mend this, and write the handout again:\n{why:#}"
        ))?;
    }
    Ok(Ending::Success)
}

fn say_what_it_holds(contents: &Contents, asked: &[ExerciseId], args: &Args) -> Result<()> {
    let solutions = if contents.released.is_empty() {
        "no solutions".into()
    } else {
        let numbers = contents.released.iter().map(|id| id.digits());
        format!("the solutions of {}", join(numbers, ", "))
    };
    say(format!(
        "Wrote {}: {}, {solutions}, no hidden cases.",
        args.folder.display(),
        count(contents.exercises.len(), "exercise")
    ))?;
    if contents.exercises.len() > asked.len() {
        let added = contents.exercises.iter().filter(|id| !asked.contains(id));
        let added = join(added, ", ");
        say(format!("It includes {added}, which the others build on."))?;
    }
    if !contents.ready_graders.is_empty() {
        let paths = join(contents.ready_graders.keys(), ", ");
        say(format!("Its README says how to install {paths}."))?;
    }
    Ok(())
}
