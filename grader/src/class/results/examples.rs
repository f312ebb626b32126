//! Made-up results, for tests that run no code.

use super::effect::Effect;
use super::marks::{MarkEntry, StaffMarks, Subtotal, TotalMarks};
use super::question::{Citation, MarkQuestion};
use super::{Conditions, ExerciseResult, ExerciseState, FORMAT, StudentResult};
use crate::checking::staleness::Basis;
use crate::report::ci::json::ExerciseReport;
use crate::support::points::Points;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub fn points(text: &str) -> Points {
    Points::parse(text).unwrap()
}

/// `effect` is written as in the column `points`.
pub fn entry(effect: &str) -> MarkEntry {
    MarkEntry {
        id: "m1".into(),
        effect: Effect::parse(effect).unwrap(),
        reason: String::new(),
        group: None,
        remark: None,
        place: None,
        is_outdated: false,
    }
}

pub fn entries(effects: &[&str]) -> Vec<MarkEntry> {
    effects.iter().map(|effect| entry(effect)).collect()
}

pub fn question() -> MarkQuestion {
    MarkQuestion::Misfit {
        line: Citation {
            id: "m1".into(),
            says: "set to 9".into(),
            given_at: "a.csv, line 2".into(),
            tutor: None,
        },
        why: "it is worth 4".into(),
    }
}

/// Gives a report that has a score, and nothing else.
pub fn report(score: u32) -> ExerciseReport {
    static BLANK: LazyLock<ExerciseReport> = LazyLock::new(|| {
        let blank = r#"{"id": "", "name": "", "status": "failed", "score": 0, "max_score": 0,
            "withheld_points": 0, "notes": [], "compile_errors": [], "groups": [], "cases": []}"#;
        serde_json::from_str(blank).unwrap()
    });
    let mut report = BLANK.clone();
    report.score = score;
    report
}

pub fn conditions() -> Conditions {
    Conditions {
        course_version: String::new(),
        seed: 42,
        generator_seed: 0,
        private_inputs: true,
        toolchain: String::new(),
        grader: String::new(),
        confinement: Default::default(),
    }
}

pub fn exercise(score: u32, max_score: u32) -> ExerciseResult {
    ExerciseResult {
        id: "01".into(),
        name: "pictures".into(),
        max_score,
        state: ExerciseState::Marked,
        marks: StaffMarks::default(),
        basis: Basis {
            code: String::new(),
            course: String::new(),
        },
        sources: BTreeMap::new(),
        report: Some(report(score)),
        report_without_hidden: None,
        verdict: None,
        is_located: false,
    }
}

/// Gives Ada's result, with the exercises numbered from 01.
pub fn student(exercises: impl IntoIterator<Item = ExerciseResult>) -> StudentResult {
    let numbered = exercises
        .into_iter()
        .zip(1..)
        .map(|(exercise, number)| ExerciseResult {
            id: format!("{number:02}"),
            ..exercise
        });
    StudentResult {
        format: FORMAT,
        student: "ada".into(),
        platform_id: None,
        late: false,
        missing: false,
        is_unlisted: false,
        doubt: None,
        work: None,
        submission_notes: Vec::new(),
        sources_hash: String::new(),
        marked_with: conditions(),
        exercises: numbered.collect(),
        total_marks: TotalMarks::default(),
    }
}

impl ExerciseResult {
    pub fn adjusted(mut self, effects: &[&str]) -> Self {
        self.marks.entries.extend(entries(effects));
        self
    }

    pub fn weighted(mut self, weight: &str) -> Self {
        self.marks.weighting.weight = points(weight);
        self
    }

    pub fn into_extra_credit(mut self) -> Self {
        self.marks.weighting.extra_credit = true;
        self
    }
}

impl StudentResult {
    /// Adjusts the total of the first so many exercises.
    pub fn total_adjusted(mut self, covered: usize, effects: &[&str]) -> Self {
        let covers = self.exercises[..covered]
            .iter()
            .map(|exercise| exercise.id.clone());
        self.total_marks.subtotals.push(Subtotal {
            covers: covers.collect(),
            entries: entries(effects),
        });
        self
    }
}
