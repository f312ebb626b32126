//! Finds the first use of the generator at which a run leaves the solution's.
//!
//! Only the number of items decides what a shuffle draws. Right code may shuffle positions where
//! the solution shuffles values, so other items alone are a difference only if they are comparable.

use crate::support::words::{count, join, ordinal};
use grader_kit::harness::message::{Draw, DrawKind};
use grader_kit::harness::record::MAX_DRAWS;
use serde::{Deserialize, Serialize};

/// One use of a generator, without the place in the code. Handouts store these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    New {
        seed: u64,
    },
    Below {
        bound: u64,
        position: u64,
    },
    Shuffle {
        count: u64,
        items: String,
        position: u64,
    },
}

impl Step {
    pub fn of(draw: &Draw) -> Self {
        let (number, position) = (draw.number, draw.position);
        match draw.kind {
            DrawKind::NewGenerator => Self::New { seed: number },
            DrawKind::Below => Self::Below {
                bound: number,
                position,
            },
            DrawKind::Shuffle => Self::Shuffle {
                count: number,
                items: draw.items.clone(),
                position,
            },
        }
    }

    fn numbers(&self) -> Option<Vec<i128>> {
        let Self::Shuffle { items, .. } = self else {
            return None;
        };
        let items = items.strip_prefix('[')?.strip_suffix(']')?;
        items.split(", ").map(|item| item.parse().ok()).collect()
    }

    fn sorted_numbers(&self) -> Option<Vec<i128>> {
        let mut numbers = self.numbers()?;
        numbers.sort();
        Some(numbers)
    }

    fn position(&self) -> u64 {
        match self {
            Self::New { .. } => 0,
            Self::Below { position, .. } | Self::Shuffle { position, .. } => *position,
        }
    }

    /// Whether both do the same, wherever their generators stand.
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Below { bound: a, .. }, Self::Below { bound: b, .. }) => a == b,
            (Self::Shuffle { items: a, .. }, Self::Shuffle { items: b, .. }) => a == b,
            _ => self == other,
        }
    }

    /// Whether this may be `other` in another notation: positions for values, or other numbering.
    fn may_stand_for(&self, other: &Self) -> bool {
        let (Self::Shuffle { count: a, .. }, Self::Shuffle { count: b, .. }) = (self, other) else {
            return false;
        };
        let (Some(ours), Some(theirs)) = (self.numbers(), other.numbers()) else {
            return a == b;
        };
        let positions = |items: &[i128]| items.iter().copied().eq(0..items.len() as i128);
        let offset = |(a, b): (&i128, &i128)| a.wrapping_sub(*b);
        let shifted = ours
            .iter()
            .zip(&theirs)
            .all(|pair| offset(pair) == offset((&ours[0], &theirs[0])));
        a == b
            && self.sorted_numbers() != other.sorted_numbers()
            && (positions(&ours) || positions(&theirs) || shifted)
    }

    fn shown(&self) -> String {
        match self {
            Self::New { seed } => format!("Rng::new({seed})"),
            Self::Below { bound, .. } => format!("rng.below({bound})"),
            Self::Shuffle { count, items, .. } => match self.numbers().as_deref() {
                Some(all @ [first, second, _, _, _, _, .., last])
                    if all.iter().copied().eq(*first..=*last) =>
                {
                    format!("[{first}, {second}, …, {last}]")
                }
                _ if items.len() <= 64 => items.clone(),
                _ => format!("{count} items"),
            },
        }
    }

    fn action(&self) -> String {
        match self {
            Self::Shuffle { .. } => format!("shuffles {}", self.shown()),
            _ => format!("calls {}", self.shown()),
        }
    }
}

/// A sentence, and the number of the student's step that it is about.
pub type Departure = (String, Option<usize>);

/// `finished` says whether the student's call returned, so that its list of steps is whole.
pub fn first_difference(yours: &[Step], lesson: &[Step], finished: bool) -> Option<Departure> {
    let (mut own, mut theirs, mut all_alike) = (0, 0, true);
    while let (Some(step), Some(wanted)) = (yours.get(own), lesson.get(theirs)) {
        let by_hand = shuffle_by_hand(&yours[own..], wanted);
        let alike = step.is_like(wanted);
        if !alike && !step.may_stand_for(wanted) && by_hand.is_none() {
            return Some((unlike(yours, own, &lesson[theirs..]), Some(own)));
        }
        if step.position() != wanted.position() {
            let sentence = format!(
                "Your {} uses a copy of the generator, or one made afresh: it has given {}, and the lesson's has given {} by then.",
                name(yours, own),
                count(step.position() as usize, "number"),
                wanted.position()
            );
            return Some((sentence, Some(own)));
        }
        all_alike &= alike;
        (own, theirs) = (own + by_hand.unwrap_or(1), theirs + 1);
    }
    if yours.len().max(lesson.len()) >= MAX_DRAWS && own.max(theirs) >= MAX_DRAWS {
        return None;
    }
    let sentence = match (yours.get(own), lesson.get(theirs)) {
        (Some(Step::New { .. }), _) => return Some((unlike(yours, own, &[]), Some(own))),
        (Some(extra), _) if lesson.is_empty() => {
            let sentence = format!(
                "Your code {}, and the lesson's draws nothing in this call.",
                extra.action()
            );
            return Some((sentence, Some(own)));
        }
        (Some(extra), _) => {
            let sentence = format!(
                "Your {} is one too many: it {}, and the lesson's code is done by then.",
                name(yours, own),
                extra.action()
            );
            return Some((sentence, Some(own)));
        }
        _ if !finished => return None,
        (None, Some(missing)) if yours.is_empty() => format!(
            "Your code never uses `rng`. The lesson's first {}.",
            missing.action()
        ),
        (None, Some(missing)) => {
            let sentence = format!(
                "A step is missing: your {} is your last, and the lesson's code then {}.",
                name(yours, own - 1),
                missing.action()
            );
            return Some((sentence, Some(own - 1)));
        }
        (None, None) if all_alike && !yours.is_empty() => {
            "You use `rng` exactly as the lesson does, so look at what you do with the outcome."
                .into()
        }
        (None, None) => return None,
    };
    Some((sentence, None))
}

/// How many steps spell out this shuffle with `below`, if they do.
fn shuffle_by_hand(steps: &[Step], wanted: &Step) -> Option<usize> {
    let Step::Shuffle { count, .. } = *wanted else {
        return None;
    };
    let is_next = |(step, wanted): (&Step, u64)| matches!(step, Step::Below { bound, .. } if *bound == wanted);
    let length = steps
        .iter()
        .zip((2..=count).rev())
        .take_while(|&pair| is_next(pair))
        .count();
    (length as u64 + 1 == count).then_some(length)
}

/// Such as "3rd shuffle".
fn name(steps: &[Step], at: usize) -> String {
    let kind = std::mem::discriminant(&steps[at]);
    let number = steps[..=at]
        .iter()
        .filter(|step| std::mem::discriminant(*step) == kind)
        .count();
    let noun = if matches!(steps[at], Step::Shuffle { .. }) {
        "shuffle"
    } else {
        "call of `below`"
    };
    format!("{} {noun}", ordinal(number))
}

/// Describes the student's step `at`, where the solution goes on with `lesson`.
fn unlike(yours: &[Step], at: usize, lesson: &[Step]) -> String {
    let (step, name) = (&yours[at], name(yours, at));
    let Some(wanted) = lesson.first().filter(|_| !matches!(step, Step::New { .. })) else {
        return format!(
            "Your code makes a generator afresh, with {}. Pass on the `rng` that you were given.",
            step.shown()
        );
    };
    let opening = match (step, wanted) {
        (Step::Shuffle { .. }, Step::Shuffle { .. }) => {
            format!(
                "Your {name} was given {}; the lesson's is given {}",
                step.shown(),
                wanted.shown()
            )
        }
        _ => format!(
            "Your code {} where the lesson's {}",
            step.action(),
            wanted.action()
        ),
    };
    let (ours, theirs) = (step.sorted_numbers(), wanted.sorted_numbers());
    let wanted_comes_later = yours[at + 1..].iter().any(|later| later.is_like(wanted));
    let yours_comes_later = lesson[1..].iter().any(|later| later.is_like(step));
    // In a search the same short lists come up again and again, so only the very next counts.
    let wanted_is_next = yours.get(at + 1).is_some_and(|next| next.is_like(wanted));
    let yours_is_next = lesson.get(1).is_some_and(|next| next.is_like(step));
    let repeats = at > 0
        && ours.is_some()
        && ours != step.numbers()
        && yours[at - 1].sorted_numbers() == ours;
    let within = |a: &Option<Vec<i128>>, b: &Option<Vec<i128>>| {
        a.as_ref()
            .zip(b.as_ref())
            .is_some_and(|(a, b)| b.len() <= a.len() + 4 && a.iter().all(|value| b.contains(value)))
    };
    let is_search = lesson.len() > 8;
    let reason = if ours.is_some() && ours == theirs {
        "same values, other order".into()
    } else if repeats && ours.as_ref().map(Vec::len) == theirs.as_ref().map(Vec::len) {
        "yours is still in the order that your last shuffle left it in".into()
    } else if repeats {
        "an extra shuffle, of the values that you have just shuffled".into()
    } else if is_search && (within(&ours, &theirs) || within(&theirs, &ours)) {
        candidates(ours, theirs)
    } else if wanted_comes_later && yours_comes_later && !is_search {
        "both are needed, but in the other order".into()
    } else if wanted_is_next {
        "yours is an extra step, and the lesson's is your next".into()
    } else if yours_is_next {
        "that step is missing from your code, and yours is the lesson's next".into()
    } else {
        candidates(ours, theirs)
    };
    format!(
        "{opening}{}{reason}.",
        if reason.is_empty() { "" } else { ": " }
    )
}

/// How two lists of numbers differ, if that is short to say.
fn candidates(ours: Option<Vec<i128>>, theirs: Option<Vec<i128>>) -> String {
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        return String::new();
    };
    let only_in = |a: &[i128], b: &[i128]| -> Vec<i128> {
        a.iter()
            .copied()
            .filter(|value| !b.contains(value))
            .collect()
    };
    let (extra, lacking) = (only_in(&ours, &theirs), only_in(&theirs, &ours));
    let parts = [("yours should not have", &extra), ("yours lacks", &lacking)]
        .into_iter()
        .filter(|(_, values)| !values.is_empty());
    match extra.len() + lacking.len() {
        0 => "some values are there more often than they should be".into(),
        1..=4 => join(
            parts.map(|(words, values)| format!("{words} {}", join(values, ", "))),
            ", and ",
        ),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shuffles on one generator, which gives a number for each item after the first.
    fn shuffles(lists: &[&[u8]]) -> Vec<Step> {
        let mut next = 0;
        let step = |items: &&[u8]| {
            let (count, position) = (items.len() as u64, next);
            next += count - 1;
            Step::Shuffle {
                count,
                items: format!("{items:?}"),
                position,
            }
        };
        lists.iter().map(step).collect()
    }

    const LESSON: &[&[u8]] = &[&[5, 6, 7, 9], &[1, 4], &[2, 3]];

    fn said(yours: &[Step]) -> String {
        first_difference(yours, &shuffles(LESSON), true)
            .map_or("nothing".into(), |(sentence, _)| sentence)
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
        assert!(said(&[Step::New { seed: 42 }]).contains("afresh, with Rng::new(42)"));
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
            .map(|(bound, position)| Step::Below { bound, position });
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
