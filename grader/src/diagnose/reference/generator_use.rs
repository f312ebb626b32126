//! One use of a generator, and what it is called in a sentence.

use grader_kit::harness::message::{Draw, DrawKind};
use serde::{Deserialize, Serialize};

/// Longer lists of items are counted, not shown.
const MAX_SHOWN_CHARS: usize = 64;

/// One use of a generator, without the place in the code. Handouts store these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GeneratorUse {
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

impl GeneratorUse {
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

    /// The items of a shuffle, if they are numbers.
    pub fn numbers(&self) -> Option<Vec<i128>> {
        let Self::Shuffle { items, .. } = self else {
            return None;
        };
        let items = items.strip_prefix('[')?.strip_suffix(']')?;
        items.split(", ").map(|item| item.parse().ok()).collect()
    }

    pub fn sorted_numbers(&self) -> Option<Vec<i128>> {
        let mut numbers = self.numbers()?;
        numbers.sort();
        Some(numbers)
    }

    /// How many numbers the generator has given before this step.
    pub fn position(&self) -> u64 {
        match self {
            Self::New { .. } => 0,
            Self::Below { position, .. } | Self::Shuffle { position, .. } => *position,
        }
    }

    /// Whether both do the same, wherever their generators stand.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Below { bound: a, .. }, Self::Below { bound: b, .. }) => a == b,
            (Self::Shuffle { items: a, .. }, Self::Shuffle { items: b, .. }) => a == b,
            _ => self == other,
        }
    }

    /// Whether this may be `other` in another notation: positions for values, or other numbering.
    pub fn may_stand_for(&self, other: &Self) -> bool {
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

    pub fn shown(&self) -> String {
        match self {
            Self::New { seed } => format!("Rng::new({seed})"),
            Self::Below { bound, .. } => format!("rng.below({bound})"),
            Self::Shuffle { count, items, .. } => match self.numbers().as_deref() {
                Some(all @ [first, second, _, _, _, _, .., last])
                    if all.iter().copied().eq(*first..=*last) =>
                {
                    format!("[{first}, {second}, …, {last}]")
                }
                _ if items.len() <= MAX_SHOWN_CHARS => items.clone(),
                _ => format!("{count} items"),
            },
        }
    }

    pub fn action(&self) -> String {
        match self {
            Self::Shuffle { .. } => format!("shuffles {}", self.shown()),
            _ => format!("calls {}", self.shown()),
        }
    }
}
