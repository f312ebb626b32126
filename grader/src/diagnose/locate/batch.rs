//! A batch is one build with many edited copies. This builds batches, and runs calls on their copies.

use super::baseline::{Baseline, KnownCall};
use super::candidates::Candidate;
use super::rewriting::{CopyNumber, CrateWithCopies, EditedCopy, Rewriter};
use super::trials::{
    Allowance, Experiment, Observation, Sample, SampleEnding, Tester, functions_called_by,
};
use crate::build::{Built, CompileFailure, DisposableBuilder, ProgramBuild, Speed};
use crate::course::Function;
use crate::support::parallel;
use anyhow::Result;
use std::collections::BTreeSet;

/// The compiler may stop after a failing pass, and tells of only so many errors. So a batch is
/// built again without the copies that were refused, up to this many times in all.
const MAX_COMPILER_CALLS: usize = 5;
/// How many calls each stage of the screening makes, before the copies that failed are dropped.
const STAGES: [usize; 4] = [1, 4, 24, usize::MAX];
/// A copy that finishes none of this many calls is taken for endless.
const CALLS_TO_TELL_ENDLESS: usize = 4;

pub struct BatchBuilder<'a> {
    pub rewriter: &'a Rewriter<'a>,
    pub builder: &'a DisposableBuilder<'a>,
    pub baseline: &'a Baseline<'a>,
}

/// Copies that the compiler has accepted, with the calls that they must pass.
pub struct CopyBatch<'a> {
    pub entrants: Vec<Entrant<'a>>,
    /// The failing calls come first.
    pub calls: Vec<&'a KnownCall<'a>>,
    programs: Vec<ProgramBuild>,
}

/// A candidate, with the number of its copy.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub number: CopyNumber,
    pub candidate: &'a Candidate,
}

/// An edit that has failed no call of the screening.
pub struct Survivor<'a> {
    pub entrant: Entrant<'a>,
    /// Whether it has also finished every call, and so passes.
    pub has_finished_all: bool,
}

/// A batch while it is being built.
struct PendingBatch<'a> {
    copies: Vec<(Entrant<'a>, EditedCopy)>,
    calls: Vec<&'a KnownCall<'a>>,
    programs: Option<Vec<ProgramBuild>>,
}

/// What another thread needs to build a batch, as syntax cannot leave its own.
struct BuildJob<'a> {
    rewritten: CrateWithCopies,
    functions: Vec<&'a Function>,
}

impl<'a> BatchBuilder<'a> {
    /// Deals the candidates out to `count` batches, which are built side by side. The edits that
    /// the compiler refuses are left out.
    pub fn build<'c>(
        &self,
        round: impl IntoIterator<Item = &'c Candidate>,
        count: usize,
        speed: Speed,
    ) -> Result<Vec<CopyBatch<'c>>>
    where
        'a: 'c,
    {
        let mut batches = self.deal(round.into_iter().collect(), count);
        for _ in 0..MAX_COMPILER_CALLS {
            let unbuilt: Vec<&mut PendingBatch> = batches
                .iter_mut()
                .filter(|batch| batch.programs.is_none() && !batch.copies.is_empty())
                .collect();
            let jobs: Vec<BuildJob> = unbuilt.iter().map(|batch| self.job_for(batch)).collect();
            let builder = self.builder;
            let builds = parallel::map(&jobs, |job| {
                builder.build(job.rewritten.sources.clone(), &job.functions, speed)
            });
            for ((batch, job), built) in unbuilt.into_iter().zip(&jobs).zip(builds) {
                match built? {
                    Built::Compiled(programs) => batch.programs = Some(programs),
                    Built::Failed(failure) => batch.drop_refused(&job.rewritten, &failure),
                }
            }
        }
        Ok(batches
            .into_iter()
            .filter_map(PendingBatch::built)
            .collect())
    }

    fn deal<'c>(&self, round: Vec<&'c Candidate>, count: usize) -> Vec<PendingBatch<'c>>
    where
        'a: 'c,
    {
        let count = count.min(round.len());
        let mut hands: Vec<Vec<(Entrant, EditedCopy)>> = Vec::new();
        hands.resize_with(count, Vec::new);
        for (number, candidate) in (1..).zip(round) {
            if let Some(copy) = self
                .rewriter
                .copy(number, candidate.function, &candidate.edit)
            {
                hands[number % count].push((Entrant { number, candidate }, copy));
            }
        }
        let batch = |copies: Vec<(Entrant<'c>, EditedCopy)>| {
            let edited: BTreeSet<_> = copies.iter().map(|(_, copy)| copy.function).collect();
            let calls = self.baseline.calls_for(|statement| {
                let mut functions = edited.iter().map(|&at| &self.rewriter.code.functions[at]);
                functions.any(|function| {
                    function.file == statement.file
                        && function.bytes.contains(&statement.bytes.start)
                })
            });
            PendingBatch {
                copies,
                calls,
                programs: None,
            }
        };
        hands.into_iter().map(batch).collect()
    }

    fn job_for<'c>(&self, batch: &PendingBatch<'c>) -> BuildJob<'c> {
        let copies: Vec<&EditedCopy> = batch.copies.iter().map(|(_, copy)| copy).collect();
        BuildJob {
            rewritten: self.rewriter.with_copies(&copies),
            functions: functions_called_by(batch.calls.iter().map(|known| known.sample)),
        }
    }
}

impl<'a> PendingBatch<'a> {
    /// If no error lies in a copy, no smaller batch would compile, so all copies are dropped.
    fn drop_refused(&mut self, rewritten: &CrateWithCopies, failure: &CompileFailure) {
        let refused: BTreeSet<CopyNumber> = failure
            .errors
            .iter()
            .filter_map(|error| rewritten.copy_at(error.locations.first()?))
            .collect();
        self.copies
            .retain(|(_, copy)| !refused.is_empty() && !refused.contains(&copy.number));
    }

    fn built(self) -> Option<CopyBatch<'a>> {
        Some(CopyBatch {
            programs: self.programs?,
            entrants: self.copies.iter().map(|&(entrant, _)| entrant).collect(),
            calls: self.calls,
        })
    }
}

impl<'a> CopyBatch<'a> {
    /// Makes the calls in stages, and gives the edits that fail none.
    pub fn screen(&self, tester: &Tester) -> Result<Vec<Survivor<'a>>> {
        // A call that is too slow now is left to `confirm`. The first is made twice, against luck.
        let first = self.calls[0].sample;
        let quick = self.calls[1..].iter().filter(|known| known.finishes());
        let mut samples = vec![first];
        samples.extend(quick.map(|known| known.sample));
        let has_finished_all = samples.len() == self.calls.len();
        samples.push(first);

        let mut survivors: Vec<Survivor> = self
            .entrants
            .iter()
            .map(|&entrant| Survivor {
                entrant,
                has_finished_all,
            })
            .collect();
        let mut waiting = &samples[..];
        for (stage, size) in STAGES.into_iter().enumerate() {
            let (now, later) = waiting.split_at(size.min(waiting.len()));
            waiting = later;
            if now.is_empty() {
                break;
            }
            let can_tell_endless = stage == 0 || now.len() >= CALLS_TO_TELL_ENDLESS;
            let entrants = survivors.iter().map(|survivor| survivor.entrant);
            let observations = self.observe(tester, entrants, now)?;
            let endings = Vec::from_iter(observations.iter().map(|seen| seen.ending));
            let mut endings_of_each = endings.chunks(now.len());
            survivors.retain_mut(|survivor| {
                let endings = endings_of_each.next().unwrap_or_default();
                let is_unfinished = |ending: &SampleEnding| *ending == SampleEnding::Unfinished;
                survivor.has_finished_all &= !endings.iter().any(is_unfinished);
                let is_endless = can_tell_endless && endings.iter().all(is_unfinished);
                !is_endless && !endings.iter().any(|ending| ending.is_failure())
            });
        }
        Ok(survivors)
    }

    /// Whether an edit passes every call under its case's own time limit.
    pub fn confirm(&self, tester: &Tester, entrant: Entrant) -> Result<bool> {
        let uncounted = |known: &&KnownCall<'a>| Sample {
            allowance: Allowance::TimeLimit,
            ..known.sample
        };
        let samples: Vec<Sample> = self.calls.iter().map(uncounted).collect();
        let observations = self.observe(tester, [entrant].into_iter(), &samples)?;
        let passes = |seen: &Observation| seen.ending == SampleEnding::Passed;
        Ok(observations.iter().all(passes))
    }

    /// Runs every sample on the first entrant's copy, then on the second's, and so on.
    pub fn observe<'e>(
        &self,
        tester: &Tester,
        entrants: impl Iterator<Item = Entrant<'e>>,
        samples: &[Sample],
    ) -> Result<Vec<Observation>> {
        let mut experiments = Vec::new();
        for entrant in entrants {
            let copy = Some(entrant.number);
            experiments.extend(samples.iter().map(|&sample| Experiment { copy, sample }));
        }
        tester.run(&self.programs, &experiments)
    }
}
