//! Asks libtest which tests an exercise has, in their build with the solution. The answer is
//! cached, and a handout carries it ready.

use super::work::Work;
use crate::build::store::Stamp;
use crate::course::fixtures::test_file::{self, LISTED_TESTS_FILE, ListedTests};
use crate::course::fixtures::test_placement::TestPlacement;
use crate::course::{Course, Exercise, ExerciseId, LOCK_FILES, TextFile};
use crate::run::{Runner, list_tests};
use crate::support::digest::Digest;
use crate::support::{cached, parallel};
use anyhow::{Context, Result};
use std::sync::Arc;

/// Reads an exercise with all its tests, for a caller that builds nothing else.
pub(crate) fn read(course: &Course, id: &ExerciseId) -> Result<Exercise> {
    let mut exercise = course.exercise(id)?;
    if !exercise.unlisted_tests.is_empty() {
        complete(&Runner::new(course)?, &mut exercise)?;
    }
    Ok(exercise)
}

/// Reads an exercise of the runner's course, with all its tests.
pub(crate) fn read_with(runner: &Runner, id: &ExerciseId) -> Result<Exercise> {
    let mut exercise = runner.course.exercise(id)?;
    complete(runner, &mut exercise)?;
    Ok(exercise)
}

/// Gives the exercise the tests that its files do not show.
pub(super) fn complete(runner: &Runner, exercise: &mut Exercise) -> Result<()> {
    if !exercise.unlisted_tests.is_empty() {
        let listed = list(runner, exercise, &exercise.unlisted_tests)?;
        *exercise = runner.course.exercise_with(exercise.id(), &listed)?;
    }
    Ok(())
}

/// Lists the tests of these files of the exercise's.
pub(crate) fn list(
    runner: &Runner,
    exercise: &Exercise,
    files: &[Arc<TextFile>],
) -> Result<ListedTests> {
    let course = runner.course;
    let store = &runner.builder.store;
    let solution = Work::Solution.recipe(course, exercise)?;
    let used = solution.packages().flat_map(|package| &package.uses);
    let crates = (
        course.settings.crates.to_string(),
        course.helper_files(used)?,
        LOCK_FILES.map(|name| Stamp::of(&course.root.join(name))),
    );
    let key = Digest::of((
        Vec::from_iter(solution.packages()),
        Vec::from_iter(files.iter().map(|file| (&file.path, &file.text))),
        course.test_support(&exercise.id().fixture_folder())?,
        crates,
        &runner.builder.toolchain,
        Stamp::of_grader(),
    ));
    let path = store.derived_path(key, LISTED_TESTS_FILE);
    if let Some(bytes) = cached::read(&path) {
        return Ok(serde_json::from_slice(&bytes)?);
    }
    let list_one = |file: &Arc<TextFile>| {
        let program = runner.builder.build_for_listing(&solution, file)?;
        let prefix = TestPlacement::of(file)?.prefix();
        let names = list_tests(&program, file, store)?;
        let names = names.with_context(|| {
            format!(
                "the tests in {} cannot be listed; there may be too many for one file",
                file.path
            )
        })?;
        let within = names.iter().filter_map(|name| name.strip_prefix(&prefix));
        Ok((test_file::name_of(file), within.map(String::from).collect()))
    };
    let listed = Result::<ListedTests>::from_iter(parallel::map(files, list_one))?;
    store.keep_derived(&path, &serde_json::to_vec(&listed)?)?;
    Ok(listed)
}
