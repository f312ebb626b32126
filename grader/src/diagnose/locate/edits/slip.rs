//! What kind of thing an edit mends, in words that do not give the edit away.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    Range,
    Direction,
    Nesting,
    Comparison,
    Condition,
    ConditionLacks,
    Calculation,
    Index,
    Value,
    Start,
    Variable,
    Order,
    Call,
    Assignment,
    Overwritten,
    NothingStored,
    TooMuch,
    Exit,
    Branch,
    Misplaced,
    NeverReset,
    MissingInLoop,
    MissingHere,
    MissingCase,
    /// Edits of several kinds would each do.
    Unclear,
}

impl Slip {
    /// Those in which code may be missing.
    pub const GAPS: [Self; 6] = [
        Self::ConditionLacks,
        Self::NeverReset,
        Self::MissingInLoop,
        Self::MissingHere,
        Self::MissingCase,
        Self::Unclear,
    ];

    pub fn words(self) -> &'static str {
        match self {
            Self::Range => "this range starts or stops too early or too late",
            Self::Direction => "this loop takes its items in the wrong order",
            Self::Nesting => "this loop and the next visit things in the wrong order",
            Self::Comparison => "this comparison is not the right one",
            Self::Condition => "this condition does not hold just when it should",
            Self::ConditionLacks => "this condition overlooks a case",
            Self::Calculation => "this does not give the value that is needed",
            Self::Index => "this does not pick the right item",
            Self::Value => "this is not the right value here",
            Self::Start => "this is not the right value to start with",
            Self::Variable => "this is not the one that is needed here",
            Self::Order => "these are mixed up",
            Self::Call => "this call does not do what is needed here",
            Self::Assignment => "this does not leave the right value behind",
            Self::Overwritten => "this writes over a value that is still needed",
            Self::NothingStored => "this works something out, and nothing keeps it",
            Self::TooMuch => "this does something that should not happen here",
            Self::Exit => "this leaves, or goes on, at the wrong time",
            Self::Branch => "this does not run just when it should",
            Self::Misplaced => "this runs at the wrong time",
            Self::NeverReset => "this keeps its old value for too long",
            Self::MissingInLoop => "something is missing before this loop starts again",
            Self::MissingHere => "something is missing around here",
            Self::MissingCase => "some input needs care before this is done",
            Self::Unclear => "something is wrong here",
        }
    }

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
