//! The scripts and pipelines of `templates/ci`, filled in.

use crate::authoring::own_files;
use crate::course::Course;
use crate::course::step::Step;
use crate::marking::Marker;
use crate::support::words;
use anyhow::Result;

/// The toolchain as rustup names it: the one that the course is checked with here.
pub fn rust_version<'m>(marker: &'m Marker) -> &'m str {
    let version = marker.builder.toolchain.version().split(' ').nth(1);
    let is_release = |version: &&str| version.chars().all(|c| c.is_ascii_digit() || c == '.');
    version.filter(is_release).unwrap_or("stable")
}

/// `{exercises}` becomes `steps`, as a range if they are one.
pub fn filled(
    name: &str,
    course: &Course,
    steps: &[Step],
    more: &[(&str, &str)],
) -> Result<Vec<u8>> {
    let all = &course.steps;
    let exercises = match steps {
        [first, .., last] if all.windows(steps.len()).any(|run| run == steps) => {
            format!("{}-{}", first.id, last.id)
        }
        _ => words::join(steps.iter().map(|step| &step.id), ","),
    };
    let values = [("exercises", &*exercises)];
    Ok(own_files::template(&format!("ci/{name}"), &[&values, more].concat())?.into())
}
