//! An assignment in memory, with rosters and marks as staff write them. No code is run: all work
//! passes all its cases.

mod marks;
mod rosters;

use super::class::{CheckedWork, Class};
use super::lines::file::LineFile;
use super::submissions::{Arrival, ArrivalReading, WorkSummary};
use super::update::{AssignmentUpdate, Decisions};
use super::{AssignedExercise, Assignment, AssignmentId, GradeColumn};
use crate::class::intake;
use crate::class::output::grades;
use crate::class::results::examples::{conditions, report};
use crate::class::results::{CodeVersion, ExerciseState, StudentResult, WorkId};
use crate::class::sheets::Sheet;
use crate::class::sheets::roster::Roster;
use crate::course::Course;
use crate::support::words::join;
use anyhow::Result;
use serde_json::json;
use std::path::Path;
use std::time::SystemTime;

/// What the cases of its one exercise, 01, are worth.
const CASE_POINTS: u32 = 4;

struct Scenario {
    assignment: Assignment,
    course: Course,
}

fn sheet(name: &str, text: &str) -> Sheet {
    Sheet {
        path: name.into(),
        text: text.into(),
    }
}

impl Scenario {
    /// The class has handed in these folders, which may have a platform's names.
    fn new(folders: &[&str]) -> Self {
        let toy = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/toy");
        let mut scenario = Self {
            assignment: Assignment::new(AssignmentId("a1".into()), None),
            course: Course::find(&toy).unwrap(),
        };
        scenario.assignment.exercises.push(AssignedExercise {
            column: GradeColumn {
                id: "01".into(),
                name: "pictures".into(),
                max_score: CASE_POINTS,
            },
            version: String::new(),
            rubric: Default::default(),
        });
        scenario.hand_in(folders, "v1");
        scenario
    }

    /// Adds a group for the staff to mark, which makes the exercise worth 15.
    fn with_style(mut self) -> Self {
        let remarks = json!({ "long": { "points": -1, "text": "Split this function." } });
        let rubric = json!({ "staff_groups": { "style": { "points": 11, "remarks": remarks } } });
        let exercise = &mut self.assignment.exercises[0];
        exercise.rubric = serde_json::from_value(rubric).unwrap();
        exercise.column.max_score += 11;
        self
    }

    fn hand_in(&mut self, folders: &[&str], version: &str) {
        let download = tempfile::tempdir().unwrap();
        for folder in folders {
            std::fs::create_dir(download.path().join(folder)).unwrap();
        }
        let found = intake::find_submissions(download.path(), &self.course).unwrap();
        let arrivals = found.hand_ins.into_iter().map(|hand_in| Arrival {
            sender: hand_in.sender,
            late: hand_in.late,
            download: Some(version.into()),
            reading: ArrivalReading::Read(WorkSummary {
                id: WorkId(version.into()),
                versions: [("01".into(), CodeVersion(version.into()))].into(),
            }),
        });
        let update = AssignmentUpdate {
            arrivals: arrivals.collect(),
            ..AssignmentUpdate::default()
        };
        self.update(update).unwrap();
    }

    /// Gives what the staff are told. As `grade` does, it keeps nothing of a run that is refused.
    fn update(&mut self, update: AssignmentUpdate) -> Result<String> {
        let mut assignment = self.assignment.clone();
        let mut notices = assignment.update(update, &self.course)?;
        notices.extend(Class::of(&assignment)?.people.notices);
        self.assignment = assignment;
        Ok(notices.join("\n"))
    }

    fn give_roster(&mut self, text: &str) -> Result<String> {
        self.update(AssignmentUpdate {
            roster: Some(Roster::of(sheet("roster.csv", text))?),
            ..AssignmentUpdate::default()
        })
    }

    fn give_files(&mut self, sheets: impl IntoIterator<Item = Sheet>) -> Result<String> {
        let files = sheets.into_iter().map(|sheet| LineFile {
            real_path: sheet.path.display().to_string(),
            sheet,
            modified: SystemTime::UNIX_EPOCH,
            is_own_list: false,
        });
        self.update(AssignmentUpdate {
            files: files.collect(),
            ..AssignmentUpdate::default()
        })
    }

    fn answer(&mut self, decisions: Decisions) {
        let update = AssignmentUpdate {
            decisions,
            ..AssignmentUpdate::default()
        };
        self.update(update).unwrap();
    }

    fn results(&self) -> Vec<StudentResult> {
        let mut passed = self.assignment.exercises[0].result(ExerciseState::Marked);
        passed.report = Some(report(CASE_POINTS));
        let class = Class::of(&self.assignment).unwrap();
        let results = class.members().into_iter().map(|member| {
            let checked = member.work().map(|work| CheckedWork {
                work: work.id.clone(),
                submission_notes: Vec::new(),
                sources_hash: String::new(),
                conditions: conditions(),
                exercises: vec![passed.clone()],
            });
            class.result(member, checked, &conditions())
        });
        results.collect()
    }

    /// Gives each student's total, as in `ada 4, bo ?`.
    fn totals(&self) -> String {
        let total = |result: &StudentResult| match result.total() {
            Some(total) => format!("{} {total}", result.student),
            None => format!("{} ?", result.student),
        };
        join(self.results().iter().map(total), ", ")
    }

    /// Gives the column `note` of the whole class.
    fn notes(&self) -> String {
        join(self.results().iter().map(grades::note), "\n")
    }
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let error = result
        .err()
        .unwrap_or_else(|| panic!("nothing is refused with {words:?}"));
    assert_says(&format!("{error:#}"), words);
}
