//! The examples of generated cases as stored data: for the cache, and for handouts.
//!
//! Every check reads hundreds of them, so they are kept as the bytes that calls are made of.
//! Handouts hold this format: a change to it, or to `codec`, needs a new `VERSION`.

use crate::course::problem::Problems;
use crate::course::{Case, Example, Expectation};
use crate::run::codec::{decode, encode};
use grader_kit::harness::{Reader, Writer};

pub const FILE_NAME: &str = "generated.bin";
const VERSION: u128 = 1;

// One of these numbers says what an example expects as its result.
const NOTHING: u128 = 0;
const VALUE: u128 = 1;
/// The panic or the error that the case names.
const CASES_FAILURE: u128 = 2;

/// Writes the examples of the generated ones among these cases.
pub fn write<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<u8> {
    let cases: Vec<&Case> = cases
        .into_iter()
        .filter(|case| case.generate.is_some())
        .collect();
    let mut out = Writer::default();
    out.number(VERSION);
    out.count(cases.len());
    for case in cases {
        out.text(&case.function.name);
        out.text(&case.name);
        out.blob(&write_examples(case));
    }
    out.bytes
}

fn write_examples(case: &Case) -> Vec<u8> {
    let function = &case.function;
    let out = &mut Writer::default();
    out.count(case.examples.len());
    let failure = case
        .generate
        .as_ref()
        .and_then(|generate| generate.failure.clone());
    let failure = failure.map(Expectation::from);
    for example in &case.examples {
        for (value, param) in example.args.iter().zip(&function.params) {
            encode(value, &param.ty, out);
        }
        if failure
            .as_ref()
            .is_some_and(|failure| example.expectations.contains(failure))
        {
            out.number(CASES_FAILURE);
        } else if let Some(value) = example.expected_result() {
            out.number(VALUE);
            encode(&value, &function.returns, out);
        } else {
            out.number(NOTHING);
        }
        let after = example.expected_arguments();
        out.count(after.len());
        for (&position, value) in &after {
            out.count(position);
            encode(value, &function.params[position].ty, out);
        }
    }
    std::mem::take(&mut out.bytes)
}

/// Gives `None` if the bytes do not fit the case's function.
fn read_examples(case: &Case, bytes: &[u8]) -> Option<Vec<Example>> {
    let function = &case.function;
    let input = &mut Reader::new(bytes);
    let generate = case.generate.as_ref()?;
    let tolerance = generate.tolerance;
    let mut examples = Vec::new();
    for _ in 0..input.count() {
        let args = function.params.iter().map(|param| decode(input, &param.ty));
        let mut example = Example::of(args.collect::<Option<_>>()?);
        example.expectations.extend(match input.number() {
            VALUE => {
                let value = decode(input, &function.returns)?.into_expected(&function.returns);
                Some(Expectation::of_result(function, value, tolerance))
            }
            CASES_FAILURE => Some(generate.failure.clone()?.into()),
            _ => None,
        });
        for _ in 0..input.count() {
            let position = input.number() as usize;
            let value = decode(input, &function.params.get(position)?.ty)?;
            let expectation = Expectation::of_argument(function, position, value, tolerance);
            example.expectations.push(expectation);
        }
        examples.push(example);
    }
    input.is_done().then_some(examples)
}

/// Gives each generated case its examples from `bytes`, the content of the file called `name`.
pub fn read(name: &str, bytes: &[u8], cases: &mut [Case]) -> Result<(), Problems> {
    let input = &mut Reader::new(bytes);
    let is_readable = input.number() == VERSION;
    let stored_cases = if is_readable { input.count() } else { 0 };
    for _ in 0..stored_cases {
        let function = input.text();
        let case_name = input.text();
        let examples = input.blob();
        let is_meant = |case: &&mut Case| {
            case.generate.is_some() && case.name == case_name && case.function.name == function
        };
        if let Some(case) = cases.iter_mut().find(is_meant) {
            case.examples = read_examples(case, examples).unwrap_or_default();
        }
    }
    let mut problems = Problems::default();
    for case in cases.iter().filter(|case| case.examples.is_empty()) {
        let help = "only a course with solutions can generate inputs; get a fresh handout";
        problems.add(
            case.place
                .problem(format!("{name} has no inputs for this case"), help),
        );
    }
    problems.or(())
}
