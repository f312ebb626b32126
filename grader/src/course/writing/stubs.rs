//! The files that follow from a solution and its `exercise.toml`: the stub, and Cargo's manifests.

use super::{manifests, saved};
use crate::course::exercise::Unit;
use crate::course::id::ExerciseId;
use crate::course::paths::CASES_TEST;
use crate::course::root::Course;
use crate::course::rust::sources::Sources;
use crate::support::tree::{self, Tree, in_folder};
use crate::support::{files, own_files};
use anyhow::{Context, Result};
use std::path::PathBuf;

/// An exercise's stub and manifest, for the course as it is: an older one has no test to name.
pub fn exercise_files(course: &Course, id: &ExerciseId) -> Result<Tree> {
    let (stub, unit) = (course.stub(id)?, course.unit(id)?);
    Ok(match course.root.join(CASES_TEST).exists() {
        true => with_cases_test(stub, &unit),
        false => with_manifest(stub, &unit),
    })
}

pub fn with_manifest(stub: Sources, unit: &Unit) -> Tree {
    in_package(stub, unit, manifests::of_stub(unit))
}

/// The same, and `cargo test` runs the exercise's cases.
pub(crate) fn with_cases_test(stub: Sources, unit: &Unit) -> Tree {
    let manifest = manifests::of_stub(unit) + &manifests::cases_test();
    in_package(stub, unit, manifest)
}

fn in_package(mut stub: Sources, unit: &Unit, manifest: String) -> Tree {
    let manifest = manifests::fitted_to(&stub, manifest);
    stub.0.insert("Cargo.toml".into(), manifest.into());
    in_folder(&unit.step.exercise_folder(), stub.0)
}

/// The outdated files that are a fault in the course. To lack the test of the cases is none.
pub(crate) fn faulty(course: &Course, ids: &[ExerciseId]) -> Result<Vec<String>> {
    let (mut files, ending) = (outdated(course, ids)?, manifests::cases_test());
    let has_test = course.root.join(CASES_TEST).exists();
    let names_test = |id: &ExerciseId| {
        let manifest = course.root.join(id.exercise_folder()).join("Cargo.toml");
        files::read_text(&manifest).is_ok_and(|text| text.contains(CASES_TEST))
    };
    if has_test || !ids.iter().any(names_test) {
        files.remove(CASES_TEST);
    }
    for content in files.values_mut() {
        if content.ends_with(ending.as_bytes()) {
            content.truncate(content.len() - ending.len());
        }
    }
    Ok(tree::differing(&course.root, files).into_keys().collect())
}

/// The derived files of these exercises that are not as they should be, with what they should be.
pub fn outdated(course: &Course, ids: &[ExerciseId]) -> Result<Tree> {
    let mut wanted = own_files::cases_test();
    for id in ids {
        // A handout has a stored stub, but nothing to derive it from.
        let solution = course.solution(id)?;
        wanted.extend(with_cases_test(course.stub(id)?, &course.unit(id)?));
        wanted.insert(
            format!("{}/Cargo.toml", id.solution_folder()),
            manifests::fitted_to(&solution, manifests::of_unit(&course.unit(id)?)).into(),
        );
    }
    let in_root: Vec<String> = ids.iter().map(ExerciseId::exercise_folder).collect();
    let in_solutions = ids.iter().map(ExerciseId::folder_name).collect();
    let workspaces = [
        ("Cargo.toml", in_root),
        ("solutions/Cargo.toml", in_solutions),
    ];
    for (name, members) in workspaces {
        let path = course.root.join(name);
        if path.exists() {
            let updated = manifests::with_members(course, &files::read_text(&path)?, members)
                .with_context(|| format!("cannot update {name}"))?;
            wanted.insert(name.into(), updated.into());
        }
    }
    Ok(tree::differing(&course.root, wanted))
}

/// Writes files into the course. Those that it replaces are copied first, into the folder returned.
pub fn replace(course: &Course, files: &Tree) -> Result<Option<PathBuf>> {
    let copies = saved::keep_all(course, files.keys())?;
    tree::write(&course.root, files)?;
    Ok(copies)
}
