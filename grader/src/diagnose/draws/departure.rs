//! Walks the student's uses of the generator beside the lesson's, until they part.

use super::mismatch::{self, name};
use crate::diagnose::reference::GeneratorUse;
use crate::support::words::count;
use grader_kit::harness::record::MAX_DRAWS;

pub struct Departure {
    pub sentence: String,
    /// The position of the student's use that the sentence is about, if it is about one.
    pub about: Option<usize>,
}

/// How the student's call has ended.
#[derive(Clone, Copy, PartialEq)]
pub enum CallEnd {
    Returned,
    /// It might have used the generator again, had it gone on.
    BrokeOff,
}

impl Departure {
    fn at(position: usize, sentence: String) -> Self {
        Self {
            sentence,
            about: Some(position),
        }
    }

    fn overall(sentence: impl Into<String>) -> Self {
        Self {
            sentence: sentence.into(),
            about: None,
        }
    }
}

pub fn first_departure(
    yours: &[GeneratorUse],
    lesson: &[GeneratorUse],
    end: CallEnd,
) -> Option<Departure> {
    let mut at = 0;
    let mut lesson_at = 0;
    let mut are_all_alike = true;
    loop {
        let skipped = [idle_start(&yours[at..]), idle_start(&lesson[lesson_at..])];
        let is_only_difference = match (
            yours.get(at + skipped[0]),
            lesson.get(lesson_at + skipped[1]),
        ) {
            (Some(own), Some(wanted)) => own.is_like(wanted),
            (None, None) => true,
            // An idle shuffle may stand where a real one is wanted, with too few items.
            (Some(_), None) => skipped[1] == 0,
            (None, Some(_)) => skipped[0] == 0,
        };
        if skipped[0] != skipped[1] && is_only_difference {
            at += skipped[0];
            lesson_at += skipped[1];
            are_all_alike = false;
        }
        let Some((own, wanted)) = yours.get(at).zip(lesson.get(lesson_at)) else {
            break;
        };
        let by_hand = shuffle_by_hand(&yours[at..], wanted);
        let is_alike = own.is_like(wanted);
        if !is_alike && !own.may_stand_for(wanted) && by_hand.is_none() {
            let sentence = mismatch::describe(yours, at, &lesson[lesson_at..]);
            return Some(Departure::at(at, sentence));
        }
        if own.position() != wanted.position() {
            return Some(on_another_generator(yours, at, wanted));
        }
        are_all_alike &= is_alike;
        at += by_hand.unwrap_or(1);
        lesson_at += 1;
    }
    // The recording ends here, and the code may not.
    if at.max(lesson_at) >= MAX_DRAWS {
        return None;
    }
    match (yours.get(at), lesson.get(lesson_at), end) {
        (Some(_), _, _) => Some(one_too_many(yours, at, lesson)),
        (None, _, CallEnd::BrokeOff) => None,
        (None, Some(missing), CallEnd::Returned) => Some(one_too_few(yours, missing)),
        (None, None, CallEnd::Returned) => (are_all_alike && !yours.is_empty()).then(|| {
            Departure::overall(
                "You use `rng` exactly as the lesson does, so look at what you do with the outcome.",
            )
        }),
    }
}

/// How many of the first uses are shuffles of at most one item. Those draw nothing, so code that
/// leaves them out, or adds them, gets the same numbers.
fn idle_start(uses: &[GeneratorUse]) -> usize {
    let is_idle = |used: &&GeneratorUse| matches!(used, GeneratorUse::Shuffle { count: ..=1, .. });
    uses.iter().take_while(is_idle).count()
}

/// How many of the first uses spell out the wanted shuffle with `below`, if they do.
fn shuffle_by_hand(uses: &[GeneratorUse], wanted: &GeneratorUse) -> Option<usize> {
    let GeneratorUse::Shuffle { count, .. } = *wanted else {
        return None;
    };
    let draws_below = |&(own, needed): &(&GeneratorUse, u64)| matches!(*own, GeneratorUse::Below { bound, .. } if bound == needed);
    let bounds = (2..=count).rev();
    let length = uses.iter().zip(bounds).take_while(draws_below).count();
    (length as u64 + 1 == count).then_some(length)
}

fn on_another_generator(yours: &[GeneratorUse], at: usize, wanted: &GeneratorUse) -> Departure {
    let sentence = format!(
        "Your {} uses a copy of the generator, or one made afresh: \
         it has given {}, and the lesson's has given {} by then.",
        name(yours, at),
        count(yours[at].position() as usize, "number"),
        wanted.position()
    );
    Departure::at(at, sentence)
}

fn one_too_many(yours: &[GeneratorUse], at: usize, lesson: &[GeneratorUse]) -> Departure {
    let extra = &yours[at];
    let action = extra.action();
    let sentence = if let GeneratorUse::New { .. } = extra {
        mismatch::made_afresh(extra)
    } else if lesson.is_empty() {
        format!("Your code {action}, and the lesson's draws nothing in this call.")
    } else {
        let name = name(yours, at);
        format!("Your {name} is one too many: it {action}, and the lesson's code is done by then.")
    };
    Departure::at(at, sentence)
}

fn one_too_few(yours: &[GeneratorUse], missing: &GeneratorUse) -> Departure {
    let action = missing.action();
    let Some(last) = yours.len().checked_sub(1) else {
        let sentence = format!("Your code never uses `rng`. The lesson's code first {action}.");
        return Departure::overall(sentence);
    };
    let name = name(yours, last);
    let sentence = format!(
        "A step is missing: your {name} is your last, and the lesson's code then {action}."
    );
    Departure::at(last, sentence)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shuffles on one generator, which gives a number for each item after the first.
    fn shuffles(lists: &[&[u8]]) -> Vec<GeneratorUse> {
        let mut given = 0;
        let shuffle = |items: &&[u8]| {
            let count = items.len() as u64;
            let position = given;
            given += count - 1;
            GeneratorUse::Shuffle {
                count,
                items: format!("{items:?}"),
                position,
            }
        };
        lists.iter().map(shuffle).collect()
    }

    const LESSON: &[&[u8]] = &[&[5, 6, 7, 9], &[1, 4], &[2, 3]];

    #[test]
    fn a_shuffle_of_one_item_is_no_step() {
        let with = shuffles(&[&[1, 2], &[3], &[4, 5], &[6]]);
        let without = shuffles(&[&[1, 2], &[4, 5]]);
        assert!(first_departure(&without, &with, CallEnd::Returned).is_none());
        assert!(first_departure(&with, &without, CallEnd::Returned).is_none());
    }

    fn said(yours: &[GeneratorUse]) -> String {
        first_departure(yours, &shuffles(LESSON), CallEnd::Returned)
            .map_or("nothing".into(), |departure| departure.sentence)
    }

    #[test]
    fn the_first_difference_is_named() {
        let endings: [(&[&[u8]], &str); 9] = [
            (
                &[&[5, 6, 7, 9], &[1, 4], &[3, 2]],
                "Your 3rd shuffle was given [3, 2]; the lesson's is given [2, 3]: same values, other order.",
            ),
            (&[&[5, 6, 7, 9], &[0, 1, 4]], "yours should not have 0."),
            (
                &[&[1, 4], &[2, 3]],
                "that step is missing from your code, and yours is the lesson's next.",
            ),
            (
                &[&[8, 8, 8], &[5, 6, 7, 9]],
                "yours is an extra step, and the lesson's is your next.",
            ),
            (
                &[&[5, 6, 7, 9], &[9, 5, 7, 6]],
                "an extra shuffle, of the values that you have just shuffled.",
            ),
            (
                &[&[1, 4], &[5, 6, 7, 9], &[2, 3]],
                "both are needed, but in the other order.",
            ),
            (
                &[&[5, 6, 7, 9]],
                "your 1st shuffle is your last, and the lesson's code then shuffles [1, 4].",
            ),
            (
                &[],
                "never uses `rng`. The lesson's code first shuffles [5, 6, 7, 9].",
            ),
            (LESSON, "look at what you do with the outcome."),
        ];
        for (yours, ending) in endings {
            let sentence = said(&shuffles(yours));
            assert!(sentence.ends_with(ending), "{sentence}");
        }
    }

    #[test]
    fn another_generator_is_named() {
        assert!(said(&[GeneratorUse::New { seed: 42 }]).contains("afresh, with Rng::new(42)"));
        let copied = [shuffles(&LESSON[..1]), shuffles(&LESSON[1..])].concat();
        assert!(said(&copied).contains("2nd shuffle uses a copy of the generator"));
    }

    #[test]
    fn another_bound_is_named_and_a_call_that_broke_off_lacks_nothing() {
        let below = |bound| [GeneratorUse::Below { bound, position: 0 }];
        let departure = first_departure(&below(3), &below(2), CallEnd::BrokeOff).unwrap();
        assert_eq!(
            departure.sentence,
            "Your code calls rng.below(3) where the lesson's calls rng.below(2)."
        );
        assert!(first_departure(&[], &below(2), CallEnd::BrokeOff).is_none());
    }

    #[test]
    fn another_notation_is_no_difference() {
        assert_eq!(
            said(&shuffles(&[&[0, 1, 2, 3], &[0, 3], &[0, 1]])),
            "nothing"
        );
        let by_hand = [4, 3, 2]
            .into_iter()
            .zip(0..)
            .map(|(bound, position)| GeneratorUse::Below { bound, position });
        assert_eq!(
            said(
                &by_hand
                    .chain(shuffles(LESSON).split_off(1))
                    .collect::<Vec<_>>()
            ),
            "nothing"
        );
    }
}
