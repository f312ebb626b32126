//! Keeps the files that follow from the solutions up to date: the stubs, and Cargo's manifests.

use super::grader_package;
use crate::course::paths::CASES_TEST;
use crate::course::writing::{manifests, saved, stubs};
use crate::course::{Course, ExerciseId};
use crate::support::files;
use crate::support::tree::{self, Tree};
use anyhow::{Context, Result};
use std::path::PathBuf;
use toml_edit::DocumentMut;

/// The derived files of these exercises that are not as they should be, with what they should hold.
pub fn outdated(course: &Course, ids: &[ExerciseId]) -> Result<Tree> {
    let mut wanted = grader_package::cases_test();
    for id in ids {
        // This fails in a handout, which has a stored stub, but nothing to derive it from.
        let solution = course.solution(id)?;
        let stub = course.stub(id)?;
        let unit = course.unit(id)?;
        wanted.extend(stubs::with_cases_test(stub, &unit));
        wanted.insert(
            format!("{}/Cargo.toml", id.solution_folder()),
            manifests::fitted_to(&solution, manifests::of_unit(&unit)).into(),
        );
    }

    let exercises: Vec<String> = ids.iter().map(ExerciseId::exercise_folder).collect();
    let solutions: Vec<String> = ids.iter().map(ExerciseId::folder_name).collect();
    for (name, to_root, members) in [
        ("Cargo.toml", "", exercises),
        ("solutions/Cargo.toml", "../", solutions),
    ] {
        let path = course.root.join(name);
        if path.exists() {
            let updated = with_members(course, &files::read_text(&path)?, to_root, members)
                .with_context(|| format!("cannot update {name}"))?;
            wanted.insert(name.into(), updated.into());
        }
    }
    Ok(tree::differing(&course.root, wanted))
}

/// The outdated files that are a fault in the course. A course may do without the test that runs
/// the cases, as long as no manifest names it.
pub fn faulty(course: &Course, ids: &[ExerciseId]) -> Result<Vec<String>> {
    let mut wanted = outdated(course, ids)?;
    let has_test = course.root.join(CASES_TEST).exists();
    let names_test = |id: &ExerciseId| {
        let manifest = course.root.join(id.exercise_folder()).join("Cargo.toml");
        files::read_text(&manifest).is_ok_and(|text| text.contains(CASES_TEST))
    };
    if has_test || !ids.iter().any(names_test) {
        wanted.remove(CASES_TEST);
    }
    Ok(stubs::differing(course, wanted).into_keys().collect())
}

/// Writes files into the course. Those that it replaces are copied first, into the folder returned.
pub fn replace(course: &Course, files: &Tree) -> Result<Option<PathBuf>> {
    let copies = saved::keep_all(course, files.keys())?;
    tree::write(&course.root, files)?;
    Ok(copies)
}

/// A workspace's manifest with these members and the course's crates. All else in it stays as the
/// instructor wrote it. `to_root` leads from its folder to the course's root.
pub fn with_members(
    course: &Course,
    manifest: &str,
    to_root: &str,
    members: impl IntoIterator<Item = String>,
) -> Result<String> {
    let mut document: DocumentMut = manifest.parse()?;
    let workspace = document
        .get_mut("workspace")
        .context("it has no [workspace]")?;
    let listed = workspace
        .get_mut("members")
        .and_then(|members| members.as_array_mut())
        .context("its [workspace] has no list of members")?;
    for member in members {
        if !listed.iter().any(|known| known.as_str() == Some(&member)) {
            listed.push_formatted(toml_edit::Value::from(member).decorated("\n    ", ""));
            listed.set_trailing("\n");
            listed.set_trailing_comma(true);
        }
    }
    for (name, source) in &course.crates_for_manifest(to_root) {
        let source = toml_edit::value(source.to_string().parse::<toml_edit::Value>()?);
        let known = workspace
            .get_mut("dependencies")
            .and_then(|dependencies| dependencies.get_mut(name))
            .context("its `workspace.dependencies` is not a table")?;
        if known.to_string().trim() != source.to_string().trim() {
            *known = source;
        }
    }
    Ok(document.to_string())
}
