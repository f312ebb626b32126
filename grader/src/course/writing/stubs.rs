//! Puts a stub and its manifest together as the files of an exercise's folder.

use super::manifests;
use crate::course::exercise::ExerciseCrate;
use crate::course::id::ExerciseId;
use crate::course::paths::CASES_TEST;
use crate::course::root::Course;
use crate::course::rust::sources::Sources;
use crate::support::files;
use crate::support::tree::{self, Tree, in_folder};
use anyhow::Result;

const CASES_TEST_CODE: &str = include_str!("../../../cargo/cases.rs");

/// An exercise's stub and manifest. The manifest names the test of the cases only if the course has
/// that test as this grader writes it. Any other course still verifies, and `grader stub` adds it.
pub fn exercise_files(course: &Course, id: &ExerciseId) -> Result<Tree> {
    let stub = course.stub(id)?;
    let unit = course.unit(id)?;
    let test = files::read_text(&course.root.join(CASES_TEST));
    if test.is_ok_and(|text| text.lines().eq(CASES_TEST_CODE.lines())) {
        return Ok(with_cases_test(stub, &unit));
    }
    Ok(with_manifest(stub, &unit))
}

/// Those of these files that the course does not have as they are. How a manifest runs the cases,
/// or whether it does, is no difference.
pub fn differing(course: &Course, wanted: Tree) -> Tree {
    let mut changed = tree::differing(&course.root, wanted);
    changed.retain(|name, content| {
        let is_alike = |present: String| {
            manifests::without_cases_test(&present)
                == manifests::without_cases_test(&String::from_utf8_lossy(content))
        };
        !name.ends_with("/Cargo.toml")
            || !files::read_text(&course.root.join(name)).is_ok_and(is_alike)
    });
    changed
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
