//! `grader handout`.

use crate::authoring::grader_package::Recipient;
use crate::authoring::{binaries, handout};
use crate::checking::Checker;
use crate::commands::{Context, Ending, say};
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
    let ids = handout::with_prerequisites(&course, &asked)?;
    let released = if args.with_solutions.is_empty() {
        Vec::new()
    } else {
        course.select(&args.with_solutions)?
    };
    let binaries = binaries::read(args.binaries.as_deref())?;
    let ready = join(binaries.keys(), ", ");
    let checker = Checker::new(&course, None)?;
    let (tree, warning) =
        handout::assemble(&checker, &ids, &released, binaries, Recipient::Students)?;
    handout::write(&course, &args.folder, &tree)?;
    let solutions = match released.is_empty() {
        true => "no solutions".into(),
        false => format!(
            "the solutions of {}",
            join(released.iter().map(|id| id.digits()), ", ")
        ),
    };
    say(format!(
        "Wrote {}: {}, {solutions}, no hidden cases.",
        args.folder.display(),
        count(ids.len(), "exercise")
    ))?;
    if ids.len() > asked.len() {
        let added = ids.iter().filter(|id| !asked.contains(id));
        say(format!(
            "It includes {}, which the others build on.",
            join(added, ", ")
        ))?;
    }
    if !ready.is_empty() {
        say(format!("Its README says how to install {ready}."))?;
    }
    if let Some(why) = warning {
        say(format!(
            "Warning: Cargo could not update the handout's Cargo.lock, so `cargo test --locked` \
             and the like fail there. Mend this, and write the handout again:\n{why:#}"
        ))?;
    }
    Ok(Ending::Success)
}
