//! Grades that fit Canvas, Moodle and Gradescope. Everyone hands in the stub, and gets their
//! points by adjustment, so nothing is compiled.

use crate::inbox::zip;
use crate::support::{PICTURES, Run, Toy};

const EXPORT: &str = "Student,ID,Section,Lab 7 (77),Lab 7 (8812),Quiz (9)\n,,,,Manual Posting,\n\
    \x20   Points Possible,,,3.00,10.00,\"1.000,00\"\n\
    \"King, Ada\",11,A,,,\n\"Li, Bo\",12,A,,,\n\"Fox, Cy\",13,A,,,\n";

fn class(files: &[&str]) -> Toy {
    let toy = Toy::new();
    let work = zip(&[(PICTURES, toy.read(PICTURES).as_bytes())]);
    for name in files {
        toy.write(&format!("../in/{name}"), &work);
    }
    toy
}

/// Exercise 01 is worth 4.
fn give(toy: &Toy, student: &str, points: &str) {
    let line = format!("student,exercise,points,reason\n{student},01,{points},seen\n");
    toy.write("points.csv", line);
}

fn grade(toy: &Toy, flags: &str) -> Run {
    let mut command = toy.command(&["grade", "../in", "--out", "../out", "--only", "01"]);
    let flags = flags.split_whitespace().map(|flag| flag.replace('~', " "));
    Run::of(command.arg("--no-sandbox").args(flags))
}

fn rows(toy: &Toy, file: &str) -> Vec<String> {
    let table = toy.read(&format!("../out/{file}"));
    table.lines().skip(1).map(Into::into).collect()
}

#[test]
fn canvas_grades_are_out_of_what_the_assignment_is_worth() {
    let toy = class(&["kingada_11_901_lab.zip"]);
    give(&toy, "11", "2.01");
    let ada = || rows(&toy, "canvas.csv").pop().unwrap();
    let run = grade(&toy, "--adjustments points.csv --canvas Lab~7~(8812)");
    run.exits(2).says("as --roster").says("--canvas-points 10");
    assert!(!toy.path("../out/canvas.csv").exists());
    let flags = "--adjustments points.csv --canvas Lab~7~(8812) --canvas-points 4";
    grade(&toy, flags).exits(0);
    assert_eq!(ada(), "kingada,11,,,,2.01");

    toy.write("export.csv", EXPORT);
    let run = grade(&toy, "--roster export.csv --canvas Renamed~(8812)");
    run.exits(0).says("Out of 10, the `Points Possible` in");
    let missing = ["\"Fox, Cy\",13,,,,0", "\"Li, Bo\",12,,,,0"];
    assert_eq!(rows(&toy, "canvas.csv")[1..3], missing);
    // 5.025, which floats would round down.
    assert_eq!(ada(), "kingada,11,,,,5.03");

    grade(&toy, "--canvas Quiz").exits(0);
    assert_eq!(ada(), "kingada,11,,,,502.5");
    grade(&toy, "--canvas Quiz --canvas-points 2").exits(0);
    assert_eq!(ada(), "kingada,11,,,,1.01");
    let run = grade(&toy, "--canvas Lab~7");
    run.exits(2).says("line 1: several columns fit");
    toy.write("export.csv", EXPORT.replace("10.00", "10.000"));
    let run = grade(&toy, "--roster export.csv --canvas Lab~7~(8812)");
    run.exits(2).says("line 3: the points of");
}

#[test]
fn missing_work_replaces_a_grade_only_if_the_staff_have_set_it() {
    let toy = class(&["kingada_11_901_lab.zip"]);
    let export = (EXPORT.replace("12,A,,,", "12,A,,9.00,")).replace("13,A,,,", "13.0,A,,EX,");
    toy.write("export.csv", export);
    let flags = "--roster export.csv --canvas Lab~7~(8812)";
    let run = grade(&toy, flags);
    run.exits(0).says("has a grade there: Li, Bo");
    assert_eq!(rows(&toy, "canvas.csv")[1..], ["kingada,11,,,,0"]);

    for exercise in ["01", "total"] {
        let lines =
            format!("student,exercise,points,reason\n12.0,{exercise},1,\n13,{exercise},1,\n");
        toy.write("points.csv", lines);
        std::fs::remove_dir_all(toy.path("../out")).unwrap();
        let run = grade(&toy, &format!("{flags} --adjustments points.csv"));
        run.exits(0).says("has them excused: Fox, Cy");
        let known = ["\"Li, Bo\",12,,,,2.5", "kingada,11,,,,0"];
        assert_eq!(rows(&toy, "canvas.csv")[1..], known);
    }
}

#[test]
fn a_changed_workbook_is_kept_in_the_history() {
    let toy = class(&["ada.zip"]);
    toy.write("../out/grades.xlsx", "mine");
    grade(&toy, "").exits(2).says("holds a grades.xlsx");
    std::fs::remove_dir_all(toy.path("../out")).unwrap();
    let workbook = || std::fs::read(toy.path("../out/grades.xlsx")).unwrap();
    grade(&toy, "").exits(0);
    let first = workbook();
    toy.write("../out/grades.xlsx", "changed");
    grade(&toy, "").exits(0);
    assert_eq!(workbook(), first);
    assert_eq!(toy.read("../out/staff/history/001/grades.xlsx"), "changed");
}

#[test]
fn a_canvas_groups_other_members_get_no_zero() {
    let toy = class(&["team1_11_901_lab.zip", "foxcy_13_903_lab.zip"]);
    toy.write("export.csv", EXPORT);
    give(&toy, "11", "4");
    let flags = "--roster export.csv --adjustments points.csv --canvas Lab~7~(8812)";
    let run = grade(&toy, flags);
    run.exits(0).says("`team1` is no name on the roster");
    let bo = "\"Li, Bo\",,,4,01: undecided; may have handed in with a group,";
    assert_eq!(rows(&toy, "grades.csv")[0], bo);
    let both = ["foxcy,13,,,,0", "team1,11,,,,10"];
    assert_eq!(rows(&toy, "canvas.csv")[1..], both);

    toy.write("names.csv", "student\nAda King\nBo Li\nCy Fox\n");
    grade(&toy, "--roster names.csv").exits(0).says("Out of 10");
    assert!(rows(&toy, "grades.csv")[0].starts_with("Ada King,,,4,"));
    grade(&toy, "--roster export.csv --no-groups").exits(0);
    assert_eq!(rows(&toy, "grades.csv")[0], "\"Li, Bo\",0,0,4,missing,");
}

#[test]
fn canvas_anonymous_ids_are_one_student_each() {
    let toy = class(&[
        "LATE_anon_Xy7Qz_41_one.zip",
        "LATE_anon_Xy7Qz_42_2_two.zip",
        "anon_12345_43_one.zip",
    ]);
    toy.write("export.csv", EXPORT);
    let run = grade(&toy, "--roster export.csv --canvas Quiz");
    run.exits(0).says("SpeedGrader: anon_12345, anon_Xy7Qz");
    let table = rows(&toy, "grades.csv");
    assert!(table[0].starts_with("\"Fox, Cy\",,,4,"), "{table:?}");
    let anonymous = [
        "anon_12345,0,0,4,not on the roster,",
        "anon_Xy7Qz,0,0,4,not on the roster,yes",
    ];
    assert_eq!(table[3..], anonymous);
    assert_eq!(rows(&toy, "canvas.csv"), ["Points Possible,,,,,1000"]);

    let joined = "student,id,anonymous id\nAda,11,Xy7Qz\nBo,12,12345\nCy,13,abcde\n";
    toy.write("export.csv", joined);
    grade(&toy, "--roster export.csv --canvas Quiz --canvas-points 4").exits(0);
    let all = ["Cy,13,,,,0", "anon_12345,12,,,,0", "anon_Xy7Qz,11,,,,0"];
    assert_eq!(rows(&toy, "canvas.csv")[1..], all);
}

#[test]
fn a_moodle_worksheet_gives_lateness_and_the_scale_in_any_language() {
    let english = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n\
        Participant 11,Ada King,Submitted for grading - 2 hours 5 mins late,,100.000,Yes,-\n\
        Participant 12,Bo Li,\"Submitted - Extension granted until: 8 May 2027, 9:00\",,100.000,Yes,-\n\
        Participant 13,Cy Fox,No submission - Assignment is overdue by: 2 days,,100.000,Yes,-\n";
    let german = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Zuletzt geändert\n\
        Teilnehmer/in11,Ada King,Abgegeben – 2 Stunden später - Bewertet,\"7,000\",\"100,000\",Ja,-\n\
        Teilnehmer/in12,Bo Li,Abgegeben - Möglich bis: 8. Mai 2027,,\"100,000\",Ja,-\n\
        Teilnehmer/in13,Cy Fox,Keine Abgabe - Überfällig seit: 2 Tage,,\"100,000\",Ja,-\n";
    for (sheet, filled) in [(english, ",62.5,100.000,"), (german, ",62.5,\"100,")] {
        let toy = class(&[
            "Ada King_11_assignsubmission_file_lab.zip",
            "Bo Li_12_assignsubmission_file_lab.zip",
        ]);
        toy.write("sheet.csv", sheet);
        give(&toy, "11", "2.5");
        let late = || {
            let table = rows(&toy, "grades.csv");
            Vec::from_iter(table.iter().map(|row| row.ends_with(",yes")))
        };
        let run = grade(&toy, "--moodle sheet.csv --adjustments points.csv");
        run.exits(0).says("out of 100.").says("Allow updating");
        assert!(rows(&toy, "moodle.csv")[0].contains(filled));
        assert_eq!(late(), [true, false]);
        grade(&toy, "").exits(0);
        assert_eq!(late(), [true, false]);
        grade(&toy, "--roster sheet.csv").exits(0);
        let others = ["Bo Li,0,0,4,,", "Cy Fox,0,0,4,missing,"];
        assert_eq!(rows(&toy, "grades.csv")[1..], others);
    }
}

/// Ruby may close a quote at the start of a line.
const METADATA: &str = include_str!("../zips/submission_metadata.yml");

#[test]
fn a_gradescope_export_is_graded_under_its_submitters_names() {
    let export = |metadata: &str, code: [&str; 2]| {
        let path = |number| format!("assignment_5_export/submission_{number}/{PICTURES}");
        let list = "assignment_5_export/submission_metadata.yml";
        let [one, two] = code.map(str::as_bytes);
        zip(&[
            (&path(1), one),
            (&path(2), two),
            (list, metadata.as_bytes()),
        ])
    };
    let toy = Toy::new();
    let stub = toy.read(PICTURES);
    toy.write("../in/submissions.zip", export(METADATA, [&stub, &stub]));
    let roster = "student,id,sis user id,sis login id\n\"Li, Bo\",7,,li@uni.example\n\
                  \"Li, Bo\",22,8,\n\"King, Z.\",23,7,\n";
    toy.write("roster.csv", roster);
    give(&toy, "bo@uni.example", "3");
    grade(
        &toy,
        "--roster roster.csv --adjustments points.csv --canvas Lab --canvas-points 4",
    )
    .exits(0);
    let all = [
        "Bo Li (bo@uni.example),22,,,,3",
        "Bo Li (li@uni.example),7,,,,0",
        "Zoë King,23,,,,0",
    ];
    assert_eq!(rows(&toy, "canvas.csv")[1..], all);
}
