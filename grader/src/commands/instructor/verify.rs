//! `grader verify` proves that the solutions are right and the cases strong enough.

use crate::authoring::verify::{Conditions, Proof, verify};
use crate::checking::Checker;
use crate::commands::shared::progress;
use crate::commands::{Context, Ending, print, say};
use crate::report::rubrics::Rubrics;
use crate::report::terminal::page::Page;
use crate::report::{problems, terminal};
use crate::support::words::count;
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader verify\n  grader verify 07 --generator-seed 2027")]
pub struct Args {
    /// Such as 07 or 01-08 [default: all]
    exercises: Vec<String>,
    /// Give generated cases other inputs
    #[arg(long, value_name = "N")]
    generator_seed: Option<u64>,
    /// For a course that is graded with --no-sandbox
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let ids = course.select(&args.exercises)?;
    let mut checker = Checker::for_grading(&course, args.generator_seed)?;
    let conditions = if args.no_sandbox {
        Conditions::WithoutSandbox
    } else {
        Conditions::InSandbox
    };
    let exercises = progress::meanwhile("Generating the inputs…", || checker.load(&ids))?;
    let meter = progress::Meter::start();
    let Proof {
        gaps,
        warnings,
        case_count,
        mistake_count,
    } = verify(&mut checker, &exercises, conditions, |done, total, id| {
        meter.show(done, total, id)
    })?;
    print(&problems::render_warnings(&warnings, terminal::width()))?;
    print(&problems::render_each(&gaps, terminal::width()))?;
    let rubrics = Rubrics::read(&course, &ids);
    print(&staff_groups(&rubrics))?;
    for id in rubrics.extra_credit() {
        say(format!("Extra credit, outside the maximum: {id}"))?;
    }
    let checked = format!(
        "{}, {}, {}",
        count(ids.len(), "exercise"),
        count(case_count, "case"),
        count(mistake_count, "known mistake")
    );
    say(match gaps.0.len() {
        0 => format!("Verified: {checked}. No gaps."),
        gaps => format!("Not verified: {checked}. {} to close.", count(gaps, "gap")),
    })?;
    Ok(Ending::passed(gaps.0.is_empty()))
}

fn staff_groups(rubrics: &Rubrics) -> String {
    let lines = rubrics.lines();
    if lines.is_empty() {
        return String::new();
    }
    let mut page = Page::new(terminal::width());
    page.heading("Marked by staff, so there is nothing to verify:");
    for line in &lines {
        page.paragraph(line);
    }
    page.finish()
}
