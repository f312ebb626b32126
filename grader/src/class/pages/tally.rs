//! Counts over a class. It keeps numbers and names, and no student's result.

use super::exercise::{self, Case};
use super::renderer::{Renderer, TEMPLATES};
use crate::class::output::marks::Grade;
use crate::class::output::result::{ExerciseResult, State, StudentResult};
use crate::judge::verdict::{CaseStatus, ExerciseStatus};
use crate::report::html::templates::Html;
use crate::support::digest::Digest;
use crate::support::points::Points;
use crate::support::words::join;
use minijinja::context;
use serde::Serialize;
use std::collections::BTreeMap;

/// Places in the list of students.
pub type Students = Vec<u32>;

#[derive(Default)]
pub struct Tally {
    pub students: u32,
    pub missing: Students,
    pub late: Students,
    pub pending: Students,
    pub noted: Students,
    /// By total, in whole percent of the student's own maximum, rounded down.
    pub by_percent: BTreeMap<u32, Students>,
    /// In the order of the run.
    pub exercises: Vec<ExerciseTally>,
}

/// Of those who handed in and are not excused.
#[derive(Default)]
pub struct ExerciseTally {
    pub marks: u32,
    pub points: Points,
    pub full: Students,
    pub not_started: Students,
    pub not_compiling: Students,
    pub cases: BTreeMap<CaseKey, CaseTally>,
    pub mistakes: CommonMistakes,
    pub unexplained: CommonMistakes,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct CaseKey {
    pub function: String,
    pub name: String,
    pub hidden: bool,
}

pub type CommonMistakes = BTreeMap<MistakeKey, CommonMistake>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct MistakeKey {
    pub function: String,
    /// A known mistake's, or else a digest of the function's answers.
    pub name: String,
}

#[derive(Clone, Copy, Default)]
pub struct CaseTally {
    pub passed: u32,
    /// Leaves out code that is not written, was not built or did not get this far.
    pub ran: u32,
}

/// One way to be wrong, and who is.
#[derive(Serialize)]
pub struct CommonMistake {
    pub students: Students,
    /// The placeholder for a failure of the first of them.
    pub example: Html,
    pub only_hidden: bool,
}

impl Tally {
    pub fn add(&mut self, result: &StudentResult, renderer: &mut Renderer) {
        let student = self.students;
        self.students += 1;
        self.late.extend(result.late.then_some(student));
        if result.missing {
            return self.missing.push(student);
        }
        self.noted
            .extend((!result.notes.is_empty()).then_some(student));
        match result.total() {
            None => self.pending.push(student),
            // Someone who is excused from everything has no share.
            Some(_) if result.max() == Points::ZERO => {}
            Some(total) => {
                let percent = (total * 100.into()).as_f64() / result.max().as_f64();
                let students = self
                    .by_percent
                    .entry(percent.min(100.0) as u32)
                    .or_default();
                students.push(student);
            }
        }
        self.exercises
            .resize_with(result.exercises.len(), Default::default);
        for (tally, exercise) in self.exercises.iter_mut().zip(&result.exercises) {
            if exercise.grade() != Grade::Excused {
                tally.add(student, exercise, renderer);
            }
        }
    }

    /// The lowest total that at least this many quarters of the class are at or below.
    pub fn quartile(&self, quarters: usize) -> Option<u32> {
        let totals = || {
            (self.by_percent.iter())
                .flat_map(|(percent, students)| students.iter().map(move |_| *percent))
        };
        totals().nth((totals().count() * quarters).div_ceil(4).saturating_sub(1))
    }
}

impl ExerciseTally {
    fn add(&mut self, student: u32, result: &ExerciseResult, renderer: &mut Renderer) {
        if let Grade::Points(points) = result.grade() {
            self.marks += 1;
            self.points = self.points + points;
            self.full
                .extend((points >= result.max_score.into()).then_some(student));
        }
        let status = result.report.as_ref().map(|report| report.status);
        if matches!(result.state, State::NoFiles | State::Untouched)
            || status == Some(ExerciseStatus::NotStarted)
        {
            self.not_started.push(student);
        }
        let Some(report) = &result.report else {
            return;
        };
        self.not_compiling
            .extend((!report.compile_errors.is_empty()).then_some(student));
        for case in &report.cases {
            let key = CaseKey {
                function: case.call.clone(),
                name: case.name.clone(),
                hidden: case.hidden,
            };
            let tally = self.cases.entry(key).or_default();
            tally.passed += u32::from(case.passed());
            tally.ran += u32::from(case.status.ran());
        }
        for cases in exercise::by_function(report, result.verdict.as_ref()) {
            self.add_failure(student, &cases, renderer);
        }
    }

    fn add_failure(&mut self, student: u32, cases: &[Case], renderer: &mut Renderer) {
        let failing = || (cases.iter()).filter(|case| case.report.status.misbehaved());
        let Some(example) = failing().next() else {
            return;
        };
        let first = example.report;
        let (mistakes, name) = match (&first.mistake, &first.behaviour) {
            (Some(mistake), _) => (&mut self.mistakes, mistake.clone()),
            (None, Some(behaviour)) => (&mut self.unexplained, behaviour.clone()),
            // Its visible behaviour is right, so the hidden answers themselves are compared.
            (None, None) if first.hidden && first.status == CaseStatus::Wrong => {
                let drawings = failing().filter_map(|case| case.drawing(renderer));
                let digest = Digest::of_bytes(join(drawings, ""));
                (&mut self.unexplained, digest.to_string())
            }
            (None, None) => return,
        };
        let new = || {
            let example = context! { name => &first.name, drawing => example.drawing(renderer) };
            CommonMistake {
                students: Vec::new(),
                example: renderer.share(TEMPLATES.render("example.html", example)),
                only_hidden: first.hidden,
            }
        };
        let function = first.call.clone();
        let mistake = mistakes
            .entry(MistakeKey { function, name })
            .or_insert_with(new);
        mistake.students.push(student);
    }
}
