//! What a line of adjustments does, as its cell `points` says.

use crate::class::sheets::fold;
use crate::support::points::Points;
use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) enum Effect {
    /// In place of what is earned.
    Set(Amount),
    Deduct(Amount),
    /// It is added, and may take a grade past its maximum.
    Bonus(Amount),
    Excused,
    /// Says that the work has been looked at, and takes nothing off.
    Marked,
    Comment,
    /// Stands for the lines that it replaces, which are gone.
    Withdrawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Amount {
    Points(Points),
    Percent(Points),
}

impl Effect {
    pub fn parse(cell: &str) -> Result<Self> {
        let word = fold(cell).replace('−', "-").replace(" %", "%");
        ensure!(
            !cell.trim_start_matches('\'').starts_with('+'),
            "a spreadsheet would save `{cell}` without its `+`; to add points, write `bonus {}`",
            cell.trim_start_matches(['\'', '+'])
        );
        let bonus = word.strip_prefix("bonus").map(str::trim_start);
        let effect = match (&*word, word.strip_prefix('-')) {
            ("excused" | "ex", _) => Some(Self::Excused),
            ("marked", _) => Some(Self::Marked),
            ("comment", _) => Some(Self::Comment),
            ("withdrawn", _) => Some(Self::Withdrawn),
            (_, Some(less)) => Amount::parse(less).map(Self::Deduct),
            (_, None) if bonus.is_some() => bonus.and_then(Amount::parse).map(Self::Bonus),
            (number, None) => Amount::parse(number).map(Self::Set),
        };
        effect.with_context(|| {
            format!(
                "`{cell}` is no grade; write a number with two decimals at most, one such as -1 or \
                 -20% to take off, `bonus 2`, `excused` or `comment`"
            )
        })
    }

    /// Whether what is earned then counts for nothing.
    pub fn replaces(self) -> bool {
        matches!(self, Self::Set(_) | Self::Excused)
    }

    pub fn counts(self) -> bool {
        !matches!(self, Self::Comment | Self::Withdrawn)
    }

    pub fn changes_points(self) -> bool {
        self.counts() && self != Self::Marked
    }

    pub fn in_words(self) -> String {
        match self {
            Self::Set(amount) => format!("set to {amount}"),
            Self::Deduct(amount) => format!("{amount} taken off"),
            Self::Bonus(amount) => format!("{amount} added as a bonus"),
            _ => self.to_string(),
        }
    }
}

impl Amount {
    fn parse(text: &str) -> Option<Self> {
        match text.strip_suffix('%') {
            Some(share) => Points::parse(share)
                .filter(|it| *it <= 100.into())
                .map(Self::Percent),
            None => Points::parse(text).map(Self::Points),
        }
    }

    pub fn of(self, whole: Points) -> Points {
        match self {
            Self::Points(points) => points,
            Self::Percent(share) => share.percent_of(whole),
        }
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Points(points) => write!(f, "{points}"),
            Self::Percent(share) => write!(f, "{share}%"),
        }
    }
}

/// As it is written in a file.
impl Display for Effect {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Set(amount) => write!(f, "{amount}"),
            Self::Deduct(amount) => write!(f, "-{amount}"),
            Self::Bonus(amount) => write!(f, "bonus {amount}"),
            Self::Excused => f.write_str("excused"),
            Self::Marked => f.write_str("marked"),
            Self::Comment => f.write_str("comment"),
            Self::Withdrawn => f.write_str("withdrawn"),
        }
    }
}

impl From<Effect> for String {
    fn from(effect: Effect) -> Self {
        effect.to_string()
    }
}

impl TryFrom<String> for Effect {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}
