//! The one path from a course and some code to a verdict. Every command that grades, and
//! `cargo test`, goes through here, so they cannot disagree.

mod attempt;
pub mod clues;
mod diagnosis;
mod generated;
pub mod generated_file;
mod memory;
mod panics;
mod probe;
mod second_chance;
pub mod summary;
mod support_programs;
pub mod trials;
mod work;

pub use attempt::{Attempt, WITHHELD_FILE};
pub(crate) use diagnosis::UNDIAGNOSED;
pub use work::{CaseId, Filter, Work};

use crate::build::{Builder, Flavor, Program};
use crate::course::Course;
use crate::course::exercise::Exercise;
use crate::course::problem::Problems;
use crate::course::step::Step;
use crate::judge::verdict::ExerciseVerdict;
use crate::support::{digest::Digest, memo::Memo, parallel};
use anyhow::Result;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use summary::Summary;

pub struct Marker<'c> {
    pub course: &'c Course,
    pub builder: Builder<'c>,
    pub generator_seed: u64,
    support_programs: Memo<Digest, Program>,
    loaded: Memo<Step, Exercise>,
    course_keys: memory::CourseKeys,
    /// Those of this run, by their keys. Not all of them are worth storing.
    summaries: Memo<Digest, Summary>,
    /// Exercises with a result in this run in which the machine may have had a part.
    unrepeatable: Memo<Step, ()>,
    working_on_clues: Mutex<()>,
    /// Whether some code has included a file that no key covers.
    has_read_outside: AtomicBool,
}

impl<'c> Marker<'c> {
    pub fn new(course: &'c Course, generator_seed: Option<u64>) -> Result<Self> {
        Ok(Self {
            course,
            builder: Builder::new(course)?,
            generator_seed: generator_seed.unwrap_or(course.settings.generator_seed),
            support_programs: Memo::default(),
            loaded: Memo::default(),
            course_keys: Default::default(),
            summaries: Memo::default(),
            unrepeatable: Memo::default(),
            working_on_clues: Mutex::default(),
            has_read_outside: AtomicBool::new(false),
        })
    }

    /// Reads exercises, with the examples of their generated cases.
    pub fn load(&self, steps: &[Step]) -> Result<Vec<Exercise>> {
        let read: Vec<Mutex<Exercise>> = self
            .course
            .exercises(steps)?
            .into_iter()
            .map(Mutex::new)
            .collect();
        let fill = |exercise: &Mutex<Exercise>| {
            self.fill_generated(&mut exercise.lock().unwrap_or_else(PoisonError::into_inner))
        };
        let mut problems = Problems::default();
        for filled in parallel::map(&read, fill) {
            problems.keep(filled);
        }
        Ok(problems.or(read
            .into_iter()
            .filter_map(|exercise| exercise.into_inner().ok())
            .collect())?)
    }

    /// The same, while this code is compiled for the first of them on another core.
    pub fn load_and_build(&self, steps: &[Step], work: Work) -> Result<Vec<Exercise>> {
        std::thread::scope(|scope| {
            // The build is stored, and whatever goes wrong with it is met again when it is needed.
            scope.spawn(|| {
                let outline = self.course.outline(steps.first()?).ok()?;
                self.builder
                    .build(&work.recipe(self.course, &outline).ok()?, Flavor::Plain)
                    .ok()
            });
            self.load(steps)
        })
    }

    /// One exercise, which must have cases.
    pub fn load_one(&self, step: &Step) -> Result<Exercise> {
        Ok(Filter::default()
            .narrow(self.load(std::slice::from_ref(step))?)?
            .remove(0))
    }

    /// The verdict, with all that can be said about its failures. It includes hidden cases:
    /// for a student, pass it through [`ExerciseVerdict::without_hidden`].
    pub fn mark(
        &self,
        exercise: &Exercise,
        work: Work,
        filter: &Filter,
    ) -> Result<ExerciseVerdict> {
        let mut attempt = self.best_attempt(exercise, work, filter)?;
        if attempt.trials.len() == exercise.cases.len() {
            self.update_summary(&attempt.verdict, work)?;
        }
        if !attempt.verdict.passed() {
            self.diagnose_or_note(exercise, work, &mut attempt);
        }
        Ok(attempt.verdict)
    }
}
