//! Puts a stub and its manifest together as the files of an exercise's folder.

use super::manifests;
use crate::course::exercise::ExerciseCrate;
use crate::course::id::ExerciseId;
use crate::course::paths::CASES_TEST;
use crate::course::root::Course;
use crate::course::rust::sources::Sources;
use crate::support::tree::{Tree, in_folder};
use anyhow::Result;

/// An exercise's stub and manifest. The manifest names the test of the cases only if the course has
/// that test. A course without it still verifies, and `grader stub` adds it.
pub fn exercise_files(course: &Course, id: &ExerciseId) -> Result<Tree> {
    let stub = course.stub(id)?;
    let unit = course.unit(id)?;
    if course.root.join(CASES_TEST).exists() {
        return Ok(with_cases_test(stub, &unit));
    }
    Ok(with_manifest(stub, &unit))
}

pub fn with_manifest(stub: Sources, unit: &ExerciseCrate) -> Tree {
    in_package(stub, unit, manifests::of_stub(unit))
}

/// The stub, with a manifest under which `cargo test` runs the exercise's cases.
pub(crate) fn with_cases_test(stub: Sources, unit: &ExerciseCrate) -> Tree {
    let manifest = manifests::of_stub(unit) + &manifests::cases_test();
    in_package(stub, unit, manifest)
}

fn in_package(mut stub: Sources, unit: &ExerciseCrate, manifest: String) -> Tree {
    let manifest = manifests::fitted_to(&stub, manifest);
    stub.0.insert("Cargo.toml".into(), manifest.into());
    in_folder(&unit.id.exercise_folder(), stub.0)
}
