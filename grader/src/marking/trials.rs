//! Runs an exercise's cases on one build of someone's code.

use super::Marker;
use crate::build::{Built, Flavor, Package, Program, Recipe};
use crate::course::case::{Case, Example};
use crate::course::exercise::Exercise;
use crate::judge::Trial;
use crate::run::outcome::{End, Outcome, Stop};
use crate::run::{self, Call, Signals};
use crate::support::parallel;
use anyhow::Result;

/// Less printing than this cannot be what used up a call's time.
const HEAVY_PRINTING_BYTES: u64 = 16 * 1024;

pub fn call_of<'a>(exercise: &Exercise, case: &'a Case, example: &'a Example) -> Call<'a> {
    let group = exercise.group_of(case);
    Call {
        files: &case.files,
        wanted_files: case.files_after.keys().map(String::as_str).collect(),
        group,
        ..Call::new(&case.function, &example.args, exercise.groups[group].limits)
    }
}

impl Marker<'_> {
    /// One trial for each case, in the same order.
    pub fn run_cases<'a>(
        &self,
        exercise: &Exercise,
        recipe: &Recipe,
        built: &Built,
        cases: &[&'a Case],
    ) -> Result<Vec<Trial<'a>>> {
        let mut trials: Vec<Trial> = cases
            .iter()
            .map(|&case| Trial {
                case,
                outcomes: Vec::new(),
            })
            .collect();
        let Ok(program) = built else {
            return Ok(trials);
        };
        // In one process, a `static` could carry a hidden input into a visible case's output.
        let runs_with = |case: &Case, hidden| {
            case.hidden == hidden && program.number_of(&case.function).is_some()
        };
        let run = |&hidden: &bool| {
            let chosen = cases.iter().filter(|case| runs_with(case, hidden));
            let calls = chosen.flat_map(|case| {
                case.examples
                    .iter()
                    .map(move |example| call_of(exercise, case, example))
            });
            self.run_calls(recipe, program, &calls.collect::<Vec<_>>())
        };
        let kinds = [false, true];
        for (hidden, outcomes) in kinds.into_iter().zip(parallel::map(&kinds, run)) {
            let mut outcomes = outcomes?.into_iter();
            for trial in trials
                .iter_mut()
                .filter(|trial| runs_with(trial.case, hidden))
            {
                trial.outcomes = outcomes.by_ref().take(trial.case.examples.len()).collect();
            }
        }
        Ok(trials)
    }

    /// Printing must not change a verdict, so a call that prints a lot and does not finish gets
    /// another chance with printing turned off.
    pub fn run_calls(
        &self,
        recipe: &Recipe,
        program: &Program,
        calls: &[Call],
    ) -> Result<Vec<Outcome>> {
        let signals = match recipe.packages().any(Package::can_send_signals) {
            true => Signals::MaySend,
            false => Signals::CannotSend,
        };
        let run = |program, calls| run::run_with(program, calls, &self.builder.store, signals);
        let mut outcomes = run(program, calls)?;
        let drowned = |outcome: &Outcome| {
            matches!(
                outcome.end,
                End::Stopped(Stop::Flooded | Stop::OutOfTime { .. } | Stop::Waited)
            ) && outcome.printed.total_bytes > HEAVY_PRINTING_BYTES
        };
        let groups: Vec<usize> = (0..calls.len())
            .filter(|&i| drowned(&outcomes[i]))
            .map(|i| calls[i].group)
            .collect();
        if groups.is_empty() {
            return Ok(outcomes);
        }
        let unfinished = |&i: &usize| {
            groups.contains(&calls[i].group)
                && (drowned(&outcomes[i]) || outcomes[i].end == End::NotRun)
        };
        let again: Vec<usize> = (0..calls.len()).filter(unfinished).collect();
        let repeated: Vec<Call> = again.iter().map(|&i| calls[i].clone()).collect();
        // Code that imports a printing macro of its own cannot be muted; it is only not stopped.
        let muted = match self.builder.build(recipe, Flavor::Muted)? {
            Ok(muted) if muted.misfits.len() == program.misfits.len() => muted,
            _ => Program {
                flavor: Flavor::Muted,
                ..program.clone()
            },
        };
        for (i, quiet) in again.into_iter().zip(run(&muted, &repeated)?) {
            let first = &mut outcomes[i];
            let still_stuck = matches!(quiet.end, End::Stopped(Stop::OutOfTime { .. }));
            match first.end {
                End::NotRun => *first = quiet,
                _ if still_stuck => first.end = End::Stopped(Stop::Flooded),
                _ => {
                    *first = Outcome {
                        printed: std::mem::take(&mut first.printed),
                        ..quiet
                    }
                }
            }
        }
        Ok(outcomes)
    }
}
