//! Recognises a known mistake by what a function answers, never by its source.
//!
//! Handouts store these marks, so the way they are computed is part of the course format.

use super::verdict::{CaseVerdict, Subject};
use super::{Trial, differences};
use crate::course::api::Function;
use crate::course::case::{Case, Example};
use crate::run::codec::encode;
use crate::run::outcome::{End, Outcome};
use crate::support::digest::Digest;
use grader_kit::harness::Writer;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Of the calls that either gets wrong, the share on which both must give the same.
const LEAST_AGREEMENT: f64 = 0.8;
/// How far the best match must be ahead of any other, unless it is exact.
const LEAST_LEAD: f64 = 0.15;

const RIGHT: u32 = 0;
/// It ran out of time or memory, or crashed. Many mistakes do that alike.
const STOPPED: u32 = 1;

/// For each call, by its key: `RIGHT`, `STOPPED`, or a digest of the wrong answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Marks(BTreeMap<u32, u32>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownMistake {
    pub name: String,
    pub hint: String,
    pub marks: Marks,
}

fn short_digest(bytes: impl AsRef<[u8]>) -> u32 {
    (Digest::of_bytes(bytes).as_u64() as u32).max(STOPPED + 1)
}

/// Stays the same when cases are added, moved or renamed.
pub fn call_key(case: &Case, example: &Example) -> u32 {
    let mut out = Writer::default();
    for (value, param) in example.args.iter().zip(&case.function.params) {
        encode(value, &param.ty, &mut out);
    }
    case.files.values().for_each(|text| out.text(text));
    case.rules.iter().for_each(|rule| out.text(&rule.rule.name));
    short_digest(out.bytes)
}

/// A message without the numbers that differ from one input, or one right answer, to the next.
fn kind_of(message: &str) -> u32 {
    short_digest(message.replace(|c: char| !c.is_alphabetic(), ""))
}

impl Marks {
    /// The marks of one function's visible cases.
    pub fn of(function: &Function, trials: &[Trial], verdicts: &[CaseVerdict]) -> Self {
        let mut marks = BTreeMap::new();
        let own = |(trial, _): &(&Trial, &CaseVerdict)| {
            trial.case.function.name == function.name && !trial.case.hidden
        };
        for (Trial { case, outcomes }, verdict) in trials.iter().zip(verdicts).filter(own) {
            for (number, (example, outcome)) in case.examples.iter().zip(outcomes).enumerate() {
                let mut mark = mark_of(case, example, outcome);
                // Rules are reported up to a case's first failure; past it nothing is known.
                if let Some(failure) = verdict
                    .failure
                    .as_ref()
                    .filter(|_| !case.rules.is_empty() && mark == Some(RIGHT))
                {
                    mark = match number.cmp(&failure.input.example) {
                        std::cmp::Ordering::Less => mark,
                        std::cmp::Ordering::Equal => failure
                            .findings
                            .first()
                            .map(|finding| kind_of(&finding.sentence)),
                        std::cmp::Ordering::Greater => None,
                    };
                }
                marks.extend(mark.map(|mark| (call_key(case, example), mark)));
            }
        }
        Self(marks)
    }

    /// A short name for these answers. There is none unless one of them is wrong in a way of its
    /// own: two endless loops need have nothing in common.
    pub fn digest(&self) -> Option<String> {
        let numbers = self.0.iter().flat_map(|(call, mark)| [call, mark]);
        let bytes: Vec<u8> = numbers.flat_map(|number| number.to_le_bytes()).collect();
        let tells_something = self.0.values().any(|&mark| mark > STOPPED);
        tells_something.then(|| format!("{:016x}", Digest::of_bytes(bytes).as_u64()))
    }

    /// From 0 to 1; 0 where too little is known to compare.
    fn agreement(&self, known: &Self) -> f64 {
        let shared = self
            .0
            .iter()
            .filter_map(|(call, own)| Some((*own, *known.0.get(call)?)));
        let shared: Vec<(u32, u32)> = shared.collect();
        let wrong: Vec<_> = shared
            .iter()
            .filter(|&&pair| pair != (RIGHT, RIGHT))
            .collect();
        let tells_something = shared.iter().any(|&(own, _)| own != STOPPED);
        match shared.len() * 2 >= known.0.len() && tells_something && !wrong.is_empty() {
            true => {
                wrong.iter().filter(|(own, known)| own == known).count() as f64 / wrong.len() as f64
            }
            false => 0.0,
        }
    }

    /// The one mistake that these marks clearly are. A wrong hint is worse than none.
    /// With `exactly`, a near match is not enough.
    pub fn recognise<'k>(
        &self,
        known: &'k [KnownMistake],
        exactly: bool,
    ) -> Option<&'k KnownMistake> {
        let mut ranked: Vec<_> = known
            .iter()
            .map(|mistake| (self.agreement(&mistake.marks), mistake))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let &(best, mistake) = ranked.first()?;
        let second = ranked
            .iter()
            .find(|(_, other)| other.hint != mistake.hint)
            .map_or(0.0, |(score, _)| *score);
        let is_clear = match best == 1.0 {
            true => second < best,
            false => !exactly && best >= LEAST_AGREEMENT && best - second >= LEAST_LEAD,
        };
        is_clear.then_some(mistake)
    }
}

fn mark_of(case: &Case, example: &Example, outcome: &Outcome) -> Option<u32> {
    Some(match &outcome.end {
        End::NotRun => return None,
        End::Stopped(_) => STOPPED,
        End::Panicked(panic) => kind_of(&panic.message),
        End::Returned(answer) => {
            let mut out = Writer::default();
            for difference in differences(case, example, answer, false) {
                match &difference.subject {
                    Subject::File(name) => {
                        out.text(answer.files.get(name).map_or("", String::as_str))
                    }
                    Subject::After(name) if let Some(position) = case.function.param(name) => {
                        encode(
                            &answer.after[&position],
                            &case.function.params[position].ty,
                            &mut out,
                        );
                    }
                    _ => encode(&answer.returned, &case.function.returns, &mut out),
                }
            }
            if out.bytes.is_empty() {
                RIGHT
            } else {
                short_digest(out.bytes)
            }
        }
    })
}
