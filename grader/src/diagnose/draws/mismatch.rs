//! Says how one of the student's uses of the generator differs from the lesson's, and why that may be.

use crate::diagnose::reference::GeneratorUse::{self, Below, New, Shuffle};
use crate::support::words::{join, ordinal};
use std::mem::discriminant;

/// A lesson with more uses than this still to come is taken to be searching.
const LONGEST_WITHOUT_SEARCH: usize = 8;
/// Two lists that differ in more values than this have too little in common to compare.
const MAX_ODD_VALUES: usize = 4;

/// Names the use at this position in a phrase such as "3rd shuffle".
pub fn name(uses: &[GeneratorUse], at: usize) -> String {
    let is_same_kind = |other: &&GeneratorUse| discriminant(*other) == discriminant(&uses[at]);
    let number = uses[..=at].iter().filter(is_same_kind).count();
    let noun = match uses[at] {
        Shuffle { .. } => "shuffle",
        Below { .. } | New { .. } => "call of `below`",
    };
    format!("{} {noun}", ordinal(number))
}

pub fn made_afresh(new: &GeneratorUse) -> String {
    let shown = new.shown();
    format!(
        "Your code makes a generator afresh, with {shown}. Pass on the `rng` that you were given."
    )
}

/// Describes the student's use at a position where the lesson goes on with the first of `lesson`.
pub fn describe(yours: &[GeneratorUse], at: usize, lesson: &[GeneratorUse]) -> String {
    let difference = match (&yours[at], &lesson[0]) {
        (new @ New { .. }, _) => return made_afresh(new),
        (own @ Shuffle { .. }, wanted @ Shuffle { .. }) => format!(
            "Your {} was given {}; the lesson's is given {}",
            name(yours, at),
            own.shown(),
            wanted.shown()
        ),
        (own, wanted) => format!(
            "Your code {} where the lesson's {}",
            own.action(),
            wanted.action()
        ),
    };
    match reason(yours, at, lesson) {
        Some(reason) => format!("{difference}: {reason}."),
        None => format!("{difference}."),
    }
}

fn reason(yours: &[GeneratorUse], at: usize, lesson: &[GeneratorUse]) -> Option<String> {
    let own = &yours[at];
    let wanted = &lesson[0];
    let values = own.sorted_numbers().zip(wanted.sorted_numbers());
    let shuffles_again = at > 0 && shuffles_the_outcome_of(&yours[at - 1], own);
    let until_wanted = yours[at + 1..]
        .iter()
        .position(|later| later.is_like(wanted));
    let until_own = lesson[1..].iter().position(|later| later.is_like(own));
    // In a search the same short lists come up again and again, so only the very next use counts.
    let is_search = lesson.len() > LONGEST_WITHOUT_SEARCH;

    let reason = match &values {
        Some((ours, theirs)) if ours == theirs => "same values, other order",
        Some((ours, theirs)) if shuffles_again && ours.len() == theirs.len() => {
            "yours is still in the order that your last shuffle left it in"
        }
        _ if shuffles_again => "an extra shuffle, of the values that you have just shuffled",
        Some((ours, theirs))
            if is_search && (is_most_of(ours, theirs) || is_most_of(theirs, ours)) =>
        {
            return odd_values(ours, theirs);
        }
        _ if until_wanted.is_some() && until_own.is_some() && !is_search => {
            "both are needed, but in the other order"
        }
        _ if until_wanted == Some(0) => "yours is an extra step, and the lesson's is your next",
        _ if until_own == Some(0) => {
            "that step is missing from your code, and yours is the lesson's next"
        }
        Some((ours, theirs)) => return odd_values(ours, theirs),
        None => return None,
    };
    Some(reason.into())
}

/// Whether `second` is given the values of the shuffle before it, out of order.
fn shuffles_the_outcome_of(first: &GeneratorUse, second: &GeneratorUse) -> bool {
    let sorted = second.sorted_numbers();
    sorted != second.numbers() && sorted == first.sorted_numbers()
}

/// Whether `whole` is `part` and a few values more.
fn is_most_of(part: &[i128], whole: &[i128]) -> bool {
    whole.len() <= part.len() + MAX_ODD_VALUES && part.iter().all(|value| whole.contains(value))
}

/// Says how two lists of numbers differ, if that is short to say.
fn odd_values(ours: &[i128], theirs: &[i128]) -> Option<String> {
    let only_in = |these: &[i128], those: &[i128]| -> Vec<i128> {
        let odd = these.iter().filter(|value| !those.contains(value));
        odd.copied().collect()
    };
    let extra = only_in(ours, theirs);
    let lacking = only_in(theirs, ours);
    let phrases = [("yours should not have", &extra), ("yours lacks", &lacking)]
        .into_iter()
        .filter(|(_, values)| !values.is_empty())
        .map(|(words, values)| format!("{words} {}", join(values, ", ")));
    match extra.len() + lacking.len() {
        0 => Some("some values are there more often than they should be".into()),
        1..=MAX_ODD_VALUES => Some(join(phrases, ", and ")),
        _ => None,
    }
}
