//! `grader grade` over a term, and `grader merge`.

use crate::class_support::{beside, exercises_run, hand_in, pictures_with, solution};
use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use serde_json::Value as Json;
use std::fs;
use std::process::Stdio;

const GRADE: &str = "grade ../class --only 01-02 --no-sandbox";
const TITLES: &str = "student,01,02,total,max,note,late\n";
/// What the class earns.
const ROWS: &str = "ada,4,2,6,6,,\nbo,3,0,3,6,,\n";
const ADJUSTMENT_TITLES: &str = "student,exercise,points,reason\n";

/// `ada` has all right. `bo` fails the hidden case of 01, and has not touched 02.
fn class() -> Toy {
    let toy = Toy::new();
    for file in [PICTURES, SYMMETRY] {
        hand_in(&toy, "ada", file, &solution(&toy, file));
    }
    let wrong = "if picture.len() == 1 { return vec![]; }\n    let reversed";
    let wrong = pictures_with(&toy, "let reversed", wrong);
    hand_in(&toy, "bo", PICTURES, &wrong);
    hand_in(
        &toy,
        "bo",
        SYMMETRY,
        &toy.read(SYMMETRY).replace('\n', "\r\n"),
    );
    toy
}

/// Nothing of theirs needs the compiler.
fn untouched_class() -> Toy {
    let toy = Toy::new();
    for student in ["ada", "bo"] {
        hand_in(&toy, student, PICTURES, &toy.read(PICTURES));
    }
    toy
}

fn grade(toy: &Toy, options: &str) -> Run {
    toy.run(&format!("{GRADE} --out ../marks {options}"))
}

fn rows(toy: &Toy) -> String {
    let table = toy.read("../marks/grades.csv");
    table.strip_prefix(TITLES).unwrap().into()
}

fn json(toy: &Toy, file: &str) -> Json {
    serde_json::from_str(&toy.read(&format!("../marks/{file}.json"))).unwrap()
}

#[test]
fn hidden_failures_reach_students_only_when_revealed() {
    let toy = class();
    let leaks = |file: &str| {
        let text = toy.read(&format!("../marks/{file}"));
        ["a secret stripe", "A secret hint", " 172 "].map(|secret| text.contains(secret))
    };
    assert_eq!(exercises_run(grade(&toy, "").exits(0)), 3);
    assert_eq!(rows(&toy), ROWS);
    assert_eq!(leaks("staff/results/bo.json"), [true; 3]);
    assert_eq!(leaks("students/bo.json"), [false; 3]);
    let ada = json(&toy, "staff/results/ada");
    assert_eq!(
        ada["exercises"][0]["sources"]["src/lib.rs"],
        solution(&toy, PICTURES)
    );
    assert_eq!(ada["marked_with"]["seed"], 42);
    assert_ne!(
        ada["sources_hash"],
        json(&toy, "students/bo")["sources_hash"]
    );

    assert_eq!(exercises_run(grade(&toy, "--reveal").exits(0)), 0);
    assert_eq!(leaks("students/bo.json"), [true; 3]);
    grade(&toy, "").exits(0);
    assert_eq!(leaks("students/bo.json"), [false; 3]);
}

#[test]
fn marking_again_runs_what_changed_and_says_why() {
    let toy = class().with_own_cache();
    grade(&toy, "").exits(0);
    let first = toy.read("../marks/grades.csv");
    let builds = || {
        fs::read_dir(toy.path("target/grader/builds"))
            .unwrap()
            .count()
    };
    let built = builds();
    toy.append(
        "fixtures/02_symmetry/exercise.toml",
        "[groups.sprinkle]\npoints = 5\n",
    );
    let run = grade(&toy, "");
    run.exits(0).says("ada, 02: 2 → 6 (the course changed)");
    assert_eq!((exercises_run(&run), builds()), (1, built));
    assert_eq!(toy.read("../marks/staff/history/001/grades.csv"), first);
    assert_eq!(
        json(&toy, "staff/history/001/results/ada")["exercises"][1]["report"]["score"],
        2
    );

    hand_in(&toy, "bo", PICTURES, &solution(&toy, PICTURES));
    fs::remove_dir_all(beside(&toy, "class/ada")).unwrap();
    hand_in(&toy, "cy", PICTURES, &toy.read(PICTURES));
    assert_eq!(exercises_run(grade(&toy, "--drop ada").exits(0)), 1);
    assert_eq!(
        toy.read("../marks/staff/history/002/changes.csv"),
        "student,exercise,old,new,cause\n\
         ada,01,4,,no longer in the class\n\
         ada,02,6,,no longer in the class\n\
         bo,01,3,4,the submission changed\n"
    );
    assert!(!beside(&toy, "marks/students/ada.json").exists());

    assert_eq!(exercises_run(grade(&toy, "--generator-seed 7").exits(0)), 1);
    assert_eq!(
        json(&toy, "staff/results/bo")["marked_with"]["generator_seed"],
        7
    );
    assert_eq!(exercises_run(grade(&toy, "").exits(0)), 0);
    toy.write("../marks/staff/results/bo.json", "{\"form");
    assert_eq!(exercises_run(grade(&toy, "").exits(0)), 1);
}

// On Windows the grader does not ask how much room a disk has.
#[cfg(unix)]
#[test]
fn a_full_disk_is_no_zero() {
    let toy = class();
    grade(&toy, "--min-free-mb 999999999999")
        .exits(2)
        .says("MiB free");
    let table = rows(&toy);
    assert!(table.starts_with("ada,,,,6,\"01 02: not graded") && table.contains("\nbo,,0,,6,"));
    assert_eq!(json(&toy, "students/ada")["score"], Json::Null);
    assert_eq!(exercises_run(grade(&toy, "").exits(0)), 3);
    assert_eq!(rows(&toy), ROWS);
}

#[test]
fn a_result_that_cannot_be_stored_is_no_zero() {
    let toy = class();
    grade(&toy, "").exits(0);
    let blocked = beside(&toy, "marks/staff/results/ada.json");
    fs::remove_file(&blocked).unwrap();
    fs::create_dir(&blocked).unwrap();
    grade(&toy, "").exits(2).says("ada: cannot write");
    assert!(rows(&toy).starts_with("ada,,,,6,") && rows(&toy).ends_with("\nbo,3,0,3,6,,\n"));

    fs::remove_dir(&blocked).unwrap();
    assert_eq!(exercises_run(grade(&toy, "").exits(0)), 2);
    assert_eq!(rows(&toy), ROWS);
}

#[test]
fn roster_and_adjustments_are_remembered() {
    let toy = class();
    toy.write(
        "../roster.csv",
        "\u{feff}Class list;\r\n\r\nNo;Full name\r\n1; ADA \r\n2;=cy()\r\n;\r\n",
    );
    toy.write(
        "../by-hand.csv",
        "sep=;\nStudent;Exercise;Points;Reason\nada;1;-1;late\nbo;symmetry;Excused;ill\nbo;01;4,0;\"a; b\"\nbo;3;1;\n",
    );
    let due = "'=cy(),0,0,0,6,missing,\n\
        ada,3,2,5,6,\"01: 1 taken off, late\",\n\
        bo,4,excused,4,4,\"01: set to 4, a; b; 02: excused, ill; not on the roster\",\n";
    for options in ["--roster ../roster.csv --adjustments ../by-hand.csv", ""] {
        grade(&toy, options).exits(0);
        assert_eq!(rows(&toy), due);
    }
    assert_eq!(
        json(&toy, "students/bo")["exercises"][1]["adjustment"]["reason"],
        "ill"
    );

    toy.write(
        "../other.csv",
        format!("{ADJUSTMENT_TITLES}bo,02,withdrawn,ill\n"),
    );
    grade(&toy, "--adjustments ../other.csv")
        .says("bo, 02: excused → 0 (the adjustment was removed)");
    assert!(
        toy.read("../marks/staff/history/001/adjustments.csv")
            .contains("ill")
    );
}

#[test]
fn a_bad_line_is_named_and_nothing_is_marked() {
    let toy = class();
    toy.write("../bad.csv", format!("{ADJUSTMENT_TITLES}ada,01,5,\n"));
    grade(&toy, "--adjustments ../bad.csv")
        .exits(2)
        .says("bad.csv, line 2: 01 pictures is worth 4");
    toy.write("../bad.csv", b"student\nRen\xe9\n");
    grade(&toy, "--roster ../bad.csv")
        .exits(2)
        .says("line 2 is not UTF-8");
    assert!(!beside(&toy, "marks/grades.csv").exists());
}

#[test]
fn other_peoples_files_are_not_overwritten() {
    let toy = class();
    toy.write("../marks/grades.csv", "mine");
    grade(&toy, "")
        .exits(2)
        .says("that the grader did not write");
    assert_eq!(toy.read("../marks/grades.csv"), "mine");
    for out in ["../class/marks", "../new/../class/marks"] {
        toy.run(&format!("{GRADE} --out {out}"))
            .exits(2)
            .says("lies inside the submissions");
    }
}

#[test]
fn two_runs_in_one_folder_take_turns() {
    let toy = class();
    let start = || {
        let mut command = toy.command(&GRADE.split(' ').collect::<Vec<_>>());
        command
            .args(["--out", "../marks"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command.spawn().unwrap()
    };
    let mut said = [start(), start()].map(|child| {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    });
    said.sort();
    assert!(
        said[0].starts_with("Ran 0 ") && said[1].starts_with("Ran 3 "),
        "{said:?}"
    );
    assert_eq!(rows(&toy), ROWS);
}

#[test]
fn merge_takes_only_a_whole_set_that_was_marked_alike() {
    let [toy, elsewhere] = [untouched_class(), untouched_class()];
    let shard = |toy: &Toy, options: &str| toy.run(&format!("{GRADE} --out ../one {options}"));
    let merge = |folders: &str| toy.run(&format!("merge ../zero {folders} --out ../marks"));
    toy.run(&format!("{GRADE} --out ../zero --shard 0/2"))
        .exits(0);
    merge("").exits(2).says("missing shards: 1/2");
    merge("../zero").exits(2).says("both hold shard 0/2");
    merge("../class").exits(2).says("holds no results");
    shard(&toy, "--shard 2/2").exits(2).says("the last is 1/2");
    let forget = || fs::remove_dir_all(beside(&toy, "one")).unwrap();
    shard(&toy, "--shard 1/2").exits(0);
    for (options, refusal) in [
        ("--generator-seed 1", "another generator seed"),
        ("--reveal", "another choice of --reveal"),
        ("--only 03", "other exercises"),
    ] {
        forget();
        shard(&toy, &format!("--shard 1/2 {options}")).exits(0);
        merge("../one").exits(2).says(refusal);
    }
    shard(&toy, "--shard 0/2").exits(2).says("holds shard 1/2");
    toy.replace(
        "../one/staff/run.json",
        "\"finished\": true",
        "\"finished\": false",
    );
    merge("../one").exits(2).says("is not finished");

    let cases = "fixtures/01_pictures/cases.toml";
    let from_elsewhere = || {
        shard(&elsewhere, "--shard 1/2").exits(0);
        let mut command = toy.command(&["merge", "../zero", "--out", "../marks"]);
        Run::of(command.arg(beside(&elsewhere, "one")))
    };
    elsewhere.replace(cases, "two rows", "2 rows");
    from_elsewhere()
        .exits(2)
        .says("another version of the course");
    assert!(!beside(&toy, "marks").exists());
    // Another path and other line ends are the same course.
    elsewhere.write(cases, toy.read(cases).replace('\n', "\r\n"));
    from_elsewhere().exits(0);
    assert_eq!(
        rows(&toy),
        "ada,0,0,0,6,02: no files,\nbo,0,0,0,6,02: no files,\n"
    );
}

#[test]
fn merge_does_not_drop_what_its_folder_remembers() {
    let toy = class();
    toy.write("../roster.csv", "student\nada\nbo\ncy\n");
    toy.write(
        "../by-hand.csv",
        format!("{ADJUSTMENT_TITLES}bo,01,4,appeal\n"),
    );
    grade(&toy, "--roster ../roster.csv --adjustments ../by-hand.csv").exits(0);
    let adjusted = rows(&toy);
    let merge = |options: &str| {
        toy.run(&format!("{GRADE} --out ../zero --shard 0/1 {options}"))
            .exits(0);
        toy.run("merge ../zero --out ../marks")
    };
    merge("").exits(0).says("Feedback to send");
    assert_eq!(rows(&toy), adjusted);

    // Work that only the merged folder has stays, and waits if the course has changed.
    toy.write(&format!("../late/cy/{PICTURES}"), solution(&toy, PICTURES));
    toy.run("grade ../late --out ../marks --no-sandbox")
        .exits(0);
    toy.replace("../by-hand.csv", "01,4", "01,2");
    merge("--adjustments ../by-hand.csv").exits(0);
    assert!(rows(&toy).contains("\nbo,2,0,2,") && rows(&toy).contains("\ncy,4,0,4,"));
    toy.replace("fixtures/01_pictures/cases.toml", "two rows", "2 rows");
    merge("").exits(0);
    assert!(rows(&toy).contains("\ncy,,,,6,01 02: not checked as the course is now"));
    toy.run("grade --out ../marks --no-sandbox").exits(0);
    assert!(rows(&toy).contains("\ncy,4,0,4,"));
}

#[test]
fn a_shard_points_to_merge_and_not_to_its_own_pages() {
    let toy = untouched_class();
    let run = grade(&toy, "--shard 0/9");
    run.exits(0).says("shard 0/9").says("grader merge");
    run.never_says("Feedback to send").never_says("at a glance");
}

#[test]
fn two_candidates_leave_the_cell_empty_until_the_staff_decide() {
    let toy = untouched_class();
    hand_in(&toy, "bo", PICTURES, &pictures_with(&toy, ".rev()", ""));
    hand_in(&toy, "bo/second try", PICTURES, &solution(&toy, PICTURES));
    grade(&toy, "").exits(0).says("Look at 1 submission");
    let table = rows(&toy);
    assert!(
        table.contains("\nbo,,0,,6,") && table.contains("01: undecided"),
        "{table}"
    );
    toy.write(
        "../by-hand.csv",
        format!("{ADJUSTMENT_TITLES}bo,01,4,second try\n"),
    );
    grade(&toy, "--adjustments ../by-hand.csv")
        .exits(0)
        .never_says("Look at");
    assert!(rows(&toy).contains("\nbo,4,0,4,6,"));
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_sandbox_it_refuses() {
    let toy = class();
    // Without Landlock, submissions that are open to all cannot be kept from another user id.
    crate::support::set_mode(toy.outside.path(), 0o755);
    let mut command = toy.command(&["grade", "../class", "--out", "../marks"]);
    Run::of(command.env("GRADER_NO_LANDLOCK", "1"))
        .exits(2)
        .says("add --no-sandbox");
    assert!(!beside(&toy, "marks/grades.csv").exists());
}
