//! Marks by hand: adjustments, groups that people mark, comments, and several tutors' files.

use crate::class_support::{hand_in, sandbox_option, solution};
use crate::support::{PICTURES, Run, Toy};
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
        .find(|row| row.starts_with(student))
        .unwrap()
        .into()
}

fn grade_with(toy: &Toy, lines: &str) -> Run {
    toy.write("../a.csv", format!("{TITLES}{lines}\n"));
    grade(toy, "--adjustments ../a.csv")
}

#[test]
fn marks_from_a_spreadsheet_reach_the_table_and_the_feedback() {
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

    let settings = "fixtures/01_pictures/exercise.toml";
    toy.write(settings, format!("weight = 2\n{}", toy.read(settings)));
    grade_with(&toy, "ada,01,3,\nbo,01,3,\nbo,01,4,")
        .exits(2)
        .says("a.csv, line 4");
    toy.write("../b.csv", format!("{TITLES}bo,01,3,\n"));
    toy.write("../c.csv", format!("{TITLES}bo,01,4,\n"));
    grade(&toy, "--adjustments ../b.csv --adjustments ../c.csv")
        .exits(0)
        .says("both set the grade");
    assert!(row(&toy, "ada").starts_with("ada,13.5,21.6,30,"));
    assert!(row(&toy, "bo").starts_with("bo,,,30,"));
}

#[test]
fn a_comment_stands_at_its_line_until_the_code_changes() {
    let toy = class(&["ada"]);
    grade_with(
        &toy,
        "ada,01,-1,'=<b>Why?,,,3\nada,01,,,style,names,7\nada,01,,,style,names,8",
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
