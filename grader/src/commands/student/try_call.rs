//! `grader try`.

use crate::checking::{Checker, Work};
use crate::commands::shared::paste;
use crate::commands::{Context, Ending, print};
use crate::course::Callee;
use crate::course::fixtures::arguments;
use crate::course::{Case, Course, Exercise};
use crate::report::terminal::page::{Page, STRONG, paint};
use crate::report::terminal::{self, Layout, call};
use crate::run::Recording;
use crate::run::outcome::{End, Stop};
use crate::student::own_calls::{self, Caller};
use anyhow::{Result, bail, ensure};
use std::time::Duration;

const EXAMPLES: &str = "Examples:
  grader try 02 random_path size=4 --seed 7
  grader try 07 grid_valid grid=my_grid.txt
  grader try 03 get_available_values grid=12../34../..../.... index=2 size=4 block_size=2";
/// By how much to suggest raising a time limit that was met.
const MORE_TIME: u128 = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    call: CallArgs,
}

/// A call, as `try` and `replay` both take it.
#[derive(clap::Args)]
pub struct CallArgs {
    /// Such as 07, 7, validation or a path
    pub exercise: String,
    /// The function to call
    pub function: Option<String>,
    /// Its arguments. A grid is rows divided by /, a file, @name, or - for standard input
    #[arg(value_name = "NAME=VALUE")]
    pub arguments: Vec<String>,
    /// The seed of the function's generator [default: the course's]
    #[arg(long, value_name = "N", requires = "function")]
    pub seed: Option<u32>,
    /// Call the course's solution, not your code
    #[arg(long)]
    pub solution: bool,
    /// Allow this many milliseconds [default: as in a check]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    pub time_ms: Option<u32>,
}

impl CallArgs {
    pub fn case(&self, course: &Course, exercise: &Exercise) -> Result<Case> {
        let Some(name) = self.function.as_ref().filter(|name| !name.contains('=')) else {
            let (id, usage) = (exercise.id(), usage(exercise));
            bail!("name a function of {id}, and then its arguments:{usage}");
        };
        let function = own_calls::function(exercise, name)?;
        ensure!(
            self.seed.is_none() || function.params.iter().any(|param| param.is_rng()),
            "`{name}` takes no generator, so a seed would change nothing; leave --seed out"
        );
        let seed = self.seed.unwrap_or(course.seed());
        let stdin = paste::input(&self.arguments);
        let args = arguments::read(&function, &self.arguments, &course.grids, seed, stdin)?;
        let args = args.into_iter().map(|argument| argument.value).collect();
        Ok(own_calls::own_case(function, args))
    }

    pub fn caller<'a>(
        &self,
        checker: &'a Checker,
        exercise: &'a mut Exercise,
    ) -> Result<Caller<'a>> {
        if let Some(time) = self.time_ms {
            own_calls::change_time_limits(exercise, |_| Duration::from_millis(time.into()));
        }
        let work = match self.solution {
            true => Work::Solution,
            false => Work::Student,
        };
        Ok(Caller {
            runner: &checker.runner,
            recipe: work.recipe(checker.course, exercise)?,
            exercise,
        })
    }
}

/// A line for each function, with its parameters.
fn usage(exercise: &Exercise) -> String {
    let mut usage = String::new();
    let mut functions = exercise.api.callable();
    functions.retain(|function| function.callee() != Callee::Test);
    for function in functions {
        usage += &format!("\n  {}", function.name);
        for (_, param) in function.inputs() {
            usage += &format!(" {}=…", param.name);
        }
    }
    usage
}

pub fn run(context: &Context, Args { call: args }: &Args) -> Result<Ending> {
    let course = context.course()?;
    let mut exercise = course.exercise(&course.select_one(&args.exercise)?)?;
    let case = args.case(&course, &exercise)?;
    let layout = Layout {
        width: terminal::width(),
        blocks: exercise.settings.blocks,
    };
    let checker = Checker::new(&course, None)?;
    let caller = args.caller(&checker, &mut exercise)?;
    let watched = caller.watch(vec![case], Recording::Nothing)?.remove(0);
    let (function, outcome) = (&watched.case.function, &watched.outcome);

    let mut page = Page::new(layout.width);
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
    print(&page.finish())?;
    Ok(Ending::passed(outcome.answer().is_some()))
}
