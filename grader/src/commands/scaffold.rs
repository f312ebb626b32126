//! `grader new` and `grader init`.

use super::{Context, Ending, say};
use crate::authoring::scaffold;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader new magic_squares\n  grader new 20_magic_squares")]
pub struct NewArgs {
    /// The crate's name; it gets the next number unless it starts with one
    name: String,
}

pub fn new(context: &Context, args: &NewArgs) -> Result<Ending> {
    let step = scaffold::exercise_in(&context.root()?, &args.name)?;
    let id = &step.id;
    say(format!(
        "Added {step}, with an example function in each file. Make them your own:\n  \
         the solution  {}/src/lib.rs\n  \
         the cases     {}/cases.toml, or `grader add {id} …`\n  \
         the lesson    {}/README.md\n\
         Then run `grader stub {id}` and `grader verify {id}`.",
        step.solution_folder(),
        step.fixture_folder(),
        step.exercise_folder(),
    ))?;
    Ok(Ending::Success)
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader init ../text-course")]
pub struct InitArgs {
    /// A new or empty folder
    folder: PathBuf,
}

pub fn init(args: &InitArgs) -> Result<Ending> {
    scaffold::course(&args.folder)?;
    say(format!(
        "Started a course in {}, with one example exercise.\nGo there, and run `grader verify` or `grader new NAME`.",
        args.folder.display()
    ))?;
    Ok(Ending::Success)
}
