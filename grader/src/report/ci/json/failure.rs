//! A failing case's `failure`: what went in, what should have come out, what did, and why.

use crate::build::rustc::diagnostic::Location;
use crate::course::Function;
use crate::course::fixtures::case::Files;
use crate::course::rust::program;
use crate::course::values::to_toml::to_json;
use crate::course::values::types::Type;
use crate::course::values::value::Value;
use crate::judge::verdict::{
    CaseVerdict, Difference, Failure, Finding, Invocation, Pointer, Subject,
};
use crate::report::explanation::unseen;
use crate::report::wording::{FaultAccount, Sides, lenient_output};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// A value as fixtures spell it. It is kept as text so that a grid stays on one line.
type Spelled = Box<RawValue>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FailureReport {
    /// The arguments, by their names. There are none if the function could not be called.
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
    /// This field and the next two hold the first difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<SubjectReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Spelled>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<Spelled>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_differences: Vec<DifferenceReport>,
    findings: Vec<FindingReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct DifferenceReport {
    /// There is none for the function's result.
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<SubjectReport>,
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
    subject: Option<SubjectReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Location>,
}

/// A part of a call. A program's result is its output, and it leaves its exit code in an argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SubjectReport {
    Argument(String),
    Result,
    After(String),
    File(String),
}

impl FailureReport {
    pub fn of(case: &CaseVerdict, failure: &Failure, function: &Function) -> Self {
        let mut report = Self {
            findings: failure.findings.iter().map(FindingReport::of).collect(),
            ..Self::default()
        };
        report.add_input(failure, function);
        if let Some(compared) = FaultAccount::of(case, failure).compared_values() {
            for difference in compared.differences.iter() {
                let unseen = unseen::sentences(difference, compared.sides).into_iter();
                for sentence in unseen.chain(lenient_output::sentence(&difference.discrepancy)) {
                    let finding = Finding::saying(sentence);
                    report.findings.push(FindingReport::of(&finding));
                }
            }
            match compared.sides {
                Sides::Answers => report.add_answers(&compared.differences, function),
                Sides::Assertion => report.add_assertion(&compared.differences),
            }
        }
        report
    }

    fn add_input(&mut self, failure: &Failure, function: &Function) {
        let Some(input) = &failure.input else {
            return;
        };
        self.files = input.files.clone();
        match &input.invocation {
            Invocation::Function { seed, .. } => {
                self.input = Some(spell_inputs(input.invocation.values(), function));
                self.seed = *seed;
            }
            Invocation::Program { args, stdin } => {
                let args = Value::List(args.iter().cloned().map(Value::Text).collect());
                let stdin = Value::Text(stdin.clone());
                let inputs = [(program::ARGS, &args), (program::STDIN, &stdin)];
                self.input = Some(spell_inputs(inputs.into_iter(), function));
            }
            Invocation::Test { source } => {
                self.test = failure.fault.is_misbehaviour().then(|| source.clone());
            }
        }
    }

    fn add_answers(&mut self, differences: &[Difference], function: &Function) {
        let mut reports = differences
            .iter()
            .map(|difference| DifferenceReport::of(difference, function));
        if let Some(first) = reports.next() {
            self.subject = first.subject;
            self.expected = first.expected;
            self.actual = first.actual;
        }
        self.other_differences = reports.collect();
    }

    /// The types of an assertion's sides are not known, so they are given as Rust prints them.
    fn add_assertion(&mut self, differences: &[Difference]) {
        if let Some(sides) = differences.first() {
            self.left = sides.actual().map(Value::to_string);
            self.right = sides.expected().map(Value::to_string);
        }
    }
}

impl DifferenceReport {
    fn of(difference: &Difference, function: &Function) -> Self {
        let ty = difference.subject.ty(function);
        let subject = SubjectReport::of(&difference.subject);
        Self {
            subject: (subject != SubjectReport::Result).then_some(subject),
            expected: difference.expected().map(|value| spell(value, ty)),
            actual: difference.actual().map(|value| spell(value, ty)),
        }
    }
}

impl SubjectReport {
    fn of(subject: &Subject) -> Self {
        match subject {
            Subject::Argument(name) => Self::Argument(name.clone()),
            Subject::Result | Subject::Stdout => Self::Result,
            Subject::After(name) => Self::After(name.clone()),
            Subject::ExitCode => Self::After(program::EXIT_CODE.into()),
            Subject::File(name) => Self::File(name.clone()),
        }
    }
}

impl FindingReport {
    fn of(finding: &Finding) -> Self {
        let mut report = Self {
            text: finding.sentence.clone(),
            cells: None,
            subject: None,
            location: None,
        };
        match &finding.points_at {
            Some(Pointer::Cells { grid, cells }) => {
                report.cells = serde_json::value::to_raw_value(cells).ok();
                report.subject = grid.as_ref().map(SubjectReport::of);
            }
            Some(Pointer::Line(location)) => report.location = Some(location.clone()),
            None => {}
        }
        report
    }
}

/// A name can repeat, as `_` does, so values and parameters are paired by their positions.
fn spell_inputs<'v>(
    inputs: impl Iterator<Item = (&'v str, &'v Value)>,
    function: &Function,
) -> BTreeMap<String, Spelled> {
    inputs
        .zip(function.inputs())
        .map(|((name, value), (_, param))| (name.into(), spell(value, &param.ty)))
        .collect()
}

fn spell(value: &Value, ty: &Type) -> Spelled {
    RawValue::from_string(to_json(value, ty)).expect("`to_json` writes JSON")
}
