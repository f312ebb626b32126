//! An output folder is one assignment, which remembers and adds. Most students here hand in the
//! stub and get their points by hand, so that nothing is compiled.

use crate::class_support::{beside, exercises_run, solution};
use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use std::fs;

const TITLES: &str = "student,exercise,points,reason\n";

fn hand_in(toy: &Toy, folder: &str, code: &str) {
    toy.write(&format!("../{folder}/{PICTURES}"), code);
}

/// These folders hold the stub.
fn class(folders: &[&str]) -> Toy {
    let toy = Toy::new();
    for folder in folders {
        hand_in(&toy, folder, &toy.read(PICTURES));
    }
    toy
}

fn grade(toy: &Toy, words: &str) -> Run {
    toy.run(&format!("grade {words} --out ../out --no-sandbox"))
}

fn give(toy: &Toy, file: &str, lines: &str, more: &str) -> Run {
    toy.write(&format!("../{file}"), format!("{TITLES}{lines}\n"));
    grade(toy, &format!("--adjustments ../{file} {more}"))
}

/// Each student's total and maximum, as in `ada 4/6`.
fn totals(toy: &Toy) -> String {
    let table = toy.read("../out/grades.csv");
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records();
    let total = |row: csv::StringRecord| {
        format!(
            "{} {}/{}",
            &row[0],
            &row[row.len() - 4],
            &row[row.len() - 3]
        )
    };
    Vec::from_iter(rows.map(Result::unwrap).map(total)).join(", ")
}

/// The id in the first `--withdraw ID` that a run suggests.
fn suggested_withdrawal(run: &Run) -> String {
    let (_, rest) = run.stdout.split_once("--withdraw ").expect(&run.stdout);
    let id = rest.chars().take_while(char::is_ascii_alphanumeric);
    format!("--withdraw {}", String::from_iter(id))
}

#[test]
fn late_work_is_added_and_the_rest_is_graded_from_what_the_folder_keeps() {
    let toy = class(&["class/bo"]);
    let right = solution(&toy, PICTURES);
    // The bytes of an included file are kept as they are.
    let with_data = format!("{right}const _: () = assert!(include_bytes!(\"data\").len() == 3);\n");
    hand_in(&toy, "class/ada", &with_data);
    toy.write("../class/ada/exercises/01_pictures/src/data", b"\xff\r\n");
    toy.write(
        &format!("../class/ada/{SYMMETRY}"),
        solution(&toy, SYMMETRY),
    );
    toy.write("../roster.csv", "student\nada\nbo\ncy\n");
    grade(&toy, "../class --only 01 --roster ../roster.csv").exits(0);
    hand_in(&toy, "late/cy", &right);
    hand_in(&toy, "late/bo", &right);
    grade(&toy, "../late").exits(0);
    assert_eq!(totals(&toy), "ada 4/4, bo 4/4, cy 4/4");

    let run = grade(&toy, "../class");
    run.exits(0).says("bo (--restore bo)");
    assert_eq!(exercises_run(&run), 0);
    assert_eq!(totals(&toy), "ada 4/4, bo 4/4, cy 4/4");
    grade(&toy, "../class --restore bo --drop cy").exits(0);
    grade(&toy, "../late").exits(0);
    assert_eq!(totals(&toy), "ada 4/4, bo 0/4");

    fs::remove_dir_all(beside(&toy, "class")).unwrap();
    toy.replace("fixtures/01_pictures/cases.toml", "two rows", "2 rows");
    grade(&toy, "--only 01-02 --restore cy").exits(0);
    assert_eq!(totals(&toy), "ada 6/6, bo 0/6, cy 4/6");
}

#[test]
fn other_exercises_are_another_assignment() {
    let toy = class(&["class/ada"]);
    grade(&toy, "").exits(2).says("holds no assignment yet");
    grade(&toy, "../class --only 01").exits(0);
    give(&toy, "a.csv", "ada,01,4,\nada,02,2,\nada,total,-50%,", "").exits(0);
    let run = grade(&toy, "../class --only 02");
    run.exits(2).says("this is another assignment");
    assert_eq!(totals(&toy), "ada 2/4");
    grade(&toy, "--only 01-02").exits(0);
    assert_eq!(totals(&toy), "ada 4/6");
    give(&toy, "a.csv", "ada,01,4,\nada,02,2,\nada,total,-25%,", "").exits(0);
    assert_eq!(totals(&toy), "ada 5/6");

    let other = "grade ../class --out ../other --only 01 --no-sandbox --adjustments \
                 ../out/staff/adjustments.csv";
    let run = toy.run(other);
    run.exits(2).says("was saved for another assignment");
    let (_, id) = run.stderr.split_once("--assignment ").unwrap();
    toy.run(&format!("{other} --assignment {id}")).exits(0);
    assert!(toy.read("../other/grades.csv").contains("\nada,4,3,4,"));
}

#[test]
fn adjustments_add_up_and_a_changed_line_replaces_its_earlier_form() {
    let toy = class(&["class/ada", "class/bo"]);
    grade(&toy, "../class --only 01").exits(0);
    give(&toy, "a.csv", "ada,01,4,\nbo,01,4,\nada,01,-1,late", "").exits(0);
    toy.write(
        "../marks/week 1/tutor.csv",
        format!("{TITLES}bo,01,bonus 1,neat\n"),
    );
    toy.write("../marks/other.xlsx", "");
    let run = grade(&toy, "--adjustments ../marks");
    run.exits(0).says("other.xlsx");
    assert_eq!(totals(&toy), "ada 3/4, bo 5/4");
    let own_list = "--adjustments ../out/staff/adjustments.csv";
    give(
        &toy,
        "a.csv",
        "ada,01,4,\nbo,01,4,\nada,01,-2,late",
        own_list,
    )
    .exits(0);
    assert_eq!(totals(&toy), "ada 2/4, bo 5/4");
    toy.replace("../out/staff/adjustments.csv", "bonus 1", "bonus 2");
    grade(&toy, "").exits(0).never_says("still count");
    toy.write("../out/staff/adjustments.csv", TITLES);
    grade(&toy, "")
        .says("still count")
        .says("2 added as a bonus, neat");

    let run = give(&toy, "a.csv", "ada,01,4,\nbo,01,4,", "");
    run.says("still count until you withdraw them: ada, 01: 2 taken off, late");
    assert_eq!(totals(&toy), "ada 2/4, bo 6/4");
    grade(&toy, &suggested_withdrawal(&run)).exits(0);
    assert_eq!(totals(&toy), "ada 4/4, bo 6/4");
}

#[test]
fn a_near_miss_on_the_roster_gets_no_grade_until_the_staff_answer() {
    let toy = class(&["class/ada"]);
    toy.write("../roster.csv", "student\nadah\ncy\n");
    let run = give(
        &toy,
        "a.csv",
        "adah,total,bonus 1,",
        "../class --only 01 --roster ../roster.csv",
    );
    run.exits(0)
        .says("add --same adah ada if they are one person");
    assert_eq!(totals(&toy), "ada 0/4, adah /4, cy 0/4");
    grade(&toy, "--same adah ada").exits(0);
    grade(&toy, "../class").exits(0);
    assert_eq!(totals(&toy), "ada 1/4, cy 0/4");
    grade(&toy, "--different adah ada").exits(0);
    assert_eq!(totals(&toy), "ada 0/4, adah 1/4, cy 0/4");
}

#[test]
fn a_students_marks_and_latest_work_follow_them_under_another_name() {
    let toy = class(&["class/kingada_11_901_lab", "class/libo_12_902_lab"]);
    let roster = "Student,ID,SIS Login ID,Section\n\"King, Ada\",11,aking,A\n\"Li, Bo\",12,bli,A\n\
                  \"Fox, Cy\",13,cfox,A\n";
    toy.write("../roster.csv", roster);
    let lines = "kingada,total,bonus 1,\ncfox,total,bonus 2,";
    give(
        &toy,
        "a.csv",
        lines,
        "../class --only 01 --roster ../roster.csv",
    )
    .exits(0);
    assert_eq!(totals(&toy), "Fox, Cy 2/4, kingada 1/4, libo 0/4");

    // Only the file whose name has changed is in doubt.
    let folder = |name| beside(&toy, &format!("class/{name}_11_901_lab"));
    fs::rename(folder("kingada"), folder("smithada")).unwrap();
    grade(&toy, "../class").exits(0).says("add --no-groups");
    assert_eq!(totals(&toy), "Fox, Cy 2/4, libo 0/4, smithada /4");
    grade(&toy, "--no-groups").exits(0);

    hand_in(&toy, "mailed/bli", &solution(&toy, PICTURES));
    hand_in(&toy, "mailed/foxcy", &toy.read(PICTURES));
    grade(&toy, "../mailed").exits(0);
    grade(&toy, "../class").exits(0);
    assert_eq!(totals(&toy), "foxcy 2/4, libo 4/4, smithada 1/4");
}

#[test]
fn a_remark_earns_nothing_without_work_and_extra_credit_is_outside_the_maximum() {
    let toy = class(&["class/ada"]);
    toy.append("fixtures/01_pictures/exercise.toml", crate::marks::RUBRIC);
    let settings = "fixtures/02_symmetry/exercise.toml";
    toy.write(
        settings,
        format!("extra_credit = true\n{}", toy.read(settings)),
    );
    toy.write("../roster.csv", "student\nada\nbo\n");
    let marks = "student,exercise,points,reason,staff group,rubric remark\n\
                 bo,01,,,style,long\nada,01,15,\nada,02,2,\n";
    toy.write("../a.csv", marks);
    let words = "../class --only 01-02 --roster ../roster.csv --adjustments ../a.csv";
    grade(&toy, words).exits(0);
    assert_eq!(totals(&toy), "ada 17/15, bo 0/15");
}

#[test]
fn a_handout_grades_no_class() {
    let toy = class(&["class/ada"]).into_handout("--only 01 --with-solutions 01");
    grade(&toy, "../class").exits(2).says("is a handout");
    assert!(!beside(&toy, "out").exists());
}
