//! `grader case`, which prints a visible case as a plain `#[test]` to paste.

use crate::checking::{CaseId, Checker, Filter, Work};
use crate::commands::{Context, Ending, print};
use crate::course::{Case, Exercise};
use crate::judge::verdict::CaseVerdict;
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

struct ChosenExample<'e> {
    case: &'e Case,
    /// The position among the case's examples.
    position: usize,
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
    // One case's whole name may be a part of another's.
    let has_that_name = |case: &&Case| Some(&case.name) == args.case.as_ref();
    if cases.iter().any(has_that_name) {
        cases.retain(has_that_name);
    }
    let &first = cases.first().context("there is no visible case")?;
    let of_first = |position| ChosenExample {
        case: first,
        position,
    };
    let chosen = match args.input {
        Some(input) => of_first(position_of_input(first, input)?),
        None if cases.len() == 1 && first.examples.len() == 1 => of_first(0),
        None => first_failing(&checker, &exercise, &cases)?.unwrap_or(of_first(0)),
    };
    let code = plain_test::to_paste(&course, &exercise, chosen.case, chosen.position)?;
    // A tab stays as it is, since it may be part of a string in the course's code.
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

/// A failure of code that is written comes before one of code that is not.
fn first_failing<'e>(
    checker: &Checker,
    exercise: &Exercise,
    cases: &[&'e Case],
) -> Result<Option<ChosenExample<'e>>> {
    let filter = Filter {
        visible_only: true,
        among: Some(cases.iter().map(|case| CaseId::of(case)).collect()),
        ..Filter::default()
    };
    let verdict = checker.check(exercise, Work::Student, &filter)?;
    let is_written = |judged: &CaseVerdict| {
        judged.breaks_constraint() || judged.fault().is_some_and(|fault| fault.is_misbehaviour())
    };
    let mut judged_cases = Vec::from_iter(&verdict.cases);
    judged_cases.sort_by_key(|judged| !is_written(judged));
    Ok(judged_cases.into_iter().find_map(|judged| {
        let is_judged =
            |case: &&Case| case.name == judged.name && case.function.name == judged.function;
        Some(ChosenExample {
            position: judged.failure()?.example(),
            case: cases.iter().copied().find(is_judged)?,
        })
    }))
}
