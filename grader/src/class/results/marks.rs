//! What the staff have said of one student's work, and the arithmetic of the grades that follow.

use super::effect::{Amount, Effect};
use super::question::MarkQuestion;
use super::{ExerciseResult, StudentResult};
use crate::course::rubric::Weighting;
use crate::support::points::Points;
use crate::support::words::join;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

/// How one exercise counts for one student.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StaffMarks {
    pub weighting: Weighting,
    /// What each group that people mark is worth.
    pub groups: BTreeMap<String, u32>,
    pub entries: Vec<MarkEntry>,
    pub question: Option<MarkQuestion>,
    /// Whether the work may be someone else's, or the student may have other marks.
    pub is_in_doubt: bool,
}

/// The adjustments of the total, and comments on the work as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TotalMarks {
    /// An assignment only gains exercises, so each of these covers more than the one before.
    pub subtotals: Vec<Subtotal>,
    pub question: Option<MarkQuestion>,
}

/// The entries that were given while the assignment had these exercises.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subtotal {
    pub covers: BTreeSet<String>,
    pub entries: Vec<MarkEntry>,
}

/// An adjustment, a remark or a comment. A remark has its rubric's points and text.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct MarkEntry {
    pub id: String,
    #[serde(rename = "points")]
    pub effect: Effect,
    pub reason: String,
    pub group: Option<String>,
    pub remark: Option<String>,
    pub place: Option<CodeRange>,
    /// Whether it was made on other code than the present, and has not been confirmed since.
    pub is_outdated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CodeRange {
    /// Within the exercise's folder.
    pub file: String,
    pub first_line: u32,
    pub last_line: u32,
}

/// What stands in an exercise's cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grade {
    Points(Points),
    Excused,
    /// Someone must look. It is never a zero.
    Pending,
}

/// What some entries make of the points that are earned.
pub struct Reckoning<'e> {
    pub points: Option<Points>,
    /// Each with what it has done, in words. Those of a comment are empty.
    pub entries: Vec<(&'e MarkEntry, String)>,
}

impl StaffMarks {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

impl TotalMarks {
    pub fn is_empty(&self) -> bool {
        self.subtotals.is_empty() && self.question.is_none()
    }
}

impl MarkEntry {
    pub fn adjusts(&self) -> bool {
        self.group.is_none() && self.effect.changes_points()
    }

    /// An excuse is about the student, so it holds whatever they hand in.
    fn needs_confirming(&self) -> bool {
        self.is_outdated && self.effect.counts() && self.effect != Effect::Excused
    }
}

impl<'e> Reckoning<'e> {
    /// A number replaces, bonuses are added, deductions add up down to 0, and percentages come last.
    pub fn of(
        earned: Option<Points>,
        max: Points,
        entries: impl Iterator<Item = &'e MarkEntry>,
    ) -> Self {
        let entries = Vec::from_iter(entries);
        let (mut set, mut bonus) = (None, Points::ZERO);
        for entry in &entries {
            match entry.effect {
                Effect::Set(amount) => set = Some(amount.of(max)),
                Effect::Bonus(amount) => bonus = bonus + amount.of(max),
                _ => {}
            }
        }
        let mut left = set.or(earned).map(|points| points + bonus);
        let mut percent = Points::ZERO;
        let mut remarks = BTreeSet::new();
        let mut words = |entry: &'e MarkEntry| match (entry.effect, &mut left) {
            _ if (entry.remark.as_ref()).is_some_and(|remark| !remarks.insert(remark)) => {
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
        let entries = (entries.into_iter().map(|entry| (entry, words(entry)))).collect();
        Self {
            points: left.map(|left| left - percent.percent_of(left)),
            entries,
        }
    }

    /// Those that change the points, each with its reason.
    pub fn adjustments(&self) -> Vec<String> {
        let changing = self.entries.iter().filter(|(_, words)| !words.is_empty());
        let line = |(entry, words): &(&MarkEntry, String)| match &*entry.reason {
            "" => words.clone(),
            reason => format!("{words}, {reason}"),
        };
        changing.map(line).collect()
    }
}

impl ExerciseResult {
    /// Until someone marks it, it has no points. Without work it starts from 0.
    pub fn group<'m>(&'m self, name: &'m str) -> Reckoning<'m> {
        let entries = self.marks.entries.iter();
        let own = entries.filter(move |entry| entry.group.as_deref() == Some(name));
        let max = Points::from(self.marks.groups[name]);
        let earned = match self.state.is_without_work() {
            true => Some(Points::ZERO),
            false => (own.clone().any(|entry| entry.effect.counts())).then_some(max),
        };
        Reckoning::of(earned, max, own)
    }

    /// Of the entries that belong to no group.
    pub fn reckoning(&self) -> Reckoning<'_> {
        let groups = self.marks.groups.keys().map(|name| self.group(name).points);
        let earned = groups.chain([self.earned().map(Points::from)]).sum();
        let entries = self.marks.entries.iter();
        let own = entries.filter(|entry| entry.group.is_none());
        Reckoning::of(earned, self.max_score.into(), own)
    }

    pub fn grade(&self) -> Grade {
        match self.reckoning().points {
            _ if self.waits_for_staff() => Grade::Pending,
            _ if self.is_excused() => Grade::Excused,
            Some(points) => Grade::Points(points),
            None => Grade::Pending,
        }
    }

    /// Whether what its entries say cannot be trusted until the staff have looked.
    pub fn waits_for_staff(&self) -> bool {
        self.marks.question.is_some()
            || (self.marks.is_in_doubt && !self.is_settled())
            || self.has_unconfirmed_marks()
    }

    /// Whether its grade rests on marks that were made on other code.
    pub fn has_unconfirmed_marks(&self) -> bool {
        let groups_count = !self.is_settled();
        let mut entries = self.marks.entries.iter();
        !self.is_excused()
            && entries
                .any(|entry| entry.needs_confirming() && (entry.group.is_none() || groups_count))
    }

    fn is_excused(&self) -> bool {
        (self.marks.entries.iter()).any(|entry| entry.effect == Effect::Excused)
    }

    /// Whether the staff have given it a grade, whatever became of the code.
    pub fn is_settled(&self) -> bool {
        (self.marks.entries.iter()).any(|entry| entry.group.is_none() && entry.effect.replaces())
    }

    pub fn is_adjusted(&self) -> bool {
        self.marks.entries.iter().any(MarkEntry::adjusts)
    }

    /// The groups that its grade waits for.
    pub fn unmarked_groups(&self) -> Vec<String> {
        let waits = |name: &&String| !self.is_settled() && self.group(name).points.is_none();
        self.marks.groups.keys().filter(waits).cloned().collect()
    }

    pub fn weight(&self) -> Points {
        self.marks.weighting.weight
    }

    /// What it adds to the total, unless its grade is pending.
    fn in_total(&self) -> Option<Points> {
        match self.grade() {
            Grade::Points(points) => Some(self.marks.weighting.in_total(points)),
            Grade::Excused => Some(Points::ZERO),
            Grade::Pending => None,
        }
    }

    /// What it adds to the student's own maximum.
    fn in_max(&self) -> Points {
        match self.grade() {
            Grade::Excused => Points::ZERO,
            _ => self.marks.weighting.in_max(self.max_score.into()),
        }
    }
}

impl StudentResult {
    /// It has no points while a grade is pending: a sum without that would count it as 0.
    pub fn reckoning(&self) -> Reckoning<'_> {
        let mut rest = Vec::from_iter(&self.exercises);
        let (mut points, mut max, mut entries) = (Some(Points::ZERO), Points::ZERO, Vec::new());
        let plus = |points: Option<Points>, exercises: &[&ExerciseResult]| {
            let added = exercises.iter().map(|exercise| exercise.in_total());
            added.chain([points]).sum::<Option<Points>>()
        };
        for subtotal in &self.total_marks.subtotals {
            let is_covered =
                |exercise: &mut &ExerciseResult| subtotal.covers.contains(&exercise.id);
            let covered = Vec::from_iter(rest.extract_if(.., is_covered));
            max = max + covered.iter().map(|exercise| exercise.in_max()).sum();
            let reckoning = Reckoning::of(plus(points, &covered), max, subtotal.entries.iter());
            points = reckoning.points;
            let scope = match rest.is_empty() {
                true => String::new(),
                false => format!(" (in {})", join(&subtotal.covers, " ")),
            };
            let scoped = |(entry, words): (_, String)| match words.is_empty() {
                true => (entry, words),
                false => (entry, words + &scope),
            };
            entries.extend(reckoning.entries.into_iter().map(scoped));
        }
        Reckoning {
            points: plus(points, &rest).filter(|_| self.total_marks.question.is_none()),
            entries,
        }
    }

    pub fn total(&self) -> Option<Points> {
        self.reckoning().points
    }

    /// Without what is excused, and without extra credit.
    pub fn max(&self) -> Points {
        self.exercises.iter().map(ExerciseResult::in_max).sum()
    }

    pub fn full_marks(&self) -> Points {
        let worth = |exercise: &ExerciseResult| {
            (exercise.marks.weighting).in_max(exercise.max_score.into())
        };
        self.exercises.iter().map(worth).sum()
    }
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

impl Display for CodeRange {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (self.first_line, self.last_line) {
            (first, last) if first == last => write!(f, "{}, line {first}", self.file),
            (first, last) => write!(f, "{}, lines {first}–{last}", self.file),
        }
    }
}
