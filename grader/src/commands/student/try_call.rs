//! `grader try`.

use super::try_output;
use crate::checking::{Checker, Work};
use crate::commands::shared::paste;
use crate::commands::{Context, Ending, print};
use crate::course::FunctionKind;
use crate::course::fixtures::own_arguments;
use crate::course::rust::program;
use crate::course::{Case, Course, Exercise, Value};
use crate::report::terminal::page::{Page, STRONG, paint};
use crate::report::terminal::{self, Layout, call};
use crate::run::Recording;
use crate::run::outcome::{End, Stop};
use crate::student::named_case;
use crate::student::own_calls::{self, Caller};
use crate::student::own_files::OwnFiles;
use anyhow::{Context as _, Result, bail};
use std::time::Duration;

const EXAMPLES: &str = "Examples:
  grader try 02 random_path size=4 --seed 7
  grader try 07 grid_valid grid=my_grid.txt
  grader try 03 get_available_values grid=12../34../..../.... index=2 size=4 block_size=2
  grader try 12 --case 'a new file' path=mine.txt
  grader try 07 --grids";
/// By how much to suggest raising a time limit that was met.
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

/// A call of the student's own, and the files of theirs that it names.
pub(crate) struct OwnCall {
    pub case: Case,
    pub files: OwnFiles,
}

/// A call, as `try` and `replay` both take it.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("callee").arg("function").multiple(true)))]
pub struct CallArgs {
    /// Such as 07, 7, validation or a path
    pub exercise: String,
    /// The function to call
    pub function: Option<String>,
    /// Its arguments. A grid is rows divided by /, a file, @name, or - for standard input
    #[arg(value_name = "NAME=VALUE")]
    pub arguments: Vec<String>,
    /// The seed of the function's generator [default: the course's]
    #[arg(long, value_name = "N", requires = "callee")]
    pub seed: Option<u32>,
    /// Call the course's solution, not your code
    #[arg(long)]
    pub solution: bool,
    /// Allow this many milliseconds [default: as in a check]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    pub time_ms: Option<u32>,
}

impl CallArgs {
    /// The call that the words spell out, with the student's files that they name.
    pub(crate) fn spelled_out(&self, course: &Course, exercise: &Exercise) -> Result<OwnCall> {
        let Some(name) = self.function_name() else {
            let (id, usage) = (exercise.id(), usage(exercise));
            bail!("name a function of {id}, and then its arguments:{usage}");
        };
        let function = own_calls::function(exercise, name)?;
        let unless_given = |param| match function.is_program() {
            true => program::default_of(param),
            false => Value::Int(course.seed().into()),
        };
        let args = function.params.iter().map(unless_given).collect();
        self.applied_to(own_calls::own_case(function, args), course, true)
    }

    /// A case's first call, with the arguments and the seed that are given here in place of its own.
    pub(crate) fn starting_from(&self, case: &Case, course: &Course) -> Result<OwnCall> {
        let first = own_calls::first_call(case);
        let first =
            first.with_context(|| format!("`{}` has no input; choose another", case.name))?;
        self.applied_to(first, course, false)
    }

    /// Where the function is left out, the first argument stands in its place.
    pub(crate) fn function_name(&self) -> Option<&str> {
        self.function.as_deref().filter(|name| !name.contains('='))
    }

    fn applied_to(&self, mut case: Case, course: &Course, is_whole: bool) -> Result<OwnCall> {
        let (function, args) = (&case.function, &mut case.examples[0].args);
        if let Some(seed) = self.seed {
            let name = &function.name;
            let position = function.params.iter().position(|param| param.is_rng());
            let position = position.with_context(|| {
                format!(
                    "`{name}` takes no generator, so a seed would change nothing; leave --seed out"
                )
            })?;
            args[position] = Value::Int(seed.into());
        }
        let first = self.function.iter().filter(|word| word.contains('='));
        let words: Vec<String> = first.chain(&self.arguments).cloned().collect();
        let stdin = paste::input(&words);
        let given = own_arguments::read(function, &words, is_whole, &course.grids, stdin)?;
        let mut typed = Vec::new();
        for (position, value) in given.into_iter().enumerate() {
            if let Some(value) = value {
                args[position] = value;
                typed.push(position);
            }
        }
        let files = OwnFiles::lend(&mut case, &typed)?;
        Ok(OwnCall { case, files })
    }

    pub fn work(&self) -> Work<'static> {
        match self.solution {
            true => Work::Solution,
            false => Work::Student,
        }
    }

    pub fn caller<'a>(
        &self,
        checker: &'a Checker,
        exercise: &'a mut Exercise,
    ) -> Result<Caller<'a>> {
        if let Some(time) = self.time_ms {
            own_calls::change_time_limits(exercise, |_| Duration::from_millis(time.into()));
        }
        Ok(Caller {
            runner: &checker.runner,
            recipe: self.work().recipe(checker.course, exercise)?,
            exercise,
        })
    }
}

/// A line for each function, with its parameters.
fn usage(exercise: &Exercise) -> String {
    let mut usage = String::new();
    let mut functions = exercise.api.callable();
    functions.retain(|function| function.kind != FunctionKind::Test);
    for function in functions {
        usage += &format!("\n  {}", function.name);
        for (_, param) in function.inputs() {
            usage += &format!(" {}=…", param.name);
        }
    }
    usage
}

pub fn run(context: &Context, args: &TryArgs) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.call.exercise)?;
    if args.grids {
        print(&try_output::named_grids(&course.grids, terminal::width()))?;
        return Ok(Ending::Success);
    }
    let mut page = Page::new(terminal::width());
    // Only a case needs generated examples, and a wrong call needs no compiler.
    let (mut exercise, OwnCall { mut case, files }) = match &args.case {
        Some(text) => {
            let exercise = Checker::new(&course, None)?.load_one(&id)?;
            let function = args.call.function_name();
            (function.map(|name| own_calls::function(&exercise, name))).transpose()?;
            let start = named_case::find(&exercise, function, text)?;
            let mut call = args.call.starting_from(start, &course)?;
            call.case.files_to_show = start.files_to_read().cloned().collect();
            try_output::origin(&mut page, start);
            (exercise, call)
        }
        None => {
            let exercise = course.exercise(&id)?;
            let call = args.call.spelled_out(&course, &exercise)?;
            (exercise, call)
        }
    };
    let layout = Layout {
        width: terminal::width(),
        blocks: exercise.settings.blocks,
    };
    let checker = Checker::new(&course, None)?;
    let caller = args.call.caller(&checker, &mut exercise)?;
    case.files_to_show.extend(files.names().cloned());
    case.files_to_show.sort();
    case.files_to_show.dedup();
    let copies = files.keep_copies(&course)?;
    let watched = caller.watch(vec![case], Recording::Nothing)?.remove(0);
    let (function, outcome) = (&watched.case.function, &watched.outcome);

    if outcome.answer().is_some() {
        let written = call::written(function, &watched.case.examples[0].args);
        page.heading(&paint(STRONG, written));
        call::printed(&mut page, outcome);
        call::answer(&mut page, function, outcome, layout);
    } else {
        call::printed(&mut page, outcome);
        call::fault(&mut page, &caller.judge(&watched)?, layout);
    }
    if let End::Stopped(Stop::OutOfTime { .. } | Stop::Waited) = outcome.end {
        let limit = caller.exercise.limits_of(&watched.case);
        let longer = limit.time.as_millis() * MORE_TIME;
        page.gap();
        page.command("To allow more time, add", &format!("--time-ms {longer}"));
    }
    let mut left = outcome
        .answer()
        .map(|it| it.files.clone())
        .unwrap_or_default();
    let taken_back = files.take_back(&course, &watched.case.files, &left);
    left.retain(|name, _| files.names().all(|own| own != name));
    try_output::files_of_case(&mut page, &left);
    let in_place = copies.settle();
    try_output::written(&mut page, taken_back.iter().flatten().chain(&in_place));
    print(&page.finish())?;
    taken_back?;
    Ok(Ending::passed(outcome.answer().is_some()))
}
