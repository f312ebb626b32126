//! `grader lesson`.

use crate::commands::shared::context::chosen_or_current;
use crate::commands::{Context, Ending, print};
use crate::report::{lesson, terminal};
use crate::support::files;
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader lesson 07\n  grader lesson 07 | less")]
pub struct Args {
    /// Such as 07, 7, validation, or a path [default: the first that does not pass]
    exercise: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let id = chosen_or_current(&course, args.exercise.as_deref())?;
    let mut text = files::read_text(&course.root.join(id.exercise_folder()).join("README.md"))?;
    let exercise = course.exercise(&id)?;
    for constraint in course.constraints(&id)? {
        text += &format!("\n\n**Constraint:** {constraint}\n");
    }
    print(&lesson::render(
        &exercise,
        course.roots(exercise.id()),
        &text,
        terminal::width(),
    ))?;
    Ok(Ending::Success)
}
