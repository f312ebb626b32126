//! Recognises a known mistake by what a function answers, never by its source.
//!
//! Handouts store fingerprints, so the way they are computed is part of the course format. Only
//! what the code and the course's rules answered goes in, and no wording of the grader's.

use crate::course::FunctionKind;
use crate::course::fixtures::case::{Case, Example};
use crate::course::rust::function::Function;
use crate::judge::Attempt;
use crate::judge::differences::differences;
use crate::judge::verdict::{CaseVerdict, Failure, Subject};
use crate::run::Trial;
use crate::run::codec::encode;
use crate::run::outcome::{Answer, End, Outcome};
use crate::run::rules::Reply;
use crate::support::digest::Digest;
use grader_kit::harness::Writer;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

/// Of the calls that either gets wrong, the share on which both must give the same.
const LEAST_AGREEMENT: f64 = 0.8;
/// How far the best match must be ahead of any other, unless it is exact.
const LEAST_LEAD: f64 = 0.15;

const RIGHT: u32 = 0;
/// It ran out of time or memory, or crashed. Many mistakes do that alike.
const STOPPED: u32 = 1;
/// Stands before a `None` or an `Err` that a rule could not look into. It is never shown.
const NO_CONTENT: &str = "Thereisananswerhereandyoursis";
const NO_CONTENT_CHARS: usize = 60;

/// For each call, by its key: `RIGHT`, `STOPPED`, or a digest of the wrong answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fingerprint(BTreeMap<u32, u32>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownMistake {
    pub name: String,
    pub hint: String,
    pub marks: Fingerprint,
}

pub(super) fn short_digest(bytes: impl AsRef<[u8]>) -> u32 {
    (Digest::of_bytes(bytes).as_u64() as u32).max(STOPPED + 1)
}

/// Stays the same when cases are added, moved or renamed.
pub fn call_key(case: &Case, example: &Example) -> u32 {
    let mut out = Writer::default();
    for (value, param) in example.args.iter().zip(&case.function.params) {
        encode(value, &param.ty, &mut out);
    }
    if case.function.kind == FunctionKind::Test {
        out.text(&case.name);
    }
    case.files.values().for_each(|text| out.text(text));
    case.rules.iter().for_each(|rule| out.text(&rule.rule.name));
    short_digest(out.bytes)
}

/// A message without the numbers that differ from one input, or one right answer, to the next.
fn kind_of(message: &str) -> u32 {
    short_digest(message.replace(|c: char| !c.is_alphabetic(), ""))
}

impl Fingerprint {
    pub(crate) fn of_attempt(function: &Function, attempt: &Attempt) -> Self {
        Self::of_trials(
            function,
            &attempt.trials,
            &attempt.replies,
            &attempt.verdict.cases,
        )
    }

    /// Of one function's visible cases.
    pub(crate) fn of_trials(
        function: &Function,
        trials: &[Trial],
        replies: &[Vec<Reply>],
        verdicts: &[CaseVerdict],
    ) -> Self {
        let mut codes = BTreeMap::new();
        for ((Trial { case, outcomes }, replies), verdict) in
            trials.iter().zip(replies).zip(verdicts)
        {
            if case.function.name != function.name || !case.is_visible() {
                continue;
            }
            for (number, (example, outcome)) in case.examples.iter().zip(outcomes).enumerate() {
                let mut code = code_of(case, example, outcome);
                if let Some(failure) = verdict.failure()
                    && !case.rules.is_empty()
                    && code == Some(RIGHT)
                {
                    code = code_by_rules(number, &replies[number], failure);
                }
                codes.extend(code.map(|code| (call_key(case, example), code)));
            }
        }
        Self(codes)
    }

    /// A short name for these answers. There is none unless one of them is wrong in a way of its
    /// own: two endless loops need have nothing in common.
    pub fn digest(&self) -> Option<String> {
        let numbers = self.0.iter().flat_map(|(call, code)| [call, code]);
        let bytes: Vec<u8> = numbers.flat_map(|number| number.to_le_bytes()).collect();
        let tells_something = self.0.values().any(|&code| code > STOPPED);
        tells_something.then(|| format!("{:016x}", Digest::of_bytes(bytes).as_u64()))
    }

    /// Whether it goes wrong in only a way or two, as by `None` or an empty grid. Many faults do.
    pub(crate) fn has_few_symptoms(&self) -> bool {
        BTreeSet::from_iter(self.0.values().filter(|&&code| code != RIGHT)).len() <= 2
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// From 0 to 1; 0 where too little is known to compare.
    fn agreement(&self, known: &Self) -> f64 {
        let both = |(call, own): (&u32, &u32)| Some((*own, *known.0.get(call)?));
        let mut pairs: Vec<(u32, u32)> = self.0.iter().filter_map(both).collect();
        let share_enough_calls = pairs.len() * 2 >= known.0.len();
        let tells_something = pairs.iter().any(|&(own, _)| own != STOPPED);
        pairs.retain(|&pair| pair != (RIGHT, RIGHT));
        if !share_enough_calls || !tells_something || pairs.is_empty() {
            return 0.0;
        }
        let agreeing = pairs.iter().filter(|(own, known)| own == known);
        agreeing.count() as f64 / pairs.len() as f64
    }

    /// The one mistake that this clearly is. A wrong hint is worse than none.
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

/// By the expected values alone. A call that was not run has none.
fn code_of(case: &Case, example: &Example, outcome: &Outcome) -> Option<u32> {
    match &outcome.end {
        End::NotRun => None,
        End::Stopped(_) => Some(STOPPED),
        End::Panicked(panic) => Some(match example.expected_panic() {
            Some(part) if panic.message.contains(part) => RIGHT,
            // The numbers in a failed assertion are the wrong answer.
            _ if panic.message.starts_with("assertion")
                && case.function.kind == FunctionKind::Test =>
            {
                short_digest(&panic.message)
            }
            _ => kind_of(&panic.message),
        }),
        End::Returned(answer) => Some(code_of_answer(case, example, answer)),
    }
}

fn code_of_answer(case: &Case, example: &Example, answer: &Answer) -> u32 {
    let (function, mut out) = (&case.function, Writer::default());
    for difference in differences(case, example, answer, false) {
        match &difference.subject {
            Subject::File(name) => out.text(answer.files.get(name).map_or("", String::as_str)),
            Subject::After(name) if let Some(at) = function.param(name) => {
                encode(&answer.after[&at], &function.params[at].ty, &mut out);
            }
            _ => encode(&answer.returned, &function.returns, &mut out),
        }
    }
    match out.bytes.is_empty() {
        true => RIGHT,
        false => short_digest(out.bytes),
    }
}

/// Rules count up to a case's first failure.
fn code_by_rules(example: usize, reply: &Reply, failure: &Failure) -> Option<u32> {
    match (example.cmp(&failure.example()), reply) {
        (Ordering::Less, _) => Some(RIGHT),
        (Ordering::Equal, Reply::Found(finding)) => Some(kind_of(&finding.sentence)),
        (Ordering::Equal, Reply::NoContent(value)) => Some(kind_of(
            &(NO_CONTENT.to_owned() + &value.abridged(NO_CONTENT_CHARS)),
        )),
        _ => None,
    }
}
