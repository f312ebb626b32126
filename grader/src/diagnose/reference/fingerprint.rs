//! Recognises a known mistake by what a function answers, never by its source.
//!
//! A fingerprint says for each visible call of a function whether the answer is right, and has a
//! digest of each wrong one. A mistake is recognised if its fingerprint equals the student's, or if
//! the two agree on 80% of the calls that either gets wrong and it leads every other mistake by 15
//! points. Students with equal fingerprints are grouped by its digest, which reports have as the
//! field `behaviour`.
//!
//! Only what the code and the course's rules answered goes into a fingerprint. No wording of the
//! grader's does, so a handout keeps its hints under a later grader.

use crate::course::FunctionKind;
use crate::course::fixtures::case::{Case, Example};
use crate::course::fixtures::mistake::Mistake;
use crate::course::rust::function::Function;
use crate::judge::Attempt;
use crate::judge::differences::{differences, is_expected_panic};
use crate::judge::verdict::{Failure, Subject};
use crate::run::codec::encode;
use crate::run::outcome::{Answer, End, Outcome, TestEnding};
use crate::run::rules::RuleReply;
use crate::support::digest::Digest;
use grader_kit::harness::Writer;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

/// Of the calls that either side gets wrong, both must give the same on this share.
const LEAST_AGREEMENT: f64 = 0.8;
/// How far a match that is not exact must be ahead of every other.
const LEAST_LEAD: f64 = 0.15;

/// This text is digested before a `None` or an `Err` that a rule could not look into. It is never
/// shown, and stored fingerprints depend on it.
const NO_CONTENT: &str = "Thereisananswerhereandyoursis";
const NO_CONTENT_CHARS: usize = 60;

/// How a function does on each of its visible calls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(BTreeMap<CallKey, Symptom>);

/// Names a call by its input, so it stays the same when cases are added, moved or renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CallKey(u32);

/// How one call ends. It is stored as one number, as a handout holds thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub enum Symptom {
    Right,
    /// The call ran out of time or memory, or crashed. Many mistakes do that alike.
    Stopped,
    /// The [`short_digest`] of the wrong answer.
    Wrong(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownMistake {
    pub name: String,
    pub hint: String,
    pub fingerprint: Fingerprint,
}

/// How close a fingerprint must come to a mistake's.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Exact,
    Near,
}

/// A digest that is never one of the numbers that [`Symptom`] keeps for itself.
pub(super) fn short_digest(bytes: impl AsRef<[u8]>) -> u32 {
    let least = u32::from(Symptom::Stopped) + 1;
    (Digest::of_bytes(bytes).as_u64() as u32).max(least)
}

impl CallKey {
    pub fn of(case: &Case, example: &Example) -> Self {
        let mut input = Writer::default();
        for (value, param) in example.args.iter().zip(&case.function.params) {
            encode(value, &param.ty, &mut input);
        }
        if case.function.kind == FunctionKind::Test {
            input.text(&case.name);
        }
        for text in case.files.values() {
            input.text(text);
        }
        for used in case.rules() {
            input.text(&used.rule.name);
        }
        Self(short_digest(input.bytes))
    }
}

impl KnownMistake {
    pub(crate) fn of(mistake: &Mistake, fingerprint: Fingerprint) -> Self {
        Self {
            name: mistake.name.clone(),
            hint: mistake.hint.clone(),
            fingerprint,
        }
    }
}

impl Fingerprint {
    pub(crate) fn of_attempt(function: &Function, attempt: &Attempt) -> Self {
        let mut symptoms = BTreeMap::new();
        let judged = attempt.trials.iter().zip(&attempt.verdict.cases);
        for ((trial, verdict), replies) in judged.zip(&attempt.replies) {
            let case = trial.case;
            if case.function.name != function.name || !case.is_visible() {
                continue;
            }
            let calls = case.examples.iter().zip(&trial.outcomes);
            for (position, (example, outcome)) in calls.enumerate() {
                let symptom = match (Symptom::of(case, example, outcome), verdict.failure()) {
                    (Some(Symptom::Right), Some(failure)) if case.has_rules() => {
                        Symptom::by_rules(position, &replies[position], failure)
                    }
                    (symptom, _) => symptom,
                };
                if let Some(symptom) = symptom {
                    symptoms.insert(CallKey::of(case, example), symptom);
                }
            }
        }
        Self(symptoms)
    }

    pub fn add(&mut self, call: CallKey, symptom: Symptom) {
        self.0.insert(call, symptom);
    }

    /// Whether the two end alike on every call that both know.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let mut calls = self.0.iter();
        calls.all(|(call, own)| other.0.get(call).is_none_or(|theirs| theirs == own))
    }

    /// Keeps only the calls that the other knows too.
    pub fn shared_with(&self, other: &Self) -> Self {
        let mut shared = self.clone();
        shared.0.retain(|call, _| other.0.contains_key(call));
        shared
    }

    /// Whether all calls end alike, so that a constant answer may be all there is to it.
    pub fn is_uniform(&self) -> bool {
        BTreeSet::from_iter(self.0.values()).len() == 1
    }

    /// A short name for these answers. Code that only hangs or crashes has none, since two endless
    /// loops need have nothing in common.
    pub fn digest(&self) -> Option<String> {
        let mut symptoms = self.0.values();
        if !symptoms.any(|symptom| matches!(symptom, Symptom::Wrong(_))) {
            return None;
        }
        let bytes: Vec<u8> = self
            .0
            .iter()
            .flat_map(|(call, &symptom)| [call.0, symptom.into()])
            .flat_map(u32::to_le_bytes)
            .collect();
        Some(format!("{:016x}", Digest::of_bytes(bytes).as_u64()))
    }

    /// Whether the function goes wrong in only a way or two, as by `None` or one panic. Many faults
    /// do, so such a fingerprint is weak evidence.
    pub(crate) fn has_few_symptoms(&self) -> bool {
        let mut distinct: BTreeSet<Symptom> = self.0.values().copied().collect();
        distinct.remove(&Symptom::Right);
        distinct.len() <= 2
    }

    /// The one mistake that these answers clearly show. A wrong hint is worse than none.
    pub fn recognise<'k>(
        &self,
        known: &'k [KnownMistake],
        needed: Likeness,
    ) -> Option<&'k KnownMistake> {
        let mut ranked: Vec<(f64, &KnownMistake)> = known
            .iter()
            .map(|mistake| (self.agreement(&mistake.fingerprint), mistake))
            .collect();
        ranked.sort_by(|(left, _), (right, _)| right.total_cmp(left));
        let &(best, mistake) = ranked.first()?;
        // Mistakes with the same hint are no rivals.
        let rival = ranked
            .iter()
            .find(|(_, other)| other.hint != mistake.hint)
            .map_or(0.0, |&(agreement, _)| agreement);
        let is_clear = if best == 1.0 {
            rival < best
        } else {
            needed == Likeness::Near && best >= LEAST_AGREEMENT && best - rival >= LEAST_LEAD
        };
        is_clear.then_some(mistake)
    }

    /// The share of agreeing calls among those that either side gets wrong. Nothing agrees where too
    /// little is known to compare.
    fn agreement(&self, known: &Self) -> f64 {
        let mut pairs: Vec<(Symptom, Symptom)> = self
            .0
            .iter()
            .filter_map(|(call, own)| Some((*own, *known.0.get(call)?)))
            .collect();
        let share_enough_calls = pairs.len() * 2 >= known.0.len();
        let tells_something = pairs.iter().any(|&(own, _)| own != Symptom::Stopped);
        pairs.retain(|&pair| pair != (Symptom::Right, Symptom::Right));
        if !share_enough_calls || !tells_something || pairs.is_empty() {
            return 0.0;
        }
        let agreeing = pairs.iter().filter(|(own, known)| own == known);
        agreeing.count() as f64 / pairs.len() as f64
    }
}

impl Symptom {
    /// Goes by the expected values alone. A call that was not run has no symptom.
    pub(crate) fn of(case: &Case, example: &Example, outcome: &Outcome) -> Option<Self> {
        match &outcome.end {
            End::NotRun => None,
            End::Stopped(_) => Some(Self::Stopped),
            End::Panicked(panic) => Some(Self::of_panic(case, example, &panic.message)),
            End::Returned(answer) => Some(Self::of_answer(case, example, answer)),
            End::FailedTest(ending) => Self::of_test_ending(*ending),
        }
    }

    /// Stored fingerprints depend on what is digested here.
    fn of_test_ending(ending: TestEnding) -> Option<Self> {
        match ending {
            TestEnding::ReturnedError => Some(Self::of_message("the test returned an error")),
            TestEnding::DidNotPanic => {
                let mut unit = Writer::default();
                unit.number(0);
                Some(Self::Wrong(short_digest(unit.bytes)))
            }
            TestEnding::Absent => None,
        }
    }

    fn of_panic(case: &Case, example: &Example, message: &str) -> Self {
        if is_expected_panic(example, message) {
            Self::Right
        } else if case.function.kind == FunctionKind::Test && message.starts_with("assertion") {
            // The numbers in a failed assertion are the wrong answer.
            Self::Wrong(short_digest(message))
        } else {
            Self::of_message(message)
        }
    }

    fn of_answer(case: &Case, example: &Example, answer: &Answer) -> Self {
        let function = &case.function;
        let mut wrong_parts = Writer::default();
        for difference in differences(case, example, answer) {
            let subject = &difference.subject;
            let ty = subject.ty(function);
            match (subject, subject.position(function)) {
                (Subject::File(name), _) => {
                    wrong_parts.text(answer.files.get(name).map_or("", String::as_str));
                }
                (_, Some(position)) => encode(&answer.after[&position], ty, &mut wrong_parts),
                (_, None) => encode(&answer.returned, ty, &mut wrong_parts),
            }
        }
        if wrong_parts.bytes.is_empty() {
            Self::Right
        } else {
            Self::Wrong(short_digest(wrong_parts.bytes))
        }
    }

    /// Leaves out the message's numbers, which differ from one input or right answer to the next.
    fn of_message(message: &str) -> Self {
        let letters = message.replace(|c: char| !c.is_alphabetic(), "");
        Self::Wrong(short_digest(letters))
    }

    /// The rules count only up to a case's first failing example.
    fn by_rules(example: usize, reply: &RuleReply, failure: &Failure) -> Option<Self> {
        match example.cmp(&failure.example()) {
            Ordering::Less => Some(Self::Right),
            Ordering::Equal => Self::of_objection(reply),
            Ordering::Greater => None,
        }
    }

    pub(crate) fn of_objection(reply: &RuleReply) -> Option<Self> {
        match reply {
            RuleReply::Found(finding) => Some(Self::of_message(&finding.sentence)),
            RuleReply::NoContent(value) => {
                let shown = value.abridged(NO_CONTENT_CHARS);
                Some(Self::of_message(&format!("{NO_CONTENT}{shown}")))
            }
            RuleReply::Nothing | RuleReply::Failed(_) => None,
        }
    }
}

impl From<Symptom> for u32 {
    fn from(symptom: Symptom) -> Self {
        match symptom {
            Symptom::Right => 0,
            Symptom::Stopped => 1,
            Symptom::Wrong(digest) => digest,
        }
    }
}

impl From<u32> for Symptom {
    fn from(stored: u32) -> Self {
        match stored {
            0 => Self::Right,
            1 => Self::Stopped,
            digest => Self::Wrong(digest),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each character is one call: `.` is right, `!` is stopped, and a letter is a wrong answer.
    fn fingerprint(calls: &str) -> Fingerprint {
        let symptom = |call| match call {
            '.' => Symptom::Right,
            '!' => Symptom::Stopped,
            letter => Symptom::Wrong(letter as u32),
        };
        let keys = (10..).map(CallKey);
        Fingerprint(keys.zip(calls.chars().map(symptom)).collect())
    }

    fn recognised(own: &str, known: &[&str], needed: Likeness) -> Option<String> {
        let mistake = |calls: &&str| KnownMistake {
            name: calls.to_string(),
            hint: format!("the hint for {calls}"),
            fingerprint: fingerprint(calls),
        };
        let known: Vec<_> = known.iter().map(mistake).collect();
        Some(fingerprint(own).recognise(&known, needed)?.name.clone())
    }

    #[test]
    fn a_near_match_needs_four_fifths_of_the_wrong_calls_and_a_lead() {
        let near = |own, known: &[&str]| recognised(own, known, Likeness::Near);
        assert_eq!(near("abcdx...", &["abcde..."]).unwrap(), "abcde...");
        assert_eq!(near("abcxx...", &["abcde..."]), None);
        assert_eq!(near("abcdx", &["abcde", "abcdf"]), None);
        assert_eq!(near("abcdx", &["abcde", "abcdx"]).unwrap(), "abcdx");
        assert_eq!(recognised("abcdx", &["abcde"], Likeness::Exact), None);
    }

    #[test]
    fn code_that_only_hangs_matches_nothing_and_has_no_digest() {
        assert_eq!(recognised("!!!", &["!!!"], Likeness::Near), None);
        assert_eq!(fingerprint("!.!").digest(), None);
        assert!(fingerprint("!.a").digest().is_some());
    }

    #[test]
    fn a_fingerprint_is_stored_as_numbers() {
        let stored = r#"{"10":0,"11":1,"12":97}"#;
        assert_eq!(serde_json::to_string(&fingerprint(".!a")).unwrap(), stored);
        let read: Fingerprint = serde_json::from_str(stored).unwrap();
        assert_eq!(read, fingerprint(".!a"));
    }
}
