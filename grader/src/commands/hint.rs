//! `grader hint`.

use super::context::chosen_or_current;
use super::{Context, Ending, print};
use crate::course::Course;
use crate::course::exercise::Exercise;
use crate::course::step::Step;
use crate::judge::verdict::ExerciseVerdict;
use crate::marking::{Filter, Marker, Work};
use crate::report::terminal::page::{NOTICE, Page, STRONG, paint};
use crate::report::terminal::{self, footer};
use crate::student::hints::reveal_next;
use crate::support::words;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader hint 07\n  grader hint 07 --function grid_valid")]
pub struct Args {
    /// Such as 07, 7, validation, or a path [default: the first that does not pass]
    exercise: Option<String>,
    /// The function to get a hint for [default: the one that fails now]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let step = chosen_or_current(&course, args.exercise.as_deref())?;
    let mut page = Page::new(terminal::width());
    match &args.function {
        Some(function) => for_named(&mut page, &course, &step, function)?,
        None => for_failing(&mut page, &course, &step)?,
    }
    print(&page.finish())?;
    Ok(Ending::Success)
}

fn for_named(page: &mut Page, course: &Course, step: &Step, function: &str) -> Result<()> {
    let exercise = course.exercise(step)?;
    let functions = exercise.api.callable();
    let names = || functions.iter().map(|known| &known.name);
    ensure!(
        names().any(|name| name == function),
        "{step} has no function `{function}`; {}",
        words::suggest(function, names())
    );
    give(page, course, &exercise, function)
}

fn for_failing(page: &mut Page, course: &Course, step: &Step) -> Result<()> {
    let marker = Marker::new(course, None)?;
    let exercise = marker.load_one(step)?;
    let verdict = marker.mark(&exercise, Work::Student, &Filter::default())?;
    let verdict = verdict.without_hidden();
    if let Some(case) = verdict.first_failure()
        && case.mistake.is_some()
    {
        page.heading(&paint(NOTICE, "From what your code answers:"));
        if let Some(hint) = case.hints.first() {
            page.paragraph(hint);
        }
        page.gap();
    }
    match footer::failing_function(&verdict) {
        Some(function) => give(page, course, &exercise, function)?,
        None => say_why_none(page, &verdict),
    }
    Ok(())
}

fn say_why_none(page: &mut Page, verdict: &ExerciseVerdict) {
    let (step, id) = (&verdict.step, &verdict.step.id);
    page.heading(&match verdict.passed() {
        true => format!("{step} passes, so no function needs a hint."),
        false => format!(
            "{step} does not compile, so there is no telling which function fails. \
             `grader check {id}` shows the compiler's errors."
        ),
    });
    page.command(
        "For a hint anyway:",
        &format!("grader hint {id} --function NAME"),
    );
}

fn give(page: &mut Page, course: &Course, exercise: &Exercise, function: &str) -> Result<()> {
    let (step, id) = (exercise.step(), &exercise.step().id);
    let hints = footer::hints(exercise, function);
    if hints.is_empty() {
        page.heading(&format!("{function} in {step} has no hints."));
        page.command("The lesson describes it:", &format!("grader lesson {id}"));
        return Ok(());
    }
    let revealed = reveal_next(course, step, function, hints)?;
    page.heading(&format!("{} in {step}", paint(STRONG, function)));
    for (number, hint) in (1..).zip(revealed) {
        page.gap();
        let label = format!("Hint {number} of {}:", hints.len());
        page.line(&paint(NOTICE, label));
        page.paragraph(hint);
    }
    page.gap();
    match revealed.len() < hints.len() {
        true => page.paragraph("Try that first. Ask again for the next hint."),
        false => page.command(
            "That was the last hint. The lesson has more:",
            &format!("grader lesson {id}"),
        ),
    }
    Ok(())
}
