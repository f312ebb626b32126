//! The zip that a student hands in, and what it earns.

use super::other_work::{self, OtherWork};
use crate::build::Flavor;
use crate::checking::Summary;
use crate::checking::{Checker, Filter, Work};
use crate::course::misplaced::Misplaced;
use crate::course::rust::sources::MAX_BYTES;
use crate::course::writing::saved;
use crate::course::{Course, Exercise, ExerciseId, Sources};
use crate::judge::verdict::ExerciseVerdict;
use crate::support::tree::{self, Tree};
use crate::support::{files, parallel};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use zip::ZipArchive;

pub type Code = BTreeMap<ExerciseId, Sources>;

pub struct Packed {
    /// As read back from the zip.
    pub code: Code,
    /// The copy of another file that had the zip's name.
    pub earlier: Option<PathBuf>,
    pub other_work: OtherWork,
}

/// How the packed code does on an exercise's visible cases.
pub struct ExpectedScore {
    pub step: ExerciseId,
    pub packed: Summary,
    pub risk: Option<Risk>,
}

/// Why grading may give less than the student expects.
#[derive(Clone, Copy)]
pub enum Risk {
    NoCode,
    FolderEarnsMore {
        score: u32,
    },
    /// The code takes in a file or a variable that only this computer has.
    ReadsOutside,
}

/// Also says how many files the zip holds. Misplaced work goes in if there is no other, so that
/// grading leaves the exercise to a person.
pub(crate) fn pack(
    course: &Course,
    path: &Path,
    misplaced: &[Misplaced],
) -> Result<(Packed, usize)> {
    let shown = path.display();
    ensure!(
        path.extension().is_some_and(|ending| ending == "zip") && !path.is_dir(),
        "{shown} is no name for a zip; name a file that ends in .zip"
    );
    let (mut code, mut packed) = (Code::new(), Tree::new());
    for id in course.select(&[])? {
        let sources = course.exercise_files(&id)?.for_grading(course.roots(&id));
        packed.extend(tree::in_folder(&id.exercise_folder(), sources.0.clone()));
        code.insert(id, sources);
    }
    for Misplaced { path, .. } in misplaced.iter().filter(|one| !one.is_beside_work) {
        packed.insert(path.clone(), files::read(&course.root.join(path))?);
    }
    let other_work = other_work::add(course, &mut packed, misplaced, path);
    let earlier = saved::replace(course, path, &tree::zipped(&packed)?)?;
    let read = read_back(path, &packed).with_context(|| format!("cannot read {shown} back"))?;
    ensure!(
        read == packed,
        "{shown} does not hold what was put in; do not hand it in, and try another folder"
    );
    let done = Packed {
        code,
        earlier,
        other_work,
    };
    Ok((done, packed.len()))
}

fn read_back(path: &Path, packed: &Tree) -> Result<Tree> {
    let mut zip = ZipArchive::new(File::open(path)?)?;
    let read = |name: &String| {
        Ok((
            name.clone(),
            files::read_limited(zip.by_name(name)?, MAX_BYTES)?,
        ))
    };
    packed.keys().map(read).collect()
}

pub fn expected_scores(checker: &Checker, code: &Code) -> Result<Vec<ExpectedScore>> {
    let exercises = checker.load(&checker.course.exercise_ids)?;
    let expected_scores = parallel::map(&exercises, |exercise| {
        let packed = visible_summary(checker, exercise, Work::Submission(code))?;
        Ok(ExpectedScore {
            step: exercise.id().clone(),
            packed,
            risk: risk(checker, exercise, code, packed)?,
        })
    });
    expected_scores.into_iter().collect()
}

fn risk(
    checker: &Checker,
    exercise: &Exercise,
    code: &Code,
    packed: Summary,
) -> Result<Option<Risk>> {
    if code[exercise.id()].0.is_empty() {
        return Ok(Some(Risk::NoCode));
    }
    if packed.score < packed.max_score {
        let score = visible_summary(checker, exercise, Work::Student)?.score;
        if score > packed.score {
            return Ok(Some(Risk::FolderEarnsMore { score }));
        }
    }
    let recipe = Work::Submission(code).recipe(checker.course, exercise)?;
    let visible = exercise.cases.iter().filter(|case| case.is_visible());
    let functions = visible.map(|case| &*case.function);
    let parts = (checker.runner.builder).build_parts(&recipe, functions, Flavor::Plain)?;
    let mut programs = parts.iter().filter_map(|part| part.built.compiled());
    let reads_outside = programs.any(|program| program.reads_outside);
    Ok(reads_outside.then_some(Risk::ReadsOutside))
}

fn visible_summary(checker: &Checker, exercise: &Exercise, work: Work) -> Result<Summary> {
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
