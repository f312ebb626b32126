//! Walks the student's steps beside the lesson's until they part.

use super::mismatch;
use super::mismatch::name;
use crate::diagnose::reference::GeneratorUse;
use crate::support::words::count;
use grader_kit::harness::record::MAX_DRAWS;

pub struct Departure {
    pub sentence: String,
    /// The number of the student's step that it is about.
    pub step: Option<usize>,
}

impl Departure {
    fn at(step: usize, sentence: String) -> Self {
        let step = Some(step);
        Self { sentence, step }
    }

    fn overall(sentence: impl Into<String>) -> Self {
        let (sentence, step) = (sentence.into(), None);
        Self { sentence, step }
    }
}

/// `finished` says whether the student's call returned, so that its list of steps is whole.
pub fn first_difference(
    yours: &[GeneratorUse],
    lesson: &[GeneratorUse],
    finished: bool,
) -> Option<Departure> {
    let (mut own, mut theirs, mut all_alike) = (0, 0, true);
    while let (Some(step), Some(wanted)) = (yours.get(own), lesson.get(theirs)) {
        let by_hand = shuffle_by_hand(&yours[own..], wanted);
        let alike = step.is_like(wanted);
        if !alike && !step.may_stand_for(wanted) && by_hand.is_none() {
            let sentence = mismatch::describe(yours, own, &lesson[theirs..]);
            return Some(Departure::at(own, sentence));
        }
        if step.position() != wanted.position() {
            return Some(on_another_generator(yours, own, wanted));
        }
        all_alike &= alike;
        (own, theirs) = (own + by_hand.unwrap_or(1), theirs + 1);
    }
    match (yours.get(own), lesson.get(theirs)) {
        // The recording ends here, and the code may not.
        _ if own.max(theirs) >= MAX_DRAWS => None,
        (Some(_), _) => Some(one_too_many(yours, own, lesson)),
        _ if !finished => None,
        (None, Some(missing)) => Some(one_too_few(yours, missing)),
        (None, None) if all_alike && !yours.is_empty() => Some(Departure::overall(
            "You use `rng` exactly as the lesson does, so look at what you do with the outcome.",
        )),
        (None, None) => None,
    }
}

/// How many steps spell out this shuffle with `below`, if they do.
fn shuffle_by_hand(steps: &[GeneratorUse], wanted: &GeneratorUse) -> Option<usize> {
    let GeneratorUse::Shuffle { count, .. } = *wanted else {
        return None;
    };
    let is_below = |&(step, next): &(&GeneratorUse, u64)| match step {
        GeneratorUse::Below { bound, .. } => *bound == next,
        _ => false,
    };
    let bounds = (2..=count).rev();
    let length = steps.iter().zip(bounds).take_while(is_below).count();
    (length as u64 + 1 == count).then_some(length)
}

fn on_another_generator(yours: &[GeneratorUse], at: usize, wanted: &GeneratorUse) -> Departure {
    let (name, theirs) = (name(yours, at), wanted.position());
    let ours = count(yours[at].position() as usize, "number");
    let sentence = format!(
        "Your {name} uses a copy of the generator, or one made afresh: \
         it has given {ours}, and the lesson's has given {theirs} by then."
    );
    Departure::at(at, sentence)
}

fn one_too_many(yours: &[GeneratorUse], at: usize, lesson: &[GeneratorUse]) -> Departure {
    let (name, action) = (name(yours, at), yours[at].action());
    let sentence = match &yours[at] {
        new @ GeneratorUse::New { .. } => mismatch::made_afresh(new),
        _ if lesson.is_empty() => {
            format!("Your code {action}, and the lesson's draws nothing in this call.")
        }
        _ => format!(
            "Your {name} is one too many: it {action}, and the lesson's code is done by then."
        ),
    };
    Departure::at(at, sentence)
}

fn one_too_few(yours: &[GeneratorUse], missing: &GeneratorUse) -> Departure {
    let action = missing.action();
    let Some(last) = yours.len().checked_sub(1) else {
        let sentence = format!("Your code never uses `rng`. The lesson's first {action}.");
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
        let mut next = 0;
        let step = |items: &&[u8]| {
            let (count, position) = (items.len() as u64, next);
            next += count - 1;
            GeneratorUse::Shuffle {
                count,
                items: format!("{items:?}"),
                position,
            }
        };
        lists.iter().map(step).collect()
    }

    const LESSON: &[&[u8]] = &[&[5, 6, 7, 9], &[1, 4], &[2, 3]];

    fn said(yours: &[GeneratorUse]) -> String {
        first_difference(yours, &shuffles(LESSON), true)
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
                "never uses `rng`. The lesson's first shuffles [5, 6, 7, 9].",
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
