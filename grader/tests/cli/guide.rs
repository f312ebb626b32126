//! The walks in the instructor's guide, run as they are written.

use crate::support::{Run, Toy, copy_folder, grader_in};
use std::path::Path;
use std::process::Command;

fn walk(heading: &str, folder: &Path) -> Run {
    let guide = include_str!("../../docs/instructors.md");
    let (_, section) = guide.split_once(&format!("## {heading}\n")).unwrap();
    let script = section
        .split("```")
        .nth(1)
        .unwrap()
        .strip_prefix("sh\n")
        .unwrap();
    let installed = Path::new(env!("CARGO_BIN_EXE_grader")).parent().unwrap();
    let path = format!("{}:{}", installed.display(), std::env::var("PATH").unwrap());
    Run::of(
        Command::new("sh")
            .args(["-ec", script])
            .env("PATH", path)
            .current_dir(folder),
    )
}

#[test]
fn from_a_pasted_grid_to_a_verified_case() {
    let toy = Toy::new();
    let (repository, course) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join(".."),
        toy.outside.path().join("copy"),
    );
    for folder in [
        "fixtures",
        "solutions/generators",
        "solutions/07_validation",
    ] {
        copy_folder(&repository.join(folder), &course.join(folder));
    }
    std::fs::copy(
        repository.join("solutions/Cargo.lock"),
        course.join("solutions/Cargo.lock"),
    )
    .unwrap();
    std::fs::rename(toy.path("target"), course.join("target")).unwrap();
    // The repository's own exercise may hold a student's work.
    toy.write("../copy/exercises/07_validation/README.md", "# 07");
    Run::of(&mut grader_in(&course, &["stub", "07"])).exits(0);
    walk("Add a case", &course)
        .exits(0)
        .says("1 of 1 case")
        .says("Verified: 1 exercise");
    assert!(
        toy.read("../copy/fixtures/07_validation/added.toml")
            .contains("returns = false")
    );
}

#[test]
fn from_nothing_to_a_checked_exercise() {
    let folder = tempfile::tempdir().unwrap();
    let run = walk("Write an exercise, or a new course", folder.path());
    run.exits(0)
        .says("Verified: 1 exercise, 2 cases")
        .says("✓ letter_value");
}
