//! Marks by hand: adjustments, groups that people mark, comments, and several tutors' files.

use crate::class_support::{hand_in, sandbox_option, solution};
use crate::support::{PICTURES, Run, Toy, copy_folder};
use serde_json::{Value as Json, json};

pub const RUBRIC: &str = "
[staff_groups.style]
points = 11
remarks.long = { points = -1, text = \"Split this function.\" }
remarks.names = { points = -0.5, text = \"Name it after what it holds.\" }
";
const TITLES: &str =
    "student,exercise,points,reason,staff group,rubric remark,first line,line id,replaces line\n";

/// 01 is worth 15 with its style, and these students have solved it.
pub fn class(students: &[&str]) -> Toy {
    let toy = Toy::new();
    toy.append("fixtures/01_pictures/exercise.toml", RUBRIC);
    for student in students {
        hand_in(&toy, student, PICTURES, &solution(&toy, PICTURES));
    }
    toy
}

pub fn grade(toy: &Toy, options: &str) -> Run {
    let sandbox = sandbox_option(toy);
    toy.run(&format!(
        "grade ../class --out ../marks --only 01 {sandbox} {options}"
    ))
}

pub fn row(toy: &Toy, student: &str) -> String {
    let table = toy.read("../marks/grades.csv");
    table
        .lines()
        .find(|it| it.starts_with(student))
        .unwrap()
        .into()
}

/// The next run starts a new assignment.
fn forget(toy: &Toy) {
    std::fs::remove_dir_all(toy.outside.path().join("marks")).unwrap();
}

/// Each text is a tutor's file.
fn grade_with(toy: &Toy, files: &[&str]) -> Run {
    let mut options = String::new();
    for (name, lines) in ["a", "b"].iter().zip(files) {
        toy.write(&format!("../{name}.csv"), format!("{TITLES}{lines}\n"));
        options += &format!(" --adjustments ../{name}.csv");
    }
    grade(toy, &options)
}

#[test]
fn deductions_add_up_and_percentages_come_last() {
    let toy = class(&["ada"]);
    hand_in(&toy, "bo", PICTURES, &toy.read(PICTURES));
    grade(&toy, "").exits(0).says("no total for 1 student");
    assert_eq!(row(&toy, "ada"), "ada,,,15,01: style is not marked yet,");
    assert_eq!(row(&toy, "bo"), "bo,0,0,15,,");

    let file = "\u{feff}student;exercise;points;reason;staff group\r\nada;total;-20 %;late\r\n\
        ada;01;-1;a\r\n;;;\r\nada;01;-0,5;b\r\nada;1;marked;;style\r\nbo;01;-2;copied\r\n";
    toy.write("../a.csv", file);
    grade(&toy, "--adjustments ../a.csv")
        .exits(0)
        .says("ada, total: no grade → 10.8");
    assert!(row(&toy, "ada").starts_with("ada,13.5,10.8,15,"));
    assert!(row(&toy, "bo").contains("0 taken off instead of 2, as no grade goes below 0, copied"));
    let scores = |student: &str| {
        let feedback: Json =
            serde_json::from_str(&toy.read(&format!("../marks/students/{student}.json"))).unwrap();
        json!([feedback["score"], feedback["exercises"][0]["score"]]).to_string()
    };
    assert_eq!([scores("ada"), scores("bo")], ["[10.8,13.5]", "[0,0]"]);

    // 50% of 2.01 is shown as 1.01, and twice that is still 2.01.
    let settings = "fixtures/01_pictures/exercise.toml";
    toy.write(settings, format!("weight = 2\n{}", toy.read(settings)));
    forget(&toy);
    let run = grade_with(&toy, &["ada,01,-50%,\nada,01,2.01,\nbo,01,-1,5"]);
    run.exits(0)
        .says("line 4 is read as -1, with the reason `5`");
    assert!(row(&toy, "ada").starts_with("ada,1.01,2.01,30,"));
}

#[test]
fn tutors_files_are_joined_and_every_bad_line_is_named() {
    let toy = class(&["ada"]);
    let shared = "ada,01,-1,late\nada,01,-2,old,,,,m1\n";
    let (first, second) = (
        format!("{shared}ada,01,,,style,long"),
        format!("{shared},01,-3,Shorter.,style,long\nada,01,-0.25,new,,,,m2,m1"),
    );
    for options in [None, Some("")] {
        options
            .map_or_else(
                || grade_with(&toy, &[&first, &second]),
                |it| grade(&toy, it),
            )
            .exits(0);
        assert!(
            row(&toy, "ada").starts_with("ada,10.75,10.75,"),
            "{}",
            row(&toy, "ada")
        );
    }
    for (a, b, error) in [
        (
            "ada,01,-1,,,,,m7",
            "ada,01,-2,,,,,m7",
            "has the same `line id`",
        ),
        (
            "ada,01,,,stile,long",
            "",
            "has no group `stile` that the staff mark; did you mean `style`?",
        ),
        (
            "ada,01,,,style,lung",
            "",
            "has no remark `lung`; did you mean `long`?",
        ),
        ("ada,01,12,,style", "", "`style` of 01 pictures is worth 11"),
        (
            "ada,01,-1,,style,long",
            "",
            "a remark has its points from the rubric",
        ),
        ("ada,total,excused,", "", "a total cannot be excused"),
        ("ada,01,,odd,,,3-5", "", "`3-5` is no line of the code"),
    ] {
        grade_with(&toy, &[a, b]).exits(2).says(error);
    }
    assert!(row(&toy, "ada").starts_with("ada,10.75,"));
}

#[test]
fn a_conflict_empties_one_grade_and_names_both_lines() {
    let toy = class(&["ada", "bo"]);
    grade(&toy, "").exits(0);
    let unmarked = toy.outside.path().join("unmarked");
    copy_folder(&toy.outside.path().join("marks"), &unmarked);
    for (a, b, clash) in [
        ("ada,01,3,", "ada,01,4,", "both set the grade"),
        ("ada,01,,,style,long", "ada,01,-2,,style", "both mark it"),
        (
            ",01,-2,A,style,long\nada,01,,,style,long",
            ",01,-3,A,style,long",
            "both set a remark",
        ),
        (
            "ada,01,-1,,style,,,m2,m1",
            "ada,01,withdrawn,,style,,,m3,m1",
            "both change the same line",
        ),
    ] {
        forget(&toy);
        copy_folder(&unmarked, &toy.outside.path().join("marks"));
        let run = grade_with(&toy, &[&format!("{a}\nbo,01,marked,,style"), b]);
        run.exits(0).says(clash);
        run.says("a.csv, line 2").says("b.csv, line 2");
        assert!(row(&toy, "ada").starts_with("ada,,,15,"));
        assert_eq!(row(&toy, "bo"), "bo,15,15,15,,");
    }
}

#[test]
fn a_comment_stands_at_its_line_until_the_code_changes() {
    let toy = class(&["ada"]);
    grade_with(
        &toy,
        &["ada,01,-1,'=<b>Why?,,,3\nada,01,,,style,names,7\nada,01,,,style,names,8"],
    )
    .exits(0);
    let page = toy.read("../marks/students/ada.html");
    let (before, _) = page
        .split_once("<samp class=\"comment\"><b>1 taken off.</b> =&lt;b&gt;Why?")
        .unwrap();
    assert!(
        before
            .rsplit("data-line=")
            .next()
            .unwrap()
            .starts_with("\"3\"")
    );
    assert!(row(&toy, "ada").starts_with("ada,13.5,"));

    hand_in(
        &toy,
        "ada",
        PICTURES,
        &format!("\n{}", solution(&toy, PICTURES)),
    );
    for _ in 0..2 {
        grade(&toy, "").says("The code of 1 student has changed since it was marked");
    }
    assert!(row(&toy, "ada").starts_with("ada,,,15,\"01: the code has changed"));
    let page = toy.read("../marks/students/ada.html");
    assert!(page.contains("Why?") && page.contains("the code has changed since"));
    assert!(!page.contains("<samp class=\"comment\""));
    grade(&toy, "--confirm ada").exits(0);
    assert!(row(&toy, "ada").starts_with("ada,13.5,13.5,"));
}
