//! A call of the student's own, as `grader try` and `grader replay` both read it from the command
//! line.

use crate::checking::{Checker, Work};
use crate::commands::shared::paste;
use crate::course::fixtures::own_arguments;
use crate::course::rust::program;
use crate::course::{Case, Course, Exercise, FunctionKind, Value};
use crate::student::own_calls::{self, OwnCaller};
use crate::student::own_files::OwnFiles;
use anyhow::{Context as _, Result, bail};
use std::time::Duration;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("callee").arg("function").multiple(true)))]
pub struct CallArgs {
    /// Such as 07, 7, validation or a path
    pub exercise: String,
    /// The function to call
    pub function: Option<String>,
    /// Its arguments. A grid is rows divided by /, a file, @name, or - for standard input
    #[arg(value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// The seed of the function's generator [default: the course's]
    #[arg(long, value_name = "N", requires = "callee")]
    seed: Option<u32>,
    /// Call the course's solution, not your code
    #[arg(long)]
    solution: bool,
    /// Allow this many milliseconds [default: as in a check]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    time_ms: Option<u32>,
}

/// A call of the student's own, and the files of theirs that it names.
pub struct OwnCall {
    /// The case has one example, and expects nothing.
    pub case: Case,
    pub files: OwnFiles,
}

/// Which of a function's arguments the command line must give.
#[derive(Clone, Copy, PartialEq)]
enum RequiredArguments {
    All,
    /// A case has a value for each already.
    None,
}

impl CallArgs {
    /// Makes the call that the command line spells out in full.
    pub fn spelled_out(&self, course: &Course, exercise: &Exercise) -> Result<OwnCall> {
        let Some(name) = self.function_name() else {
            bail!(
                "name a function of {}, and then its arguments:{}",
                exercise.id(),
                usage(exercise)
            );
        };
        let function = own_calls::function(exercise, name)?;
        // Only a program's inputs and a generator's seed may be left out.
        let default = |param| {
            if function.is_program() {
                program::default_of(param)
            } else {
                Value::Int(course.seed().into())
            }
        };
        let args = function.params.iter().map(default).collect();
        let case = own_calls::own_case(function, args);
        self.applied_to(case, course, RequiredArguments::All)
    }

    /// Makes a case's first call, with the arguments and the seed that are given in place of its own.
    pub fn starting_from(&self, case: &Case, course: &Course) -> Result<OwnCall> {
        let first = own_calls::first_call(case)
            .with_context(|| format!("`{}` has no input; choose another", case.name))?;
        self.applied_to(first, course, RequiredArguments::None)
    }

    /// Where the function is left out, the first argument stands in its place and is no name.
    pub fn function_name(&self) -> Option<&str> {
        self.function.as_deref().filter(|word| !word.contains('='))
    }

    /// Whether a call is spelled out. A function that is named without the arguments that it needs
    /// stands for its cases.
    pub fn spells_out_a_call(&self, exercise: &Exercise) -> Result<bool> {
        let Some(name) = &self.function else {
            return Ok(false);
        };
        if !self.argument_words().is_empty() || self.seed.is_some() {
            return Ok(true);
        }
        let function = own_calls::function(exercise, name)?;
        Ok(function.inputs().count() == 0)
    }

    pub fn work(&self) -> Work<'static> {
        if self.solution {
            Work::Solution
        } else {
            Work::Student
        }
    }

    /// Gets ready to call the chosen code, and gives the exercise the chosen time limit.
    pub fn caller<'a>(
        &self,
        checker: &'a Checker,
        exercise: &'a mut Exercise,
    ) -> Result<OwnCaller<'a>> {
        if let Some(time) = self.time_ms {
            own_calls::change_time_limits(exercise, |_| Duration::from_millis(time.into()));
        }
        Ok(OwnCaller {
            runner: &checker.runner,
            recipe: self.work().recipe(checker.course, exercise)?,
            exercise,
        })
    }

    fn argument_words(&self) -> Vec<String> {
        let first = self.function.iter().filter(|word| word.contains('='));
        first.chain(&self.arguments).cloned().collect()
    }

    fn applied_to(
        &self,
        mut case: Case,
        course: &Course,
        required: RequiredArguments,
    ) -> Result<OwnCall> {
        let function = &case.function;
        let args = &mut case.examples[0].args;
        if let Some(seed) = self.seed {
            let Some(position) = function.params.iter().position(|param| param.is_rng()) else {
                bail!(
                    "`{}` takes no generator, so a seed would change nothing; leave --seed out",
                    function.name
                );
            };
            args[position] = Value::Int(seed.into());
        }
        let words = self.argument_words();
        let is_whole = required == RequiredArguments::All;
        let stdin = paste::input(&words);
        let given = own_arguments::read(function, &words, is_whole, &course.grids, stdin)?;
        let mut typed_positions = Vec::new();
        for (position, value) in given.into_iter().enumerate() {
            if let Some(value) = value {
                args[position] = value;
                typed_positions.push(position);
            }
        }
        let files = OwnFiles::lend(&mut case, &typed_positions)?;
        Ok(OwnCall { case, files })
    }
}

/// Writes a line for each function, with its parameters.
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
