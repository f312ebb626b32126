//! Grades for Canvas and Moodle, and code for a similarity tool.

use crate::class_support::solution;
use crate::files;
use crate::inbox::zip;
use crate::support::{PICTURES, Run, SYMMETRY, Toy};

const WORKSHEET: &str = "\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Ada King,Submitted,,50.00,-,\"- neat,\nthanks\"
Participant 12,Bo Li,Submitted,7.00,50.00,-,
Participant 13,Cy Fox,Submitted,9.00,50.00,-,
Participant 14,=Di,No submission,,50.00,-,
";

/// The first student has solved 01, the second nothing, and the third sent a broken zip.
fn class(names: [&str; 3]) -> Toy {
    let toy = Toy::new();
    let solved = solution(&toy, PICTURES);
    let stub = toy.read(PICTURES);
    let zips = [
        zip(&[(PICTURES, solved.as_bytes())]),
        zip(&[
            (PICTURES, stub.as_bytes()),
            (SYMMETRY, toy.read(SYMMETRY).as_bytes()),
        ]),
        b"broken".into(),
    ];
    for (name, content) in names.iter().zip(zips) {
        toy.write(&format!("../in/{name}_lab.zip"), content);
    }
    toy
}

fn moodle_class() -> Toy {
    let names = ["Ada King_11", "Bo Li_12", "Cy Fox_13"];
    let names = names.map(|name| format!("{name}_assignsubmission_file"));
    class(names.each_ref().map(String::as_str))
}

fn grade(toy: &Toy, flags: &[&str]) -> Run {
    let args = [
        "grade",
        "../in",
        "--out",
        "../out",
        "--only",
        "01-02",
        "--no-sandbox",
    ];
    Run::of(toy.command(&args).args(flags))
}

#[test]
fn canvas_gets_a_grade_for_everyone_who_has_one() {
    let toy = class(["kingada_11_901", "libo_late_12_902", "foxcy_13_903"]);
    let canvas = ["--canvas", "Lab 7 (8812)", "--canvas-points", "6"];
    grade(&toy, &canvas)
        .exits(0)
        .says("an exercise has none yet: foxcy");
    let head = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 7 (8812)\nPoints Possible,,,,,6\n";
    assert_eq!(
        toy.read("../out/canvas.csv"),
        format!("{head}kingada,11,,,,4\nlibo,12,,,,0\n")
    );

    let excuses = "student,exercise,points,reason\nkingada,02,excused,ill\n\
                   foxcy,01,excused,ill\nfoxcy,02,excused,ill\n";
    toy.write("excuses.csv", excuses);
    grade(&toy, &["--adjustments", "excuses.csv"]).says("For Canvas, 3 grades");
    let rows = "foxcy,13,,,,EX\nkingada,11,,,,6\nlibo,12,,,,0\n";
    assert_eq!(toy.read("../out/canvas.csv"), format!("{head}{rows}"));
    grade(&toy, &["--canvas", "Final Grade"])
        .exits(2)
        .says("Canvas passes over");
}

#[test]
fn moodles_worksheet_is_filled_in_however_it_was_saved() {
    let toy = moodle_class();
    let filled = (WORKSHEET.replace("Submitted,,", "Submitted,33.33,"))
        .replace("7.00", "0.000001")
        .replace("=Di", "'=Di");
    let from_excel = format!("\u{feff}Lab 7;;\n{};;;\n", WORKSHEET.replace(',', ";"));
    let from_excel = (from_excel.replace('\n', "\r\n")).replace("neat;\r", "neat,");
    for saved in [WORKSHEET, &from_excel] {
        toy.write("sheet.csv", saved);
        let run = grade(&toy, &["--moodle", "sheet.csv"]);
        run.exits(0)
            .says("For Moodle, 2 grades")
            .says("has none yet: Cy Fox");
        run.says("which this replaces: Bo Li")
            .says("from them: =Di (14)");
        assert_eq!(toy.read("../out/moodle.csv"), filled);
        assert_eq!(toy.read("sheet.csv"), saved);
    }

    let moved = "Grade,Maximum Grade,Identifier,Full name\n\
                 ,3,Participant 11,Ada King\n,3,Participant 14,=Di\n";
    toy.write("sheet.csv", moved);
    grade(&toy, &["--moodle", "sheet.csv"]).exits(0);
    assert_eq!(
        toy.read("../out/moodle.csv"),
        moved.replacen("\n,3", "\n2,3", 1).replace("=Di", "'=Di")
    );

    let german = "ID;Name;Status;Bewertung;Bestwertung\nTeilnehmer/in11;Ada King;;;0,75\n\
                  Teilnehmer/in12;Someone Else;;;0,75\n";
    toy.write("sheet.csv", german);
    grade(&toy, &["--moodle", "sheet.csv"])
        .exits(2)
        .says("--moodle-column");
    let run = grade(
        &toy,
        &["--moodle", "sheet.csv", "--moodle-column", "Bewertung"],
    );
    run.exits(0).says("their id and name: Bo Li, Cy Fox");
    let rows = "Teilnehmer/in11,Ada King,,0.5,\"0,75\"\nTeilnehmer/in12,Someone Else,,,\"0,75\"\n";
    assert!(toy.read("../out/moodle.csv").ends_with(rows));
}

#[test]
fn a_wrong_worksheet_is_refused() {
    let toy = moodle_class();
    toy.write("sheet.csv", WORKSHEET.replace("50.00", "Good"));
    grade(&toy, &["--moodle", "sheet.csv"])
        .exits(2)
        .says("line 2: the maximum grade `Good`");
    assert!(!toy.path("../out").exists());
    toy.write(
        "sheet.csv",
        WORKSHEET.replace("Participant 1", "Participant 9"),
    );
    grade(&toy, &["--moodle", "sheet.csv"])
        .exits(2)
        .says("a row for none of these students");
}

#[test]
fn work_is_laid_out_beside_its_stub() {
    let toy = class(["ada", "bo", "cy"]);
    toy.write("../out/staff/similarity/01_pictures/students/gone.rs", "");
    grade(&toy, &["--similarity"])
        .exits(0)
        .says("similarity tool, 1 file");
    let folder = "../out/staff/similarity/01_pictures";
    let students = files::list(&toy.path(&format!("{folder}/students")));
    assert_eq!(students.unwrap().len(), 1);
    assert_eq!(
        toy.read(&format!("{folder}/base/stub.rs")),
        toy.read(PICTURES)
    );
    let work = toy.read(&format!("{folder}/students/ada_lab.rs"));
    assert_eq!(work, solution(&toy, PICTURES));
}
