//! The grades as the staff would work them out on paper.

use std::collections::{BTreeMap, BTreeSet};

pub type StudentName = &'static str;

/// What each exercise's cases are worth, and its weight. The first has a staff group too, and the
/// last is extra credit.
pub const CASE_POINTS: [u32; 3] = [4, 2, 5];
pub const WEIGHTS: [u32; 3] = [1, 2, 1];
pub const STYLE_POINTS: u32 = 3;
pub const EXTRA_CREDIT: usize = 2;
/// A roster may have this for `ada`.
pub const MISSPELT: StudentName = "adah";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    Points(f64),
    Excused,
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModelChange {
    TakeOff(u32),
    Bonus(u32),
    Set(u32),
    Halve,
    Excuse,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum About {
    Exercise(usize),
    /// The total of so many exercises.
    Total(usize),
}

/// A line of a hand-written file.
#[derive(Clone, Debug)]
pub struct ModelAdjustment {
    pub student: StudentName,
    pub about: About,
    pub change: ModelChange,
}

/// A tutor's mark for style. Its number is its place in the list of all that were ever made.
#[derive(Clone, Debug)]
pub struct ModelMark {
    pub tutor: usize,
    pub student: StudentName,
    /// There are none if it withdraws the mark that it replaces.
    pub taken_off: Option<u32>,
    pub replaces: Vec<usize>,
    pub seen: Vec<usize>,
    pub made_on: u32,
}

#[derive(Default)]
pub struct Model {
    pub exercises: usize,
    pub course: u32,
    pub work: BTreeMap<StudentName, u32>,
    pub roster: BTreeSet<StudentName>,
    pub dropped: BTreeSet<StudentName>,
    /// What the staff have said of whether the misspelt name is `ada`'s.
    pub is_ada: Option<bool>,
    /// Those that count, by their reasons.
    pub adjustments: BTreeMap<String, ModelAdjustment>,
    /// Those that have been given to the grader.
    pub marks: BTreeMap<usize, ModelMark>,
    pub confirmed: BTreeSet<(usize, u32)>,
    /// An interrupted run may have left anyone unchecked.
    pub is_interrupted: bool,
    /// One of their lines left a file as another with the same points came.
    pub perhaps_reworded: BTreeSet<StudentName>,
}

pub fn score(work: u32, course: u32, exercise: usize) -> u32 {
    (work * 7 + course * 3 + exercise as u32) % (CASE_POINTS[exercise] + 1)
}

impl Model {
    pub fn class(&self) -> Vec<StudentName> {
        let marks = self
            .standing_marks()
            .into_iter()
            .map(|(_, mark)| mark.student);
        let named = (self.adjustments.values().map(|line| line.student)).chain(marks);
        let all = self.work.keys().chain(&self.roster).copied().chain(named);
        let mut class: BTreeSet<StudentName> =
            all.filter(|name| !self.dropped.contains(name)).collect();
        if self.is_ada == Some(true) {
            class.remove(MISSPELT);
        }
        class.into_iter().collect()
    }

    pub fn may_be_empty(&self, student: &str) -> bool {
        self.is_interrupted || self.perhaps_reworded.contains(student)
    }

    pub fn grade(&self, student: &str, exercise: usize) -> Due {
        let changes = self.changes(student, About::Exercise(exercise));
        let work = self.work.get(student).copied();
        let marks = self.standing_marks().into_iter();
        let marks =
            Vec::from_iter(marks.filter(|(_, mark)| exercise == 0 && mark.student == student));
        let settling = (changes.iter())
            .filter(|change| matches!(change, ModelChange::Set(_) | ModelChange::Excuse));
        if settling.count() > 1 || are_in_conflict(&marks) {
            return Due::Empty;
        }
        if changes.contains(&ModelChange::Excuse) {
            return Due::Excused;
        }
        let is_current = |&(number, mark): &(usize, &ModelMark)| {
            work.is_some_and(|work| {
                work == mark.made_on || self.confirmed.contains(&(number, work))
            })
        };
        let taken_off: u32 = marks.iter().filter_map(|(_, mark)| mark.taken_off).sum();
        let earned = match work {
            None => (!self.is_in_doubt(student)).then_some(0),
            Some(work) if exercise > 0 => Some(score(work, self.course, exercise)),
            Some(work) => (!marks.is_empty() && marks.iter().all(is_current))
                .then(|| score(work, self.course, 0) + STYLE_POINTS.saturating_sub(taken_off)),
        };
        adjusted(earned.map(f64::from), &changes).map_or(Due::Empty, Due::Points)
    }

    pub fn total(&self, student: &str) -> Due {
        let mut sum = Some(0.0);
        for (exercise, weight) in WEIGHTS.into_iter().enumerate().take(self.exercises) {
            let points = match self.grade(student, exercise) {
                Due::Points(points) => Some(points * f64::from(weight)),
                Due::Excused => Some(0.0),
                Due::Empty => None,
            };
            let changes = self.changes(student, About::Total(exercise + 1));
            sum = adjusted(sum.zip(points).map(|(sum, points)| sum + points), &changes);
        }
        sum.map_or(Due::Empty, Due::Points)
    }

    pub fn max(&self, student: &str) -> f64 {
        let counting = (0..self.exercises).filter(|&exercise| {
            exercise != EXTRA_CREDIT && self.grade(student, exercise) != Due::Excused
        });
        f64::from(
            counting
                .map(|exercise| worth(exercise) * WEIGHTS[exercise])
                .sum::<u32>(),
        )
    }

    /// The marks that count, with their numbers.
    pub fn standing_marks(&self) -> Vec<(usize, &ModelMark)> {
        let replaced = BTreeSet::from_iter(self.marks.values().flat_map(|mark| &mark.replaces));
        let all = self.marks.iter().map(|(number, mark)| (*number, mark));
        (all.filter(|(number, mark)| !replaced.contains(number) && mark.taken_off.is_some()))
            .collect()
    }

    /// Whether someone without work may have some after all.
    fn is_in_doubt(&self, student: &str) -> bool {
        let is_unlisted = |name| {
            self.work.contains_key(name)
                && !self.roster.contains(name)
                && !self.dropped.contains(name)
        };
        !self.roster.contains(student)
            || (student == MISSPELT && is_unlisted("ada") && self.is_ada.is_none())
    }

    fn changes(&self, student: &str, about: About) -> Vec<ModelChange> {
        let own = (self.adjustments.values())
            .filter(|line| line.student == student && line.about == about);
        own.map(|line| line.change).collect()
    }
}

pub fn worth(exercise: usize) -> u32 {
    CASE_POINTS[exercise] + if exercise == 0 { STYLE_POINTS } else { 0 }
}

/// Marks agree if some tutor wrote or saw each of them.
fn are_in_conflict(marks: &[(usize, &ModelMark)]) -> bool {
    let knows_all = |tutor: usize| {
        let own = || marks.iter().filter(move |(_, mark)| mark.tutor == tutor);
        (marks.iter()).all(|(number, mark)| {
            mark.tutor == tutor || own().any(|(_, own)| own.seen.contains(number))
        })
    };
    !marks.is_empty() && !marks.iter().any(|(_, mark)| knows_all(mark.tutor))
}

fn adjusted(earned: Option<f64>, changes: &[ModelChange]) -> Option<f64> {
    let mut start = earned;
    let mut added = 0.0;
    let mut share = 1.0_f64;
    for change in changes {
        match *change {
            ModelChange::Set(points) => start = Some(points.into()),
            ModelChange::Bonus(points) => added += f64::from(points),
            ModelChange::TakeOff(points) => added -= f64::from(points),
            ModelChange::Halve => share -= 0.5,
            ModelChange::Excuse => {}
        }
    }
    Some((start? + added).max(0.0) * share.max(0.0))
}
