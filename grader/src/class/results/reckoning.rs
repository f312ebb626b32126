//! The arithmetic of adjustments: what some entries make of the points that are earned.
//!
//! A number replaces what is earned, bonuses are added, deductions add up down to 0, and percentages
//! come last. All of it is in exact decimals, and only what is shown is rounded.

use super::effect::{Amount, Effect};
use super::marks::MarkEntry;
use crate::support::points::Points;
use crate::support::words::join;
use std::collections::BTreeSet;

pub struct Reckoning<'e> {
    /// There are none if nothing is known to be earned, and no entry sets the points.
    pub points: Option<Points>,
    pub entries: Vec<CountedEntry<'e>>,
}

/// An entry, and what it has done to the points.
pub struct CountedEntry<'e> {
    pub entry: &'e MarkEntry,
    impact: Impact,
    /// The exercises that an entry about the total covers, unless it covers them all.
    pub only_in: Option<&'e BTreeSet<String>>,
}

#[derive(Clone, Copy)]
enum Impact {
    /// It is a comment, or says only that the work has been marked.
    Nothing,
    AsWritten,
    /// An earlier entry has the same remark.
    CountedOnce,
    /// There are no points yet to take this off.
    Awaited(Amount),
    /// Less was left than it would take off.
    StoppedAtZero {
        taken: Points,
        wanted: Points,
    },
}

impl<'e> Reckoning<'e> {
    /// `max` is what the percentage of a bonus, or of a grade that is set, refers to.
    pub fn of(
        earned: Option<Points>,
        max: Points,
        entries: impl IntoIterator<Item = &'e MarkEntry>,
    ) -> Self {
        let entries = Vec::from_iter(entries);
        let mut left = before_deductions(earned, max, &entries);
        let mut percent_off = Points::ZERO;
        let mut remarks = BTreeSet::new();
        let mut counted = Vec::new();
        for entry in entries {
            let is_repeated = (entry.remark.as_ref()).is_some_and(|remark| !remarks.insert(remark));
            let impact = match (entry.effect, &mut left) {
                _ if is_repeated => Impact::CountedOnce,
                (Effect::Comment | Effect::Marked, _) => Impact::Nothing,
                (Effect::Deduct(amount), None) => Impact::Awaited(amount),
                (Effect::Deduct(Amount::Points(wanted)), Some(left)) => take_off(left, wanted),
                (Effect::Deduct(Amount::Percent(share)), Some(_)) => {
                    percent_off = (percent_off + share).min(100.into());
                    Impact::AsWritten
                }
                (Effect::Set(_) | Effect::Bonus(_) | Effect::Excused | Effect::Withdrawn, _) => {
                    Impact::AsWritten
                }
            };
            counted.push(CountedEntry {
                entry,
                impact,
                only_in: None,
            });
        }
        Self {
            points: left.map(|left| left - percent_off.percent_of(left)),
            entries: counted,
        }
    }

    /// Describes the entries that change the points, each with its reason.
    pub fn adjustments(&self) -> Vec<String> {
        let describe = |counted: &CountedEntry| {
            let impact = counted.impact_in_words()?;
            Some(match &*counted.entry.reason {
                "" => impact,
                reason => format!("{impact}, {reason}"),
            })
        };
        self.entries.iter().filter_map(describe).collect()
    }
}

fn before_deductions(
    earned: Option<Points>,
    max: Points,
    entries: &[&MarkEntry],
) -> Option<Points> {
    let mut start = earned;
    let mut bonus = Points::ZERO;
    for entry in entries {
        match entry.effect {
            Effect::Set(amount) => start = Some(amount.of(max)),
            Effect::Bonus(amount) => bonus = bonus + amount.of(max),
            Effect::Deduct(_)
            | Effect::Excused
            | Effect::Marked
            | Effect::Comment
            | Effect::Withdrawn => {}
        }
    }
    Some(start? + bonus)
}

fn take_off(left: &mut Points, wanted: Points) -> Impact {
    let taken = wanted.min(*left);
    *left = *left - taken;
    if taken < wanted {
        Impact::StoppedAtZero { taken, wanted }
    } else {
        Impact::AsWritten
    }
}

impl CountedEntry<'_> {
    /// Gives words such as `0.5 taken off`. There are none for an entry that does nothing.
    pub fn impact_in_words(&self) -> Option<String> {
        let words = match self.impact {
            Impact::Nothing => return None,
            Impact::AsWritten => self.entry.effect.in_words(),
            Impact::CountedOnce => "counted once".into(),
            Impact::Awaited(amount) => format!("{amount} to be taken off"),
            Impact::StoppedAtZero { taken, wanted } => {
                format!("{taken} taken off instead of {wanted}, as no grade goes below 0")
            }
        };
        Some(match self.only_in {
            Some(exercises) => format!("{words} (in {})", join(exercises, " ")),
            None => words,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::results::examples::{entries, entry, points};

    /// Reckons entries for an exercise that is worth 20.
    fn reckon(earned: Option<u32>, entries: &[MarkEntry]) -> Reckoning<'_> {
        Reckoning::of(earned.map(Points::from), 20.into(), entries)
    }

    #[test]
    fn entries_count_in_the_order_of_their_kinds() {
        for (effects, due) in [
            (&[][..], "10"),
            (&["comment", "marked"], "10"),
            (&["3"], "3"),
            (&["75%"], "15"),
            (&["bonus 2", "bonus 3"], "15"),
            (&["bonus 10%"], "12"),
            (&["bonus 15"], "25"),
            (&["-1", "-0.5"], "8.5"),
            (&["-7", "-7"], "0"),
            (&["-12", "bonus 3"], "1"),
            (&["-1", "bonus 2", "5"], "6"),
            (&["-20%"], "8"),
            (&["-20%", "-30%"], "5"),
            (&["-70%", "-70%"], "0"),
            (&["-50%", "-2", "bonus 4"], "6"),
        ] {
            let reckoned = reckon(Some(10), &entries(effects)).points;
            assert_eq!(reckoned, Some(points(due)), "{effects:?}");
        }
    }

    #[test]
    fn only_a_number_gives_points_where_none_are_earned() {
        assert_eq!(
            reckon(None, &entries(&["bonus 2", "-1", "-5%"])).points,
            None
        );
        assert_eq!(reckon(None, &entries(&["-1", "4"])).points, Some(3.into()));
    }

    #[test]
    fn a_remark_costs_once() {
        let remark = |name: &str| MarkEntry {
            remark: Some(name.into()),
            ..entry("-3")
        };
        let remarks = [remark("long"), remark("long"), remark("names")];
        let reckoning = reckon(Some(10), &remarks);
        assert_eq!(reckoning.points, Some(4.into()));
        assert_eq!(
            reckoning.adjustments(),
            ["3 taken off", "counted once", "3 taken off"]
        );
    }

    #[test]
    fn each_entry_says_what_it_has_done() {
        let said = |earned, effects: &[&str]| reckon(earned, &entries(effects)).adjustments();
        assert_eq!(
            said(Some(0), &["2", "comment", "bonus 1", "marked", "-3", "-5%"]),
            [
                "set to 2",
                "1 added as a bonus",
                "3 taken off",
                "5% taken off"
            ]
        );
        assert_eq!(
            said(Some(1), &["-3"]),
            ["1 taken off instead of 3, as no grade goes below 0"]
        );
        assert_eq!(
            said(None, &["-3", "excused"]),
            ["3 to be taken off", "excused"]
        );
        let late = MarkEntry {
            reason: "late".into(),
            ..entry("-1")
        };
        assert_eq!(
            reckon(Some(1), &[late]).adjustments(),
            ["1 taken off, late"]
        );
    }
}
