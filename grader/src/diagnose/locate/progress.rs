//! Measures what each edit does to a few calls, where none mends them all.

use super::baseline::KnownCall;
use super::batch::{CopyBatch, Entrant};
use super::trials::{Observation, Sample, SampleEnding, Tester};
use crate::course::FunctionKind;
use crate::diagnose::reference::{CallKey, Fingerprint, KnownMistake};
use anyhow::Result;

/// How many calls each stage makes, before the edits that lead nowhere are dropped.
const STAGES: [usize; 3] = [2, 6, usize::MAX];
/// An edit is dropped once it has set back this many calls more than it has helped.
const MAX_SETBACKS: usize = 2;
/// Calls that never end take the most time, so an edit is dropped after this many.
const MAX_UNFINISHED: usize = 5;

/// How much is tried.
#[derive(Clone, Copy)]
struct Effort {
    /// This many failing calls are made, and as many passing ones.
    calls_of_a_kind: usize,
    least_weight: f32,
}

/// What one edit does to the calls that it has been tried on.
pub struct Progress<'a> {
    pub entrant: Entrant<'a>,
    pub effect: Effect,
    pub answers: Fingerprint,
}

#[derive(Clone, Copy, Default)]
pub struct Effect {
    /// How many of the calls fail before the edit.
    pub failing: usize,
    /// How many of those pass now, or come closer.
    pub helped: usize,
    /// How many of those are farther from passing now.
    pub set_back: usize,
    /// By how much those have come closer, in all.
    pub gain: f32,
    /// How many of the other calls fail now.
    pub broken: usize,
    /// How many calls end otherwise than before.
    pub changed: usize,
    pub unfinished: usize,
}

/// Gives the edits of a batch that may help, or that may turn the code into a known mistake.
pub fn measure<'a>(
    batch: &CopyBatch<'a>,
    tester: &Tester,
    known: &[KnownMistake],
) -> Result<Vec<Progress<'a>>> {
    let effort = Effort::for_calls_of(batch.calls[0].sample.case.function.kind);
    let likely = (batch.entrants.iter())
        .filter(|entrant| entrant.candidate.edit.weight >= effort.least_weight);
    let mut all = Vec::from_iter(likely.map(|&entrant| Progress {
        entrant,
        effect: Effect::default(),
        answers: Fingerprint::default(),
    }));
    let calls = telling_calls(&batch.calls, effort.calls_of_a_kind);
    let mut waiting = &calls[..];
    for size in STAGES {
        let (now, later) = waiting.split_at(size.min(waiting.len()));
        waiting = later;
        if now.is_empty() {
            break;
        }
        let samples = Vec::from_iter(now.iter().map(|call| call.sample));
        let entrants = all.iter().map(|progress| progress.entrant);
        let observations = batch.observe(tester, entrants, &samples)?;
        for (progress, seen) in all.iter_mut().zip(observations.chunks(now.len())) {
            for (call, seen) in now.iter().zip(seen) {
                progress.add(call, seen);
            }
        }
        all.retain(|progress| progress.may_lead_somewhere(known));
    }
    all.retain(|progress| progress.effect.changed > 0);
    Ok(all)
}

impl Effort {
    /// Each call of a test or of a program takes a process of its own.
    fn for_calls_of(kind: FunctionKind) -> Self {
        match kind {
            FunctionKind::Test | FunctionKind::Program => Self {
                calls_of_a_kind: 4,
                least_weight: 0.45,
            },
            FunctionKind::Own | FunctionKind::Driver | FunctionKind::Review => Self {
                calls_of_a_kind: 12,
                least_weight: 0.25,
            },
        }
    }
}

/// Some failing and some passing calls, in turns, each taken at even gaps.
fn telling_calls<'a>(calls: &[&'a KnownCall<'a>], of_a_kind: usize) -> Vec<&'a KnownCall<'a>> {
    let spread = |is_wanted: fn(&KnownCall) -> bool| {
        let wanted = Vec::from_iter(calls.iter().copied().filter(|call| is_wanted(call)));
        let gap = wanted.len().div_ceil(of_a_kind).max(1);
        wanted.into_iter().step_by(gap).enumerate()
    };
    let failing = spread(|call| call.fails);
    let passing = spread(|call| call.ending == SampleEnding::Passed);
    let mut both = Vec::from_iter(failing.chain(passing));
    both.sort_by_key(|&(turn, _)| turn);
    both.into_iter().map(|(_, call)| call).collect()
}

impl Progress<'_> {
    fn add(&mut self, call: &KnownCall, seen: &Observation) {
        let Sample { case, example, .. } = call.sample;
        if let Some(symptom) = seen.symptom {
            self.answers.add(CallKey::of(case, example), symptom);
        }
        let effect = &mut self.effect;
        effect.changed += usize::from(seen.symptom != call.symptom || seen.ending != call.ending);
        effect.unfinished += usize::from(seen.ending == SampleEnding::Unfinished);
        if call.fails {
            let gain = seen.ending.closeness() - call.ending.closeness();
            effect.failing += 1;
            effect.gain += gain;
            effect.helped += usize::from(gain > 0.0);
            effect.set_back += usize::from(gain < 0.0);
        } else {
            effect.broken += usize::from(seen.ending != SampleEnding::Passed);
        }
    }

    /// One fault can hide another, so the way to a known mistake may break a call.
    fn may_lead_somewhere(&self, known: &[KnownMistake]) -> bool {
        let effect = self.effect;
        let may_help = effect.broken == 0
            && effect.set_back <= effect.helped + MAX_SETBACKS
            && effect.unfinished <= MAX_UNFINISHED;
        let fits = |mistake: &KnownMistake| self.answers.agrees_with(&mistake.fingerprint);
        may_help || (effect.broken <= 1 && known.iter().any(fits))
    }
}
