//! One assignment: the facts that an output folder remembers, and the grades that follow.
//!
//! The facts are the [`submissions`], the staff's [`lines`], the roster, and the staff's answers. A
//! run's input is an [`update`], which only adds to them, and so does [`merging`] the shards of a class.
//! Who is who among the [`people`] is worked out anew on each run. [`class`] then works each student's
//! result out from the facts and from what checking found.
//!
//! Only a line that is wrong in itself refuses a run. What cannot be known empties one student's grade.
//!
//! Nothing here runs code or writes a file. So `model` can play many random sequences of staff
//! steps against a plain model of the grades.

pub mod class;
mod exports;
mod given_files;
pub mod lines;
pub mod merging;
#[cfg(test)]
mod model;
pub mod people;
pub mod shard;
pub mod submissions;
#[cfg(test)]
mod tests;
pub mod update;

use super::sheets::Sheet;
use super::sheets::roster::Roster;
use crate::course::rubric::Rubric;
use crate::course::{Course, ExerciseId};
use crate::support::digest::Digest;
use crate::support::points::Points;
use crate::support::words::join;
use anyhow::{Context, Result, ensure};
use lines::ledger::Ledger;
use people::NameAnswers;
use people::doubts::Teamwork;
use serde::{Deserialize, Serialize};
use shard::Shard;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::hash::{BuildHasher, RandomState};
use submissions::Submissions;

const ID_DIGITS: usize = 12;

#[derive(Clone, Serialize, Deserialize)]
pub struct Assignment {
    pub id: AssignmentId,
    pub shard: Option<Shard>,
    /// They are in the order of the course.
    pub exercises: Vec<AssignedExercise>,
    pub options: RememberedOptions,
    /// Whether cases get private inputs. If they do not, a new seed gives them some.
    pub has_private_inputs: bool,
    pub answers: NameAnswers,
    pub submissions: Submissions,
    pub ledger: Ledger,
    /// The students whose files have another name than would be chosen for them, each with that name.
    pub file_stems: BTreeMap<String, String>,
    /// The folder keeps the roster as a file of its own, which the staff can read and edit.
    #[serde(skip)]
    pub roster: Option<Roster>,
    /// It keeps Moodle's grading worksheet in the same way.
    #[serde(skip)]
    pub worksheet: Option<Sheet>,
    /// It keeps Canvas's gradebook too, once a plain roster has taken its place.
    #[serde(skip)]
    pub gradebook: Option<Sheet>,
}

/// Pages and saved files carry it. It starts with a letter, so that a spreadsheet leaves it alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssignmentId(pub String);

/// An exercise as the course had it at the last run, so that merging needs no course.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AssignedExercise {
    #[serde(flatten)]
    pub column: GradeColumn,
    /// A digest of the part of the course that can change its result.
    pub version: String,
    pub rubric: Rubric,
}

/// An exercise as a table of grades has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradeColumn {
    pub id: String,
    pub name: String,
    pub max_score: u32,
}

/// Each of these holds until it is given anew.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RememberedOptions {
    pub generator_seed: Option<u64>,
    pub teamwork: Option<Teamwork>,
    pub canvas: Option<CanvasRequest>,
    pub moodle_column: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CanvasRequest {
    pub title: String,
    /// What the column is worth. If this is not given, the roster must say it.
    pub points: Option<Points>,
}

impl GradeColumn {
    /// Gives a title such as `07 validation`.
    pub fn title(&self) -> String {
        format!("{} {}", self.id, self.name)
    }
}

impl AssignmentId {
    pub fn random() -> Self {
        Self::of(RandomState::new().hash_one(()).to_le_bytes())
    }

    /// Shards cannot ask each other, so they make their id from what they all have: the exercises
    /// and the students' names. Any other assignment gets a random id, unless it is given one.
    pub fn of(content: impl AsRef<[u8]>) -> Self {
        let digest = Digest::of_bytes(content).to_string();
        Self(format!("a{}", &digest[..ID_DIGITS]))
    }
}

impl Display for AssignmentId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl RememberedOptions {
    pub fn update(&mut self, given: Self) {
        self.generator_seed = given.generator_seed.or(self.generator_seed);
        self.teamwork = given.teamwork.or(self.teamwork);
        self.moodle_column = given.moodle_column.or(self.moodle_column.take());
        if let Some(CanvasRequest { title, points }) = given.canvas {
            // Another column may be worth something else.
            let same = self.canvas.take().filter(|known| known.title == title);
            let points = points.or(same.and_then(|known| known.points));
            self.canvas = Some(CanvasRequest { title, points });
        }
    }
}

impl Assignment {
    pub fn new(id: AssignmentId, shard: Option<Shard>) -> Self {
        Self {
            id,
            shard,
            exercises: Vec::new(),
            options: RememberedOptions::default(),
            has_private_inputs: true,
            answers: NameAnswers::default(),
            submissions: Submissions::default(),
            ledger: Ledger::default(),
            file_stems: BTreeMap::new(),
            roster: None,
            worksheet: None,
            gradebook: None,
        }
    }

    pub fn columns(&self) -> Vec<GradeColumn> {
        self.exercises
            .iter()
            .map(|exercise| exercise.column.clone())
            .collect()
    }

    pub fn exercise(&self, digits: &str) -> Option<&AssignedExercise> {
        (self.exercises.iter()).find(|exercise| exercise.column.id == digits)
    }

    /// Gives the exercises that `only` names. Without it, they are those that the assignment has.
    pub fn select(&self, course: &Course, only: &[String]) -> Result<Vec<ExerciseId>> {
        if !only.is_empty() || self.exercises.is_empty() {
            return course.select(only);
        }
        let find = |exercise: &AssignedExercise| {
            let GradeColumn { id, name, .. } = &exercise.column;
            let mut ids = course.exercise_ids.iter();
            let found = ids.find(|known| known.digits() == id && known.name == *name);
            found.cloned().with_context(|| {
                format!(
                    "the output folder holds an assignment with the exercise {id} {name}, which \
                     this course lacks; for another assignment, choose another --out"
                )
            })
        };
        self.exercises.iter().map(find).collect()
    }

    /// An assignment may gain exercises. Without one that it has, it would be another.
    pub fn set_exercises(&mut self, exercises: Vec<AssignedExercise>) -> Result<()> {
        let kept = Vec::from_iter(exercises.iter().map(|exercise| exercise.column.title()));
        let mut lacking = Vec::from_iter(self.columns().iter().map(GradeColumn::title));
        lacking.retain(|title| !kept.contains(title));
        ensure!(
            lacking.is_empty(),
            "the output folder holds an assignment with {}, so this is another assignment; \
             choose another --out for it. To add to the assignment, name all its exercises in \
             --only",
            join(lacking, ", ")
        );
        self.exercises = exercises;
        Ok(())
    }
}
