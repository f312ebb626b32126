//! What the staff have said of one student's work, and the grades that follow.

use super::effect::{Amount, Effect};
use super::result::{Adjustment, ExerciseResult, State, StudentResult};
use crate::support::digest::Digest;
use crate::support::points::Points;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StaffMarks {
    /// There is none for a weight of 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Points>,
    /// What each group that people mark is worth.
    pub groups: BTreeMap<String, u32>,
    pub entries: Vec<Entry>,
}

/// An adjustment, a remark or a comment. A remark has its rubric's points and text.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub id: String,
    #[serde(rename = "points")]
    pub effect: Effect,
    pub reason: String,
    pub group: Option<String>,
    pub remark: Option<String>,
    pub place: Option<Place>,
    /// The version of the code that it was made on.
    pub code: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Place {
    /// Within the exercise's folder.
    pub file: String,
    pub first_line: u32,
    pub last_line: u32,
}

/// What stands in an exercise's cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grade {
    Points(Points),
    Excused,
    /// Someone must look. It is never a zero.
    Pending,
}

/// What some entries make of the points that are earned.
pub(crate) struct Reckoning<'e> {
    pub points: Option<Points>,
    /// Each with what it has done, in words. Those of a comment are empty.
    pub entries: Vec<(&'e Entry, String)>,
}

impl Entry {
    fn adjusts(&self) -> bool {
        self.group.is_none() && self.effect.counts() && self.effect != Effect::Marked
    }
}

impl<'e> Reckoning<'e> {
    /// A number replaces, deductions add up down to 0, and percentages come last.
    pub fn of(
        earned: Option<Points>,
        max: Points,
        entries: impl Iterator<Item = &'e Entry>,
    ) -> Self {
        let entries = Vec::from_iter(entries);
        let set = entries.iter().find_map(|it| match it.effect {
            Effect::Set(amount) => Some(amount.of(max)),
            _ => None,
        });
        let (mut left, mut percent) = (set.or(earned), Points::ZERO);
        let mut remarks = BTreeSet::new();
        let mut words = |entry: &'e Entry| match (entry.effect, &mut left) {
            _ if entry.remark.as_ref().is_some_and(|it| !remarks.insert(it)) => {
                "counted once".into()
            }
            (Effect::Comment | Effect::Marked, _) => String::new(),
            (Effect::Deduct(amount), None) => format!("{amount} to be taken off"),
            (Effect::Deduct(Amount::Points(less)), Some(left)) => {
                let taken = less.min(*left);
                *left = *left - taken;
                match taken < less {
                    true => {
                        format!("{taken} taken off instead of {less}, as no grade goes below 0")
                    }
                    false => entry.effect.in_words(),
                }
            }
            (effect, _) => {
                if let Effect::Deduct(Amount::Percent(share)) = effect {
                    percent = (percent + share).min(100.into());
                }
                effect.in_words()
            }
        };
        let entries = entries.into_iter().map(|it| (it, words(it))).collect();
        Self {
            points: left.map(|left| left - percent.percent_of(left)),
            entries,
        }
    }

    /// Those that change the points, each with its reason.
    pub fn adjustments(&self) -> Vec<String> {
        let changing = self.entries.iter().filter(|(_, words)| !words.is_empty());
        let line = |(entry, words): &(&Entry, String)| match &*entry.reason {
            "" => words.clone(),
            reason => format!("{words}, {reason}"),
        };
        changing.map(line).collect()
    }
}

impl ExerciseResult {
    /// Gives it these, and in the field of the first release if that can say the same.
    pub fn set_marks(&mut self, marks: StaffMarks) {
        let mut adjusting = (marks.entries.iter()).filter(|it| it.adjusts());
        let only = adjusting.next().filter(|_| adjusting.next().is_none());
        self.adjustment = only.and_then(|entry| {
            let (award, reason) = (entry.effect.as_award()?, entry.reason.clone());
            Some(Adjustment { award, reason })
        });
        self.staff = Some(marks).filter(|it| *it != StaffMarks::default());
    }

    pub fn marks(&self) -> Cow<'_, StaffMarks> {
        let of_first_release = |it: &Adjustment| Entry {
            id: String::new(),
            effect: it.award.into(),
            reason: it.reason.clone(),
            group: None,
            remark: None,
            place: None,
            code: None,
        };
        match &self.staff {
            Some(marks) => Cow::Borrowed(marks),
            None => Cow::Owned(StaffMarks {
                entries: self.adjustment.iter().map(of_first_release).collect(),
                ..StaffMarks::default()
            }),
        }
    }

    /// It starts with a letter, so that a spreadsheet leaves it as it is.
    pub fn code_version(&self) -> String {
        let text = serde_json::to_vec(&self.sources).unwrap_or_default();
        format!("v{}", &Digest::of_bytes(text).to_string()[..10])
    }

    /// Those that were made on other code than this.
    pub fn outdated<'m>(&self, marks: &'m StaffMarks) -> Vec<&'m Entry> {
        let mut dated = Vec::from_iter(marks.entries.iter().filter(|it| it.code.is_some()));
        if !dated.is_empty() {
            let now = Some(self.code_version());
            dated.retain(|it| it.code != now);
        }
        dated
    }

    /// Until someone marks it, it has no points, unless there is no work to mark.
    pub fn group<'m>(&self, marks: &'m StaffMarks, name: &'m str) -> Reckoning<'m> {
        let own = || (marks.entries.iter()).filter(move |it| it.group.as_deref() == Some(name));
        let max = Points::from(marks.groups[name]);
        let earned = match self.state {
            _ if own().any(|it| it.effect.counts()) => Some(max),
            State::NoFiles | State::Untouched => Some(Points::ZERO),
            _ => None,
        };
        Reckoning::of(earned, max, own())
    }

    /// Of the entries that belong to no group.
    pub fn reckoning<'m>(&self, marks: &'m StaffMarks) -> Reckoning<'m> {
        let groups = marks
            .groups
            .keys()
            .map(|name| self.group(marks, name).points);
        let earned = groups.chain([self.earned().map(Points::from)]).sum();
        let own = marks.entries.iter().filter(|it| it.group.is_none());
        Reckoning::of(earned, self.max_score.into(), own)
    }

    pub fn grade(&self) -> Grade {
        let marks = self.marks();
        match self.reckoning(&marks).points {
            _ if marks.entries.iter().any(|it| it.effect == Effect::Excused) => Grade::Excused,
            Some(points) => Grade::Points(points),
            None => Grade::Pending,
        }
    }

    /// Whether the staff have given it a grade, whatever became of the code.
    pub fn is_settled(&self) -> bool {
        (self.marks().entries.iter()).any(|it| it.group.is_none() && it.effect.replaces())
    }

    pub fn is_adjusted(&self) -> bool {
        (self.marks().entries.iter()).any(Entry::adjusts)
    }

    /// The groups that its grade waits for.
    pub fn unmarked_groups(&self) -> Vec<String> {
        let marks = self.marks();
        let waits =
            |name: &&String| !self.is_settled() && self.group(&marks, name).points.is_none();
        marks.groups.keys().filter(waits).cloned().collect()
    }

    pub fn weight(&self) -> Points {
        self.marks().weight.unwrap_or(Points::ONE)
    }
}

impl StudentResult {
    /// It has no points while a grade is pending: a sum without that would count it as 0.
    pub fn reckoning(&self) -> Reckoning<'_> {
        let points = |exercise: &ExerciseResult| match exercise.grade() {
            Grade::Points(points) => Some(points * exercise.weight()),
            Grade::Excused => Some(Points::ZERO),
            Grade::Pending => None,
        };
        let sum = self.exercises.iter().map(points).sum();
        Reckoning::of(sum, self.max(), self.total_entries.iter())
    }

    pub fn total(&self) -> Option<Points> {
        self.reckoning().points
    }

    /// Without what is excused.
    pub fn max(&self) -> Points {
        weighted_max(
            self.exercises
                .iter()
                .filter(|it| it.grade() != Grade::Excused),
        )
    }

    pub fn full_marks(&self) -> Points {
        weighted_max(self.exercises.iter())
    }
}

fn weighted_max<'r>(exercises: impl Iterator<Item = &'r ExerciseResult>) -> Points {
    exercises.map(|it| it.weight() * it.max_score.into()).sum()
}

impl Grade {
    pub fn points(self) -> Option<Points> {
        match self {
            Self::Points(points) => Some(points),
            Self::Excused | Self::Pending => None,
        }
    }
}

impl Display for Grade {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Points(points) => write!(f, "{points}"),
            Self::Excused => f.write_str("excused"),
            Self::Pending => Ok(()),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (self.first_line, self.last_line) {
            (first, last) if first == last => write!(f, "{}, line {first}", self.file),
            (first, last) => write!(f, "{}, lines {first}–{last}", self.file),
        }
    }
}
