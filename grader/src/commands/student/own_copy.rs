//! The commands that replace files in a student's copy of the course: `grader reset` and
//! `grader update`. Both say where the copies of the replaced files are.

use crate::commands::{Context, Ending, print, say};
use crate::course::handout::ready;
use crate::report::terminal;
use crate::report::terminal::page::Page;
use crate::student::reset::{self, ResetResult};
use crate::student::update::{self, Direction, FinishedUpdate};
use crate::support::files;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader reset 07")]
pub struct ResetArgs {
    /// Such as 07, 7, validation or a path
    exercise: String,
}

#[derive(clap::Args)]
#[command(after_help = "Example, in your own copy of the course:\n  grader update ../course-week2")]
pub struct UpdateArgs {
    /// The folder of the newer handout
    #[arg(value_name = "DIR")]
    handout: PathBuf,
    /// Take it even if it is older than your copy, or lacks some of its exercises. Your code stays
    #[arg(long)]
    go_back: bool,
}

pub fn reset(context: &Context, args: &ResetArgs) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.exercise)?;
    say(match reset::reset(&course, &id)? {
        ResetResult::NothingToDo => format!("{id} is still as you got it; nothing was changed."),
        ResetResult::MissingFilesRestored => format!("{id} is back to its stub."),
        ResetResult::WorkReplaced { saved_in } => format!(
            "{id} is back to its stub.\nYour old work is in {}",
            files::relative(&saved_in, &std::env::current_dir()?)
        ),
    })?;
    Ok(Ending::Success)
}

pub fn update(context: &Context, args: &UpdateArgs) -> Result<Ending> {
    let root = context.root()?;
    // The working folder is asked for first, as the update may renumber it.
    let here = std::env::current_dir()?;
    let direction = if args.go_back {
        Direction::Any
    } else {
        Direction::Forward
    };
    let finished = update::update(&root, &args.handout, direction)?;
    print(&render_update(&finished, &root, &here))?;
    Ok(Ending::Success)
}

/// Tells what an update did to the copy at `root`, with paths as seen from `here`.
fn render_update(update: &FinishedUpdate, root: &Path, here: &Path) -> String {
    let mut page = Page::new(terminal::width());
    let changes = update.summary.lines();
    page.heading(if changes.is_empty() {
        "Your copy is up to date."
    } else {
        "Updated. No code that you have edited was changed."
    });
    for change in &changes {
        page.paragraph(change);
    }
    for id in &update.newer_stubs {
        page.notice(
            "Note:",
            &format!("The stub of {id} has changed, and your code is as you left it."),
        );
        let stub = root.join(id.stored_stub_folder()).join("src");
        page.command("Compare it with", &files::relative(&stub, here));
    }
    if !update.saved_copies.is_empty() {
        page.gap();
        page.paragraph("These files had been changed here. Your versions are now:");
        for copy in &update.saved_copies {
            page.command(" ", &files::relative(copy, here));
        }
    }
    if update.grader_changed {
        page.gap();
        page.command(
            "The grader has changed. Install it again:",
            &ready::install_command(root, here),
        );
    }
    page.finish()
}
