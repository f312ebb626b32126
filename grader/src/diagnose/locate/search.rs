//! Tries edits in rounds, the likeliest first, until some pass every visible call.
//!
//! The likeliest 120 edits go first, then 240, then 360. If none passes, the two that help most are
//! each tried with 100 second edits. In every round, up to four edits that fail no call but run out
//! of steps are run again under the case's own time limit.

use super::batch::{BatchBuilder, CopyBatch, Entrant};
use super::candidates::{Candidate, ROUND_FOR_PAIRS, ROUNDS};
use super::trials::Tester;
use crate::build::Speed;
use crate::support::parallel;
use anyhow::Result;

/// A round is split into this many builds, which may run side by side.
const BUILDS: usize = 2;
/// At most this many edits of a round are run under the time limit.
const MAX_CONFIRMED: usize = 4;
/// This many of the edits that mend some calls and break none are tried with second edits.
const MAX_FIRST_EDITS: usize = 2;

pub enum SearchResult {
    /// Each of these edits passes every call.
    Mended(Vec<Candidate>),
    NoEditPasses,
    /// No edit has passed, and some were never tried.
    OutOfBudget {
        tried: usize,
    },
}

struct Search<'a> {
    batches: &'a BatchBuilder<'a>,
    tester: &'a Tester<'a>,
    tried: usize,
}

/// `candidates` has the likeliest first.
pub fn run<'a>(
    candidates: &'a [Candidate],
    batches: &'a BatchBuilder<'a>,
    tester: &'a Tester<'a>,
) -> Result<SearchResult> {
    let mut search = Search {
        batches,
        tester,
        tried: 0,
    };
    let mut waiting = candidates.iter().filter(|candidate| candidate.can_mend_all);
    let mut failed_batches = Vec::new();
    for size in ROUNDS {
        let built = search.build_round(size.take(batches.rewriter.code, &mut waiting))?;
        let mut passing = search.passing(&built)?;
        if !passing.is_empty() {
            search.drop_needless_places(&mut passing)?;
            return Ok(SearchResult::Mended(passing));
        }
        failed_batches.extend(built);
    }

    let passing = search.passing_pairs(candidates, failed_batches)?;
    Ok(if !passing.is_empty() {
        SearchResult::Mended(passing)
    } else if waiting.next().is_some() {
        SearchResult::OutOfBudget {
            tried: search.tried,
        }
    } else {
        SearchResult::NoEditPasses
    })
}

impl<'a> Search<'a> {
    fn build_round<'c>(&mut self, round: Vec<&'c Candidate>) -> Result<Vec<CopyBatch<'c>>>
    where
        'a: 'c,
    {
        self.tried += round.len();
        self.batches.build(round, BUILDS, Speed::QuickToBuild)
    }

    /// Tries two edits at once. The first of a pair may be one of those that are built already, or
    /// one that only some of the failing calls run.
    fn passing_pairs(
        &mut self,
        candidates: &'a [Candidate],
        mut built: Vec<CopyBatch<'a>>,
    ) -> Result<Vec<Candidate>> {
        let code = self.batches.rewriter.code;
        let likely = candidates
            .iter()
            .filter(|candidate| candidate.is_likely_enough_for_a_pair());
        let untried = likely.clone().filter(|candidate| !candidate.can_mend_all);
        built.extend(self.build_round(ROUND_FOR_PAIRS.take(code, untried))?);

        let mut pairs = Vec::new();
        for first in self.most_helpful(&built)? {
            let with_second = likely
                .clone()
                .filter_map(|second| first.paired_with(second));
            pairs.extend(ROUND_FOR_PAIRS.take(code, with_second));
        }
        let built = self.build_round(pairs.iter().collect())?;
        self.passing(&built)
    }

    /// The edits that bring the most calls further, and set none back.
    fn most_helpful<'c>(&self, batches: &[CopyBatch<'c>]) -> Result<Vec<&'c Candidate>> {
        let tester = self.tester;
        let mut repairs = Vec::new();
        for of_batch in parallel::map(batches, |batch| batch.partial_repairs(tester)) {
            repairs.extend(of_batch?);
        }
        repairs.sort_by(|left, right| {
            let [left_weight, right_weight] =
                [left, right].map(|repair| repair.entrant.candidate.edit.weight);
            let by_calls = right.calls_helped.cmp(&left.calls_helped);
            by_calls.then(right_weight.total_cmp(&left_weight))
        });
        let best = repairs.iter().take(MAX_FIRST_EDITS);
        Ok(best.map(|repair| repair.entrant.candidate).collect())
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
    fn drop_needless_places(&self, passing: &mut [Candidate]) -> Result<()> {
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
