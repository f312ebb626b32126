//! What a line of adjustments does, as its cell `points` says.

use crate::class::sheets::fold;
use crate::support::points::Points;
use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) enum Effect {
    /// It takes the place of what is earned.
    Set(Amount),
    Deduct(Amount),
    /// It is added, and may take a grade past its maximum.
    Bonus(Amount),
    Excused,
    /// It says that the work has been looked at, and takes nothing off.
    Marked,
    Comment,
    /// It stands for the lines that it replaces, which are gone.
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
        let effect = match &*word {
            "excused" | "ex" => Some(Self::Excused),
            "marked" => Some(Self::Marked),
            "comment" => Some(Self::Comment),
            "withdrawn" => Some(Self::Withdrawn),
            word if let Some(less) = word.strip_prefix('-') => {
                Amount::parse(less).map(Self::Deduct)
            }
            word if let Some(more) = word.strip_prefix("bonus") => {
                Amount::parse(more.trim_start()).map(Self::Bonus)
            }
            number => Amount::parse(number).map(Self::Set),
        };
        effect.with_context(|| {
            format!(
                "`{cell}` is no grade; write a number with two decimals at most, one such as -1 or \
                 -20% to take off, `bonus 2`, `excused` or `comment`"
            )
        })
    }

    /// Says whether what is earned then counts for nothing.
    pub fn replaces(self) -> bool {
        matches!(self, Self::Set(_) | Self::Excused)
    }

    /// Says whether it bears on a grade, if only by showing that a group has been marked.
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
            Self::Excused | Self::Marked | Self::Comment | Self::Withdrawn => self.to_string(),
        }
    }
}

impl Amount {
    fn parse(text: &str) -> Option<Self> {
        match text.strip_suffix('%') {
            Some(share) => Points::parse(share)
                .filter(|share| *share <= 100.into())
                .map(Self::Percent),
            None => Points::parse(text).map(Self::Points),
        }
    }

    /// Gives the points, with a percentage taken of `whole`.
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

/// Writes an effect as it stands in a file.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_however_it_is_written() {
        for (cell, plain) in [
            ("4,0", "4"),
            ("'-0,5", "-0.5"),
            ("−20 %", "-20%"),
            ("100%", "100%"),
            ("Bonus2", "bonus 2"),
            ("bonus 5 %", "bonus 5%"),
            ("EX", "excused"),
            ("Excused", "excused"),
            ("marked", "marked"),
            ("comment", "comment"),
            ("withdrawn", "withdrawn"),
        ] {
            let effect = Effect::parse(cell).unwrap();
            assert_eq!(String::from(effect), plain);
            assert_eq!(Effect::try_from(plain.to_owned()).unwrap(), effect);
        }
        for cell in ["", "1.500", "100.01%", "--1", "bonus", "bonus -1", "good"] {
            assert!(
                Effect::parse(cell)
                    .unwrap_err()
                    .to_string()
                    .contains("is no grade")
            );
        }
        for cell in ["+1", "'+1"] {
            assert!(
                Effect::parse(cell)
                    .unwrap_err()
                    .to_string()
                    .ends_with("write `bonus 1`")
            );
        }
    }

    #[test]
    fn each_effect_has_its_bearing_on_a_grade() {
        let all = [
            "1",
            "excused",
            "-1",
            "bonus 1",
            "marked",
            "comment",
            "withdrawn",
        ];
        let those_that = |holds: fn(Effect) -> bool| {
            Vec::from_iter(
                all.into_iter()
                    .filter(|cell| holds(Effect::parse(cell).unwrap())),
            )
        };
        assert_eq!(those_that(Effect::replaces), all[..2]);
        assert_eq!(those_that(Effect::changes_points), all[..4]);
        assert_eq!(those_that(Effect::counts), all[..5]);
    }
}
