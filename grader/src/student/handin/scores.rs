//! What the packed code earns on the visible cases, and why grading may give it less than its
//! student expects.

use super::PackedCode;
use crate::build::Flavor;
use crate::checking::{Checker, Filter, Summary, Work};
use crate::course::{Exercise, ExerciseId};
use crate::judge::verdict::ExerciseVerdict;
use crate::support::parallel;
use anyhow::Result;

/// How the packed code does on one exercise's visible cases.
pub struct ExpectedScore {
    pub exercise: ExerciseId,
    pub packed: Summary,
    pub risk: Option<PackingRisk>,
}

#[derive(Clone, Copy)]
pub enum PackingRisk {
    NoCode,
    /// The code in the student's folder earns this score, so it needs a file that was not packed.
    FolderEarnsMore {
        score: u32,
    },
    /// The code takes in a file or a variable that only this computer has.
    ReadsOutside,
}

pub fn expected(checker: &Checker, code: &PackedCode) -> Result<Vec<ExpectedScore>> {
    let exercises = checker.load(&checker.course.exercise_ids)?;
    let scores = parallel::map(&exercises, |exercise| {
        let packed = visible_summary(checker, exercise, Work::Submission(code))?;
        Ok(ExpectedScore {
            exercise: exercise.id().clone(),
            packed,
            risk: risk(checker, exercise, code, packed)?,
        })
    });
    scores.into_iter().collect()
}

fn risk(
    checker: &Checker,
    exercise: &Exercise,
    code: &PackedCode,
    packed: Summary,
) -> Result<Option<PackingRisk>> {
    if code[exercise.id()].0.is_empty() {
        return Ok(Some(PackingRisk::NoCode));
    }
    if packed.score < packed.max_score {
        let score = visible_summary(checker, exercise, Work::Student)?.score;
        if score > packed.score {
            return Ok(Some(PackingRisk::FolderEarnsMore { score }));
        }
    }
    Ok(reads_outside(checker, exercise, code)?.then_some(PackingRisk::ReadsOutside))
}

fn reads_outside(checker: &Checker, exercise: &Exercise, code: &PackedCode) -> Result<bool> {
    let recipe = Work::Submission(code).recipe(checker.course, exercise)?;
    let visible = exercise.cases.iter().filter(|case| case.is_visible());
    let functions = visible.map(|case| &*case.function);
    let builder = &checker.runner.builder;
    let parts = builder.build_parts(&recipe, functions, Flavor::Plain)?;
    let mut programs = parts.iter().filter_map(|part| part.built.compiled());
    Ok(programs.any(|program| program.reads_outside))
}

fn visible_summary(checker: &Checker, exercise: &Exercise, work: Work) -> Result<Summary> {
    // In a handout all cases are visible, and the summary of a whole exercise may be cached.
    if exercise.cases.iter().all(|case| case.is_visible()) {
        return checker.summary(exercise.id(), work);
    }
    Ok(Summary::of(&visible_verdict(checker, exercise, work)?))
}

pub(super) fn visible_verdict(
    checker: &Checker,
    exercise: &Exercise,
    work: Work,
) -> Result<ExerciseVerdict> {
    let filter = Filter {
        visible_only: true,
        ..Filter::default()
    };
    checker.check(exercise, work, &filter)
}
