//! Compares an answer with what a case expects.

use super::verdict::{Difference, Discrepancy, Subject};
use crate::course::{Case, Example, Function, Value};
use crate::run::outcome::Answer;

/// What differs from the expected values. If a rule has `rejected` the answer, the parts that
/// have no expected value are listed too.
pub fn differences(
    case: &Case,
    example: &Example,
    answer: &Answer,
    rejected: bool,
) -> Vec<Difference> {
    let mut differences = Vec::new();
    let mut compare = |subject, expected: Option<&Value>, actual: Option<&Value>| {
        let discrepancy = match (expected, actual) {
            (Some(expected), Some(actual)) if !actual.matches(expected, case.tolerance) => {
                Discrepancy::Unequal {
                    expected: expected.clone(),
                    actual: actual.clone(),
                }
            }
            (Some(expected), None) => Discrepancy::MissingFile {
                expected: expected.clone(),
            },
            (None, Some(actual)) if rejected => Discrepancy::Rejected {
                actual: actual.clone(),
            },
            _ => return,
        };
        differences.push(Difference {
            subject,
            discrepancy,
        });
    };
    if !case.function.returns.is_unit() || example.expected_panic().is_some() {
        let expected = example.returns.as_ref();
        compare(Subject::Result, expected, Some(&answer.returned));
    }
    for (position, actual) in &answer.after {
        let subject = Subject::After(case.function.params[*position].name.clone());
        compare(subject, example.after.get(position), Some(actual));
    }
    for (name, expected) in &case.files_after {
        let expected = Value::Text(expected.clone());
        let actual = answer.files.get(name).cloned().map(Value::Text);
        compare(
            Subject::File(name.clone()),
            Some(&expected),
            actual.as_ref(),
        );
    }
    differences
}

pub fn for_showing(mut all: Vec<Difference>, function: &Function, blocks: bool) -> Vec<Difference> {
    for difference in &mut all {
        let ty = match &difference.subject {
            Subject::After(name) if let Some(at) = function.param(name) => &function.params[at].ty,
            _ => &function.returns,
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
