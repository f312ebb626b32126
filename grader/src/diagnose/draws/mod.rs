//! Finds the first use of the random generator at which a call leaves the solution's.
//!
//! A failing call is made a second time, and its draws are recorded. Only the number of items
//! decides what a shuffle draws, so shuffling positions in place of values is no difference. Other
//! items alone are a difference only if they are comparable.
//!
//! Students know the solution's way from the lesson, so the sentences speak of "the lesson's".

mod departure;
mod mismatch;

use super::evidence::{Blame, Evidence};
use super::reference::{CallKey, GeneratorUse, ReferenceRuns};
use super::remark::{Remark, Remarks};
use crate::build::{Package, ProgramBuild};
use crate::course::Function;
use crate::judge::code::location_within;
use crate::judge::verdict::{CaseStatus, Finding};
use crate::run::Recording;
use crate::run::outcome::Outcome;
use anyhow::Result;
use departure::{CallEnd, first_departure};

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    for failing in &evidence.functions {
        if let Blame::Own(reference) = &failing.blame {
            remarks.extend(in_function(evidence, &failing.function, reference)?);
        }
    }
    Ok(remarks)
}

fn in_function(
    evidence: &Evidence,
    function: &Function,
    reference: &ReferenceRuns,
) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    let build = ProgramBuild::of(&evidence.attempt.parts, function);
    let Some(program) = build.built.compiled() else {
        return Ok(remarks);
    };
    let mut calls = Vec::new();
    let mut lessons = Vec::new();
    for failed in evidence.visible_failures_of(function) {
        // A call that ran into a limit would do so again.
        let ends = [CaseStatus::Wrong, CaseStatus::Panicked].contains(&failed.verdict.status());
        let key = CallKey::of(failed.trial.case, failed.example());
        if ends && let Some(lesson) = reference.draws.get(&key) {
            calls.push(failed.call(evidence.exercise).recording(Recording::Draws));
            lessons.push((failed.position, lesson));
        }
    }
    let packages: Vec<&Package> = evidence.attempt.recipe.packages().collect();
    for ((case, lesson), outcome) in lessons.into_iter().zip(evidence.run(program, &calls)?) {
        if let Some(finding) = compare(&outcome, lesson, &packages) {
            remarks.push(Remark::Finding(finding).on(case));
        }
    }
    Ok(remarks)
}

fn compare(outcome: &Outcome, lesson: &[GeneratorUse], packages: &[&Package]) -> Option<Finding> {
    let yours: Vec<GeneratorUse> = outcome.draws.iter().map(GeneratorUse::of).collect();
    let end = match outcome.answer() {
        Some(_) => CallEnd::Returned,
        None => CallEnd::BrokeOff,
    };
    let departure = first_departure(&yours, lesson, end)?;
    let site = departure
        .about
        .map(|position| &outcome.draws[position].site);
    let line = site.and_then(|site| location_within(&site.file, site.line, packages));
    Some(Finding::saying(departure.sentence).at(line))
}
