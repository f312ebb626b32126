//! `grader hint`.

use crate::checking::{Checker, Filter, Work};
use crate::commands::shared::context::chosen_or_current;
use crate::commands::shared::progress;
use crate::commands::{Context, Ending, print};
use crate::course::settings::Locate;
use crate::course::{Course, Exercise, ExerciseId};
use crate::judge::verdict::ExerciseVerdict;
use crate::report::terminal::page::{NOTICE, Page, STRONG, paint};
use crate::report::terminal::{self, what_next};
use crate::student::hints::reveal_next;
use crate::support::words;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader hint 07\n  grader hint 07 --function grid_valid")]
pub struct HintArgs {
    /// Such as 07, 7, validation, or a path [default: the first that does not pass]
    exercise: Option<String>,
    /// The function to get a hint for [default: the one that fails now]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
}

pub fn run(context: &Context, args: &HintArgs) -> Result<Ending> {
    let course = context.course()?;
    let id = chosen_or_current(&course, args.exercise.as_deref())?;
    let mut page = Page::new(terminal::width());
    match &args.function {
        Some(function) => for_named(&mut page, &course, &id, function)?,
        None => for_failing(&mut page, &course, &id)?,
    }
    print(&page.finish())?;
    Ok(Ending::Success)
}

fn for_named(page: &mut Page, course: &Course, id: &ExerciseId, function: &str) -> Result<()> {
    let exercise = course.exercise(id)?;
    let functions = exercise.api.callable();
    let names = || functions.iter().map(|known| &known.name);
    ensure!(
        names().any(|name| name == function),
        "{id} has no function `{function}`; {}",
        words::suggest(function, names())
    );
    give(page, course, &exercise, function)
}

fn for_failing(page: &mut Page, course: &Course, id: &ExerciseId) -> Result<()> {
    let checker = Checker::new(course, None)?;
    let exercise = checker.load_one(id)?;
    let verdict = checker.check(&exercise, Work::Student, &Filter::default())?;
    let mut verdict = verdict.without_hidden();
    if course.locate(id) != Locate::Never {
        progress::meanwhile("Looking for the faulty line…", || {
            checker.locate(&mut verdict, Work::Student)
        });
    }
    if let Some(failure) = verdict.first_failure().and_then(|case| case.failure()) {
        terminal::failure::suspects(page, failure);
    }
    if let Some(case) = verdict.first_failure()
        && let Some(mistake) = &case.mistake
    {
        page.heading(&paint(NOTICE, "A guess, from what your code answers:"));
        page.paragraph(&mistake.hint);
        page.gap();
    }
    match what_next::failing_function(&verdict) {
        Some(function) => give(page, course, &exercise, function)?,
        None => say_why_none(page, &verdict),
    }
    Ok(())
}

fn say_why_none(page: &mut Page, verdict: &ExerciseVerdict) {
    let (id, digits) = (&verdict.exercise, verdict.exercise.digits());
    page.heading(&match verdict.passed() {
        true => format!("{id} passes, so no function needs a hint."),
        false => format!(
            "{id} does not compile, so there is no telling which function fails. \
             `grader check {digits}` shows the compiler's errors."
        ),
    });
    page.command(
        "For a hint anyway:",
        &format!("grader hint {digits} --function NAME"),
    );
}

fn give(page: &mut Page, course: &Course, exercise: &Exercise, function: &str) -> Result<()> {
    let (id, digits) = (exercise.id(), exercise.id().digits());
    let hints = exercise.settings.hints(function);
    if hints.is_empty() {
        page.heading(&format!("{function} in {id} has no hints."));
        page.command(
            "The lesson describes it:",
            &format!("grader lesson {digits}"),
        );
        return Ok(());
    }
    let revealed = reveal_next(course, id, function, hints)?;
    page.heading(&format!("{} in {id}", paint(STRONG, function)));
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
            &format!("grader lesson {digits}"),
        ),
    }
    Ok(())
}
