//! A class of submissions beside the toy course, for `grader grade`.

use crate::skips::{Need, skip};
use crate::support::{PICTURES, Run, Toy, set_mode};
use std::path::PathBuf;

/// The bodies of `count_lit` and `mirror` in the solution of 01, for tests to replace.
pub const COUNT: &str = "picture.iter().flatten().filter(|&&pixel| pixel != 0).count()";
pub const MIRROR: &str = "picture.iter().map(reversed).collect()";

/// Outside the course, and closed to other users as the manual asks.
pub fn beside(toy: &Toy, name: &str) -> PathBuf {
    set_mode(toy.outside.path(), 0o700);
    toy.outside.path().join(name)
}

pub fn solution(toy: &Toy, file: &str) -> String {
    toy.read(&file.replacen("exercises", "solutions", 1))
}

/// The solution of 01 with `old`, which must be there, replaced.
#[track_caller]
pub fn pictures_with(toy: &Toy, old: &str, new: &str) -> String {
    let code = solution(toy, PICTURES);
    assert!(code.contains(old), "the solution lacks {old:?}");
    code.replace(old, new)
}

pub fn hand_in(toy: &Toy, student: &str, file: &str, code: &str) {
    beside(toy, "class");
    toy.write(&format!("../class/{student}/{file}"), code);
}

/// The option that `grade` needs on this machine. Going without a sandbox counts as a skip.
pub fn sandbox_option(toy: &Toy) -> &'static str {
    beside(toy, "class");
    match toy
        .run("doctor")
        .exits(0)
        .text()
        .contains("needs --no-sandbox")
    {
        true => {
            skip(Need::Sandbox);
            "--no-sandbox"
        }
        false => "",
    }
}

/// How many exercises `grade` says that it ran.
pub fn exercises_run(run: &Run) -> usize {
    let (_, rest) = run.stdout.split_once("Ran ").unwrap();
    rest.split(' ').next().unwrap().parse().unwrap()
}
