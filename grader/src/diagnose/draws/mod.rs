//! Finds the first use of the generator at which a run leaves the solution's.
//!
//! Only the number of items decides what a shuffle draws. Right code may shuffle positions where
//! the solution shuffles values, so other items alone are a difference only if they are comparable.

mod departure;
mod mismatch;

pub use departure::first_difference;

use super::reference::{CallKey, GeneratorUse};
use super::{Evidence, Remark, Remarks};
use crate::build::{Built, ProgramBuild};
use crate::judge::code::location_within;
use crate::judge::verdict::{CaseStatus, Finding};
use crate::run::{self, Recording};
use anyhow::Result;

/// Makes failing calls again, and records how they use the generator.
pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let packages: Vec<_> = evidence.attempt.recipe.packages().collect();
    let mut remarks = Remarks::new();
    for failing in &evidence.functions {
        let Built::Compiled(program) =
            &ProgramBuild::of(&evidence.attempt.parts, &failing.function).built
        else {
            continue;
        };
        let (mut calls, mut lessons) = (Vec::new(), Vec::new());
        for failed in evidence
            .failures_of(failing)
            .filter(|it| it.case.is_visible())
        {
            let key = CallKey::of(failed.trial.case, failed.example());
            // A call that ran into a limit would do so again.
            if matches!(
                failed.case.status(),
                CaseStatus::Wrong | CaseStatus::Panicked
            ) && let Some(lesson) = failing.reference.draws.get(&key)
            {
                calls.push(failed.call(evidence.exercise).recording(Recording::Draws));
                lessons.push((failed.number, lesson));
            }
        }
        let outcomes = run::run(
            program,
            &calls,
            &evidence.runner.builder.store,
            run::Signals::MaySend,
        )?;
        for ((number, lesson), outcome) in lessons.into_iter().zip(outcomes) {
            let yours: Vec<GeneratorUse> = outcome.draws.iter().map(GeneratorUse::of).collect();
            if let Some(departure) = first_difference(&yours, lesson, outcome.answer().is_some()) {
                let site = departure.step.map(|step| &outcome.draws[step].site);
                let finding = Finding::saying(departure.sentence)
                    .at(site.and_then(|at| location_within(&at.file, at.line, &packages)));
                remarks.push((number, Remark::Finding(finding)));
            }
        }
    }
    Ok(remarks)
}
