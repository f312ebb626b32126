//! The files that follow from a solution and its `exercise.toml`: the stub, and Cargo's manifests.

use super::manifests;
use crate::course::exercise::ExerciseCrate;
use crate::course::id::ExerciseId;
use crate::course::paths::CASES_TEST;
use crate::course::root::Course;
use crate::course::rust::sources::Sources;
use crate::support::tree::{Tree, in_folder};
use anyhow::Result;

/// An exercise's stub and manifest, for the course as it is: an older one has no test to name.
pub fn exercise_files(course: &Course, id: &ExerciseId) -> Result<Tree> {
    let (stub, unit) = (course.stub(id)?, course.unit(id)?);
    Ok(match course.root.join(CASES_TEST).exists() {
        true => with_cases_test(stub, &unit),
        false => with_manifest(stub, &unit),
    })
}

pub fn with_manifest(stub: Sources, unit: &ExerciseCrate) -> Tree {
    in_package(stub, unit, manifests::of_stub(unit))
}

/// The same, and `cargo test` runs the exercise's cases.
pub(crate) fn with_cases_test(stub: Sources, unit: &ExerciseCrate) -> Tree {
    let manifest = manifests::of_stub(unit) + &manifests::cases_test();
    in_package(stub, unit, manifest)
}

fn in_package(mut stub: Sources, unit: &ExerciseCrate, manifest: String) -> Tree {
    let manifest = manifests::fitted_to(&stub, manifest);
    stub.0.insert("Cargo.toml".into(), manifest.into());
    in_folder(&unit.id.exercise_folder(), stub.0)
}
