//! Finds the student's line for panics inside a library or an earlier exercise, such as an
//! overflow in `sum`. That takes a build with line tables, so it is done only when needed.

use super::{Evidence, Remark, Remarks};
use crate::build::{Built, Flavor, Package, ProgramBuild};
use crate::course::TextFile;
use crate::judge::code::panic_location;
use crate::judge::failure::call_into_earlier_exercise;
use crate::judge::suspect::MarkedLine;
use crate::judge::verdict::{CaseStatus, CaseVerdict, Fault};
use crate::run::outcome::End;
use crate::run::{self, Recording};
use anyhow::Result;
use grader_kit::harness::message::Panic;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let found = evidence
        .attempt
        .parts
        .iter()
        .map(|part| in_part(evidence, part));
    Ok(found.collect::<Result<Vec<_>>>()?.concat())
}

/// Once the places are known: quotes the innermost line of this package that each panic came through.
pub(crate) fn quote_lines(cases: &mut [CaseVerdict], package: &Package) {
    let panicked = cases
        .iter_mut()
        .filter(|it| it.status() == CaseStatus::Panicked);
    for failure in panicked
        .filter_map(|it| it.failure_mut())
        .filter(|it| !matches!(it.fault, Fault::Unfinished))
    {
        let callers = failure.findings.iter().flat_map(|it| it.location());
        let line = failure.location.iter().chain(callers).find_map(|at| {
            let name = at.file.strip_prefix(&format!("{}/", package.folder))?;
            let (path, text) = (at.file.clone(), package.sources.text(name)?);
            MarkedLine::whole(&TextFile { path, text }, at.line)
        });
        // A function's head stands in for a place that is not known.
        failure.panic_line = line.filter(|line| !line.text.contains("fn "));
    }
}

fn in_part(evidence: &Evidence, part: &ProgramBuild) -> Result<Remarks> {
    let (builder, recipe) = (&evidence.runner.builder, &part.recipe);
    let (mut calls, mut panics) = (Vec::new(), Vec::new());
    for failed in evidence
        .failures()
        .filter(|failed| failed.case.is_visible())
    {
        if let End::Panicked(panic) = &failed.trial.outcomes[failed.failure.example()].end
            && failed.case.status() == CaseStatus::Panicked
            && std::ptr::eq(
                ProgramBuild::of(&evidence.attempt.parts, &failed.trial.case.function),
                part,
            )
            && panic_location(panic, &[&recipe.package]).is_none()
        {
            calls.push(
                failed
                    .call(evidence.exercise)
                    .recording(Recording::Backtrace),
            );
            panics.push((failed.number, panic));
        }
    }
    let mut remarks = Remarks::new();
    if !calls.is_empty()
        && let Built::Compiled(program) = builder.build(recipe, Flavor::Traceable)?
        && (calls.iter()).all(|call| program.number_of(call.function).is_some())
    {
        let outcomes = run::run(&program, &calls, &builder.store, run::Signals::MaySend)?;
        for ((number, panic), outcome) in panics.into_iter().zip(outcomes) {
            let End::Panicked(Panic { backtrace, .. }) = outcome.end else {
                continue;
            };
            let traced = Panic {
                backtrace,
                ..panic.clone()
            };
            let line = panic_location(&traced, &Vec::from_iter(recipe.packages()));
            remarks.extend(line.map(|line| (number, Remark::Location(line))));
            let caller = call_into_earlier_exercise(&traced, recipe);
            remarks.extend(caller.map(|caller| (number, Remark::Finding(caller))));
        }
    }
    Ok(remarks)
}
