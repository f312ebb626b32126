//! `grader advice`.

use crate::build::rustc::diagnostic::Diagnostic;
use crate::checking::Checker;
use crate::commands::shared::context::has_earned;
use crate::commands::{Context, Ending, print, say};
use crate::report::terminal::page::{NOTICE, paint};
use crate::student::advice::Clippy;
use crate::support::words::count;
use anyhow::Result;

const SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader advice 07")]
pub struct Args {
    /// Such as 07, 7, validation or a path
    exercise: String,
    /// Show every suggestion, not only the first few
    #[arg(long)]
    all: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.exercise)?;
    let checker = Checker::new(&course, None)?;
    let clippy = Clippy::find(&checker)?;
    if !has_earned(&checker, &id, "Advice on style")? {
        return Ok(Ending::NotPassed);
    }
    let advice = clippy.advice(&course.exercise(&id)?)?;
    if advice.is_empty() {
        say(format!("{id} passes, and clippy has nothing to suggest."))?;
        return Ok(Ending::Success);
    }
    say(format!(
        "{id} passes. Clippy has {}; your points do not depend on its advice.",
        count(advice.len(), "suggestion")
    ))?;
    let shown = if args.all { advice.len() } else { SHOWN };
    advice.iter().take(shown).try_for_each(show)?;
    if let Some(more @ 1..) = advice.len().checked_sub(shown) {
        say(format!(
            "\n{more} more: grader advice {} --all",
            id.digits()
        ))?;
    }
    Ok(Ending::Success)
}

fn show(suggestion: &Diagnostic) -> Result<()> {
    let mut lines = suggestion.rendered.trim_end().lines();
    let title = paint(NOTICE, lines.next().unwrap_or(""));
    print(&format!("\n{title}\n"))?;
    let tells_how_to_silence = |line: &str| line.trim_start().starts_with("= note: `#[");
    lines
        .filter(|line| !tells_how_to_silence(line))
        .try_for_each(say)
}
