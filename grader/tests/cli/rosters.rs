//! Rosters as platforms export them, and what a second roster withdraws.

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

/// Each student, with `-` in front if they are missing, `?` if they may be, and `+` if they are
/// not on the roster.
fn roll(toy: &Toy) -> String {
    let table = toy.read("../marks/grades.csv");
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records();
    let marked = rows.map(Result::unwrap).map(|row| match &row[5] {
        "missing" => format!("-{}", &row[0]),
        note if note.contains("not on the roster") => format!("+{}", &row[0]),
        note if note.contains("may have handed in") => format!("?{}", &row[0]),
        _ => row[0].into(),
    });
    marked.collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_folder_may_be_named_by_any_column_of_a_platforms_export() {
    let toy = Toy::new();
    let moodle = "Ada King_5012_assignsubmission_file";
    let exports = [
        (
            CANVAS,
            "Li, Bo",
            &[
                "aking",
                "4411",
                "S901",
                "Ada King",
                "kingada_4411_90210_lab",
            ][..],
        ),
        (
            "Username,Full name\naking,Ada King\nbli,Bo Li\n",
            "Bo Li",
            &["aking", "ada_king"],
        ),
        (
            "\"First name\",\"Last name\",\"ID number\",\"Email address\",Groups\n\
             Ada,King,901,aking@example.org,A\nBo,Li,,bli@example.org,A\n",
            "Bo Li",
            &[moodle, "aking@example.org", "aking", "901"],
        ),
        (
            "Identifier,Full name,Email address,Status,Grade\n\
             Participant 5012,Ada King,aking@example.org,Submitted,\n\
             Participant 5013,Bo Li,bli@example.org,No submission,\n",
            "Bo Li",
            &[moodle, "aking"],
        ),
        (
            "First Name,Last Name,SID,Email,Role\nAda,King,901,aking@example.org,Student\n\
             Bo,Li,902,bli@example.org,Student\nCy,Fox,,cy@example.org,TA\n",
            "Bo Li",
            &["901", "King, Ada", "kingada_4411_90210_lab"],
        ),
        (
            "OrgDefinedId,Username,End-of-Line Indicator\n#901,#aking,#\n#902,#bli,#\n",
            "bli",
            &["aking", "901"],
        ),
        (
            "Email\naking@example.org\nbli@example.org\n",
            "bli@example.org",
            &["aking"],
        ),
        (
            "Name,Codeberg\nAda King,ak7\nBo Li,bl8\n",
            "Bo Li",
            &["ak7"],
        ),
    ];
    for (roster, missing, folders) in exports {
        for folder in folders {
            hand_in_stubs(&toy, &[folder]);
            grade_with(&toy, "roster", roster).exits(0);
            let roll = roll(&toy);
            let (absent, present): (Vec<_>, Vec<_>) =
                roll.split(" | ").partition(|it| it.starts_with(['-', '+']));
            let due = format!("-{missing}");
            assert_eq!(
                (absent, present.len()),
                (vec![&*due], 1),
                "{folder} in {roster}"
            );
        }
    }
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

#[test]
fn lines_around_the_table_are_neither_titles_nor_students() {
    let toy = Toy::new();
    for above in [
        "Name,Rust 101\nstudent\nada\nbo\n",
        "Name,Rust 101\nName,Lab\nada,1\nbo,2\n",
        "Name,Rust 101\nTerm,Autumn\n\nNo;Full name\n1;ada\n2;bo\n",
        "Name,Rust 101,,\nTerm,Autumn,,\nUsername,Email,Section,\nada,,A,\nbo,,B,\n",
        "Student\nName,Email\nada,\nbo,\n",
        "Name,Rust 101,Section,A\nNo,Student\n1,ada\n2,bo\n",
        "Name,Kind,Note\nada,Student,\nbo,Student,muted\n",
        "Login,Role\nada,Student\nbo,Auditor\n",
        "```csv\nName,Lab\n-,(points)\nada,1\nbo,2\nTotal,3\n```\n",
        "Email,staff@example.org\nstudent\nada\nbo\n",
    ] {
        hand_in_stubs(&toy, &["ada"]);
        grade_with(&toy, "roster", above).exits(0);
        assert_eq!(roll(&toy), "ada | -bo", "{above}");
    }
    grade_with(&toy, "roster", "Name,Rust 101\nTerm,Autumn\nstudent\nada\n")
        .exits(2)
        .says("given.csv, line 1: this line and line 3 could each hold the titles");
}

#[test]
fn a_submission_that_fits_two_students_is_not_given_to_either() {
    let toy = Toy::new();
    let roster = "Username,Full name\nbli,Bo Li\nbli2,Bo Li\n";
    hand_in_stubs(&toy, &["Bo Li"]);
    grade_with(&toy, "roster", roster)
        .exits(2)
        .says("lines 2 and 3: the submission `Bo Li` could be from Bo Li (bli) or Bo Li (bli2)");
    for (folders, due) in [
        (&["bli"][..], "-Bo Li (bli2) | bli"),
        (&["bli", "Bo Li"], "Bo Li | bli"),
        (
            &[
                "Bo Li_11_assignsubmission_file",
                "Bo Li_12_assignsubmission_file",
            ],
            "Bo Li (11) | Bo Li (12)",
        ),
    ] {
        hand_in_stubs(&toy, folders);
        grade_with(&toy, "roster", roster).exits(0);
        assert_eq!(roll(&toy), due);
    }
    hand_in_stubs(&toy, &["bli"]);
    grade_with(&toy, "roster", roster).exits(0);
    grade_with(&toy, "adjustments", &format!("{ADJUSTMENTS}Bo Li,01,1,\n"))
        .exits(2)
        .says("`Bo Li` could be `Bo Li (bli2)` or `bli`");
}

#[test]
fn a_likeness_is_not_enough_against_the_facts() {
    let toy = Toy::new();
    for (roster, folders, due) in [
        (
            CANVAS,
            &["kingada_4411_1_lab", "libo_7000_2_lab"][..],
            "-Li, Bo | kingada | +libo",
        ),
        (
            "No,Name,Partner\n1,ada,bo\n2,bo,ada\n",
            &["ada", "2"],
            "+2 | ada | -bo",
        ),
        (
            "First name,Surname\nAda,King\n",
            &["ada"],
            "?Ada King | +ada",
        ),
    ] {
        hand_in_stubs(&toy, folders);
        grade_with(&toy, "roster", roster).exits(0);
        assert_eq!(roll(&toy), due);
    }
    hand_in_stubs(&toy, &["aking", "Ada King"]);
    grade_with(&toy, "roster", "Username,Full name\naking,Ada King\n")
        .says("`aking` fits ../given.csv, line 2, but so does another submission");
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
