//! One use of a random generator, how two of them compare, and what one is called in a sentence.

use crate::course::values::from_debug;
use grader_kit::harness::message::{Draw, DrawKind};
use serde::{Deserialize, Serialize};

/// A longer list of items is counted, not shown.
const MAX_SHOWN_CHARS: usize = 64;

/// One use of a generator, without its place in the code. A `position` says how many numbers the
/// generator has given before.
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
        /// The list as `Debug` prints it.
        items: String,
        position: u64,
    },
}

impl GeneratorUse {
    pub fn of(draw: &Draw) -> Self {
        match draw.kind {
            DrawKind::NewGenerator => Self::New { seed: draw.number },
            DrawKind::Below => Self::Below {
                bound: draw.number,
                position: draw.position,
            },
            DrawKind::Shuffle => Self::Shuffle {
                count: draw.number,
                items: draw.items.clone(),
                position: draw.position,
            },
        }
    }

    /// The items of a shuffle, if they are numbers.
    pub fn numbers(&self) -> Option<Vec<i128>> {
        let Self::Shuffle { items, .. } = self else {
            return None;
        };
        let numbers = from_debug::read(items)?.as_numbers()?;
        (!numbers.is_empty()).then_some(numbers)
    }

    pub fn sorted_numbers(&self) -> Option<Vec<i128>> {
        let mut numbers = self.numbers()?;
        numbers.sort();
        Some(numbers)
    }

    /// How many numbers the generator has given before this use.
    pub fn position(&self) -> u64 {
        match self {
            Self::New { .. } => 0,
            Self::Below { position, .. } | Self::Shuffle { position, .. } => *position,
        }
    }

    /// Whether both do the same, wherever their generators stand.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Below { bound, .. }, Self::Below { bound: theirs, .. }) => bound == theirs,
            (Self::Shuffle { items, .. }, Self::Shuffle { items: theirs, .. }) => items == theirs,
            _ => self == other,
        }
    }

    /// Whether this may be the other shuffle in another notation, such as positions in place of
    /// values, or a numbering that starts elsewhere.
    pub fn may_stand_for(&self, other: &Self) -> bool {
        let (Self::Shuffle { count, .. }, Self::Shuffle { count: theirs, .. }) = (self, other)
        else {
            return false;
        };
        if count != theirs {
            return false;
        }
        let Some((ours, theirs)) = self.numbers().zip(other.numbers()) else {
            return true;
        };
        let are_positions = |items: &[i128]| items.iter().copied().eq(0..items.len() as i128);
        let pairs = ours.iter().zip(&theirs);
        let offsets: Vec<i128> = pairs.map(|(own, other)| own.wrapping_sub(*other)).collect();
        let is_shifted = offsets.windows(2).all(|pair| pair[0] == pair[1]);
        self.sorted_numbers() != other.sorted_numbers()
            && (are_positions(&ours) || are_positions(&theirs) || is_shifted)
    }

    /// The call as it is written, or the items of a shuffle.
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

    /// A phrase such as "shuffles [1, 4]".
    pub fn action(&self) -> String {
        match self {
            Self::Shuffle { .. } => format!("shuffles {}", self.shown()),
            Self::New { .. } | Self::Below { .. } => format!("calls {}", self.shown()),
        }
    }
}
