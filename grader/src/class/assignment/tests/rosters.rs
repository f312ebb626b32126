//! Rosters as platforms export them, and whose row each submission is.

use super::{Scenario, assert_refused, assert_says, sheet};
use crate::class::assignment::update::Decisions;
use crate::class::results::StudentResult;
use crate::support::words::join;

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 7 (8812),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,6.00,(read only)
\"King, Ada\",4411,S901,aking,A,5.00,83.33
\"Li, Bo\",4412,S902,bli,A,,
\"Student, Test\",4499,,9f2c,A,,
";

/// Gives each student, with `-` in front if they are missing, `?` if they may be, and `+` if they are
/// not on the roster.
fn roll(folders: &[&str], roster: &str) -> String {
    let mut class = Scenario::new(folders);
    class.give_roster(roster).unwrap();
    let marked = |result: &StudentResult| {
        let mark = match result {
            StudentResult { missing: true, .. } => "-",
            StudentResult {
                is_unlisted: true, ..
            } => "+",
            StudentResult { doubt: Some(_), .. } => "?",
            _ => "",
        };
        format!("{mark}{}", result.student)
    };
    join(class.results().iter().map(marked), " | ")
}

#[test]
fn a_folder_may_be_named_by_any_column_of_a_platforms_export() {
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
            let roll = roll(&[folder], roster);
            let (absent, present): (Vec<_>, Vec<_>) = roll
                .split(" | ")
                .partition(|name| name.starts_with(['-', '+']));
            assert_eq!(absent, [format!("-{missing}")], "{folder} in {roster}");
            assert_eq!(present.len(), 1, "{folder} in {roster}");
        }
    }
}

#[test]
fn lines_around_the_table_are_neither_titles_nor_students() {
    for roster in [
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
        assert_eq!(roll(&["ada"], roster), "ada | -bo", "{roster}");
    }
}

#[test]
fn a_roster_that_is_unclear_is_refused() {
    for (roster, error) in [
        ("ada\nbo\n", "has no column `student`"),
        ("student\nada\nAda\n", "line 3: `Ada` is on line 2 too"),
        (
            "Name,Rust 101\nTerm,Autumn\nstudent\nada\n",
            "roster.csv, line 1: this line and line 3 could each hold the titles",
        ),
    ] {
        assert_refused(Scenario::new(&["ada"]).give_roster(roster), error);
    }
}

#[test]
fn a_submission_that_fits_two_students_is_not_given_to_either() {
    let roster = "Username,Full name\nbli,Bo Li\nbli2,Bo Li\n";
    assert_refused(
        Scenario::new(&["Bo Li"]).give_roster(roster),
        "lines 2 and 3: the submission `Bo Li` could be from Bo Li (bli) or Bo Li (bli2)",
    );
    assert_eq!(roll(&["bli"], roster), "-Bo Li (bli2) | bli");
    assert_eq!(roll(&["bli", "Bo Li"], roster), "Bo Li | bli");
    let from_moodle = [
        "Bo Li_11_assignsubmission_file",
        "Bo Li_12_assignsubmission_file",
    ];
    assert_eq!(roll(&from_moodle, roster), "Bo Li (11) | Bo Li (12)");

    let mut class = Scenario::new(&["bli"]);
    class.give_roster(roster).unwrap();
    let marks = sheet("a.csv", "student,exercise,points,reason\nBo Li,01,1,\n");
    assert_refused(
        class.give_files([marks]),
        "`Bo Li` could be `Bo Li (bli2)` or `bli`",
    );
}

#[test]
fn a_likeness_is_not_enough_against_the_facts() {
    let from_canvas = ["kingada_4411_1_lab", "libo_7000_2_lab"];
    assert_eq!(roll(&from_canvas, CANVAS), "-Li, Bo | kingada | +libo");
    let partners = "No,Name,Partner\n1,ada,bo\n2,bo,ada\n";
    assert_eq!(roll(&["ada", "2"], partners), "+2 | ada | -bo");
    assert_eq!(
        roll(&["ada"], "First name,Surname\nAda,King\n"),
        "?Ada King | +ada"
    );
    let notices =
        Scenario::new(&["aking", "Ada King"]).give_roster("Username,Full name\naking,Ada King\n");
    assert_says(
        &notices.unwrap(),
        "`aking` fits roster.csv, line 2, but so does another submission",
    );
}

#[test]
fn a_canvas_download_is_matched_with_its_gradebook_by_id() {
    let roster = "Student,ID,Section\n    Points Possible,,\n\"King, Ada\",4411,A\n\"Li, Bo\",4412,A\n\
                  \"Li, Bo\",4413,B\n";
    let folders = ["kingada_late_4411_90210_lab", "libo_4412_90211_lab"];
    assert_eq!(roll(&folders, roster), "-Li, Bo (4413) | kingada | libo");
    let results = Scenario::new(&folders).results();
    assert!(results[0].late && !results[1].late);
}

#[test]
fn a_near_miss_gets_no_grade_until_the_staff_answer() {
    let mut class = Scenario::new(&["ada"]);
    class.give_roster("student\nadah\ncy\n").unwrap();
    let bonus = sheet(
        "a.csv",
        "student,exercise,points,reason\nadah,total,bonus 1,\n",
    );
    class.give_files([bonus]).unwrap();
    assert_eq!(class.totals(), "ada 4, adah ?, cy 0");
    let names = vec!["adah".to_owned(), "ada".to_owned()];
    class.answer(Decisions {
        same: names.clone(),
        ..Decisions::default()
    });
    class.hand_in(&["ada"], "v1");
    assert_eq!(class.totals(), "ada 5, cy 0");
    class.answer(Decisions {
        different: names,
        ..Decisions::default()
    });
    assert_eq!(class.totals(), "ada 4, adah 1, cy 0");
}
