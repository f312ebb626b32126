//! What the code does before any edit: which calls fail, and what they run.

use super::rewriting::Rewriter;
use super::trials::{Ending, Sample, Tester, Trial};
use super::{SearchLimit, Target};
use crate::build::{Built, DisposableBuilder, Speed};
use crate::course::{Function, FunctionKind};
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
    /// By their files, and then by where they start.
    statements: Vec<(usize, Range<usize>)>,
    /// For each statement, the share of the failing calls that run it.
    shares: Vec<f32>,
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
    ) -> Result<Result<Self, SearchLimit>> {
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
        let Built::Compiled(parts) = builder.build(sources, &functions, Speed::QuickToBuild)?
        else {
            return Ok(Err(SearchLimit::Unusual));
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
            if sample.case.function.kind == FunctionKind::Test && trial.ending != Ending::Passed {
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
                Err(SearchLimit::Slow)
            }
            _ => Ok(Self {
                shares: shares(&failing, statements.len()),
                failing,
                others,
                statements,
            }),
        })
    }

    /// From 0 to 1, for the innermost statement at a place. An edit there can mend only the calls
    /// that run it.
    pub fn share_of_failures_at(&self, file: usize, byte: usize) -> f32 {
        let statements = &self.statements;
        let end = statements.partition_point(|(own, bytes)| (*own, bytes.start) <= (file, byte));
        let is_around =
            |(own, bytes): &(usize, Range<usize>)| *own == file && bytes.contains(&byte);
        let innermost = statements[..end].iter().rposition(is_around);
        innermost.map_or(0.0, |statement| self.shares[statement])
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

fn shares(failing: &[Known], statements: usize) -> Vec<f32> {
    let is_telling = |trial: &&Trial| {
        (trial.ending == failing[0].trial.ending || trial.ending != Ending::Unfinished)
            && !trial.reached.is_empty()
    };
    let telling = Vec::from_iter(failing.iter().map(|known| &known.trial).filter(is_telling));
    let mut reaching = vec![0_usize; statements];
    for &statement in telling.iter().flat_map(|trial| &trial.reached) {
        // The code under test sends these numbers.
        if let Some(calls) = reaching.get_mut(statement) {
            *calls += 1;
        }
    }
    let share = |calls| calls as f32 / telling.len().max(1) as f32;
    reaching.into_iter().map(share).collect()
}
