//! Makes up students: all different, and mostly right.

use crate::course::ExerciseId;
use crate::course::exercise::Exercise;
use crate::edit::{self, Reach};
use crate::support::files;
use crate::test_loop::TestLoop;
use crate::testbed::{Testbed, lib_of, lib_path};
use anyhow::{Result, ensure};
use grader_kit::Rng;
use std::collections::BTreeMap;
use std::path::Path;

/// One exercise in this many has a known mistake.
const MISTAKE_ODDS: usize = 10;
/// Of an exercise's known mistakes, this many are tried, evenly spread over its list.
const CANDIDATES: usize = 6;

/// The mistake of an answer that is not meant to compile.
pub const BROKEN: &str = "does not compile";

#[derive(Clone)]
pub struct Answer {
    pub code: String,
    /// The known mistake in it.
    pub mistake: Option<String>,
}

#[derive(Clone)]
pub struct Student {
    pub name: String,
    pub answers: BTreeMap<ExerciseId, Answer>,
}

impl Student {
    /// With every function body changed, so that no build serves two students.
    fn made_distinct(mut self) -> Result<Self> {
        for answer in self.answers.values_mut() {
            answer.code = edit::fresh(&answer.code, Reach::EveryFunction)?;
        }
        Ok(self)
    }

    pub fn has_mistake_in(&self, step: &ExerciseId) -> bool {
        self.answers[step].mistake.is_some()
    }

    pub fn hand_in(&self, submissions: &Path) -> Result<()> {
        let folder = submissions.join(&self.name);
        let mut answers = self.answers.iter();
        answers.try_for_each(|(step, answer)| files::write(&lib_path(&folder, step), &answer.code))
    }
}

pub struct Cohort {
    /// Has the solutions.
    pub model: Student,
    mistakes: BTreeMap<ExerciseId, Vec<Answer>>,
}

impl Cohort {
    /// Keeps the mistakes that the plain tests catch, and that hang or crash no exercise: waiting
    /// for a time limit would measure the limit.
    pub fn new(testbed: &Testbed, exercises: &[Exercise], test_loop: &TestLoop) -> Result<Self> {
        let mut model = Student {
            name: "model".into(),
            answers: BTreeMap::new(),
        };
        for step in exercises.iter().map(Exercise::id) {
            let (code, mistake) = (testbed.solution(step)?, None);
            model.answers.insert(step.clone(), Answer { code, mistake });
        }
        test_loop.warm_up(&model)?;
        let mut mistakes = BTreeMap::new();
        for exercise in exercises {
            let (step, known) = (exercise.id(), testbed.checker.course.mistakes(exercise)?);
            let mut candidates = Vec::new();
            for known in known
                .iter()
                .step_by(known.len().div_ceil(CANDIDATES).max(1))
            {
                let (code, mistake) = (lib_of(&known.sources)?, Some(known.name.clone()));
                let mut student = model.clone();
                student
                    .answers
                    .insert(step.clone(), Answer { code, mistake });
                candidates.push(student.made_distinct()?);
            }
            let tested = test_loop.test_all(&candidates)?;
            let kept: Vec<Answer> = (candidates.iter().zip(tested))
                .filter(|(_, tested)| tested.complete && tested.failed(step))
                .map(|(student, _)| student.answers[step].clone())
                .collect();
            ensure!(
                !kept.is_empty(),
                "the plain tests catch no mistake in {step}"
            );
            mistakes.insert(step.clone(), kept);
        }
        Ok(Self { model, mistakes })
    }

    /// The same seed gives the same mistakes, but never the same code.
    pub fn students(&self, count: usize, seed: usize) -> Result<Vec<Student>> {
        let mut rng = Rng::new(seed.try_into()?);
        let student = |number| {
            let name = format!("student{number:05}");
            let mut student = Student {
                name,
                ..self.model.clone()
            };
            for (step, mistakes) in &self.mistakes {
                if rng.below(MISTAKE_ODDS) == 0 {
                    let mistake = mistakes[rng.below(mistakes.len())].clone();
                    student.answers.insert(step.clone(), mistake);
                }
            }
            student.made_distinct()
        };
        (0..count).map(student).collect()
    }
}
