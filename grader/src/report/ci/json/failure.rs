//! A failing case's `failure`: what went in, what should have come out, what did, and why.

use crate::build::rustc::diagnostic::Location;
use crate::course::Function;
use crate::course::fixtures::case::Files;
use crate::course::rust::program;
use crate::course::values::to_toml::to_json;
use crate::course::values::types::{TextKind, Type};
use crate::course::values::value::Value;
use crate::judge::verdict::{
    Difference, Failure, Fault, Finding, Invocation, Pointer, Subject, TestFailure,
};
use crate::report::explanation::{self, Sides, unseen};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// A value as fixtures spell it. It is kept as text so that a grid stays on one line.
type Spelled = Box<RawValue>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FailureReport {
    /// By parameter name. There is none if the function could not be called.
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<BTreeMap<String, Spelled>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u32>,
    #[serde(default, skip_serializing_if = "Files::is_empty")]
    files: Files,
    /// The source of a `#[test]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<String>,
    /// The two sides of its `assert_eq!`, as Rust prints them.
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    right: Option<String>,
    /// This and the next two are of the first difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<Subject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Spelled>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<Spelled>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_differences: Vec<DifferenceReport>,
    findings: Vec<FindingReport>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct DifferenceReport {
    /// There is none for the function's result.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<Subject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Spelled>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<Spelled>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FindingReport {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Spelled>,
    /// The grid that the cells are in.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<Subject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Location>,
}

impl FailureReport {
    pub fn of(failure: &Failure, function: &Function) -> Self {
        let mut findings = failure.findings.clone();
        let compared = explanation::compared(&failure.fault);
        for difference in &compared {
            let named = unseen::sentences(difference, Sides::of(&failure.fault));
            findings.extend(named.into_iter().map(Finding::saying));
        }
        let sides = match &failure.fault {
            Fault::FailedTest(TestFailure::UnequalSides { left, right }) => Some((left, right)),
            _ => None,
        };
        let mut differences = compared
            .iter()
            .filter(|_| sides.is_none())
            .map(|difference| DifferenceReport::of(difference, function));
        let first = differences.next().unwrap_or_default();
        let invocation = failure.invocation();
        Self {
            input: invocation.and_then(|invocation| inputs(invocation, function)),
            test: match invocation {
                Some(Invocation::Test { source }) if failure.fault.is_misbehaviour() => {
                    Some(source.clone())
                }
                _ => None,
            },
            left: sides.map(|(left, _)| left.to_string()),
            right: sides.map(|(_, right)| right.to_string()),
            seed: match invocation {
                Some(Invocation::Function { seed, .. }) => *seed,
                _ => None,
            },
            files: failure
                .input
                .as_ref()
                .map(|input| input.files.clone())
                .unwrap_or_default(),
            subject: first.subject,
            expected: first.expected,
            actual: first.actual,
            other_differences: differences.collect(),
            findings: findings.iter().map(FindingReport::of).collect(),
        }
    }
}

impl DifferenceReport {
    fn of(difference: &Difference, function: &Function) -> Self {
        let ty = match &difference.subject {
            Subject::File(_) => &Type::Text(TextKind::String),
            Subject::After(name) if let Some(at) = function.param(name) => &function.params[at].ty,
            _ => &function.returns,
        };
        Self {
            subject: Some(difference.subject.clone()).filter(|it| *it != Subject::Result),
            expected: difference.expected().map(|value| spell(value, ty)),
            actual: difference.actual().map(|value| spell(value, ty)),
        }
    }
}

impl FindingReport {
    fn of(finding: &Finding) -> Self {
        let (cells, subject) = match &finding.points_at {
            Some(Pointer::Cells { grid, cells }) => {
                (serde_json::value::to_raw_value(cells).ok(), grid.clone())
            }
            _ => (None, None),
        };
        Self {
            text: finding.sentence.clone(),
            cells,
            subject,
            location: finding.location().cloned(),
        }
    }
}

/// What went into a function or a program, by name. A test takes nothing.
fn inputs(invocation: &Invocation, function: &Function) -> Option<BTreeMap<String, Spelled>> {
    let values = match invocation {
        Invocation::Test { .. } => return None,
        Invocation::Function { .. } => invocation
            .values()
            .map(|(name, value)| (name, value.clone()))
            .collect(),
        Invocation::Program { args, stdin } => vec![
            (
                program::ARGS,
                Value::List(args.iter().cloned().map(Value::Text).collect()),
            ),
            (program::STDIN, Value::Text(stdin.clone())),
        ],
    };
    // A name can repeat, as `_` does, so values and parameters are paired by position.
    let spelled = values.iter().zip(function.inputs());
    Some(
        spelled
            .map(|((name, value), (_, param))| (name.to_string(), spell(value, &param.ty)))
            .collect(),
    )
}

fn spell(value: &Value, ty: &Type) -> Spelled {
    RawValue::from_string(to_json(value, ty)).expect("`to_json` writes JSON")
}
