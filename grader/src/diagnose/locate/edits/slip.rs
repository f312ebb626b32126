//! Which kinds of slip are made in several places at once.

pub use crate::judge::suspect::Slip;

impl Slip {
    /// Whether one is likely to be made in several places at once.
    pub(super) fn can_repeat(self) -> bool {
        use Slip::{
            Calculation, Call, Comparison, Condition, Index, NothingStored, Range, Start, Value,
            Variable,
        };
        [
            Calculation,
            Call,
            Comparison,
            Condition,
            Index,
            NothingStored,
            Range,
            Start,
            Value,
            Variable,
        ]
        .contains(&self)
    }
}
