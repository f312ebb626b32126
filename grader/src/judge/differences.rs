//! Compares an answer with what a case expects.

use super::verdict::{Difference, Discrepancy, Subject};
use crate::course::rust::function::EXIT_CODE_POSITION;
use crate::course::{Case, Example, Expectation, Function, Tolerance, Value};
use crate::run::outcome::Answer;

/// Lists the parts of an answer that fail their expectations: the result, then the `&mut`
/// arguments, then the files.
pub fn differences(case: &Case, example: &Example, answer: &Answer) -> Vec<Difference> {
    let expectations = case.expectations_of(example);
    expectations
        .filter_map(|expectation| unmet(expectation, &case.function, answer))
        .collect()
}

/// Lists the differences of an answer that a rule has rejected. The parts of which no value is
/// expected are among them, as any of those may be what is wrong.
pub(super) fn of_rejected(case: &Case, example: &Example, answer: &Answer) -> Vec<Difference> {
    let mut all = differences(case, example, answer);
    all.extend(open_parts(&case.function, example, answer));
    all.sort_by_key(|difference| match &difference.subject {
        Subject::Result => (0, None),
        Subject::Argument(name) | Subject::After(name) => (1, case.function.param(name)),
        Subject::File(_) => (2, None),
    });
    all
}

/// Says how the answer of a call that has returned fails this expectation, if it does.
fn unmet(expectation: &Expectation, function: &Function, answer: &Answer) -> Option<Difference> {
    let returned = &answer.returned;
    let unequal = |subject, expected, actual: &Value| {
        Some(Difference::unequal(subject, expected, actual.clone()))
    };
    let exactly = |subject, expected: Value, actual: &Value| {
        if actual.matches(&expected, Tolerance::EXACT) {
            return None;
        }
        unequal(subject, expected, actual)
    };
    let parameter = |position: usize| Subject::After(function.params[position].name.clone());
    match expectation {
        Expectation::Returns(expected) if expected.is_met_by(returned) => None,
        Expectation::Returns(expected) => {
            unequal(Subject::Result, expected.value.clone(), returned)
        }
        Expectation::ReturnsAnyError => exactly(Subject::Result, Value::any_err(), returned),
        Expectation::LeavesArgument { position, expected } => {
            let actual = answer.after.get(position)?;
            if expected.is_met_by(actual) {
                return None;
            }
            unequal(parameter(*position), expected.value.clone(), actual)
        }
        Expectation::LeavesFile { name, text } => {
            let subject = Subject::File(name.clone());
            let expected = Value::Text(text.clone());
            match answer.files.get(name) {
                Some(actual) => exactly(subject, expected, &Value::Text(actual.clone())),
                None => Some(Difference {
                    subject,
                    discrepancy: Discrepancy::MissingFile { expected },
                }),
            }
        }
        Expectation::Panics(panic) => {
            unequal(Subject::Result, Value::panic(panic.text()), returned)
        }
        Expectation::Prints(text) => exactly(Subject::Result, Value::Text(text.clone()), returned),
        Expectation::ExitsWith(code) => {
            let actual = answer.after.get(&EXIT_CODE_POSITION)?;
            let expected = Value::Int((*code).into());
            exactly(parameter(EXIT_CODE_POSITION), expected, actual)
        }
        // A rule is code of the course's, so `run::rules` asks it, and its reply is judged apart.
        Expectation::ObeysRule(_) => None,
        // A test that fails does not return.
        Expectation::PassesTest => None,
    }
}

/// Lists the parts of a rejected answer of which the example expects no value.
fn open_parts(function: &Function, example: &Example, answer: &Answer) -> Vec<Difference> {
    let mut parts = Vec::new();
    if !function.returns.is_unit() && example.expected_result().is_none() {
        parts.push((Subject::Result, &answer.returned));
    }
    let expected = example.expected_arguments();
    for (position, actual) in &answer.after {
        if !expected.contains_key(position) {
            let name = function.params[*position].name.clone();
            parts.push((Subject::After(name), actual));
        }
    }
    let rejected = |(subject, actual): (Subject, &Value)| Difference {
        subject,
        discrepancy: Discrepancy::Rejected {
            actual: actual.clone(),
        },
    };
    parts.into_iter().map(rejected).collect()
}

/// Prepares the values for a report, which does not know the function's types.
pub(super) fn for_showing(
    mut all: Vec<Difference>,
    function: &Function,
    blocks: bool,
) -> Vec<Difference> {
    for difference in &mut all {
        let ty = match &difference.subject {
            Subject::After(name) if let Some(position) = function.param(name) => {
                &function.params[position].ty
            }
            Subject::Result | Subject::Argument(_) | Subject::After(_) | Subject::File(_) => {
                &function.returns
            }
        };
        let show = |value: &mut Value| *value = value.for_showing(ty, blocks);
        match &mut difference.discrepancy {
            Discrepancy::Unequal { expected, actual } => {
                show(expected);
                show(actual);
            }
            Discrepancy::Rejected { actual } => show(actual),
            Discrepancy::MissingFile { .. } => {}
        }
    }
    all
}
