//! The files with which other systems run the grader.

use super::tree::{self, Tree, in_folder};
use super::{handout, manifests, own_files, saved};
use crate::course::Course;
use crate::course::step::Step;
use crate::marking::{Filter, Marker};
use crate::support::{files, words};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

const MAX_COURSE_FILES: usize = 20_000;
/// Of Gradescope's time limit, what is left for starting the container and reading the result.
const SPARE_SECONDS: u32 = 40;

/// A pipeline that lives in the students' repository.
pub struct Host {
    template: &'static str,
    pub file: &'static str,
}

pub const GITHUB: Host = Host {
    template: "github.yml",
    file: ".github/workflows/grader.yml",
};
pub const GITLAB: Host = Host {
    template: "gitlab.yml",
    file: ".gitlab-ci.yml",
};

/// The pipeline that checks these exercises of a handout.
pub fn for_handout(host: &Host, handout: &Course, steps: &[Step], rust: &str) -> Result<Vec<u8>> {
    let image = if rust == "stable" { "latest" } else { rust };
    filled(
        host.template,
        handout,
        steps,
        &[("rust", rust), ("image", image)],
    )
}

/// The folder that Classroom 50 serves to anyone. It has a handout of its own, so that a student's
/// edits to the cases or the grader do not count.
pub fn classroom50(marker: &Marker, steps: &[Step]) -> Result<Tree> {
    let needed = handout::with_prerequisites(marker.course, steps)?;
    let handout = tree::zipped(&handout::assemble(marker, &needed, &[])?)?;
    let script = filled("autograder.py", marker.course, steps, &[])?;
    Ok(Tree::from([
        ("autograder.py".into(), script),
        ("handout.zip".into(), handout),
    ]))
}

/// The zip to upload to Gradescope, with hidden cases and solutions.
pub fn gradescope(
    marker: &Marker,
    steps: &[Step],
    minutes: u32,
    hidden_results: &str,
) -> Result<Vec<u8>> {
    let exercises = Filter::default().narrow(marker.load(steps)?)?;
    ensure!(
        exercises.iter().all(|exercise| !exercise.is_handout),
        "this is a handout, which has no hidden cases; run this in the instructor's course"
    );
    let root = &marker.course.root;
    let mut paths = files::walk(&root.join("fixtures"), MAX_COURSE_FILES)?;
    paths.extend(files::walk(&root.join("solutions"), MAX_COURSE_FILES)?);
    paths.extend(Some(root.join("Cargo.lock")).filter(|lock| lock.is_file()));
    let mut tree = Tree::new();
    for path in paths {
        let content =
            std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        tree.insert(format!("course/{}", files::relative(&path, root)), content);
    }

    let mut tool = own_files::for_students()?;
    let manifest = manifests::workspace(&["grader", "grader/kit"], "grader/kit", "");
    tool.insert("Cargo.toml".into(), manifest.into());
    tool.insert("Cargo.lock".into(), own_files::text("Cargo.lock")?.into());
    tree.extend(in_folder("tool", tool));

    let seconds = (minutes * 60 - SPARE_SECONDS).to_string();
    let values = [
        ("rust", rust_version(marker)),
        ("seconds", &*seconds),
        ("hidden_results", hidden_results),
    ];
    for script in ["setup.sh", "run_autograder"] {
        tree.insert(
            script.into(),
            filled(script, marker.course, steps, &values)?,
        );
    }
    tree::zipped(&tree)
}

/// Writes a file. If it held something else, says where the copy of that is.
pub fn put(course: &Course, path: &Path, content: &[u8]) -> Result<Option<PathBuf>> {
    let shown = path.display();
    ensure!(
        path.is_file() || !path.exists(),
        "{shown} is in the way, and is no file; move it, or name another place with --out"
    );
    saved::replace(course, path, content)
}

/// The toolchain as rustup names it: the one that the course is checked with here.
pub fn rust_version<'m>(marker: &'m Marker) -> &'m str {
    let version = marker.builder.toolchain.version().split(' ').nth(1);
    let is_release = |version: &&str| version.chars().all(|c| c.is_ascii_digit() || c == '.');
    version.filter(is_release).unwrap_or("stable")
}

fn filled(name: &str, course: &Course, steps: &[Step], more: &[(&str, &str)]) -> Result<Vec<u8>> {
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
