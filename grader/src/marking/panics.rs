//! Finds the student's line for panics inside a library or an earlier exercise, such as an
//! overflow in `sum`. That takes a build with line tables, so it is done only when needed.

use super::Marker;
use super::trials::call_of;
use crate::build::{Flavor, Recipe};
use crate::course::exercise::Exercise;
use crate::judge::{Trial, code};
use crate::run::outcome::End;
use crate::run::{self, Call, Recording};
use anyhow::Result;

impl Marker<'_> {
    /// Gives a backtrace to the first panic of each visible case, if it needs one.
    pub(super) fn trace_panics(
        &self,
        exercise: &Exercise,
        recipe: &Recipe,
        trials: &mut [Trial],
    ) -> Result<()> {
        let (mut calls, mut panics) = (Vec::new(), Vec::new());
        for Trial { case, outcomes } in trials.iter_mut().filter(|trial| !trial.case.hidden) {
            for (outcome, example) in outcomes.iter_mut().zip(&case.examples) {
                if let End::Panicked(panic) = &mut outcome.end {
                    if code::panic_location(panic, &[&recipe.package]).is_none() {
                        calls
                            .push(call_of(exercise, case, example).recording(Recording::Backtrace));
                        panics.push(panic);
                    }
                    break;
                }
            }
        }
        if calls.is_empty() {
            return Ok(());
        }
        let Ok(program) = self.builder.build(recipe, Flavor::Traceable)? else {
            return Ok(());
        };
        let is_offered = |call: &Call| program.number_of(call.function).is_some();
        if calls.iter().all(is_offered) {
            let outcomes = run::run(&program, &calls, &self.builder.store)?;
            for (panic, outcome) in panics.into_iter().zip(outcomes) {
                if let End::Panicked(traced) = outcome.end {
                    panic.backtrace = traced.backtrace;
                }
            }
        }
        Ok(())
    }
}
