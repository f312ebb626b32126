//! `grader new` adds an exercise, and `grader init` starts a course.

use crate::authoring::scaffold;
use crate::commands::{Context, Ending, say};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader new magic_squares\n  grader new 20_magic_squares")]
pub struct NewArgs {
    /// The crate's name; it gets the next number unless it starts with one
    name: String,
}

pub fn new(context: &Context, args: &NewArgs) -> Result<Ending> {
    let id = scaffold::exercise(&context.root()?, &args.name)?;
    let digits = id.digits();
    say(format!(
        "Added {id}, with an example function in each file. Make them your own:\n  \
         the solution  {}/src/lib.rs\n  \
         the cases     {}/cases.toml, or `grader add {digits} …`\n  \
         the lesson    {}/README.md\n\
         Then run `grader stub {digits}` and `grader verify {digits}`.",
        id.solution_folder(),
        id.fixture_folder(),
        id.exercise_folder(),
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
