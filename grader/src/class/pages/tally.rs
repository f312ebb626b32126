//! Counts over a class. It keeps numbers and names, and no student's result.

use super::figures::{Mean, Spread, StudentSet};
use super::losses::{Losses, PointsLost};
use super::renderer::PageRenderer;
use crate::class::results::grade::Grade;
use crate::class::results::{ExerciseResult, StudentResult};
use crate::support::points::Points;
use serde::Serialize;
use std::collections::BTreeMap;

/// Its means and totals are those of `grades.csv`.
#[derive(Default)]
pub struct Tally {
    pub students: u32,
    pub missing: StudentSet,
    pub late: StudentSet,
    pub pending: StudentSet,
    /// Those who are excused from everything.
    pub excused: StudentSet,
    pub noted: StudentSet,
    pub asked: StudentSet,
    pub totals: Spread,
    /// What the code earns before any mark by hand, which is known while totals wait.
    pub case_scores: Spread,
    pub losses: Losses,
    /// No lecture would have saved these, so they have no place among the causes.
    pub lost_by_missing: PointsLost,
    pub taken_off_totals: PointsLost,
    pub added_to_totals: PointsLost,
    pub is_weighted: bool,
    /// They are in the order of the run.
    pub exercises: Vec<ExerciseTally>,
}

#[derive(Default)]
pub struct ExerciseTally {
    pub grades: Mean,
    pub case_scores: Mean,
    pub max_case_score: u32,
    pub full: StudentSet,
    pub pending: StudentSet,
    pub excused: StudentSet,
    pub is_extra_credit: bool,
    pub cases: BTreeMap<CaseKey, CaseTally>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct CaseKey {
    pub function: String,
    pub name: String,
    pub hidden: bool,
}

#[derive(Default, Serialize)]
pub struct CaseTally {
    pub passed: StudentSet,
    pub failed: StudentSet,
    /// Their code is not written, was not built or did not get this far.
    pub not_run: StudentSet,
}

impl Tally {
    pub fn add(&mut self, result: &StudentResult, renderer: &mut PageRenderer) {
        let student = self.students;
        self.students += 1;
        self.late.add_if(result.late, student);
        self.missing.add_if(result.missing, student);
        self.noted.add_if(!result.staff_notes().is_empty(), student);
        self.asked.add_if(has_question(result), student);
        match result.total() {
            None => self.pending.add(student),
            Some(_) if result.max() == Points::ZERO => self.excused.add(student),
            Some(total) => self.add_total(student, total, result),
        }
        self.add_case_score(student, result);
        if !result.missing {
            self.losses.add(student, result, renderer);
        }
        self.exercises
            .resize_with(result.exercises.len(), Default::default);
        for (tally, exercise) in self.exercises.iter_mut().zip(&result.exercises) {
            self.is_weighted |= exercise.weight() != Points::ONE;
            tally.add_grade(student, exercise);
            if !result.missing && exercise.grade() != Grade::Excused {
                tally.add_cases(student, exercise);
            }
        }
    }

    fn add_total(&mut self, student: u32, total: Points, result: &StudentResult) {
        self.totals.add(student, total, result.max());
        if result.missing {
            return (self.lost_by_missing).add_if_any(student, result.max() - total);
        }
        let weighted =
            |exercise: &ExerciseResult| Some(exercise.grade().points()? * exercise.weight());
        let unadjusted: Points = result.exercises.iter().filter_map(weighted).sum();
        self.taken_off_totals
            .add_if_any(student, unadjusted - total);
        self.added_to_totals.add_if_any(student, total - unadjusted);
    }

    fn add_case_score(&mut self, student: u32, result: &StudentResult) {
        let counted =
            || (result.exercises.iter()).filter(|exercise| exercise.grade() != Grade::Excused);
        let earned = |exercise: &ExerciseResult| {
            Some(exercise.marks.weighting.in_total(exercise.earned()?.into()))
        };
        let worth = |exercise: &ExerciseResult| {
            exercise
                .marks
                .weighting
                .in_max(max_case_score(exercise).into())
        };
        let max: Points = counted().map(worth).sum();
        if let Some(score) = counted().map(earned).sum()
            && max > Points::ZERO
        {
            self.case_scores.add(student, score, max);
        }
    }
}

/// Says whether a grade waits for an answer, and not just for its marks.
pub fn has_question(result: &StudentResult) -> bool {
    result.total_marks.question.is_some()
        || result.exercises.iter().any(ExerciseResult::waits_for_staff)
}

fn max_case_score(result: &ExerciseResult) -> u32 {
    result.max_score - result.marks.groups.values().sum::<u32>()
}

impl ExerciseTally {
    fn add_grade(&mut self, student: u32, result: &ExerciseResult) {
        self.is_extra_credit = result.marks.weighting.extra_credit;
        self.max_case_score = max_case_score(result);
        if let Some(earned) = result.earned().filter(|_| result.grade() != Grade::Excused) {
            self.case_scores.add(earned.into());
        }
        match result.grade() {
            Grade::Points(points) => {
                self.grades.add(points);
                self.full.add_if(points >= result.max_score.into(), student);
            }
            Grade::Excused => self.excused.add(student),
            Grade::Pending => self.pending.add(student),
        }
    }

    fn add_cases(&mut self, student: u32, result: &ExerciseResult) {
        for case in result.report.iter().flat_map(|report| &report.cases) {
            let key = CaseKey {
                function: case.call.clone(),
                name: case.name.clone(),
                hidden: case.hidden,
            };
            let tally = self.cases.entry(key).or_default();
            tally.passed.add_if(case.passed(), student);
            tally.failed.add_if(case.status.misbehaved(), student);
            tally.not_run.add_if(!case.status.ran(), student);
        }
    }
}

impl CaseTally {
    /// Gives the share of students who pass, rounded down. A case that was not run has not passed.
    pub fn percent(&self) -> usize {
        let all = self.passed.count() + self.failed.count() + self.not_run.count();
        self.passed.count() * 100 / all.max(1)
    }
}
