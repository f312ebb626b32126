//! `grader try`, which makes one call and shows all that it gives. Nothing is expected of the call:
//! if a visible case has its input, that case's answer is only shown.

mod expected;
pub(super) mod output;

use super::call_args::{CallArgs, OwnCall};
use crate::checking::Checker;
use crate::commands::{Context, Ending, print};
use crate::course::{Course, Exercise, FunctionKind, Sources};
use crate::report::terminal::page::{Page, STRONG, paint};
use crate::report::terminal::{self, Layout, call};
use crate::run::Recording;
use crate::run::outcome::{End, Stop};
use crate::student::own_calls::{self, OwnCallResult, OwnCaller};
use crate::student::private_functions::{self, OpenedCode};
use anyhow::Result;

const EXAMPLES: &str = "Examples:
  grader try 02 random_path size=4 --seed 7
  grader try 07 grid_valid grid=my_grid.txt
  grader try 03 get_available_values grid=12../34../..../.... index=2 size=4 block_size=2
  grader try 12 --case 'a new file' path=mine.txt
  grader try 07 --grids";
/// A call that runs out of time is offered this many times as much.
const MORE_TIME: u128 = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct TryArgs {
    #[command(flatten)]
    call: CallArgs,
    /// Start from the input of the visible case with this text in its name
    #[arg(long, value_name = "TEXT", group = "callee")]
    case: Option<String>,
    /// List the grids that @name can stand for
    #[arg(long, conflicts_with = "case")]
    grids: bool,
}

pub fn run(context: &Context, args: &TryArgs) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.call.exercise)?;
    if args.grids {
        print(&output::named_grids(&course.grids, terminal::width()))?;
        return Ok(Ending::Success);
    }
    let mut page = Page::new(terminal::width());
    let Some(text) = &args.case else {
        // No examples are generated here, so a wrong call is refused without a compiler.
        let mut exercise = course.exercise(&id)?;
        let opened = add_other_functions(&course, &mut exercise, &args.call)?;
        let call = args.call.spelled_out(&course, &exercise)?;
        return make_call(page, &course, exercise, &args.call, call, opened);
    };
    let exercise = Checker::new(&course, None)?.load_one(&id)?;
    let start = own_calls::named_case(&exercise, args.call.function_name(), text)?;
    let mut call = args.call.starting_from(start, &course)?;
    call.case.files_to_show = start.files_to_read().cloned().collect();
    output::origin(&mut page, start);
    make_call(page, &course, exercise, &args.call, call, None)
}

/// If the exercise declares no such function as is asked for, it gains those that the code has.
/// Gives the copy of the code in which they can be called.
fn add_other_functions(
    course: &Course,
    exercise: &mut Exercise,
    args: &CallArgs,
) -> Result<Option<Sources>> {
    let is_declared = match args.function_name() {
        Some(name) => exercise.api.named(name).is_some(),
        None => (exercise.api.callable().iter()).any(|function| function.kind == FunctionKind::Own),
    };
    if is_declared {
        return Ok(None);
    }
    let package = args.work().recipe(course, exercise)?.package;
    let Some(OpenedCode { sources, mut api }) = private_functions::open(&package) else {
        return Ok(None);
    };
    (api.declared).retain(|declared| exercise.api.named(&declared.name).is_none());
    exercise.api.declared.extend(api.declared);
    Ok(Some(sources))
}

/// Makes the call, and prints the page with what came of it.
fn make_call(
    mut page: Page,
    course: &Course,
    mut exercise: Exercise,
    args: &CallArgs,
    OwnCall { mut case, files }: OwnCall,
    opened_code: Option<Sources>,
) -> Result<Ending> {
    let checker = Checker::new(course, None)?;
    let mut caller = args.caller(&checker, &mut exercise)?;
    if let Some(sources) = opened_code {
        caller.recipe.package.sources = sources;
    }
    case.files_to_show.extend(files.names().cloned());
    case.files_to_show.sort();
    case.files_to_show.dedup();
    let files_before = files.keep_copies(course)?;
    let result = caller.call_one(case, Recording::Nothing)?;
    draw_outcome(&mut page, &caller, &result)?;

    let answer = result.outcome.answer();
    let mut left = answer
        .map(|answer| answer.files.clone())
        .unwrap_or_default();
    let taken_back = files.take_back(course, &result.case.files, &left);
    left.retain(|name, _| files.names().all(|own| own != name));
    output::files_of_case(&mut page, &left);
    let written_in_place = files_before.settle();
    output::written_files(
        &mut page,
        taken_back.iter().flatten().chain(&written_in_place),
    );
    if result.outcome.end != End::NotRun
        && let Some(case) = expected::case_with_input_of(&checker, caller.exercise, &result.case)
    {
        let layout = Layout::of_terminal(caller.exercise.settings.blocks);
        call::expected(&mut page, &case, &result.outcome, layout);
    }
    print(&page.finish())?;
    // The answer is shown even if a file could not be written.
    taken_back?;
    Ok(Ending::passed(answer.is_some()))
}

fn draw_outcome(page: &mut Page, caller: &OwnCaller, result: &OwnCallResult) -> Result<()> {
    let OwnCallResult { case, outcome } = result;
    let layout = Layout::of_terminal(caller.exercise.settings.blocks);
    if outcome.answer().is_some() {
        let written = call::written(&case.function, &case.examples[0].args);
        page.heading(&paint(STRONG, written));
        call::printed(page, outcome);
        call::answer(page, &case.function, outcome, layout);
    } else {
        call::printed(page, outcome);
        call::fault(page, &caller.judge(result)?, layout);
    }
    if let End::Stopped(Stop::OutOfTime { .. } | Stop::Waited) = outcome.end {
        let longer = caller.exercise.limits_of(case).time.as_millis() * MORE_TIME;
        page.gap();
        page.command("To allow more time, add", &format!("--time-ms {longer}"));
    }
    Ok(())
}
