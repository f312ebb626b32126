//! Tries edits in rounds, the likeliest first, until some pass every visible call.

use super::baseline::{Baseline, Known, functions_of};
use super::code::Code;
use super::edits::CodeEdit;
use super::rewriting::{Copy, Rewriter, owners};
use super::trials::{Ending, Sample, Tester};
use crate::build::{Built, DisposableBuilder, ProgramBuild, Speed};
use crate::course::Sources;
use crate::support::digest::Digest;
use crate::support::parallel;
use anyhow::Result;
use grader_kit::harness::steps::UNCOUNTED;
use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};

/// How many edits each round tries. A long function has fewer, as a round has this many bytes of
/// code for each of them.
const ROUNDS: [usize; 3] = [120, 240, 360];
const BYTES_FOR_AN_EDIT: usize = 1_000;
/// Of one function's edits that can mend all calls, and of its others. No round gets further.
const MAX_KEPT: usize = ROUNDS[0] + ROUNDS[1] + ROUNDS[2] + 1;
/// The builds of a round, which may run side by side.
const BUILDS: usize = 2;
/// The compiler may stop after a failing pass, and tells of only so many errors.
const MAX_COMPILER_CALLS: usize = 5;
/// How many calls are made, in turn, before the edits that have failed are dropped.
const STAGES: [usize; 4] = [1, 4, 24, usize::MAX];
/// Edits that are run without counting, as they have failed no call and have not finished all.
const MAX_CONFIRMED: usize = 4;
/// An edit that mends some calls and breaks none is tried with a second one.
const MAX_FIRST_EDITS: usize = 2;
const MAX_SECOND_EDITS: usize = 100;
const BYTES_FOR_A_SECOND_EDIT: usize = 3_000;
const LEAST_WEIGHT_IN_A_PAIR: f32 = 0.45;
const SAMPLES_FOR_PROGRESS: usize = 8;

#[derive(Clone)]
pub struct Candidate {
    pub function: usize,
    pub edit: CodeEdit,
    /// Whether every failing call runs the place.
    pub can_mend_all: bool,
}

pub struct Search<'a> {
    pub rewriter: &'a Rewriter<'a>,
    pub builder: &'a DisposableBuilder<'a>,
    pub tester: &'a Tester<'a>,
    pub baseline: &'a Baseline<'a>,
    pub folder: &'a str,
}

#[derive(Default)]
pub struct Found {
    pub passing: Vec<Candidate>,
    pub tried: usize,
    pub is_cut: bool,
}

/// The copies that are in one build.
struct Batch<'a> {
    copies: Vec<(Copy, &'a Candidate)>,
    samples: Vec<&'a Known<'a>>,
    parts: Vec<ProgramBuild>,
}

/// What became of an edit that has failed no call.
#[derive(Clone, Copy)]
struct Standing {
    number: usize,
    has_unfinished: bool,
}

/// The likeliest first, without those that give the same code as an earlier one. Telling that
/// takes a copy of the function, so it is done only for those that could be tried.
pub fn likeliest(code: &Code, mut all: Vec<Candidate>) -> Vec<Candidate> {
    all.sort_by(|a, b| b.edit.weight.total_cmp(&a.edit.weight));
    let (mut seen, mut kept) = (BTreeSet::new(), BTreeMap::new());
    all.retain(|candidate| {
        let function = &code.functions[candidate.function];
        let text = || function.edited(code.text(function), candidate.edit.changes.clone());
        let kept: &mut usize =
            (kept.entry((candidate.function, candidate.can_mend_all))).or_default();
        let is_kept = *kept < MAX_KEPT && seen.insert(Digest::of((candidate.function, text())));
        *kept += usize::from(is_kept);
        is_kept
    });
    all
}

/// The next `size` edits, or fewer of a long function: the compiler gets a copy of it for each.
fn take_round<C: Borrow<Candidate>>(
    code: &Code,
    mut waiting: impl Iterator<Item = C>,
    size: usize,
    bytes_for_each: usize,
) -> Vec<C> {
    let (mut round, mut bytes) = (Vec::new(), 0);
    while round.len() < size
        && bytes < size * bytes_for_each
        && let Some(next) = waiting.next()
    {
        bytes += code.functions[next.borrow().function].bytes.len();
        round.push(next);
    }
    round
}

impl<'a> Search<'a> {
    /// `candidates` has the likeliest first.
    pub fn run(&self, candidates: &'a [Candidate]) -> Result<Found> {
        let code = self.rewriter.code;
        let mut waiting = candidates.iter().filter(|one| one.can_mend_all);
        let (mut found, mut batches) = (Found::default(), Vec::new());
        for size in ROUNDS {
            let round = take_round(code, &mut waiting, size, BYTES_FOR_AN_EDIT);
            found.tried += round.len();
            let built = self.build(&round, BUILDS, Speed::QuickToBuild)?;
            found.passing = self.passing(&built)?;
            if !found.passing.is_empty() {
                self.drop_needless_places(&mut found.passing)?;
                return Ok(found);
            }
            batches.extend(built);
        }
        found.is_cut = waiting.next().is_some();

        let is_likely = |it: &&Candidate| it.edit.weight >= LEAST_WEIGHT_IN_A_PAIR;
        let partial = candidates
            .iter()
            .filter(|it| !it.can_mend_all)
            .filter(is_likely);
        let partial = take_round(code, partial, MAX_SECOND_EDITS, BYTES_FOR_A_SECOND_EDIT);
        batches.extend(self.build(&partial, BUILDS, Speed::QuickToBuild)?);
        let mut pairs = Vec::new();
        for first in self.helpful(&batches)? {
            let seconds = candidates
                .iter()
                .filter(is_likely)
                .filter_map(|it| paired(first, it));
            pairs.extend(take_round(
                code,
                seconds,
                MAX_SECOND_EDITS,
                BYTES_FOR_A_SECOND_EDIT,
            ));
        }
        found.tried += partial.len() + pairs.len();
        let pairs = Vec::from_iter(&pairs);
        found.passing = self.passing(&self.build(&pairs, BUILDS, Speed::QuickToBuild)?)?;
        Ok(found)
    }

    /// An edit at every like place may also change some that are right.
    fn drop_needless_places(&self, passing: &mut [Candidate]) -> Result<()> {
        let by_weight =
            |a: &&mut Candidate, b: &&mut Candidate| a.edit.weight.total_cmp(&b.edit.weight);
        let Some(best) = passing.iter_mut().max_by(by_weight) else {
            return Ok(());
        };
        // With two places, each has been tried alone.
        while best.edit.places.len() > 2 {
            let without = |place| Candidate {
                edit: best.edit.without_place(place),
                ..best.clone()
            };
            let smaller = Vec::from_iter((0..best.edit.places.len()).map(without));
            let built = self.build(&Vec::from_iter(&smaller), 1, Speed::QuickToBuild)?;
            match self.passing(&built)?.into_iter().next() {
                Some(enough) => *best = enough,
                None => break,
            }
        }
        Ok(())
    }

    /// Without the edits that the compiler refuses.
    fn build<'c>(
        &self,
        round: &[&'c Candidate],
        builds: usize,
        speed: Speed,
    ) -> Result<Vec<Batch<'c>>>
    where
        'a: 'c,
    {
        let mut batches = Vec::from_iter((0..builds.min(round.len())).map(|_| Batch {
            copies: Vec::new(),
            samples: Vec::new(),
            parts: Vec::new(),
        }));
        for (number, &candidate) in (1..).zip(round) {
            let copy = self
                .rewriter
                .copy(number, candidate.function, &candidate.edit);
            let at = number % batches.len();
            batches[at]
                .copies
                .extend(copy.map(|copy| (copy, candidate)));
        }
        for batch in &mut batches {
            let edited = BTreeSet::from_iter(batch.copies.iter().map(|(copy, _)| copy.function));
            batch.samples = self.baseline.samples_for(|file, bytes| {
                let mut functions = edited.iter().map(|&it| &self.rewriter.code.functions[it]);
                functions.any(|it| it.file == file && it.bytes.contains(&bytes.start))
            });
        }
        for _ in 0..MAX_COMPILER_CALLS {
            // Syntax stays on this thread.
            let mut unbuilt = Vec::from_iter(
                batches
                    .iter_mut()
                    .filter(|it| it.parts.is_empty() && !it.copies.is_empty()),
            );
            let job = |batch: &&mut Batch<'c>| -> (Sources, Vec<Sample<'c>>) {
                let copies = Vec::from_iter(batch.copies.iter().map(|(copy, _)| copy));
                (
                    self.rewriter.with_copies(&copies),
                    batch.samples.iter().map(|it| it.sample).collect(),
                )
            };
            let (jobs, builder) = (Vec::from_iter(unbuilt.iter().map(job)), self.builder);
            let built = parallel::map(&jobs, |(sources, samples)| {
                builder.build(
                    sources.clone(),
                    &functions_of(samples.iter().copied()),
                    speed,
                )
            });
            for ((batch, (sources, _)), built) in unbuilt.iter_mut().zip(&jobs).zip(built) {
                match built? {
                    Built::Compiled(parts) => batch.parts = parts,
                    Built::Failed(failure) => {
                        let places = failure.errors.iter().filter_map(|it| it.locations.first());
                        let refused = owners(sources, self.folder, places);
                        batch.copies.retain(|(copy, _)| {
                            !refused.is_empty() && !refused.contains(&copy.number)
                        });
                    }
                }
            }
        }
        batches.retain(|batch| !batch.parts.is_empty());
        Ok(batches)
    }

    fn passing(&self, batches: &[Batch]) -> Result<Vec<Candidate>> {
        let (tester, mut sure, mut unsure) = (self.tester, Vec::new(), Vec::new());
        let screened = parallel::map(batches, |batch| batch.screen(tester));
        for (batch, standings) in batches.iter().zip(screened) {
            for Standing {
                number,
                has_unfinished,
            } in standings?
            {
                let list = if has_unfinished {
                    &mut unsure
                } else {
                    &mut sure
                };
                list.push((number, batch.candidate(number)));
            }
        }
        unsure.sort_by_key(|(number, _)| *number);
        // One that is less likely than a sure one is not worth the wait.
        let best = sure
            .iter()
            .map(|(number, _)| *number)
            .min()
            .unwrap_or(usize::MAX);
        let unsure = unsure
            .into_iter()
            .filter(|(number, _)| *number < best)
            .take(MAX_CONFIRMED);
        let mut passing = Vec::from_iter(sure.into_iter().map(|(_, it)| it.clone()));
        for batch in self.build(
            &Vec::from_iter(unsure.map(|(_, it)| it)),
            1,
            Speed::AsChecked,
        )? {
            let confirmed = parallel::map(&batch.copies, |(copy, _)| {
                batch.confirm(tester, copy.number)
            });
            for ((_, candidate), passes) in batch.copies.iter().zip(confirmed) {
                passing.extend(passes?.then(|| (*candidate).clone()));
            }
        }
        Ok(passing)
    }

    /// The edits that bring the most calls further, and set none back.
    fn helpful<'c>(&self, batches: &[Batch<'c>]) -> Result<Vec<&'c Candidate>> {
        let (tester, mut helpful) = (self.tester, Vec::new());
        for progress in parallel::map(batches, |batch| batch.progress(tester)) {
            helpful.extend(progress?);
        }
        helpful.sort_by(|a, b| (b.0.cmp(&a.0)).then(b.1.edit.weight.total_cmp(&a.1.edit.weight)));
        Ok(helpful
            .into_iter()
            .take(MAX_FIRST_EDITS)
            .map(|(_, it)| it)
            .collect())
    }
}

impl<'a> Batch<'a> {
    fn candidate(&self, number: usize) -> &'a Candidate {
        let at = self
            .copies
            .partition_point(|(copy, _)| copy.number < number);
        self.copies[at].1
    }

    fn endings(
        &self,
        tester: &Tester,
        numbers: impl Iterator<Item = usize>,
        samples: &[&Known],
    ) -> Result<Vec<Ending>> {
        let pairs = numbers.flat_map(|number| samples.iter().map(move |it| (number, it.sample)));
        let trials = tester.run(&self.parts, &Vec::from_iter(pairs))?;
        Ok(trials.into_iter().map(|it| it.ending).collect())
    }

    fn screen(&self, tester: &Tester) -> Result<Vec<Standing>> {
        let standing = |(copy, _): &(Copy, _)| Standing {
            number: copy.number,
            has_unfinished: false,
        };
        let mut standings = Vec::from_iter(self.copies.iter().map(standing));
        // What is too slow now is left for later. The first call is made twice, against luck.
        let is_quick = |it: &&Known| it.trial.ending != Ending::Unfinished;
        let mut samples = vec![self.samples[0]];
        samples.extend(self.samples[1..].iter().copied().filter(is_quick));
        let any_left_out = samples.len() < self.samples.len();
        samples.push(self.samples[0]);
        let mut rest = &samples[..];
        for (stage, size) in STAGES.into_iter().enumerate() {
            let Some(now) = rest
                .split_off(..size.min(rest.len()))
                .filter(|it| !it.is_empty())
            else {
                break;
            };
            let endings = self.endings(tester, standings.iter().map(|it| it.number), now)?;
            let mut each = endings.chunks(now.len());
            standings.retain_mut(|standing| {
                let own = each.next().unwrap_or_default();
                let unfinished = own.iter().filter(|it| **it == Ending::Unfinished).count();
                standing.has_unfinished |= unfinished > 0 || any_left_out;
                // One that finishes no call of a stage is taken for endless.
                let is_endless = unfinished == own.len() && (stage == 0 || own.len() > 3);
                !is_endless
                    && own
                        .iter()
                        .all(|it| matches!(it, Ending::Passed | Ending::Unfinished))
            });
        }
        Ok(standings)
    }

    fn confirm(&self, tester: &Tester, number: usize) -> Result<bool> {
        let uncounted = |it: &&Known<'a>| {
            (
                number,
                Sample {
                    allowance: UNCOUNTED,
                    ..it.sample
                },
            )
        };
        let trials = tester.run(
            &self.parts,
            &Vec::from_iter(self.samples.iter().map(uncounted)),
        )?;
        Ok(trials.iter().all(|it| it.ending == Ending::Passed))
    }

    fn progress(&self, tester: &Tester) -> Result<Vec<(usize, &'a Candidate)>> {
        let spread = |wanted: fn(Ending) -> bool| {
            let all = Vec::from_iter(
                self.samples
                    .iter()
                    .copied()
                    .filter(|it| wanted(it.trial.ending)),
            );
            let gap = all.len().div_ceil(SAMPLES_FOR_PROGRESS).max(1);
            all.into_iter().step_by(gap)
        };
        let (failed, passed) = (
            |it| matches!(it, Ending::Failed(_)),
            |it| it == Ending::Passed,
        );
        let samples = Vec::from_iter(spread(failed).chain(spread(passed)));
        let likely = self
            .copies
            .iter()
            .filter(|(_, it)| it.edit.weight >= LEAST_WEIGHT_IN_A_PAIR);
        let mut gains = Vec::from_iter(likely.map(|(copy, _)| (copy.number, 0)));
        for known in samples {
            let mut endings = self
                .endings(tester, gains.iter().map(|it| it.0), &[known])?
                .into_iter();
            gains.retain_mut(|(_, gain)| {
                *gain += match (known.trial.ending, endings.next()) {
                    (Ending::Passed, Some(Ending::Passed)) => 0,
                    (Ending::Failed(_), Some(Ending::Passed)) => 1,
                    (Ending::Failed(was), Some(Ending::Failed(now))) if now >= was || now == 0 => {
                        usize::from(now > was)
                    }
                    _ => return false,
                };
                true
            });
        }
        let helpful = gains.into_iter().filter(|(_, gain)| *gain > 0);
        Ok(helpful
            .map(|(number, gain)| (gain, self.candidate(number)))
            .collect())
    }
}

fn paired(first: &Candidate, second: &Candidate) -> Option<Candidate> {
    if first.function != second.function {
        return None;
    }
    Some(Candidate {
        edit: first.edit.joined_with(&second.edit)?,
        ..first.clone()
    })
}
