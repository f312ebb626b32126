//! Compares what a call did with what its case expects. The verdict, the search for the faulty
//! line and the recognition of mistakes all ask here, so they agree on which calls are right.

use super::verdict::{Difference, Discrepancy, Subject};
use crate::course::rust::function::EXIT_CODE_POSITION;
use crate::course::{Case, Example, Expectation, Function, Tolerance, Value};
use crate::run::outcome::{Answer, End, is_placeholder};

/// Whether a call that has ended in this way meets all its expectations, apart from the rules.
pub fn is_right(case: &Case, example: &Example, end: &End) -> bool {
    match end {
        End::Returned(answer) => differences(case, example, answer).is_empty(),
        End::Panicked(panic) => is_expected_panic(example, &panic.message),
        End::FailedTest(_) | End::Stopped(_) | End::NotRun => false,
    }
}

/// A `todo!()` is not the panic that anyone expects. Nor is a test's, as one that panics rightly has
/// passed.
pub fn is_expected_panic(example: &Example, message: &str) -> bool {
    let is_met = |expectation: &Expectation| matches!(expectation, Expectation::Panics(wanted) if wanted.is_met_by(message));
    !is_placeholder(message) && example.expectations.iter().any(is_met)
}

/// Lists the parts of an answer that fail their expectations: the result, then the `&mut`
/// arguments, then the files.
pub fn differences(case: &Case, example: &Example, answer: &Answer) -> Vec<Difference> {
    let expectations = case.expectations_of(example);
    expectations
        .filter_map(|expectation| unmet(expectation, case, answer))
        .collect()
}

/// Lists the differences of an answer that a rule has rejected. The parts of which no value is
/// expected are among them, as any of those may be what is wrong.
pub(super) fn of_rejected(case: &Case, example: &Example, answer: &Answer) -> Vec<Difference> {
    let mut all = differences(case, example, answer);
    let mut open = open_parts(&case.function, example, answer);
    // Output that lacks its pattern is listed already.
    open.retain(|part| all.iter().all(|listed| listed.subject != part.subject));
    all.extend(open);
    all.sort_by_key(|difference| match &difference.subject {
        Subject::Result | Subject::Stdout => (0, None),
        subject @ (Subject::Argument(_) | Subject::After(_) | Subject::ExitCode) => {
            (1, subject.position(&case.function))
        }
        Subject::File(_) => (2, None),
    });
    all
}

/// Says how the answer of a call that has returned fails this expectation, if it does.
fn unmet(expectation: &Expectation, case: &Case, answer: &Answer) -> Option<Difference> {
    let function = &case.function;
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
    let in_output = |discrepancy| {
        let subject = Subject::Stdout;
        Some(Difference {
            subject,
            discrepancy,
        })
    };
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
            let subject = Subject::left_by(function, *position);
            unequal(subject, expected.value.clone(), actual)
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
        Expectation::HasStdout(text) => match returned {
            Value::Text(output) if !case.leniency.is_exact() => {
                case.leniency.first_mismatch(text, output)?;
                in_output(Discrepancy::Unlike {
                    expected: Value::Text(text.clone()),
                    actual: returned.clone(),
                    leniency: case.leniency,
                })
            }
            _ => exactly(Subject::Stdout, Value::Text(text.clone()), returned),
        },
        Expectation::StdoutMatches(pattern) => match returned {
            Value::Text(output) if pattern.is_found_in(output) => None,
            _ => in_output(Discrepancy::Unmatched {
                pattern: pattern.0.as_str().into(),
                actual: returned.clone(),
            }),
        },
        Expectation::ExitsWith(code) => {
            let actual = answer.after.get(&EXIT_CODE_POSITION)?;
            let expected = Value::Int((*code).into());
            exactly(Subject::ExitCode, expected, actual)
        }
        // A rule is code of the course's, so `run::rules` asks it, and its reply is judged apart.
        Expectation::ObeysRule(_) => None,
        // A test that fails does not return.
        Expectation::PassesTest { .. } | Expectation::PassesReview(_) => None,
    }
}

/// Lists the parts of a rejected answer of which the example expects no value.
fn open_parts(function: &Function, example: &Example, answer: &Answer) -> Vec<Difference> {
    let mut parts = Vec::new();
    if !function.returns.is_unit() && example.expected_result().is_none() {
        parts.push((Subject::returned_by(function), &answer.returned));
    }
    let expected = example.expected_arguments();
    for (position, actual) in &answer.after {
        if !expected.contains_key(position) {
            parts.push((Subject::left_by(function, *position), actual));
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
        let ty = difference.subject.ty(function);
        let show = |value: &mut Value| *value = value.for_showing(ty, blocks);
        match &mut difference.discrepancy {
            Discrepancy::Unequal { expected, actual } => {
                show(expected);
                show(actual);
            }
            Discrepancy::Rejected { actual } => show(actual),
            Discrepancy::Unlike { .. }
            | Discrepancy::Unmatched { .. }
            | Discrepancy::MissingFile { .. } => {}
        }
    }
    all
}
