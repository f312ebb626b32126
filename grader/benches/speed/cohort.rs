//! Makes up students: all different, and mostly right.

use crate::course::Exercise;
use crate::edit::{self, Reach};
use crate::files;
use crate::test_loop::TestLoop;
use crate::testbed::Testbed;
use anyhow::{Result, ensure};
use grader_kit::Rng;
use std::collections::BTreeMap;
use std::path::Path;

/// One exercise in this many has a known mistake.
const MISTAKE_ODDS: usize = 10;
/// Of an exercise's known mistakes, this many are tried, evenly spread over its list.
const CANDIDATES: usize = 6;

#[derive(Clone)]
pub struct Answer {
    pub code: String,
    pub quality: Quality,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Quality {
    Right,
    /// The code has the known mistake of this name.
    Mistaken(String),
    DoesNotCompile,
}

#[derive(Clone)]
pub struct Student {
    pub name: String,
    pub answers: BTreeMap<Exercise, Answer>,
}

impl Student {
    /// Changes every function body, so that no build serves two students.
    fn made_distinct(mut self) -> Result<Self> {
        for answer in self.answers.values_mut() {
            answer.code = edit::fresh(&answer.code, Reach::EveryFunction)?;
        }
        Ok(self)
    }

    pub fn has_mistake_in(&self, exercise: &Exercise) -> bool {
        self.answers[exercise].quality != Quality::Right
    }

    pub fn hand_in(&self, submissions: &Path) -> Result<()> {
        let folder = submissions.join(&self.name);
        let mut answers = self.answers.iter();
        answers.try_for_each(|(exercise, answer)| {
            files::write(&exercise.lib_path(&folder), &answer.code)
        })
    }
}

pub struct Cohort {
    /// The student who has the solutions.
    pub model: Student,
    mistakes: BTreeMap<Exercise, Vec<Answer>>,
}

impl Cohort {
    /// Keeps the mistakes that the plain tests catch, and that hang or crash no exercise: waiting
    /// for a time limit would measure the limit.
    pub fn new(testbed: &Testbed, exercises: &[Exercise], test_loop: &TestLoop) -> Result<Self> {
        let mut model = Student {
            name: "model".into(),
            answers: BTreeMap::new(),
        };
        for exercise in exercises {
            let answer = Answer {
                code: testbed.course.solution(exercise)?,
                quality: Quality::Right,
            };
            model.answers.insert(exercise.clone(), answer);
        }
        test_loop.warm_up(&model)?;
        let mut mistakes = BTreeMap::new();
        for exercise in exercises {
            let known = testbed.course.mistakes(exercise)?;
            let stride = known.len().div_ceil(CANDIDATES).max(1);
            let mut candidates = Vec::new();
            for mistake in known.iter().step_by(stride) {
                let answer = Answer {
                    code: testbed.course.with_mistake(exercise, mistake)?,
                    quality: Quality::Mistaken(mistake.name.clone()),
                };
                let mut student = model.clone();
                student.answers.insert(exercise.clone(), answer);
                candidates.push(student.made_distinct()?);
            }
            let tested = test_loop.test_all(&candidates)?;
            let kept: Vec<Answer> = (candidates.iter().zip(tested))
                .filter(|(_, tested)| tested.complete && tested.failed(exercise))
                .map(|(student, _)| student.answers[exercise].clone())
                .collect();
            ensure!(
                !kept.is_empty(),
                "the plain tests catch no mistake in {exercise}"
            );
            mistakes.insert(exercise.clone(), kept);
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
            for (exercise, mistakes) in &self.mistakes {
                if rng.below(MISTAKE_ODDS) == 0 {
                    let mistake = mistakes[rng.below(mistakes.len())].clone();
                    student.answers.insert(exercise.clone(), mistake);
                }
            }
            student.made_distinct()
        };
        (0..count).map(student).collect()
    }
}
