//! Compilers other than the one that built the grader. `.ci/old-rust-check` runs a real old one.

use crate::support::{PICTURES, Run, Toy};

#[cfg(unix)]
#[test]
fn one_that_is_too_old_is_named_with_the_cure() {
    use std::os::unix::fs::PermissionsExt;
    let toy = Toy::solved().with_own_cache();
    let as_release = |release: &str, args: &[&str]| {
        let script = format!(
            "#!/bin/sh\n[ \"$1\" = -vV ] || exec rustc \"$@\"\n\
             rustc -vV | sed '1s/ [^ ]*/ {release}/'\n"
        );
        toy.write("../compiler", script);
        let path = toy.path("../compiler");
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        Run::of(toy.command(args).env("RUSTC", path))
    };
    as_release("1.84.1", &["check", "01"])
        .exits(2)
        .says("compiler is rustc 1.84.1")
        .says("need Rust 1.85 or later; run `rustup update`");
    as_release("1.85.0", &["list"]).never_says("rustup update");
}

#[test]
fn crates_link_when_their_metadata_lies_apart_as_on_nightly() {
    let toy = Toy::solved().with_own_cache();
    // It is small, has a dependency of its own, and was downloaded for the grader.
    let settings = toy.read("fixtures/course.toml");
    let settings = settings + "\n[crates]\nanstyle-parse = '1'\n";
    toy.write("fixtures/course.toml", settings);
    let exercise = "fixtures/01_pictures/exercise.toml";
    let uses = "uses = ['anstyle-parse']\n".to_owned();
    toy.write(exercise, uses + &toy.read(exercise));
    let code = "\nconst _: usize = size_of::<anstyle_parse::Parser>();\n";
    toy.append(PICTURES, code);
    let mut check = toy.command(&["check", "01"]);
    check.env("RUSTC_BOOTSTRAP", "1");
    Run::of(check.env("CARGO_UNSTABLE_NO_EMBED_METADATA", "true")).exits(0);
}
