//! An output folder in memory, with a stand-in for checking.

use super::plain::{self, CASE_POINTS, EXTRA_CREDIT, STYLE_POINTS, StudentName, WEIGHTS};
use crate::class::assignment::GradeColumn;
use crate::class::assignment::class::{CheckedWork, Class};
use crate::class::assignment::shard::Shard;
use crate::class::assignment::submissions::{Arrival, ArrivalReading, WorkSummary};
use crate::class::assignment::update::AssignmentUpdate;
use crate::class::assignment::{AssignedExercise, Assignment, AssignmentId};
use crate::class::intake::Sender;
use crate::class::results::examples::{conditions, report};
use crate::class::results::{CodeVersion, ExerciseState, StudentResult, WorkId};
use crate::course::Course;
use crate::course::rubric::{Rubric, StaffGroup};
use anyhow::Result;
use std::collections::{BTreeMap, HashMap};

pub const ID: &str = "a1";

pub struct ModelFolder {
    pub assignment: Assignment,
    /// The number of each piece of work that it has been given.
    numbers: HashMap<WorkId, u32>,
    checked: HashMap<String, CheckedWork>,
}

/// The exercises of a run, and the version of their cases.
#[derive(Clone, Copy)]
pub struct Syllabus {
    pub exercises: usize,
    pub course: u32,
}

pub fn version(work: u32) -> CodeVersion {
    CodeVersion(format!("v{work}"))
}

fn work_id(work: u32) -> WorkId {
    WorkId(format!("w{work}"))
}

impl ModelFolder {
    pub fn new(shard: Option<Shard>) -> Self {
        Self {
            assignment: Assignment::new(AssignmentId(ID.into()), shard),
            numbers: HashMap::new(),
            checked: HashMap::new(),
        }
    }

    pub fn arrivals(&mut self, download: usize, work: &BTreeMap<StudentName, u32>) -> Vec<Arrival> {
        (self.numbers).extend(work.values().map(|&work| (work_id(work), work)));
        let arrival = |(&name, &work): (&StudentName, &u32)| Arrival {
            sender: Sender::named(name),
            late: false,
            download: Some(format!("download {download}")),
            reading: match self.assignment.shard {
                Some(shard) if !shard.holds(name) => ArrivalReading::LeftToAnotherShard,
                _ => ArrivalReading::Read(WorkSummary {
                    id: work_id(work),
                    versions: ["01", "02", "03"]
                        .map(|id| (id.into(), version(work)))
                        .into(),
                }),
            },
        };
        work.iter().map(arrival).collect()
    }

    /// As `grade` does, it stores nothing of an update that is refused.
    pub fn update(
        &mut self,
        syllabus: Syllabus,
        update: AssignmentUpdate,
        course: &Course,
    ) -> Result<()> {
        let mut assignment = self.assignment.clone();
        assignment.set_exercises(syllabus.exercises(course))?;
        assignment.update(update, course)?;
        self.assignment = assignment;
        Ok(())
    }

    /// Checks the work of the first so many students.
    pub fn check(&mut self, course: u32, students: usize) {
        for submission in self.assignment.submissions.all.iter().take(students) {
            let Some(work) = &submission.work else {
                continue;
            };
            let result = |(at, exercise): (usize, &AssignedExercise)| {
                let mut result = exercise.result(ExerciseState::Marked);
                result.report = Some(report(plain::score(self.numbers[&work.id], course, at)));
                result
            };
            let checked = CheckedWork {
                work: work.id.clone(),
                submission_notes: Vec::new(),
                sources_hash: String::new(),
                conditions: conditions(),
                exercises: self
                    .assignment
                    .exercises
                    .iter()
                    .enumerate()
                    .map(result)
                    .collect(),
            };
            self.checked.insert(submission.name().into(), checked);
        }
    }

    pub fn merge(&mut self, shards: &[Self]) -> Result<()> {
        let assignments = Vec::from_iter(shards.iter().map(|shard| &shard.assignment));
        self.assignment.merge(&assignments)?;
        for shard in shards {
            self.numbers.extend(shard.numbers.clone());
            for submission in &self.assignment.submissions.all {
                let is_latest = |checked: &&CheckedWork| {
                    submission.work.iter().any(|work| work.id == checked.work)
                };
                let checked = shard.checked.get(submission.name()).filter(is_latest);
                (self.checked)
                    .extend(checked.map(|checked| (submission.name().into(), checked.clone())));
            }
        }
        Ok(())
    }

    /// Only what is stored may bear on later grades.
    pub fn reopen(&mut self) {
        let stored = serde_json::to_string(&self.assignment).unwrap();
        self.assignment = Assignment {
            roster: self.assignment.roster.take(),
            ..serde_json::from_str(&stored).unwrap()
        };
    }

    pub fn results(&self) -> Vec<StudentResult> {
        let class = Class::of(&self.assignment).unwrap();
        let members = class.members().into_iter();
        let checked = |name: &String| self.checked.get(name).cloned();
        (members.map(|member| class.result(member, checked(&member.name), &conditions()))).collect()
    }
}

impl Syllabus {
    fn exercises(self, course: &Course) -> Vec<AssignedExercise> {
        let style = StaffGroup {
            points: STYLE_POINTS as u16,
            remarks: BTreeMap::new(),
        };
        let exercise = |at: usize| AssignedExercise {
            column: GradeColumn {
                id: course.exercise_ids[at].digits().into(),
                name: course.exercise_ids[at].name.clone(),
                max_score: plain::worth(at),
            },
            version: self.course.to_string(),
            rubric: Rubric {
                weight: WEIGHTS[at].into(),
                extra_credit: at == EXTRA_CREDIT,
                staff_groups: BTreeMap::from_iter(
                    (at == 0).then(|| ("style".into(), style.clone())),
                ),
            },
        };
        (0..self.exercises.min(CASE_POINTS.len()))
            .map(exercise)
            .collect()
    }
}
