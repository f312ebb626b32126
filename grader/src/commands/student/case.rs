//! `grader case`.

use crate::checking::{CaseId, Checker, Filter, Work};
use crate::commands::{Context, Ending, print};
use crate::course::{Case, Exercise};
use crate::judge::verdict::Fault;
use crate::student::plain_test;
use crate::support::words::{count, join, printable};
use anyhow::{Context as _, Result, ensure};
use std::num::NonZeroUsize;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader case 07
  grader case 07 grid_valid
  grader case 06 --case \"three cells back\"")]
pub struct CaseArgs {
    /// Such as 07, 7, validation or a path
    exercise: String,
    /// Take a case that calls this function
    function: Option<String>,
    /// Take a case with this text in its name [default: the first that fails]
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
    /// Take this input of a generated case, counted from 1 [default: the first that fails]
    #[arg(long, value_name = "NUMBER", requires = "case")]
    input: Option<NonZeroUsize>,
}

pub fn run(context: &Context, args: &CaseArgs) -> Result<Ending> {
    let course = context.course()?;
    let checker = Checker::new(&course, None)?;
    let filter = Filter {
        function: args.function.clone(),
        case: args.case.clone(),
        visible_only: true,
        among: None,
    };
    let loaded = checker.load_one(&course.select_one(&args.exercise)?)?;
    let exercise = filter.narrow(vec![loaded])?.remove(0);
    let mut cases = Vec::from_iter(exercise.cases.iter().filter(|case| filter.admits(case)));
    // A whole name may be a part of another.
    let is_named = |case: &&Case| Some(&case.name) == args.case.as_ref();
    if cases.iter().any(is_named) {
        cases.retain(is_named);
    }
    let (case, example) = match (&cases[..], args.input) {
        (&[first, ..], Some(input)) => (first, position_of_input(first, input)?),
        (&[only], None) if only.examples.len() == 1 => (only, 0),
        _ => first_failing(&checker, &exercise, &cases)?,
    };
    let code = plain_test::to_paste(&course, &exercise, case, example)?;
    // A tab may be part of a string in the course's code.
    print(&join(code.split('\t').map(printable), "\t"))?;
    Ok(Ending::Success)
}

fn position_of_input(case: &Case, input: NonZeroUsize) -> Result<usize> {
    let inputs = case.examples.len();
    ensure!(
        input.get() <= inputs,
        "the case {:?} has only {}",
        case.name,
        count(inputs, "input")
    );
    Ok(input.get() - 1)
}

/// With the position of its failing example. If all pass, it is the first case.
fn first_failing<'e>(
    checker: &Checker,
    exercise: &Exercise,
    cases: &[&'e Case],
) -> Result<(&'e Case, usize)> {
    let filter = Filter {
        visible_only: true,
        among: Some(cases.iter().map(|case| CaseId::of(case)).collect()),
        ..Filter::default()
    };
    let verdict = checker.check(exercise, Work::Student, &filter)?;
    let failures = verdict.cases.iter().filter_map(|judged| {
        let is_it =
            |case: &&&Case| case.name == judged.name && case.function.name == judged.function;
        Some((*cases.iter().find(is_it)?, judged.failure()?))
    });
    // Code that is written comes before code that is not.
    let failing = failures.min_by_key(|(_, failure)| {
        !failure.fault.is_misbehaviour() && !matches!(failure.fault, Fault::BrokenConstraint)
    });
    let failing = failing.map(|(case, failure)| (case, failure.example()));
    (failing.or(cases.first().map(|case| (*case, 0)))).context("there is no visible case")
}
