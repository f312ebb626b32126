//! `grader hint`. It gives hints one at a time, and remembers how many it has given: first the
//! [`steps`] of the present failure, and then the course's hints for the function.

mod steps;

use crate::build::CompileFailure;
use crate::checking::{Checker, Filter, Work, listing};
use crate::commands::shared::context::chosen_or_current;
use crate::commands::shared::progress;
use crate::commands::{Context, Ending, print};
use crate::course::rust::modules::last_name;
use crate::course::rust::source_file::SourceFile;
use crate::course::settings::Locate;
use crate::course::writing::saved;
use crate::course::{Course, Exercise, ExerciseId, Function, FunctionKind};
use crate::judge::code::FunctionIndex;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::terminal::page::{NOTICE, Page, STRONG, paint};
use crate::report::terminal::{self, what_next};
use crate::support::{files, words};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::sync::Arc;
use steps::HintSteps;

/// How many hints have been given, by the names of the exercise and the function. Names outlive a
/// renumbering.
type HintsGiven = BTreeMap<String, BTreeMap<String, usize>>;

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
        Some(function) => hint_for_named(&mut page, &course, &id, function)?,
        None => hint_for_failing(&mut page, &course, &id)?,
    }
    print(&page.finish())?;
    Ok(Ending::Success)
}

fn hint_for_named(page: &mut Page, course: &Course, id: &ExerciseId, function: &str) -> Result<()> {
    let exercise = listing::read(course, id)?;
    if let Some(caller) = caller_with_hints(course, &exercise, function)? {
        return give_next_hint(page, course, &exercise, &caller);
    }
    let functions = exercise.api.callable();
    let names = || functions.iter().map(|known| &known.name);
    ensure!(
        names().any(|name| name == function),
        "{id} has no function `{function}`; {}",
        words::suggest(function, names())
    );
    give_next_hint(page, course, &exercise, function)
}

/// An imported exercise has its hints under its files of tests, or under its program. They serve any
/// function of the stub that has none of its own.
fn caller_with_hints(
    course: &Course,
    exercise: &Exercise,
    function: &str,
) -> Result<Option<String>> {
    let has_hints = |name: &str| !exercise.settings.hints(name).is_empty();
    let defines_it = |file: &SourceFile| {
        let mut functions = file.definitions().functions.iter();
        functions.any(|defined| defined.name.as_deref() == Some(last_name(function)))
    };
    let mut callers = exercise.functions();
    callers.retain(|caller| {
        matches!(caller.kind, FunctionKind::Test | FunctionKind::Program) && has_hints(&caller.name)
    });
    if has_hints(function)
        || callers.is_empty()
        || !course.stub(exercise.id())?.0.values().any(defines_it)
    {
        return Ok(None);
    }
    let names_it = |caller: &&Arc<Function>| caller.place.file.text.contains(last_name(function));
    let caller = callers.iter().find(names_it).unwrap_or(&callers[0]);
    Ok(Some(caller.name.clone()))
}

fn hint_for_failing(page: &mut Page, course: &Course, id: &ExerciseId) -> Result<()> {
    let checker = Checker::new(course, None)?;
    let exercise = checker.load_one(id)?;
    let verdict = checker.check(&exercise, Work::Student, &Filter::default())?;
    let mut verdict = verdict.without_hidden();
    if course.locate(id) != Locate::Never {
        progress::meanwhile("Looking for the faulty line…", || {
            checker.locate(&mut verdict, Work::Student)
        });
    }
    let function = match &verdict.compile_failure {
        Some(failure) => function_with_error(course, &exercise, failure)?,
        None => what_next::failing_function(&verdict).map(String::from),
    };
    if let Some(mut steps) = HintSteps::of(&verdict) {
        if let Some(function) = &function {
            steps.add_lesson(course, id, function);
        }
        if steps.give_next(page, course, id)? {
            return Ok(());
        }
    }
    if let Some(case) = verdict.first_failure() {
        steps::draw_diagnosis(page, case);
    }
    match function {
        Some(function) => give_next_hint(page, course, &exercise, &function)?,
        None => say_why_there_is_none(page, &verdict),
    }
    Ok(())
}

fn function_with_error(
    course: &Course,
    exercise: &Exercise,
    failure: &CompileFailure,
) -> Result<Option<String>> {
    let functions = FunctionIndex::of(&Work::Student.recipe(course, exercise)?.package);
    let place = (failure.errors.first()).and_then(|error| error.locations.first());
    let around = place.and_then(|place| functions.function_around(place));
    Ok(around.map(|function| function.name.clone()))
}

fn say_why_there_is_none(page: &mut Page, verdict: &ExerciseVerdict) {
    let id = &verdict.exercise;
    let digits = id.digits();
    page.heading(&if verdict.passed() {
        format!("{id} passes, so no function needs a hint.")
    } else {
        format!(
            "{id} does not compile, so there is no telling which function fails. \
             `grader check {digits}` shows the compiler's errors."
        )
    });
    page.command(
        "For a hint anyway:",
        &format!("grader hint {digits} --function NAME"),
    );
}

/// Shows the hints that were given before, and one more as long as there is one.
fn give_next_hint(
    page: &mut Page,
    course: &Course,
    exercise: &Exercise,
    function: &str,
) -> Result<()> {
    let id = exercise.id();
    let lesson = format!("grader lesson {}", id.digits());
    let hints = exercise.settings.hints(function);
    if hints.is_empty() {
        page.heading(&format!("{function} in {id} has no hints."));
        page.command("The lesson describes it:", &lesson);
        return Ok(());
    }
    let given = count_one_more(course, id, function, hints.len())?;
    page.heading(&format!("{} in {id}", paint(STRONG, function)));
    for (number, hint) in (1..=given).zip(hints) {
        page.gap();
        page.line(&paint(NOTICE, format!("Hint {number} of {}:", hints.len())));
        page.paragraph(hint);
    }
    page.gap();
    if given < hints.len() {
        page.paragraph("Try that first. Ask again for the next hint.");
    } else {
        page.command("That was the last hint. The lesson has more:", &lesson);
    }
    Ok(())
}

/// Records that one more of a function's hints is given, and returns how many that makes.
fn count_one_more(
    course: &Course,
    id: &ExerciseId,
    function: &str,
    available: usize,
) -> Result<usize> {
    let path = course.root.join(saved::FOLDER).join("hints.json");
    // A record that is lost or spoilt only makes the hints start again.
    let text = files::read_text(&path).unwrap_or_default();
    let mut record: HintsGiven = serde_json::from_str(&text).unwrap_or_default();
    let of_exercise = record.entry(id.name.clone()).or_default();
    let before = of_exercise.get(function).copied().unwrap_or(0);
    let given = before.saturating_add(1).min(available);
    of_exercise.insert(function.into(), given);
    files::write_if_changed(&path, serde_json::to_string_pretty(&record)?)?;
    Ok(given)
}
