//! Makes the examples of generated cases: inputs from a generator, answers from the solution.

use super::staleness::Setup;
use super::work::Work;
use crate::build::Program;
use crate::course::Course;
use crate::course::FunctionKind;
use crate::course::exercise::Exercise;
use crate::course::fixtures::case::{Case, Example, Generate};
use crate::course::problem::Problem;
use crate::course::settings::Limits;
use crate::course::values::value::Value;
use crate::course::{Expectation, ExpectedFailure, Function, Tolerance};
use crate::run::outcome::{Answer, End};
use crate::run::{self, Call, Runner, Signals, call_of};
use crate::support::digest::Digest;
use crate::support::words;
use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

const SOLUTION: &str = "the solution";

/// Changes whenever the examples could. Other edits of the fixtures leave it as it is.
pub(super) fn key(
    course: &Course,
    setup: &Setup,
    exercise: &Exercise,
    cases: &[Case],
) -> Result<Digest> {
    let solution = Work::Solution.recipe(course, exercise)?;
    let generators = course.generators.sources()?;
    let wishes = cases.iter().filter_map(|case| {
        let Generate {
            generator,
            with,
            fixed,
            count,
            seed,
            failure,
            // The examples are stored without it.
            tolerance: _,
        } = case.generate.as_ref()?;
        let generator = generator.as_ref().map(|generator| &generator.name);
        Some((
            &case.name,
            &case.function.name,
            case.has_rules(),
            &case.files,
            generator,
            with,
            fixed,
            count,
            seed,
            failure,
        ))
    });
    let drivers = solution
        .functions
        .iter()
        .filter(|it| it.kind == FunctionKind::Driver);
    let code = (
        solution.package,
        solution.prerequisites,
        Vec::from_iter(drivers.map(|it| &it.place.file.text)),
        generators,
        &setup.toolchain,
        &setup.grader,
    );
    Ok(Digest::of((
        code,
        wishes.collect::<Vec<_>>(),
        setup.generator_seed,
    )))
}

/// The generated cases that come out differently when they are generated again.
pub(crate) fn unrepeatable_cases<'e>(
    runner: &Runner,
    seed: u64,
    exercise: &'e Exercise,
) -> Result<Vec<&'e Case>> {
    let again = generate(runner, seed, exercise, &exercise.cases)?.into_iter();
    let changed = again.filter(|(number, examples)| exercise.cases[*number].examples != *examples);
    Ok(changed.map(|(number, _)| &exercise.cases[number]).collect())
}

/// The examples of each generated one among these cases of the exercise, by its position.
pub(super) fn generate(
    runner: &Runner,
    seed: u64,
    exercise: &Exercise,
    cases: &[Case],
) -> Result<Vec<(usize, Vec<Example>)>> {
    let mut made = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let Some(generate) = &case.generate else {
            continue;
        };
        let mut examples = inputs(runner, seed, exercise, case, generate)?;
        examples.sort_by_cached_key(|example| (example.size(), example.args.clone()));
        examples.dedup();
        if !case.has_rules() {
            let answers = solutions_answers(runner, exercise, case, &examples)?;
            for (example, answer) in examples.iter_mut().zip(answers) {
                example.expectations = expectations_from(answer, &case.function, generate);
            }
        }
        made.push((number, examples));
    }
    Ok(made)
}

/// What a generated case expects of a call to which the solution gives this answer.
fn expectations_from(answer: Answer, function: &Function, generate: &Generate) -> Vec<Expectation> {
    let Answer {
        returned, after, ..
    } = answer;
    let tolerance = generate.tolerance;
    let failure = generate.failure.clone().filter(|failure| match failure {
        // Any panic but the expected one has been refused as a fault in the solution.
        ExpectedFailure::Panic(_) => returned.as_panic().is_some(),
        ExpectedFailure::AnyError => returned.matches(&Value::any_err(), Tolerance::EXACT),
    });
    let result = match failure {
        Some(failure) => Some(failure.into()),
        None if function.returns.is_unit() => None,
        None => Some(Expectation::of_result(function, returned, tolerance)),
    };
    let arguments = (after.into_iter())
        .map(|(position, value)| Expectation::of_argument(function, position, value, tolerance));
    result.into_iter().chain(arguments).collect()
}

/// What the solution answers to these examples of `case`, as a case would expect it.
pub(crate) fn solutions_answers(
    runner: &Runner,
    exercise: &Exercise,
    case: &Case,
    examples: &[Example],
) -> Result<Vec<Answer>> {
    let recipe = Work::Solution.recipe(runner.course, exercise)?;
    let solution = (runner.builder).build_trusted(&recipe.part_for(&case.function))?;
    answers_of(runner, &solution, exercise, case, examples)
}

pub(crate) fn answers_of(
    runner: &Runner,
    solution: &Program,
    exercise: &Exercise,
    case: &Case,
    examples: &[Example],
) -> Result<Vec<Answer>> {
    let calls: Vec<Call> = examples
        .iter()
        .map(|example| call_of(exercise, case, example))
        .collect();
    trusted_answers(runner, solution, &calls, case, SOLUTION)
}

fn inputs(
    runner: &Runner,
    seed: u64,
    exercise: &Exercise,
    case: &Case,
    generate: &Generate,
) -> Result<Vec<Example>> {
    let origin = format!(
        "{} {} {} {}",
        seed, generate.seed, case.function.name, case.name
    );
    let mut seeds = Xoshiro256PlusPlus::seed_from_u64(Digest::of_bytes(origin).as_u64());
    let mut made = vec![Value::Tuple(Vec::new()); generate.count];
    if let Some(generator) = &generate.generator {
        let mut fill = |value: &Option<Value>| {
            value
                .clone()
                .unwrap_or_else(|| Value::Int(seeds.next_u32().into()))
        };
        let args: Vec<Vec<Value>> = made
            .iter()
            .map(|_| generate.with.iter().map(&mut fill).collect())
            .collect();
        let calls: Vec<Call> = args
            .iter()
            .map(|args| Call::new(generator, args, Limits::GENEROUS))
            .collect();
        let program =
            runner.support_program(&runner.course.generators, [&*generator.name], exercise)?;
        let answers = trusted_answers(runner, &program, &calls, case, "the generator")?;
        made = answers.into_iter().map(|answer| answer.returned).collect();
    }
    let open = case
        .function
        .inputs()
        .filter(|(position, _)| generate.fixed[*position].is_none())
        .count();
    let example = |made: Value| {
        let mut made = match made {
            Value::Tuple(several) if open != 1 => several.into_iter(),
            one => vec![one].into_iter(),
        };
        let params = case.function.params.iter().zip(&generate.fixed);
        let args = params.filter_map(|(param, fixed)| match fixed {
            // A short seed is easy to type into `grader try`.
            None if param.is_rng() => Some(Value::Int((seeds.next_u32() % 100_000).into())),
            None => made.next(),
            fixed => fixed.clone(),
        });
        Example::of(args.collect())
    };
    Ok(made.into_iter().map(example).collect())
}

fn trusted_answers(
    runner: &Runner,
    program: &Program,
    calls: &[Call],
    case: &Case,
    who: &str,
) -> Result<Vec<Answer>> {
    let is_solution = who == SOLUTION;
    let answer = |(outcome, call): (run::outcome::Outcome, &Call)| -> Result<Answer, Problem> {
        let cure = match outcome.end {
            End::Panicked(_) if is_solution => {
                "; if it should, give the case `panics`, or `grader add` the flag --panics"
            }
            _ => "",
        };
        let how = match outcome.end {
            End::Returned(mut answer) => {
                answer.returned = answer.returned.into_expected(&call.function.returns);
                return Ok(answer);
            }
            End::Panicked(panic) if is_solution && case.allows_panic(&panic.message) => {
                return Ok(Answer {
                    returned: Value::panic(&panic.message),
                    after: Default::default(),
                    files: Default::default(),
                });
            }
            End::Panicked(panic) => format!(
                "panics at {}:{}: {}",
                panic.site.file, panic.site.line, panic.message
            ),
            End::Stopped(stop) => format!("gives no answer ({stop:?})"),
            End::NotRun => "was not run".into(),
        };
        let shown = words::shorten(&words::join(call.args, ", "), 400);
        Err(case.place.problem(
            format!("{who} {how}"),
            format!("the call was {}({shown}){cure}", call.function.name),
        ))
    };
    let outcomes = run::run(program, calls, &runner.builder.store, Signals::CannotSend)?;
    if outcomes.iter().any(|outcome| outcome.answer().is_none()) {
        runner.check_running(Limits::DEFAULT)?;
    }
    Ok(outcomes
        .into_iter()
        .zip(calls)
        .map(answer)
        .collect::<Result<_, _>>()?)
}
