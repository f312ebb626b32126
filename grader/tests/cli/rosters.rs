//! A roster's other columns in adjustments and gradebooks, and what a second roster withdraws.

use crate::class_support::{beside, hand_in};
use crate::support::{PICTURES, Run, Toy};
use std::fs;

const GRADE: &str = "grade ../class --only 01-02 --no-sandbox";
const ADJUSTMENTS: &str = "student,exercise,points,reason\n";
const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 7 (8812),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,6.00,(read only)
\"King, Ada\",4411,S901,aking,A,5.00,83.33
\"Li, Bo\",4412,S902,bli,A,,
\"Student, Test\",4499,,9f2c,A,,
";

/// Untouched work needs no compiler, and counts as handed in.
fn hand_in_stubs(toy: &Toy, folders: &[&str]) {
    for old in ["class", "marks"].map(|name| beside(toy, name)) {
        if old.exists() {
            fs::remove_dir_all(old).unwrap();
        }
    }
    for folder in folders {
        hand_in(toy, folder, PICTURES, &toy.read(PICTURES));
    }
}

fn grade_with(toy: &Toy, option: &str, text: &str) -> Run {
    toy.write("../given.csv", text);
    toy.run(&format!("{GRADE} --out ../marks --{option} ../given.csv"))
}

#[test]
fn the_rosters_other_columns_serve_adjustments_and_gradebooks() {
    let toy = Toy::new();
    hand_in_stubs(&toy, &["aking"]);
    grade_with(&toy, "roster", CANVAS).says("not taken for students: Student, Test");
    let by_hand = format!("{ADJUSTMENTS}\"King, Ada\",01,3,\nbli,02,1,\n");
    grade_with(&toy, "adjustments", &by_hand).exits(0);
    toy.run(&format!(
        "{GRADE} --out ../marks --canvas Lab --canvas-points 6"
    ))
    .exits(0);
    let book = toy.read("../marks/canvas.csv");
    assert!(
        book.ends_with("\"Li, Bo\",4412,,,,1\naking,4411,,,,3\n"),
        "{book}"
    );

    hand_in_stubs(&toy, &["aking", "5013"]);
    let worksheet = "Identifier,Full name,Email address,Grade,Maximum Grade\n\
                     Participant 5012,Ada King,aking@example.org,,6\n\
                     Participant 5013,Bo Li,bli@example.org,,6\n";
    grade_with(&toy, "moodle ../given.csv --roster", worksheet).says("For Moodle, 2 grades");
}

/// The file that a notice names as the copy.
fn kept_copy(toy: &Toy, run: &Run) -> String {
    let (_, rest) = run.stdout.split_once("is kept as ").expect(&run.stdout);
    toy.read(rest.split_once(".\n").unwrap().0)
}

#[test]
fn a_second_roster_says_whom_it_lacks() {
    let toy = Toy::new();
    hand_in_stubs(&toy, &["aking"]);
    grade_with(&toy, "roster", CANVAS).exits(0);
    let run = grade_with(&toy, "roster", "Full name,Username\nAda King,aking\n");
    run.says("withdraws 1 name: line 5: Li, Bo The old file");
    assert_eq!(kept_copy(&toy, &run), CANVAS);
}
