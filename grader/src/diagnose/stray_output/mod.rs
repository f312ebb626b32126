//! Says so when a program's output is right but for what some `println!` adds.
//!
//! Text alone cannot tell that from a loop that turns once too often, so it is found by experiment.
//! If an output holds the expected text and more, the visible cases are run again in a build where
//! each print [`labels`] what it writes. Prints are named if they are [`surplus`]: the output is
//! right without them, and no visible case needs them.

mod labels;
mod surplus;

use super::evidence::{Evidence, TriedCase};
use super::remark::{Remark, Remarks};
use crate::build::rustc::diagnostic::Location;
use crate::build::{Built, Flavor, ProgramBuild};
use crate::course::{Example, Value};
use crate::judge::verdict::{Fault, Finding, Subject};
use crate::run::outcome::Outcome;
use crate::run::{Call, call_of};
use anyhow::Result;
use surplus::{LabelledOutput, Stray};

const CURE: &str = "All standard output is compared. To debug, use `eprintln!` or `dbg!`, which \
                    write to standard error.";

/// A visible case whose program has ended by itself.
struct FinishedProgram<'a> {
    case: TriedCase<'a>,
    /// The example that fails, or else the first.
    example: &'a Example,
    expected: &'a str,
    actual: &'a str,
}

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    let runs: Vec<FinishedProgram> = evidence.cases().filter_map(FinishedProgram::of).collect();
    let Some(first) = runs.iter().find(|run| run.only_prints_more()) else {
        return Ok(remarks);
    };
    let build = ProgramBuild::of(&evidence.attempt.parts, &first.case.trial.case.function);
    let labelled = labels::add_to(&build.recipe);
    let builder = &evidence.runner.builder;
    let Built::Compiled(program) = builder.build(&labelled.recipe, Flavor::Plain)? else {
        return Ok(remarks);
    };

    let calls: Vec<Call> = runs
        .iter()
        .map(|run| call_of(evidence.exercise, run.case.trial.case, run.example))
        .collect();
    let outcomes = evidence.run(&program, &calls)?;
    let repeated = runs.iter().zip(&outcomes);
    let outputs: Option<Vec<_>> = repeated
        .map(|(run, again)| run.labelled_by(again))
        .collect();
    // A run that cannot be repeated might have shown that a print is needed.
    let Some(outputs) = outputs else {
        return Ok(remarks);
    };
    for (run, stray) in runs.iter().zip(surplus::strays(&outputs)) {
        if let Some(stray) = stray.filter(|_| run.only_prints_more()) {
            let found = findings(&stray, &labelled.prints).into_iter();
            remarks.extend(found.map(|finding| Remark::Finding(finding).on(run.case.position)));
        }
    }
    Ok(remarks)
}

impl<'a> FinishedProgram<'a> {
    fn of(case: TriedCase<'a>) -> Option<Self> {
        if !case.verdict.is_visible() || !case.verdict.is_program() {
            return None;
        }
        let failure = case.verdict.failure();
        let position = failure.map_or(0, |failure| failure.example());
        let actual = standard_output(case.trial.outcomes.get(position)?)?;
        let example = &case.trial.case.examples[position];
        let expected = match failure {
            Some(_) => example.expected_output()?,
            None => actual,
        };
        Some(Self {
            case,
            example,
            expected,
            actual,
        })
    }

    /// Whether the case fails only by its output, and that holds all the expected text in order.
    fn only_prints_more(&self) -> bool {
        let Some(Fault::WrongAnswer(differences)) = self.case.verdict.fault() else {
            return false;
        };
        let mut printed = self.actual.chars();
        let is_printed_next = |wanted| printed.any(|character| character == wanted);
        matches!(&differences[..], [only] if only.subject == Subject::Stdout)
            && self.expected.chars().all(is_printed_next)
    }

    /// The output of the labelled build, if it is the same as before but for its labels.
    fn labelled_by(&self, again: &'a Outcome) -> Option<LabelledOutput<'a>> {
        let pieces = labels::pieces(standard_output(again)?)?;
        let unlabelled: String = pieces.iter().map(|piece| piece.text).collect();
        (unlabelled == self.actual).then_some(LabelledOutput {
            pieces,
            expected: self.expected,
        })
    }
}

fn standard_output(outcome: &Outcome) -> Option<&str> {
    text(&outcome.answer()?.returned)
}

fn text(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

fn findings(stray: &Stray, prints: &[Location]) -> Vec<Finding> {
    let mut findings = Vec::new();
    match stray {
        Stray::OneOfSeveral => findings.push(Finding::saying(
            "Your output is right, but for what one `println!` or `print!` too many adds.",
        )),
        Stray::These(numbers) => {
            for place in numbers.iter().filter_map(|&number| prints.get(number)) {
                let sentence = if findings.is_empty() {
                    "Your output is right, but for what this line prints:"
                } else {
                    "And this one:"
                };
                findings.push(Finding::saying(sentence).at(place.clone()));
            }
        }
    }
    findings.push(Finding::saying(CURE));
    findings
}
