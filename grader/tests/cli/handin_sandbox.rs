//! `grader handin` on code that does what the sandbox at grading forbids.

use crate::class_support::{COUNT, beside};
use crate::skips::{Need, skip};
use crate::support::{PICTURES, Run, SYMMETRY, Toy};

#[test]
fn code_that_fails_only_in_the_sandbox_is_shown_with_its_failure() {
    let toy = Toy::solved();
    let log = beside(&toy, "log.txt");
    if toy.run("doctor").text().contains("needs --no-sandbox") {
        return skip(Need::Sandbox);
    }
    let logging = |path: &str| format!("std::fs::write({path:?}, \"x\").unwrap(); {COUNT}");
    toy.set_body(PICTURES, "count_lit", &logging("log.txt"));
    let run = toy.run("handin");
    run.exits(0).never_says("Warning").never_says("Caution");

    toy.set_body(PICTURES, "count_lit", &logging(log.to_str().unwrap()));
    let uses_it = "pictures::count_lit(picture); mirror(picture) == *picture";
    toy.set_body(SYMMETRY, "is_symmetric", uses_it);
    toy.run("check 01-02").exits(0);
    let run = toy.run("handin");
    run.exits(0).says("Packed 3 source files");
    run.says("01 pictures earns 3 points here, but 2 in a sandbox");
    run.says("Permission denied").says(&format!("{PICTURES}:"));
    run.says("grader check 01 --sandbox").never_says("Caution");
    run.never_says("02 symmetry earns");

    // A handout has no solution of 01 to try 02 on.
    let work = [PICTURES, SYMMETRY].map(|file| (file, toy.read(file)));
    let toy = toy.into_handout("");
    for (file, code) in work {
        toy.write(file, code);
    }
    let run = toy.run("handin");
    run.exits(0).says("01 pictures earns 3 points here");
    run.says("It builds on 01 pictures");
}

#[test]
fn without_a_full_sandbox_the_code_is_read_for_cautions() {
    let toy = Toy::solved();
    let handin = || Run::of(toy.command(&["handin"]).env("GRADER_NO_LANDLOCK", "1"));
    handin().exits(0).never_says("Caution");
    let line = toy.read(PICTURES).lines().count() + 1;
    toy.append(
        PICTURES,
        "pub fn log() { let _ = std::fs::write(\"../log\", \"\"); }\n",
    );
    let run = handin();
    run.exits(0).says(&format!("Caution: {PICTURES}:{line}"));
    run.says("\"../log\"").never_says("Warning");
}
