//! Fills in the scripts and pipelines of `templates/ci`, and puts them in their place.

use crate::authoring::own_files;
use crate::checking::Checker;
use crate::course::handout::inventory::Inventory;
use crate::course::writing::saved;
use crate::course::{Course, ExerciseId};
use crate::support::words;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// The toolchain as rustup names it: the one that the course is checked with here, unless that
/// is too old to build the grader.
pub fn rust_version<'m>(checker: &'m Checker) -> &'m str {
    const BUILDS_GRADER: &str = env!("CARGO_PKG_RUST_VERSION");
    let toolchain = &checker.runner.builder.toolchain;
    if toolchain.is_older_than(BUILDS_GRADER) {
        return BUILDS_GRADER;
    }
    let version = toolchain.version().split(' ').nth(1);
    let is_release = |version: &&str| version.chars().all(|c| c.is_ascii_digit() || c == '.');
    version.filter(is_release).unwrap_or("stable")
}

/// Fills in a template. Besides the given `values`, `{exercises}` becomes the choice of `ids`.
pub fn filled(
    template: &str,
    course: &Course,
    ids: &[ExerciseId],
    values: &[(&str, &str)],
) -> Result<Vec<u8>> {
    let exercises = as_argument(ids, &course.exercise_ids);
    let values = [&[("exercises", &*exercises)], values].concat();
    Ok(own_files::template(&format!("ci/{template}"), &values)?.into())
}

/// Spells a choice among `all` as the command line takes it: as a range, if it is one.
fn as_argument(chosen: &[ExerciseId], all: &[ExerciseId]) -> String {
    match chosen {
        [first, .., last] if all.windows(chosen.len()).any(|run| run == chosen) => {
            format!("{}-{}", first.id, last.id)
        }
        _ => words::join(chosen.iter().map(|id| id.digits()), ","),
    }
}

/// The path that is given, or else `name` among the course's build products.
pub fn place(course: &Course, given: Option<&Path>, name: &str) -> PathBuf {
    given.map_or_else(|| course.root.join("target/ci").join(name), Path::to_owned)
}

pub fn is_handout(folder: &Path) -> bool {
    !Inventory::read(folder).is_empty()
}

/// Writes a file. If it held something else, this gives the path of a copy of that.
pub fn put(course: &Course, path: &Path, content: &[u8]) -> Result<Option<PathBuf>> {
    let shown = path.display();
    ensure!(
        path.is_file() || !path.exists(),
        "{shown} is in the way, and is no file; move it, or name another place with --out"
    );
    saved::replace(course, path, content)
}
