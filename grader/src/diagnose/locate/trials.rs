//! Makes the visible calls on edited copies, and says how each ends.

use crate::build::{ProgramBuild, store::Store};
use crate::course::{Case, Example, Exercise, FunctionKind};
use crate::judge::differences::differences;
use crate::run::outcome::{End, Outcome, Stop};
use crate::run::rules::{Question, Reply};
use crate::run::{self, Call, Runner, call_of};
use anyhow::Result;
use grader_kit::harness::steps::{self, OUT_OF_STEPS, UNCOUNTED};
use std::collections::BTreeSet;
use std::time::Duration;

/// For the fewest steps. Only code that is slow between two steps meets it.
const BACKSTOP: Duration = Duration::from_millis(150);
/// The answers of one run must stay within its limit.
const CALLS_IN_A_RUN: usize = 1_000;

/// One example of a visible case.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub case: &'a Case,
    pub example: &'a Example,
    /// How many steps it may take, as the kit counts allowances.
    pub allowance: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Passed,
    /// For a test: at this line.
    Failed(u32),
    /// It may be slow, or endless.
    Unfinished,
}

pub struct Trial {
    pub ending: Ending,
    /// These two come only from code with probes.
    pub steps: i64,
    pub reached: BTreeSet<usize>,
}

pub struct Tester<'a> {
    pub runner: &'a Runner<'a>,
    pub exercise: &'a Exercise,
    pub store: &'a Store,
}

impl Tester<'_> {
    /// One trial for each pair of an edit's number and a sample.
    pub fn run(&self, parts: &[ProgramBuild], pairs: &[(usize, Sample)]) -> Result<Vec<Trial>> {
        let mut outcomes = vec![Outcome::default(); pairs.len()];
        for part in parts {
            let is_its_own = |&at: &usize| part.calling(&pairs[at].1.case.function).is_some();
            let own = Vec::from_iter((0..pairs.len()).filter(is_its_own));
            for (program, batch) in part
                .built
                .compiled()
                .into_iter()
                .flat_map(|it| own.chunks(CALLS_IN_A_RUN).map(move |batch| (it, batch)))
            {
                let calls = Vec::from_iter(batch.iter().map(|&at| self.call(pairs[at])));
                for (&at, outcome) in batch.iter().zip(run::run(
                    program,
                    &calls,
                    self.store,
                    run::Signals::MaySend,
                )?) {
                    outcomes[at] = outcome;
                }
            }
        }
        let trial = |((_, sample), outcome): (&(usize, Sample), &Outcome)| {
            let report = outcome.pictures.last().map_or(&[][..], Vec::as_slice);
            let row = |number: usize| report.get(number).into_iter().flatten();
            Trial {
                ending: ending(sample, &outcome.end),
                steps: row(0).sum(),
                reached: row(1).map(|&statement| statement as usize).collect(),
            }
        };
        let mut trials = Vec::from_iter(pairs.iter().zip(&outcomes).map(trial));

        let (mut questions, mut asked_for) = (Vec::new(), Vec::new());
        for (at, ((_, sample), outcome)) in pairs.iter().zip(&outcomes).enumerate() {
            if let (Ending::Passed, Some(answer)) = (trials[at].ending, outcome.answer()) {
                questions.extend(sample.case.rules.iter().map(|rule| Question {
                    rule,
                    function: &sample.case.function,
                    args: &sample.example.args,
                    answer,
                }));
                asked_for.resize(questions.len(), at);
            }
        }
        for (reply, at) in self
            .runner
            .ask(self.exercise, &questions)?
            .iter()
            .zip(asked_for)
        {
            if !matches!(reply, Reply::Nothing) {
                trials[at].ending = Ending::Failed(0);
            }
        }
        Ok(trials)
    }

    fn call<'c>(&self, (edit, sample): (usize, Sample<'c>)) -> Call<'c> {
        let mut call = call_of(self.exercise, sample.case, sample.example);
        call.group = steps::group(edit, sample.allowance);
        call.limits.time = match sample.allowance {
            // Counting takes time too.
            UNCOUNTED => call.limits.time * 2,
            allowance => BACKSTOP * (1 << (2 * allowance)),
        };
        call
    }
}

/// Before the rules are asked.
fn ending(sample: &Sample, end: &End) -> Ending {
    let Sample { case, example, .. } = sample;
    match end {
        End::Returned(answer) if differences(case, example, answer, false).is_empty() => {
            Ending::Passed
        }
        End::Panicked(panic) if panic.message == OUT_OF_STEPS => Ending::Unfinished,
        End::Panicked(panic)
            if example
                .expected_panic()
                .is_some_and(|it| panic.message.contains(it)) =>
        {
            Ending::Passed
        }
        End::Panicked(panic)
            if case.function.kind == FunctionKind::Test
                && panic.site.file.starts_with("fixtures") =>
        {
            Ending::Failed(panic.site.line)
        }
        End::Stopped(Stop::OutOfTime { .. }) | End::NotRun => Ending::Unfinished,
        _ => Ending::Failed(0),
    }
}
