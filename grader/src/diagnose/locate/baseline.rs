//! What the code does before any edit: which calls fail, and what they run.

use super::rewriting::Rewriter;
use super::trials::{Ending, Sample, Tester, Trial};
use super::{Limit, Target};
use crate::build::{DisposableBuilder, Speed};
use crate::course::{Callee, Function};
use crate::judge::verdict::CaseStatus;
use anyhow::Result;
use grader_kit::harness::steps;
use std::ops::Range;

/// A mended function may take this many times the steps that it takes now.
const HEADROOM: i64 = 8;
const MAX_ALLOWANCE: usize = 2;

pub struct Baseline<'a> {
    /// Those that an edit must mend, the simplest first.
    pub failing: Vec<Known<'a>>,
    /// Those that it must not break, and those that take too many steps to tell.
    pub others: Vec<Known<'a>>,
    statements: Vec<(usize, Range<usize>)>,
}

pub struct Known<'a> {
    pub sample: Sample<'a>,
    pub trial: Trial,
}

pub fn functions_of<'a>(samples: impl Iterator<Item = Sample<'a>>) -> Vec<&'a Function> {
    let mut functions = Vec::from_iter(samples.map(|it| &*it.case.function));
    functions.dedup_by(|a, b| a.path == b.path);
    functions
}

impl<'a> Baseline<'a> {
    pub fn of(
        target: &Target<'a>,
        rewriter: &Rewriter,
        builder: &DisposableBuilder,
        tester: &Tester,
    ) -> Result<Result<Self, Limit>> {
        let (mut pairs, mut statuses) = (Vec::new(), Vec::new());
        for &(case, status) in &target.cases {
            let sample = |example| {
                (
                    0,
                    Sample {
                        case,
                        example,
                        allowance: 0,
                    },
                )
            };
            pairs.extend(case.examples.iter().map(sample));
            statuses.resize(pairs.len(), status);
        }
        let (sources, statements) = rewriter.with_probes();
        let functions = functions_of(pairs.iter().map(|(_, sample)| *sample));
        let Ok(parts) = builder.build(sources, &functions, Speed::QuickToBuild)? else {
            return Ok(Err(Limit::Unusual));
        };
        let (mut failing, mut others) = (Vec::new(), Vec::new());
        let trials = tester.run(&parts, &pairs)?;
        for (((_, mut sample), status), trial) in pairs.into_iter().zip(statuses).zip(trials) {
            let is_stopped = !matches!(
                status,
                CaseStatus::Passed | CaseStatus::Wrong | CaseStatus::Panicked
            );
            let list = match trial.ending {
                // It answers otherwise from one run to the next.
                Ending::Failed(_) if status == CaseStatus::Passed => continue,
                Ending::Failed(_) => &mut failing,
                Ending::Unfinished if is_stopped => &mut failing,
                Ending::Passed | Ending::Unfinished => &mut others,
            };
            // A test ends at its first failure, so a mended one runs further.
            if sample.case.function.callee() == Callee::Test && trial.ending != Ending::Passed {
                sample.allowance += 1;
            }
            while trial.ending != Ending::Unfinished
                && sample.allowance < MAX_ALLOWANCE
                && steps::allowed(sample.allowance) < trial.steps * HEADROOM
            {
                sample.allowance += 1;
            }
            list.push(Known { sample, trial });
        }
        failing
            .sort_by_key(|it: &Known| (it.trial.ending == Ending::Unfinished, it.sample.allowance));
        Ok(match failing.is_empty() {
            true if others
                .iter()
                .any(|it| it.trial.ending == Ending::Unfinished) =>
            {
                Err(Limit::Slow)
            }
            _ => Ok(Self {
                failing,
                others,
                statements,
            }),
        })
    }

    /// The number of the innermost statement at a place.
    pub fn statement_at(&self, file: usize, byte: usize) -> Option<usize> {
        (self.statements.iter()).rposition(|(own, bytes)| *own == file && bytes.contains(&byte))
    }

    /// From 0 to 1. An edit there can mend only the calls that run it.
    pub fn share_of_failures_at(&self, statement: usize) -> f32 {
        let telling = (self.failing.iter()).filter(|it| {
            it.trial.ending == self.failing[0].trial.ending || it.trial.ending != Ending::Unfinished
        });
        let telling = Vec::from_iter(telling.filter(|it| !it.trial.reached.is_empty()));
        let reaching = telling
            .iter()
            .filter(|it| it.trial.reached.contains(&statement));
        reaching.count() as f32 / telling.len().max(1) as f32
    }

    /// The failing ones, and then those that edits of these statements could break.
    pub fn samples_for(&self, is_edited: impl Fn(usize, &Range<usize>) -> bool) -> Vec<&Known<'a>> {
        let edited = |&number: &usize| {
            self.statements
                .get(number)
                .is_some_and(|(file, bytes)| is_edited(*file, bytes))
        };
        let own = &self.failing[0].sample.case.function.name;
        let matters = |it: &&Known| {
            it.sample.case.function.name == *own || it.trial.reached.iter().any(edited)
        };
        self.failing
            .iter()
            .chain(self.others.iter().filter(matters))
            .collect()
    }
}
