//! `grader update`.

use crate::commands::{Context, Ending, print};
use crate::course::ExerciseId;
use crate::course::handout::{edition, ready};
use crate::report::terminal::page::{NOTICE, Page, paint};
use crate::report::terminal::width;
use crate::student::update::direction::Direction;
use crate::student::update::numbering::{Move, exercise_of};
use crate::student::update::{Copies, Update, update};
use crate::support::files;
use crate::support::words::join;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example, in your own copy of the course:\n  grader update ../course-week2")]
pub struct Args {
    /// The folder of the newer handout
    #[arg(value_name = "DIR")]
    handout: PathBuf,
    /// Take it even if it is older than your copy, or lacks some of its exercises. Your code stays
    #[arg(long)]
    go_back: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let root = context.root()?;
    // Asked first, as the working folder may be one that is renumbered.
    let here = std::env::current_dir()?;
    let direction = match args.go_back {
        true => Direction::Any,
        false => Direction::Forward,
    };
    let update = update(&root, &args.handout, direction)?;
    let mut page = Page::new(width());
    let changes = changes(&update);
    page.heading(match changes.is_empty() {
        true => "Your copy is up to date.",
        false => "Updated. No code that you have edited was changed.",
    });
    changes.iter().for_each(|line| page.paragraph(line));
    for id in &update.newer_stubs {
        page.gap();
        page.labelled(
            &paint(NOTICE, "Note:"),
            &format!("The stub of {id} has changed, and your code is as you left it."),
        );
        let stub = root.join(id.stored_stub_folder()).join("src");
        page.command("Compare it with", &files::relative(&stub, &here));
    }
    if let Some(Copies { folder, names }) = &update.saved {
        page.gap();
        page.paragraph("These files had been changed here. Your versions are now:");
        for name in names {
            page.command(" ", &files::relative(&folder.join(name), &here));
        }
    }
    if update.grader_changed {
        page.gap();
        page.command(
            "The grader has changed. Install it again:",
            &ready::install_command(&root, &here),
        );
    }
    print(&page.finish())?;
    Ok(Ending::Success)
}

/// A line for each exercise that changed, and one for the rest.
fn changes(update: &Update) -> Vec<String> {
    let mut parts: BTreeMap<Option<ExerciseId>, BTreeSet<&str>> = BTreeMap::new();
    for name in &update.changed {
        if let Some(part) = part_of(name) {
            parts.entry(exercise_of(name)).or_default().insert(part);
        }
    }
    // A stored stub that changes by itself has been restored.
    for id in update.changed.iter().filter_map(|name| exercise_of(name)) {
        if !update.newer_stubs.contains(&id) {
            parts.entry(Some(id)).or_insert(["fixtures"].into());
        }
    }
    let refreshed = |(id, parts)| (id, format!("refreshed {}", join(parts, ", ")));
    let mut lines: BTreeMap<Option<ExerciseId>, String> =
        parts.into_iter().map(refreshed).collect();
    for Move { from, to } in update.numbering.renumbered() {
        let line = lines.entry(Some(to.clone())).or_default();
        let moved = format!("was {}, and your work moved with it; {line}", from.id);
        *line = moved.trim_end_matches("; ").into();
    }
    for id in update.numbering.added() {
        lines.insert(Some(id.clone()), "new".into());
    }
    for id in update.numbering.dropped() {
        let line =
            "not in this handout; any code that you wrote stays in its folder, and is handed in";
        lines.insert(Some(id.clone()), line.into());
    }
    let labelled = |(id, line): (Option<ExerciseId>, String)| match id {
        Some(id) => format!("{id}: {line}"),
        None => format!("the course: {line}"),
    };
    lines.into_iter().map(labelled).collect()
}

/// What a student would call this file, if it is worth a mention.
fn part_of(name: &str) -> Option<&str> {
    Some(match name.split('/').collect::<Vec<_>>()[..] {
        [.., "Cargo.toml" | "Cargo.lock"] => "Cargo's files",
        ["exercises", _, "src", ..] => "stub",
        ["exercises", ..] => "lesson",
        ["fixtures", _, "derived", "stub", ..] | [edition::FILE] => return None,
        ["fixtures", ..] => "fixtures",
        ["solutions", ..] => "solution",
        ["grader", "ready", ..] => "the ready graders",
        ["grader", ..] => "the grader's source",
        _ => name,
    })
}
