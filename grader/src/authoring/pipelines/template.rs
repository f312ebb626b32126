//! The scripts and pipelines of `templates/ci`, filled in.

use crate::checking::Checker;
use crate::course::Course;
use crate::course::id::ExerciseId;
use crate::support::{own_files, words};
use anyhow::Result;

/// The toolchain as rustup names it: the one that the course is checked with here.
pub fn rust_version<'m>(checker: &'m Checker) -> &'m str {
    let version = checker.runner.builder.toolchain.version().split(' ').nth(1);
    let is_release = |version: &&str| version.chars().all(|c| c.is_ascii_digit() || c == '.');
    version.filter(is_release).unwrap_or("stable")
}

/// `{exercises}` becomes `ids`, as a range if they are one.
pub fn filled(
    name: &str,
    course: &Course,
    ids: &[ExerciseId],
    more: &[(&str, &str)],
) -> Result<Vec<u8>> {
    let all = &course.steps;
    let exercises = match ids {
        [first, .., last] if all.windows(ids.len()).any(|run| run == ids) => {
            format!("{}-{}", first.id, last.id)
        }
        _ => words::join(ids.iter().map(|id| id.digits()), ","),
    };
    let values = [("exercises", &*exercises)];
    Ok(own_files::template(&format!("ci/{name}"), &[&values, more].concat())?.into())
}
