//! Makes the examples of generated cases: inputs from a generator, answers from the solution.
//!
//! The inputs follow from the course's seed, the case's seed, and the names of the function and the
//! case. So every machine makes the same, and a new case changes no other.

use super::staleness::Setup;
use super::work::Work;
use crate::build::Program;
use crate::course::fixtures::case::Generate;
use crate::course::problem::Problem;
use crate::course::{
    Case, Course, Example, Exercise, Expectation, ExpectedFailure, Function, FunctionKind, Limits,
    Tolerance, Value,
};
use crate::run::outcome::{Answer, End};
use crate::run::{self, Call, Runner, Signals, call_of};
use crate::support::digest::Digest;
use crate::support::words;
use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use std::fmt;

/// Seeds for the student's function stay below this, so that they are easy to type into `try`.
const SHORT_SEEDS: u32 = 100_000;
const MAX_SHOWN_ARGUMENT_CHARS: usize = 400;

/// Code of the course's own, in which any failure is the course's fault.
#[derive(Clone, Copy, PartialEq)]
enum TrustedCode {
    Solution,
    Generator,
}

/// Makes a digest that changes whenever the examples of these cases could. Other edits of the
/// fixtures leave it as it is.
pub(super) fn key(
    course: &Course,
    setup: &Setup,
    exercise: &Exercise,
    cases: &[Case],
) -> Result<Digest> {
    let solution = Work::Solution.recipe(course, exercise)?;
    let functions = solution.functions.iter();
    let drivers = functions.filter(|function| function.kind == FunctionKind::Driver);
    let driver_files = Vec::from_iter(drivers.map(|driver| &driver.place.file.text));
    let code = (
        &solution.package,
        &solution.prerequisites,
        driver_files,
        course.generators.sources()?,
    );
    let requests = Vec::from_iter(cases.iter().filter_map(digest_of_request));
    Ok(Digest::of((
        code,
        requests,
        &setup.toolchain,
        &setup.grader,
        setup.generator_seed,
    )))
}

/// Makes a digest of all that a generated case says about its examples.
fn digest_of_request(case: &Case) -> Option<Digest> {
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
    let of_case = (
        &case.name,
        &case.function.name,
        case.has_rules(),
        &case.files,
    );
    Some(Digest::of((
        of_case, generator, with, fixed, count, seed, failure,
    )))
}

/// Gives each generated one among these cases of the exercise its examples, the smallest first.
pub(super) fn fill(
    runner: &Runner,
    seed: u64,
    exercise: &Exercise,
    cases: &mut [Case],
) -> Result<()> {
    for case in cases {
        let Some(generate) = &case.generate else {
            continue;
        };
        let mut examples = inputs(runner, seed, exercise, case, generate)?;
        examples.sort_by_cached_key(|example| (example.size(), example.args.clone()));
        examples.dedup();
        // Where rules judge, the solution's answer is only one of the right ones.
        if !case.has_rules() {
            let answers = solutions_answers(runner, exercise, case, &examples)?;
            for (example, answer) in examples.iter_mut().zip(answers) {
                example.expectations = expectations_from(answer, &case.function, generate);
            }
        }
        case.examples = examples;
    }
    Ok(())
}

/// Finds the generated cases that come out differently when they are generated again.
pub(crate) fn unrepeatable_cases<'e>(
    runner: &Runner,
    seed: u64,
    exercise: &'e Exercise,
) -> Result<Vec<&'e Case>> {
    let mut again = exercise.cases.clone();
    fill(runner, seed, exercise, &mut again)?;
    let both = exercise.cases.iter().zip(again);
    let changed =
        both.filter(|(case, again)| case.generate.is_some() && case.examples != again.examples);
    Ok(changed.map(|(case, _)| case).collect())
}

/// Asks the solution for its answers to these examples of `case`, as a case would expect them.
pub(crate) fn solutions_answers(
    runner: &Runner,
    exercise: &Exercise,
    case: &Case,
    examples: &[Example],
) -> Result<Vec<Answer>> {
    let recipe = Work::Solution.recipe(runner.course, exercise)?;
    let solution = runner
        .builder
        .build_trusted(&recipe.part_for(&case.function))?;
    let calls = Vec::from_iter(
        examples
            .iter()
            .map(|example| call_of(exercise, case, example)),
    );
    TrustedCode::Solution.answers(runner, &solution, &calls, case)
}

/// Says what a generated case expects of a call to which the solution gives this answer.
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
    let of_argument =
        |(position, value)| Expectation::of_argument(function, position, value, tolerance);
    result
        .into_iter()
        .chain(after.into_iter().map(of_argument))
        .collect()
}

/// Makes the case's calls, of which nothing is expected yet.
fn inputs(
    runner: &Runner,
    seed: u64,
    exercise: &Exercise,
    case: &Case,
    generate: &Generate,
) -> Result<Vec<Example>> {
    let origin = format!(
        "{seed} {} {} {}",
        generate.seed, case.function.name, case.name
    );
    let mut seeds = Xoshiro256PlusPlus::seed_from_u64(Digest::of_bytes(origin).as_u64());
    let generated: Vec<Value> = match &generate.generator {
        Some(generator) => {
            let mut or_seed = |given: &Option<Value>| {
                given
                    .clone()
                    .unwrap_or_else(|| Value::Int(seeds.next_u32().into()))
            };
            let arguments: Vec<Vec<Value>> = (0..generate.count)
                .map(|_| generate.with.iter().map(&mut or_seed).collect())
                .collect();
            let calls = Vec::from_iter(
                arguments
                    .iter()
                    .map(|args| Call::new(generator, args, Limits::GENEROUS)),
            );
            let program =
                runner.support_program(&runner.course.generators, [&*generator.name], exercise)?;
            let answers = TrustedCode::Generator.answers(runner, &program, &calls, case)?;
            answers.into_iter().map(|answer| answer.returned).collect()
        }
        None => vec![Value::Tuple(Vec::new()); generate.count],
    };
    let example = |value| Example::of(arguments_from(value, &case.function, generate, &mut seeds));
    Ok(generated.into_iter().map(example).collect())
}

/// Puts one call's arguments together from the fixed ones, a seed, and what the generator gave.
/// That is the argument itself if one is open, and otherwise a tuple of them.
fn arguments_from(
    generated: Value,
    function: &Function,
    generate: &Generate,
    seeds: &mut impl Rng,
) -> Vec<Value> {
    let open_inputs = function
        .inputs()
        .filter(|(position, _)| generate.fixed[*position].is_none());
    let mut generated = match generated {
        Value::Tuple(several) if open_inputs.count() != 1 => several.into_iter(),
        one => vec![one].into_iter(),
    };
    let params = function.params.iter().zip(&generate.fixed);
    let arguments = params.filter_map(|(param, fixed)| match fixed {
        Some(value) => Some(value.clone()),
        None if param.is_rng() => Some(Value::Int((seeds.next_u32() % SHORT_SEEDS).into())),
        None => generated.next(),
    });
    arguments.collect()
}

impl TrustedCode {
    /// Makes these calls for `case`. If one gets no answer, the machine or the course is at fault.
    fn answers(
        self,
        runner: &Runner,
        program: &Program,
        calls: &[Call],
        case: &Case,
    ) -> Result<Vec<Answer>> {
        let outcomes = run::run(program, calls, &runner.builder.store, Signals::CannotSend)?;
        if outcomes.iter().any(|outcome| outcome.answer().is_none()) {
            runner.check_running(Limits::DEFAULT)?;
        }
        let ended = outcomes.into_iter().zip(calls);
        ended
            .map(|(outcome, call)| Ok(self.answer(outcome.end, call, case)?))
            .collect()
    }

    fn answer(self, end: End, call: &Call, case: &Case) -> Result<Answer, Problem> {
        let cure = if self == Self::Solution && matches!(end, End::Panicked(_)) {
            "; if it should, give the case `panics`, or `grader add` the flag --panics"
        } else {
            ""
        };
        let how = match end {
            End::Returned(answer) => {
                return Ok(Answer {
                    returned: answer.returned.into_expected(&call.function.returns),
                    ..answer
                });
            }
            End::Panicked(panic) if self == Self::Solution && case.allows_panic(&panic.message) => {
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
            End::FailedTest(ending) => format!("fails ({ending:?})"),
            End::NotRun => "was not run".into(),
        };
        let shown = words::shorten(&words::join(call.args, ", "), MAX_SHOWN_ARGUMENT_CHARS);
        Err(case.place.problem(
            format!("{self} {how}"),
            format!("the call was {}({shown}){cure}", call.function.name),
        ))
    }
}

impl fmt::Display for TrustedCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Solution => "the solution",
            Self::Generator => "the generator",
        })
    }
}
