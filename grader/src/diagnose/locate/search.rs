//! Tries edits in rounds, the likeliest first, until some pass every visible call.
//!
//! Most faults are mended by one of the first 50 edits, so the rounds start small. In each, up to four
//! edits that fail no call but run out of steps are run again under the case's own time limit.

use super::batch::{BatchBuilder, CopyBatch, Entrant};
use super::candidates::{Candidate, RoundSize};
use super::trials::Tester;
use crate::build::Speed;
use crate::support::parallel;
use anyhow::Result;

/// A round is split into this many builds, which may run side by side.
const BUILDS: usize = 2;
/// At most this many edits of a round are run under the time limit.
const MAX_CONFIRMED: usize = 4;

pub struct Search<'a> {
    pub batches: &'a BatchBuilder<'a>,
    pub tester: &'a Tester<'a>,
    /// The batches in which no edit has passed.
    pub failed: Vec<CopyBatch<'a>>,
    pub tried: usize,
}

impl<'a> Search<'a> {
    pub fn new(batches: &'a BatchBuilder<'a>, tester: &'a Tester<'a>) -> Self {
        Self {
            batches,
            tester,
            failed: Vec::new(),
            tried: 0,
        }
    }

    /// Gives the edits that pass every call, from the first round that has any.
    pub fn run(
        &mut self,
        rounds: &[RoundSize],
        waiting: &mut impl Iterator<Item = &'a Candidate>,
    ) -> Result<Vec<Candidate>> {
        for &size in rounds {
            let built = self.build_round(size, waiting)?;
            let passing = self.passing(&built)?;
            if !passing.is_empty() {
                return Ok(passing);
            }
            self.failed.extend(built);
        }
        Ok(Vec::new())
    }

    pub fn build_round(
        &mut self,
        size: RoundSize,
        waiting: &mut impl Iterator<Item = &'a Candidate>,
    ) -> Result<Vec<CopyBatch<'a>>> {
        let round = size.take(self.batches.rewriter.code, waiting);
        self.tried += round.len();
        self.batches.build(round, BUILDS, Speed::QuickToBuild)
    }

    /// The edits of these batches that pass every call.
    fn passing(&self, batches: &[CopyBatch]) -> Result<Vec<Candidate>> {
        let tester = self.tester;
        let mut sure = Vec::new();
        let mut unsure = Vec::new();
        for survivors in parallel::map(batches, |batch| batch.screen(tester)) {
            for survivor in survivors? {
                if survivor.has_finished_all {
                    sure.push(survivor.entrant);
                } else {
                    unsure.push(survivor.entrant);
                }
            }
        }
        // An edit that is less likely than a sure one is not worth the wait.
        unsure.retain(|entrant| sure.iter().all(|other| entrant.number < other.number));
        unsure.sort_by_key(|entrant| entrant.number);
        unsure.truncate(MAX_CONFIRMED);

        let mut passing: Vec<Candidate> = sure.iter().map(|sure| sure.candidate.clone()).collect();
        passing.extend(self.passing_in_time(&unsure)?);
        Ok(passing)
    }

    /// Builds these edits as the exercise is checked, and runs them under the cases' time limits.
    fn passing_in_time(&self, entrants: &[Entrant]) -> Result<Vec<Candidate>> {
        let tester = self.tester;
        let candidates = entrants.iter().map(|entrant| entrant.candidate);
        let mut passing = Vec::new();
        for batch in self.batches.build(candidates, 1, Speed::AsChecked)? {
            let passes = parallel::map(&batch.entrants, |&entrant| batch.confirm(tester, entrant));
            for (entrant, passes) in batch.entrants.iter().zip(passes) {
                if passes? {
                    passing.push(entrant.candidate.clone());
                }
            }
        }
        Ok(passing)
    }

    /// An edit at every like place may also change some that are right. This takes those out of the
    /// best edit.
    pub fn drop_needless_places(&self, passing: &mut [Candidate]) -> Result<()> {
        let best = passing
            .iter_mut()
            .max_by(|left, right| left.edit.weight.total_cmp(&right.edit.weight));
        let Some(best) = best else {
            return Ok(());
        };
        // Of two places, each has been tried alone.
        while best.edit.places.len() > 2 {
            let smaller: Vec<Candidate> = (0..best.edit.places.len())
                .map(|place| Candidate {
                    edit: best.edit.without_place(place),
                    ..*best
                })
                .collect();
            let built = self.batches.build(&smaller, 1, Speed::QuickToBuild)?;
            match self.passing(&built)?.into_iter().next() {
                Some(enough) => *best = enough,
                None => break,
            }
        }
        Ok(())
    }
}
