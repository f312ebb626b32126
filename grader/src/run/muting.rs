//! Printing changes no verdict, except on a program's standard output, which is its answer.
//!
//! A call that prints over 256 KiB, or prints a lot and does not finish, is made again in a build
//! whose printing macros do nothing. So are the calls of its group that it kept from running.
//!
//! A student's own program keeps its standard output in that build.

use super::batch::{self, Signals};
use super::call::Call;
use super::outcome::{End, Outcome, Stop};
use crate::build::{Builder, Built, Flavor, Package, Program, Recipe};
use crate::course::FunctionKind;
use anyhow::Result;

/// Less printing than this cannot be what used up a call's time.
const HEAVY_PRINTING_BYTES: u64 = 16 * 1024;

/// Whether the call printed so much that this could be what used up its time.
pub(crate) fn prints_heavily(outcome: &Outcome) -> bool {
    outcome.printed.total_bytes > HEAVY_PRINTING_BYTES
}

/// Makes those of the calls again that printing may have spoilt, and mends their `outcomes`.
pub(super) fn repeat_quietly(
    builder: &Builder,
    recipe: &Recipe,
    program: &Program,
    calls: &[Call],
    signals: Signals,
    outcomes: &mut [Outcome],
) -> Result<()> {
    let spoilt = spoilt_by_printing(calls, outcomes);
    if spoilt.is_empty() || !can_be_muted(recipe) {
        return Ok(());
    }
    let muted = match builder.build(recipe, Flavor::Muted)? {
        Built::Compiled(muted) if muted.misfits.len() == program.misfits.len() => muted,
        // Code that imports a printing macro of its own cannot be muted; it is only not stopped.
        Built::Compiled(_) | Built::Failed(_) => Program {
            flavor: Flavor::Muted,
            ..program.clone()
        },
    };
    let repeated: Vec<Call> = spoilt.iter().map(|&index| calls[index].clone()).collect();
    let quiet_outcomes = batch::run(&muted, &repeated, &builder.store, signals)?;
    for (index, quiet) in spoilt.into_iter().zip(quiet_outcomes) {
        outcomes[index] = combined(std::mem::take(&mut outcomes[index]), quiet);
    }
    Ok(())
}

/// The positions of the calls that drowned in their printing, and of those that were not run after
/// one of them.
fn spoilt_by_printing(calls: &[Call], outcomes: &[Outcome]) -> Vec<usize> {
    let positions = 0..calls.len();
    let drowned = positions
        .clone()
        .filter(|&index| has_drowned(&outcomes[index]));
    let groups: Vec<usize> = drowned.map(|index| calls[index].group).collect();
    let is_spoilt = |&index: &usize| {
        let outcome = &outcomes[index];
        groups.contains(&calls[index].group) && (has_drowned(outcome) || outcome.end == End::NotRun)
    };
    positions.filter(is_spoilt).collect()
}

fn has_drowned(outcome: &Outcome) -> bool {
    let is_unfinished = matches!(
        outcome.end,
        End::Stopped(Stop::Flooded | Stop::OutOfTime { .. } | Stop::Waited)
    );
    is_unfinished && prints_heavily(outcome)
}

/// A program's output is its answer, so only what it prints beside that can be turned off.
fn can_be_muted(recipe: &Recipe) -> bool {
    let prints_aside = |package: &Package| package.sources.mentions(&["eprint", "eprintln", "dbg"]);
    recipe.kind() != FunctionKind::Program || recipe.packages().any(prints_aside)
}

/// The quiet call says how the call ends, and the first one has what it printed.
fn combined(first: Outcome, quiet: Outcome) -> Outcome {
    if first.end == End::NotRun {
        quiet
    } else if matches!(quiet.end, End::Stopped(Stop::OutOfTime { .. })) {
        Outcome {
            end: End::Stopped(Stop::Flooded),
            ..first
        }
    } else {
        Outcome {
            printed: first.printed,
            ..quiet
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUT_OF_TIME: End = End::Stopped(Stop::OutOfTime { memory_mb: None });

    fn outcome(end: End, printed_bytes: u64) -> Outcome {
        let mut outcome = Outcome {
            end,
            ..Outcome::default()
        };
        outcome.printed.total_bytes = printed_bytes;
        outcome
    }

    #[test]
    fn only_an_unfinished_call_that_printed_a_lot_has_drowned() {
        assert!(has_drowned(&outcome(OUT_OF_TIME, HEAVY_PRINTING_BYTES + 1)));
        assert!(!has_drowned(&outcome(OUT_OF_TIME, HEAVY_PRINTING_BYTES)));
        assert!(!has_drowned(&outcome(
            End::Stopped(Stop::OutOfMemory),
            u64::MAX
        )));
    }

    #[test]
    fn the_quiet_call_decides_and_the_first_keeps_its_printing() {
        let ended = combined(
            outcome(OUT_OF_TIME, 7),
            outcome(End::Stopped(Stop::Exited(1)), 0),
        );
        assert_eq!(ended.end, End::Stopped(Stop::Exited(1)));
        assert_eq!(ended.printed.total_bytes, 7);
        let still_stuck = combined(outcome(OUT_OF_TIME, 7), outcome(OUT_OF_TIME, 0));
        assert_eq!(still_stuck.end, End::Stopped(Stop::Flooded));
        let first_run = combined(outcome(End::NotRun, 0), outcome(OUT_OF_TIME, 0));
        assert_eq!(first_run.end, OUT_OF_TIME);
    }
}
