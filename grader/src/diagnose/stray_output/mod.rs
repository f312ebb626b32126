//! Says so when a program's output is right but for what some `println!` adds. Text alone cannot
//! tell that from a loop that turns once too often, so the program is run with its prints labelled.

mod labels;
mod surplus;

use super::{Evidence, Remark, Remarks};
use crate::build::rustc::diagnostic::Location;
use crate::build::{Built, Flavor, ProgramBuild};
use crate::course::Value;
use crate::judge::verdict::{CaseVerdict, Fault, Finding, Subject};
use crate::run::{self, Trial, call_of};
use anyhow::Result;
use surplus::{Output, Stray};

const CURE: &str = "All standard output is compared. To debug, use `eprintln!` or `dbg!`, which \
                    write to standard error.";

/// A visible case whose program has ended by itself.
struct Run<'a> {
    /// Its place in the verdict.
    number: usize,
    trial: &'a Trial<'a>,
    example: usize,
    expected: &'a str,
    actual: &'a str,
    /// Whether it fails only by printing too much.
    prints_more: bool,
}

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let attempt = evidence.attempt;
    let cases = attempt.trials.iter().zip(&attempt.verdict.cases);
    let runs = Vec::from_iter(cases.enumerate().filter_map(Run::of));
    let Some(first) = runs.iter().find(|run| run.prints_more) else {
        return Ok(Remarks::new());
    };
    let part = ProgramBuild::of(&attempt.parts, &first.trial.case.function);
    let (labelled, places) = labels::add_to(&part.recipe);
    let builder = &evidence.runner.builder;
    let Built::Compiled(program) = builder.build(&labelled, Flavor::Plain)? else {
        return Ok(Remarks::new());
    };
    let calls = Vec::from_iter(runs.iter().map(|Run { trial, example, .. }| {
        call_of(
            evidence.exercise,
            trial.case,
            &trial.case.examples[*example],
        )
    }));
    let outcomes = run::run(&program, &calls, &builder.store, run::Signals::MaySend)?;
    let outputs = runs.iter().zip(&outcomes).map(|(run, outcome)| {
        let pieces = labels::pieces(text(&outcome.answer()?.returned)?)?;
        let is_as_before = String::from_iter(pieces.iter().map(|piece| piece.text)) == run.actual;
        let expected = run.expected;
        is_as_before.then_some(Output { pieces, expected })
    });
    // A run that cannot be repeated might have shown that a print is needed.
    let Some(outputs) = outputs.collect::<Option<Vec<_>>>() else {
        return Ok(Remarks::new());
    };
    let mut remarks = Remarks::new();
    for (run, stray) in runs.iter().zip(surplus::strays(&outputs)) {
        let stray = stray.filter(|_| run.prints_more);
        let found = stray.iter().flat_map(|stray| findings(stray, &places));
        remarks.extend(found.map(|finding| (run.number, Remark::Finding(finding))));
    }
    Ok(remarks)
}

impl<'a> Run<'a> {
    fn of((number, (trial, case)): (usize, (&'a Trial<'a>, &'a CaseVerdict))) -> Option<Self> {
        if !case.is_visible() || !trial.case.function.is_program() {
            return None;
        }
        let failure = case.failure();
        let example = failure.map_or(0, |failure| failure.example());
        let actual = text(&trial.outcomes.get(example)?.answer()?.returned)?;
        let expected = match failure {
            Some(_) => text(trial.case.examples[example].returns.as_ref()?)?,
            None => actual,
        };
        let only_output_differs = failure.is_some_and(|failure| match &failure.fault {
            Fault::WrongAnswer(all) => {
                matches!(&all[..], [only] if only.subject == Subject::Result)
            }
            _ => false,
        });
        let mut printed = actual.chars();
        let holds_expected = expected.chars().all(|wanted| printed.any(|c| c == wanted));
        Some(Self {
            number,
            trial,
            example,
            expected,
            actual,
            prints_more: only_output_differs && holds_expected,
        })
    }
}

fn text(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

fn findings(stray: &Stray, places: &[Location]) -> Vec<Finding> {
    let mut findings = Vec::new();
    match stray {
        Stray::OneOfSeveral => findings.push(Finding::saying(
            "Your output is right, but for what one `println!` or `print!` too many adds.",
        )),
        Stray::These(prints) => {
            for place in prints.iter().filter_map(|&print| places.get(print)) {
                let sentence = match findings.is_empty() {
                    true => "Your output is right, but for what this line prints:",
                    false => "And this one:",
                };
                findings.push(Finding::saying(sentence).at(Some(place.clone())));
            }
        }
    }
    findings.push(Finding::saying(CURE));
    findings
}
