//! Decides that an edit mends one fault, although calls still fail.
//!
//! Many edits help a call by luck. So one of these must hold, and the cheaper come first:
//!
//! - The edit brings most failing calls closer, sets none back, and breaks no other.
//! - After the edit, the code answers just as a known mistake does, in several different ways. A
//!   constant answer identifies nothing.
//! - The edit helps on the whole, and a second edit on top of it passes every call.

use super::candidates::Candidate;
use super::progress::{Effect, Progress};
use crate::diagnose::reference::{Fingerprint, KnownMistake};
use anyhow::Result;

/// A lighter edit passes by luck too often to be believed without a second one.
const LEAST_WEIGHT: f32 = 0.35;
const LEAST_HELPED_CALLS: usize = 3;
const LEAST_HELPED_SHARE: f32 = 0.6;
/// On average, the failing calls must come this much closer.
const LEAST_GAIN: f32 = 0.1;
/// On the way to a known mistake, this many failing calls must not be set back.
const LEAST_KEPT_CALLS: usize = 3;
/// Each search for a second edit takes about as long as that for the first.
const MAX_SECOND_SEARCHES: usize = 3;

/// `has_second_edit` searches the code that results from an edit.
pub fn find<'a>(
    mut all: Vec<Progress<'a>>,
    known: &[KnownMistake],
    has_second_edit: impl Fn(&Candidate) -> Result<bool>,
) -> Result<Option<&'a Candidate>> {
    all.sort_by(|left, right| right.promise().total_cmp(&left.promise()));
    let believed = all
        .iter()
        .filter_map(|progress| Some((progress.credit(known)?, progress.entrant.candidate)));
    // Of equals, `max_by` takes the last.
    let best = believed
        .rev()
        .max_by(|(left, _), (right, _)| left.total_cmp(right));
    if let Some((_, candidate)) = best {
        return Ok(Some(candidate));
    }

    let mut searched: Vec<&Fingerprint> = Vec::new();
    for progress in all.iter().filter(|progress| progress.promise() > 0.0) {
        if searched.len() < MAX_SECOND_SEARCHES && !searched.contains(&&progress.answers) {
            searched.push(&progress.answers);
            if has_second_edit(progress.entrant.candidate)? {
                return Ok(Some(progress.entrant.candidate));
            }
        }
    }
    Ok(None)
}

impl Progress<'_> {
    /// How likely a second edit is to pass on top of this one.
    fn promise(&self) -> f32 {
        let effect = self.effect;
        let gain = (effect.gain - effect.broken as f32) / effect.failing.max(1) as f32;
        gain * self.entrant.candidate.edit.weight.sqrt()
    }

    /// How far the edit is believed without a second one, if at all.
    fn credit(&self, known: &[KnownMistake]) -> Option<f32> {
        let weight = self.entrant.candidate.edit.weight;
        let is_known = known.iter().any(|mistake| self.shows(mistake));
        let helps = self.effect.is_clear_help() && !self.answers.is_uniform();
        let credit = self.effect.helped_share() + f32::from(u8::from(is_known));
        (weight >= LEAST_WEIGHT && (is_known || helps)).then_some(credit * weight)
    }

    fn shows(&self, mistake: &KnownMistake) -> bool {
        let shared = self.answers.shared_with(&mistake.fingerprint);
        shared.agrees_with(&mistake.fingerprint)
            && !shared.has_few_symptoms()
            && self.effect.failing >= self.effect.set_back + LEAST_KEPT_CALLS
    }
}

impl Effect {
    fn helped_share(self) -> f32 {
        self.helped.saturating_sub(self.set_back) as f32 / self.failing.max(1) as f32
    }

    fn is_clear_help(self) -> bool {
        self.broken == 0
            && self.set_back == 0
            && self.helped >= LEAST_HELPED_CALLS
            && self.helped_share() >= LEAST_HELPED_SHARE
            && self.gain >= LEAST_GAIN * self.failing as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_help_brings_most_calls_well_closer_and_harms_none() {
        let clear = Effect {
            failing: 10,
            helped: 6,
            gain: 1.0,
            ..Effect::default()
        };
        assert!(clear.is_clear_help());
        let doubts: [fn(&mut Effect); 5] = [
            |effect| effect.helped = 5,
            |effect| effect.gain = 0.9,
            |effect| effect.broken = 1,
            |effect| (effect.helped, effect.set_back) = (9, 1),
            |effect| (effect.helped, effect.failing) = (2, 2),
        ];
        for doubt in doubts {
            let mut effect = clear;
            doubt(&mut effect);
            assert!(!effect.is_clear_help());
        }
    }
}
