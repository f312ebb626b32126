//! The files that follow from a solution and its `exercise.toml`: the stub, and Cargo's manifests.

use super::{manifests, saved};
use crate::course::exercise::Unit;
use crate::course::id::ExerciseId;
use crate::course::root::Course;
use crate::course::rust::sources::Sources;
use crate::support::files;
use crate::support::tree::{self, Tree, in_folder};
use anyhow::{Context, Result};
use std::path::PathBuf;

/// An exercise's stub and manifest.
pub fn exercise_files(course: &Course, id: &ExerciseId) -> Result<Tree> {
    Ok(with_manifest(course.stub(id)?, &course.unit(id)?))
}

pub fn with_manifest(mut stub: Sources, unit: &Unit) -> Tree {
    let manifest = manifests::fitted_to(&stub, manifests::of_stub(unit));
    stub.0.insert("Cargo.toml".into(), manifest.into());
    in_folder(&unit.step.exercise_folder(), stub.0)
}

/// The derived files of these exercises that are not as they should be, with what they should be.
pub fn outdated(course: &Course, ids: &[ExerciseId]) -> Result<Tree> {
    let mut wanted = Tree::new();
    for id in ids {
        // A handout has a stored stub, but nothing to derive it from.
        let solution = course.solution(id)?;
        wanted.extend(exercise_files(course, id)?);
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
