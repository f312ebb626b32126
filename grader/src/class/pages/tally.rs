//! Counts over a class. It keeps numbers and names, and no student's result.

use super::losses::{Losses, Sum};
use super::renderer::Renderer;
use super::students::Students;
use crate::class::output::marks::Grade;
use crate::class::output::result::{ExerciseResult, StudentResult};
use crate::support::points::Points;
use serde::Serialize;
use std::collections::BTreeMap;

/// Its means and totals are those of `grades.csv`.
#[derive(Default)]
pub struct Tally {
    pub students: u32,
    pub missing: Students,
    pub late: Students,
    pub pending: Students,
    /// From everything.
    pub excused: Students,
    pub noted: Students,
    /// By total, in whole percent of the student's own maximum, rounded down.
    pub by_percent: BTreeMap<u32, Students>,
    pub sum_of_totals: Points,
    /// No lecture would have saved these, so they have no place among the causes.
    pub lost_by_missing: Sum,
    pub taken_off_totals: Sum,
    pub added_to_totals: Sum,
    pub is_weighted: bool,
    /// In the order of the run.
    pub exercises: Vec<ExerciseTally>,
}

#[derive(Default)]
pub struct ExerciseTally {
    pub graded: u32,
    pub points: Points,
    pub full: Students,
    pub pending: Students,
    pub excused: Students,
    pub losses: Losses,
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
    pub passed: Students,
    pub failed: Students,
    /// Their code is not written, was not built or did not get this far.
    pub not_run: Students,
}

impl Tally {
    pub fn add(&mut self, result: &StudentResult, renderer: &mut Renderer) {
        let student = self.students;
        self.students += 1;
        self.late.add_if(result.late, student);
        self.missing.add_if(result.missing, student);
        self.noted.add_if(!result.staff_notes().is_empty(), student);
        match result.total() {
            None => self.pending.add(student),
            Some(_) if result.max() == Points::ZERO => self.excused.add(student),
            Some(total) => self.add_total(student, total, result),
        }
        self.exercises
            .resize_with(result.exercises.len(), Default::default);
        for (tally, exercise) in self.exercises.iter_mut().zip(&result.exercises) {
            self.is_weighted |= exercise.weight() != Points::ONE;
            tally.add_grade(student, exercise);
            if !result.missing && exercise.grade() != Grade::Excused {
                tally.add_cases(student, exercise);
                tally.losses.add(student, exercise, renderer);
            }
        }
    }

    fn add_total(&mut self, student: u32, total: Points, result: &StudentResult) {
        let percent = (total.rounded() * 100.into()).as_f64() / result.max().rounded().as_f64();
        let band = self.by_percent.entry(percent.min(100.0) as u32);
        band.or_default().add(student);
        self.sum_of_totals = self.sum_of_totals + total.rounded();
        if result.missing {
            return (self.lost_by_missing).add_if_any(student, result.max() - total);
        }
        let weighted = |it: &ExerciseResult| Some(it.grade().points()? * it.weight());
        let unadjusted: Points = result.exercises.iter().filter_map(weighted).sum();
        self.taken_off_totals
            .add_if_any(student, unadjusted - total);
        self.added_to_totals.add_if_any(student, total - unadjusted);
    }

    /// How many have a total.
    pub fn totals(&self) -> usize {
        self.by_percent.values().map(Students::count).sum()
    }

    /// The lowest total that at least this many quarters of the class are at or below.
    pub fn quartile(&self, quarters: usize) -> Option<u32> {
        let mut totals = (self.by_percent.iter())
            .flat_map(|(percent, students)| std::iter::repeat_n(*percent, students.count()));
        totals.nth((self.totals() * quarters).div_ceil(4).saturating_sub(1))
    }
}

impl ExerciseTally {
    fn add_grade(&mut self, student: u32, result: &ExerciseResult) {
        match result.grade() {
            Grade::Points(points) => {
                self.graded += 1;
                self.points = self.points + points.rounded();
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
    /// Rounded down, and a case that was not run has not passed.
    pub fn percent(&self) -> usize {
        let all = self.passed.count() + self.failed.count() + self.not_run.count();
        self.passed.count() * 100 / all.max(1)
    }
}
