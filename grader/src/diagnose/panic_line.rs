//! Finds the student's line for a panic inside a library or an earlier exercise, such as an overflow
//! in `sum`. That takes a build with line tables, so it is done only when it is needed.

use super::evidence::{Evidence, MisbehavingCase};
use super::remark::{Remark, Remarks};
use crate::build::rustc::diagnostic::Location;
use crate::build::{Built, Flavor, Package, ProgramBuild};
use crate::judge::code::panic_location;
use crate::judge::failure::call_into_earlier_exercise;
use crate::judge::suspect::MarkedLine;
use crate::judge::verdict::{CaseStatus, CaseVerdict, Failure, Fault, Finding};
use crate::run::outcome::End;
use crate::run::{Call, Recording};
use anyhow::Result;
use grader_kit::harness::message::Panic;

/// A visible case that has panicked outside the exercise's own code.
struct ForeignPanic<'a> {
    failed: MisbehavingCase<'a>,
    panic: &'a Panic,
}

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    for build in &evidence.attempt.parts {
        remarks.extend(trace_panics(evidence, build)?);
    }
    Ok(remarks)
}

/// Quotes the innermost line of this package that each panic came through. The remarks must have
/// been added, as they give the places.
pub(crate) fn quote_lines(cases: &mut [CaseVerdict], package: &Package) {
    for case in cases {
        if case.status() == CaseStatus::Panicked
            && let Some(failure) = case.failure_mut()
            && !matches!(failure.fault, Fault::Unfinished)
        {
            failure.panic_line = innermost_line(failure, package);
        }
    }
}

fn innermost_line(failure: &Failure, package: &Package) -> Option<MarkedLine> {
    let callers = failure.findings.iter().filter_map(Finding::location);
    let mut places = failure.location.iter().chain(callers);
    let line = places.find_map(|at| MarkedLine::whole(&package.text_file(&at.file)?, at.line))?;
    // The head of a function only stands in for a place that is not known.
    (!begins_a_function(package, &line.location)).then_some(line)
}

fn begins_a_function(package: &Package, at: &Location) -> bool {
    package.source_file(&at.file).is_some_and(|file| {
        let mut functions = file.definitions().functions.iter();
        functions.any(|function| file.tokens().line(function.keyword) == at.line as usize)
    })
}

/// Makes the calls that have panicked in this program again, with backtraces.
fn trace_panics(evidence: &Evidence, build: &ProgramBuild) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    let panics = foreign_panics(evidence, build);
    if panics.is_empty() {
        return Ok(remarks);
    }
    let recipe = &build.recipe;
    let Built::Compiled(program) = evidence.runner.builder.build(recipe, Flavor::Traceable)? else {
        return Ok(remarks);
    };
    let calls: Vec<Call> = panics
        .iter()
        .map(|foreign| foreign.failed.call(evidence.exercise))
        .map(|call| call.recording(Recording::Backtrace))
        .collect();
    if calls
        .iter()
        .any(|call| program.number_of(call.function).is_none())
    {
        return Ok(remarks);
    }

    let packages: Vec<&Package> = recipe.packages().collect();
    let outcomes = evidence.run(&program, &calls)?;
    for (ForeignPanic { failed, panic }, outcome) in panics.into_iter().zip(outcomes) {
        let End::Panicked(Panic { backtrace, .. }) = outcome.end else {
            continue;
        };
        let traced = Panic {
            backtrace,
            ..panic.clone()
        };
        if let Some(line) = panic_location(&traced, &packages) {
            remarks.push(Remark::Location(line).on(failed.position));
        }
        if let Some(caller) = call_into_earlier_exercise(&traced, recipe) {
            remarks.push(Remark::Finding(caller).on(failed.position));
        }
    }
    Ok(remarks)
}

fn foreign_panics<'a>(evidence: &Evidence<'a>, build: &ProgramBuild) -> Vec<ForeignPanic<'a>> {
    let mut panics = Vec::new();
    for failed in evidence.failures() {
        if failed.verdict.is_visible()
            && failed.verdict.status() == CaseStatus::Panicked
            && let End::Panicked(panic) = &failed.outcome().end
            && let own_build =
                ProgramBuild::of(&evidence.attempt.parts, &failed.trial.case.function)
            && std::ptr::eq(own_build, build)
            && panic_location(panic, &[&build.recipe.package]).is_none()
        {
            panics.push(ForeignPanic { failed, panic });
        }
    }
    panics
}
