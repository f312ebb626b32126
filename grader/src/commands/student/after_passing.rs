//! The commands that have something to show only once an exercise passes: `grader advice` and
//! `grader solution`.

use crate::build::rustc::diagnostic::Diagnostic;
use crate::checking::Checker;
use crate::commands::shared::context::has_earned;
use crate::commands::{Context, Ending, print, say};
use crate::report::terminal::page::{NOTICE, Page, paint};
use crate::report::terminal::{self, side_by_side};
use crate::student::advice::Clippy;
use crate::support::words::count;
use anyhow::{Result, ensure};

const MAX_SUGGESTIONS: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader advice 07")]
pub struct AdviceArgs {
    /// Such as 07, 7, validation or a path
    exercise: String,
    /// Show every suggestion, not only the first few
    #[arg(long)]
    all: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader solution 07")]
pub struct SolutionArgs {
    /// Such as 07, 7, validation or a path
    exercise: String,
}

pub fn advice(context: &Context, args: &AdviceArgs) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.exercise)?;
    let checker = Checker::new(&course, None)?;
    let clippy = Clippy::find(&checker)?;
    if !has_earned(&checker, &id, "Advice on style")? {
        return Ok(Ending::NotPassed);
    }
    let suggestions = clippy.advice(&course.exercise(&id)?)?;
    if suggestions.is_empty() {
        say(format!("{id} passes, and clippy has nothing to suggest."))?;
        return Ok(Ending::Success);
    }
    say(format!(
        "{id} passes. Clippy has {}; your points do not depend on its advice.",
        count(suggestions.len(), "suggestion")
    ))?;
    let shown = if args.all {
        suggestions.len()
    } else {
        MAX_SUGGESTIONS
    };
    for suggestion in suggestions.iter().take(shown) {
        show_suggestion(suggestion)?;
    }
    if suggestions.len() > shown {
        let more = suggestions.len() - shown;
        let digits = id.digits();
        say(format!("\n{more} more: grader advice {digits} --all"))?;
    }
    Ok(Ending::Success)
}

/// Shows clippy's own drawing, without the note on how to silence the lint.
fn show_suggestion(suggestion: &Diagnostic) -> Result<()> {
    let mut lines = suggestion.rendered.trim_end().lines();
    let title = paint(NOTICE, lines.next().unwrap_or_default());
    print(&format!("\n{title}\n"))?;
    lines
        .filter(|line| !line.trim_start().starts_with("= note: `#["))
        .try_for_each(say)
}

pub fn solution(context: &Context, args: &SolutionArgs) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.exercise)?;
    ensure!(
        course.has_solution(&id),
        "this copy of the course has no solution for {id}; if a later handout has one, \
         `grader update DIR` brings it in"
    );
    if !has_earned(&Checker::new(&course, None)?, &id, "The solution")? {
        return Ok(Ending::NotPassed);
    }
    let own_code = course.exercise_files(&id)?.rust_in_src();
    let solution = course.solution(&id)?.rust_in_src();
    let mut page = Page::new(terminal::width());
    page.heading(&if own_code.same_code(&solution) {
        format!("{id} passes, and your code is the same as the course's.")
    } else {
        format!("{id} passes. The course's solution is one way, and need not be better.")
    });
    side_by_side::draw_sources(&mut page, &own_code, &solution);
    print(&page.finish())?;
    Ok(Ending::Success)
}
