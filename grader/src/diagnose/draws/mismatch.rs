//! Says how one of the student's steps differs from the lesson's, and why that may be.

use crate::diagnose::reference::GeneratorUse;
use crate::support::words::join;
use crate::support::words::ordinal;
use std::mem::discriminant;

/// A lesson with more steps than this still to come is taken to be searching.
const SEARCH_STEPS: usize = 8;
/// Two lists that differ in more values than this have too little in common to compare.
const MAX_ODD_VALUES: usize = 4;

pub fn made_afresh(step: &GeneratorUse) -> String {
    let shown = step.shown();
    format!(
        "Your code makes a generator afresh, with {shown}. Pass on the `rng` that you were given."
    )
}

/// Describes the student's step `at`, where the solution goes on with the first of `lesson`.
pub fn describe(yours: &[GeneratorUse], at: usize, lesson: &[GeneratorUse]) -> String {
    let (step, wanted) = (&yours[at], &lesson[0]);
    let what = match (step, wanted) {
        (GeneratorUse::New { .. }, _) => return made_afresh(step),
        (GeneratorUse::Shuffle { .. }, GeneratorUse::Shuffle { .. }) => {
            let (name, ours, theirs) = (name(yours, at), step.shown(), wanted.shown());
            format!("Your {name} was given {ours}; the lesson's is given {theirs}")
        }
        _ => {
            let (ours, theirs) = (step.action(), wanted.action());
            format!("Your code {ours} where the lesson's {theirs}")
        }
    };
    match reason(yours, at, lesson) {
        Some(reason) => format!("{what}: {reason}."),
        None => format!("{what}."),
    }
}

fn reason(yours: &[GeneratorUse], at: usize, lesson: &[GeneratorUse]) -> Option<String> {
    let (step, wanted) = (&yours[at], &lesson[0]);
    let (ours, theirs) = (step.sorted_numbers(), wanted.sorted_numbers());
    let both = ours.as_deref().zip(theirs.as_deref());
    let shuffles_again = at > 0
        && ours.is_some()
        && ours != step.numbers()
        && yours[at - 1].sorted_numbers() == ours;
    let until_wanted = yours[at + 1..]
        .iter()
        .position(|later| later.is_like(wanted));
    let until_yours = lesson[1..].iter().position(|later| later.is_like(step));
    // In a search the same short lists come up again and again, so only the very next counts.
    let is_search = lesson.len() > SEARCH_STEPS;
    let reason = match both {
        Some((ours, theirs)) if ours == theirs => "same values, other order",
        Some((ours, theirs)) if shuffles_again && ours.len() == theirs.len() => {
            "yours is still in the order that your last shuffle left it in"
        }
        _ if shuffles_again => "an extra shuffle, of the values that you have just shuffled",
        Some((ours, theirs)) if is_search && (within(ours, theirs) || within(theirs, ours)) => {
            return odd_values(ours, theirs);
        }
        _ if until_wanted.is_some() && until_yours.is_some() && !is_search => {
            "both are needed, but in the other order"
        }
        _ if until_wanted == Some(0) => "yours is an extra step, and the lesson's is your next",
        _ if until_yours == Some(0) => {
            "that step is missing from your code, and yours is the lesson's next"
        }
        _ => return both.and_then(|(ours, theirs)| odd_values(ours, theirs)),
    };
    Some(reason.into())
}

/// Whether `whole` is `part` and a few values more.
fn within(part: &[i128], whole: &[i128]) -> bool {
    whole.len() <= part.len() + MAX_ODD_VALUES && part.iter().all(|value| whole.contains(value))
}

/// How two lists of numbers differ, if that is short to say.
fn odd_values(ours: &[i128], theirs: &[i128]) -> Option<String> {
    let only_in = |these: &[i128], those: &[i128]| -> Vec<i128> {
        let odd = these.iter().filter(|value| !those.contains(value));
        odd.copied().collect()
    };
    let (extra, lacking) = (only_in(ours, theirs), only_in(theirs, ours));
    let parts = [("yours should not have", &extra), ("yours lacks", &lacking)]
        .into_iter()
        .filter(|(_, values)| !values.is_empty())
        .map(|(words, values)| format!("{words} {}", join(values, ", ")));
    match extra.len() + lacking.len() {
        0 => Some("some values are there more often than they should be".into()),
        1..=MAX_ODD_VALUES => Some(join(parts, ", and ")),
        _ => None,
    }
}

/// Such as "3rd shuffle".
pub fn name(steps: &[GeneratorUse], at: usize) -> String {
    let same_kind = |step: &&GeneratorUse| discriminant(*step) == discriminant(&steps[at]);
    let number = steps[..=at].iter().filter(same_kind).count();
    let noun = match steps[at] {
        GeneratorUse::Shuffle { .. } => "shuffle",
        _ => "call of `below`",
    };
    format!("{} {noun}", ordinal(number))
}
