//! A failing case's `failure`: what went in, what should have come out, what did, and why.

use crate::build::rustc::diagnostic::Location;
use crate::course::fixtures::case::Files;
use crate::course::values::to_toml::to_json;
use crate::course::values::types::{TextKind, Type};
use crate::course::values::value::Value;
use crate::course::{Function, FunctionKind};
use crate::judge::verdict::{Difference, Failure, Fault, Finding, Subject};
use crate::report::explanation::{Sides, unseen};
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
        let (input, mut differences) = (&failure.input, Vec::new());
        let (is_test, mut sides) = (function.kind == FunctionKind::Test, [None, None]);
        let mut findings = failure.findings.clone();
        if let Fault::Wrong(found) = &failure.fault {
            for difference in found {
                let named = unseen::sentences(difference, Sides::of(difference, is_test));
                findings.extend(named.into_iter().map(Finding::saying));
            }
            match &found[..] {
                [
                    Difference {
                        expected: Some(right),
                        actual: Some(left),
                        ..
                    },
                ] if is_test && right.as_panic().is_none() => {
                    sides = [left, right].map(|side| Some(side.to_string()));
                }
                _ => differences.extend(found.iter().map(|it| DifferenceReport::of(it, function))),
            }
        }
        let [left, right] = sides;
        let mut differences = differences.into_iter();
        let first = differences.next().unwrap_or_default();
        let args = function.inputs().filter_map(|(position, param)| {
            let (name, value) = input.args.get(position)?;
            Some((name.clone(), spell(value, &param.ty)?))
        });
        let was_called = !matches!(failure.fault, Fault::Misfit { .. } | Fault::DoesNotCompile)
            && !failure.breaks_constraint();
        Self {
            input: (was_called && !is_test).then(|| args.collect()),
            test: (is_test && was_called && failure.fault.is_misbehaviour())
                .then(|| input.signature.clone()),
            left,
            right,
            seed: input.seed,
            files: input.files.clone(),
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
            expected: spell(&difference.expected, ty),
            actual: spell(&difference.actual, ty),
        }
    }
}

impl FindingReport {
    fn of(finding: &Finding) -> Self {
        let has_cells = !finding.cells.is_empty();
        let cells = serde_json::value::to_raw_value(&finding.cells).ok();
        Self {
            text: finding.sentence.clone(),
            cells: cells.filter(|_| has_cells),
            subject: finding.subject.clone().filter(|_| has_cells),
            location: finding.location.clone(),
        }
    }
}

fn spell(value: &Option<Value>, ty: &Type) -> Option<Spelled> {
    Some(RawValue::from_string(to_json(value.as_ref()?, ty)).expect("`to_json` writes JSON"))
}
