//! What Canvas and Moodle are sent, given what they hold.

use super::canvas::CanvasColumn;
use super::final_grade::{FinalGrade, FinalScore};
use super::gradebook::{Concern, Gradebook};
use super::moodle::{GRADE_TITLE, Worksheet};
use crate::class::sheets::Sheet;
use anyhow::Result;

const TITLES: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n";

fn sheet(text: &str) -> Sheet {
    Sheet {
        path: "given.csv".into(),
        text: text.into(),
    }
}

fn final_grade(student: &str, id: Option<&str>, score: FinalScore) -> FinalGrade {
    FinalGrade {
        student: student.into(),
        platform_id: id.map(Into::into),
        score,
        is_presumed: false,
    }
}

fn of_four(total: u32) -> FinalScore {
    FinalScore::Share {
        total: total.into(),
        max: 4.into(),
    }
}

fn ada(score: FinalScore) -> FinalGrade {
    final_grade("Ada King", Some("4411"), score)
}

fn missing() -> FinalGrade {
    FinalGrade {
        is_presumed: true,
        ..ada(of_four(0))
    }
}

fn column(roster: &str) -> Result<CanvasColumn> {
    CanvasColumn::find(Some(&sheet(roster)), &"Lab (7)".parse()?, None)
}

fn export(possible: &str, id: &str, grade: &str) -> String {
    format!("Student;ID;Section;Lab (7)\nPoints Possible;;;{possible}\nKing, Ada;{id};A;{grade}\n")
}

/// The grades that are sent to a column of 10 points, in which Ada has `grade`.
fn to_canvas(grade: &str, final_grades: &[FinalGrade]) -> (String, Vec<Concern>) {
    let column = column(&export("10.00", "4411", grade)).unwrap();
    sent(column.fill(final_grades).unwrap(), 1, 5)
}

fn to_moodle(status: &str, grade: &str, final_grades: &[FinalGrade]) -> (String, Vec<Concern>) {
    let text = format!("{TITLES}Participant 4411,Ada King,\"{status}\",\"{grade}\",\"10,00\",\n");
    let worksheet = Worksheet::read(&sheet(&text), GRADE_TITLE).unwrap();
    sent(worksheet.fill(final_grades).unwrap(), 0, 3)
}

fn sent(book: Gradebook, skipped: usize, column: usize) -> (String, Vec<Concern>) {
    let rows = csv::Reader::from_reader(&*book.csv).into_records();
    let grades = rows
        .skip(skipped)
        .map(|row| row.unwrap()[column].to_owned());
    (grades.collect(), book.concerns.into_keys().collect())
}

fn due(grade: &str, concerns: &[Concern]) -> (String, Vec<Concern>) {
    (grade.into(), concerns.into())
}

#[test]
fn canvas_points_are_never_assumed() {
    let without_row = "Student,ID,Section,Lab (7)\nAda,1,A,\n";
    for roster in [
        "student\nada\n",
        without_row,
        &export("", "1", ""),
        &export("0.00", "1", ""),
    ] {
        let error = column(roster).err().unwrap().to_string();
        let parts = ["given.csv", "--roster", "--canvas-points"];
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn canvas_keeps_what_it_knows_better() {
    for grade in ["9.00", "9,5", "B+", "N/A"] {
        assert_eq!(
            to_canvas(grade, &[missing()]),
            due("", &[Concern::GradedThere])
        );
    }
    for grade in ["", "-", "0.00"] {
        assert_eq!(to_canvas(grade, &[missing()]), due("0", &[]));
    }
    for final_grade in [
        missing(),
        ada(of_four(3)),
        final_grade("ada_king", None, of_four(3)),
    ] {
        assert_eq!(
            to_canvas("EX", &[final_grade]),
            due("", &[Concern::ExcusedThere])
        );
    }
    assert_eq!(
        to_canvas("9.00", &[ada(of_four(3))]),
        due("7.5", &[Concern::Replaced])
    );
}

#[test]
fn moodle_gets_a_zero_only_where_it_has_nothing() {
    let overdue = "No submission - Assignment is overdue by: 2 days 3 hours";
    for status in [overdue, "Keine Abgabe – Überfällig seit: 2 Tage"] {
        assert_eq!(to_moodle(status, "", &[missing()]), due("0.000001", &[]));
    }
    for (status, concern) in [
        ("Submitted for grading", Concern::SubmittedThere),
        ("Draft (not submitted)", Concern::SubmittedThere),
        (
            "No submission - Extension granted until: 8/5/27",
            Concern::Extension,
        ),
        (
            "Keine Abgabe - Möglich bis: 8. Mai 2027, 9:00",
            Concern::Extension,
        ),
        ("Zur Bewertung abgegeben", Concern::UnknownStatus),
        ("", Concern::UnknownStatus),
    ] {
        assert_eq!(
            to_moodle(status, "", &[missing()]),
            due("", &[concern]),
            "{status}"
        );
        assert_eq!(to_moodle(status, "", &[ada(of_four(1))]), due("2.5", &[]));
    }
    for (grade, kept) in [("9.00", "9.00"), ("9,25", "9.25")] {
        assert_eq!(
            to_moodle(overdue, grade, &[missing()]),
            due(kept, &[Concern::GradedThere])
        );
    }
}

#[test]
fn two_results_for_one_row_are_both_left_out() {
    for other in [
        final_grade("Ada King (2)", Some("4411"), of_four(1)),
        final_grade("ada king", None, of_four(1)),
    ] {
        let both = [ada(of_four(3)), other];
        assert_eq!(to_canvas("", &both), due("", &[Concern::SharedRow]));
        assert_eq!(to_moodle("", "", &both), due("", &[Concern::SharedRow]));
    }
}

#[test]
fn each_platform_gets_the_extra_credit_that_it_can_take() {
    let above = [ada(of_four(5))];
    assert_eq!(to_canvas("", &above), due("12.5", &[]));
    assert_eq!(to_moodle("", "", &above), due("10", &[Concern::Capped]));

    let alone = [ada(FinalScore::ExtraCreditOnly(12.into()))];
    assert_eq!(to_canvas("", &alone), due("12", &[Concern::Unscaled]));
    assert_eq!(
        to_moodle("", "", &alone),
        due("10", &[Concern::Capped, Concern::Unscaled])
    );

    let extra_credit = 2.into();
    let excused = [ada(FinalScore::Excused { extra_credit })];
    assert_eq!(
        to_canvas("", &excused),
        due("EX", &[Concern::ExtraCreditLost])
    );
    assert_eq!(
        to_moodle("", "", &excused),
        due("", &[Concern::CannotExcuse])
    );
}

#[test]
fn comments_survive_being_stored_and_filled_in() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("worksheet.csv");
    for comment in [" - \"neat\";=1,\r\n\tthanks\r\u{a0}\n ", "  "] {
        let cell = format!("\"{}\"", comment.replace('"', "\"\""));
        let row = format!("Participant 4411,Ada King,Submitted - 1 day late,,10,{cell}");
        let own_column = TITLES.replace('\n', ",mine\r\n");
        for text in [format!("{TITLES}{row}"), format!("{own_column}{row},x\r\n")] {
            std::fs::write(&path, text).unwrap();
            std::fs::write(&path, Sheet::read(&path).unwrap().text).unwrap();
            let worksheet = Worksheet::read(&Sheet::read(&path).unwrap(), GRADE_TITLE).unwrap();
            assert!(worksheet.is_late("Ada King", Some("4411")));
            let book = worksheet.fill(&[ada(of_four(4))]).unwrap();
            assert_eq!(sent(book, 0, 5).0, comment);
        }
    }
}

#[test]
fn a_spreadsheets_numbers_give_the_same_grades_or_a_refusal() {
    let filled = |roster: &str| {
        let book = column(roster)?.fill(&[final_grade("Ada King", None, of_four(1))])?;
        anyhow::Ok(String::from_utf8(book.csv)?)
    };
    for (possible, id) in [
        ("1000", "4411.0"),
        ("1,000.00", "4,411"),
        ("1.000,00", "4 411"),
    ] {
        let csv = filled(&export(possible, id, "")).unwrap();
        assert!(csv.ends_with("Ada King,4411,,,,250\n"), "{csv}");
    }
    let error = filled(&export("10", "1.23E+11", "")).unwrap_err();
    let place = "given.csv, line 3: a spreadsheet has cut the digits of `1.23E+11`";
    assert!(format!("{error:#}").starts_with(place));

    let worksheet = |maximum: &str| {
        let text = format!("{TITLES}Participant 4411,Ada King,,,\"{maximum}\",\n");
        Worksheet::read(&sheet(&text), GRADE_TITLE)?.fill(&[ada(of_four(1))])
    };
    assert_eq!(sent(worksheet("1,000.00").unwrap(), 0, 3).0, "250");
    let error = worksheet("1,000").err().unwrap();
    assert!(format!("{error:#}").contains("could be 1 or 1000"));
}

#[test]
fn a_worksheet_with_a_strange_row_is_refused() {
    for (row, why) in [
        (
            "Participant 11,Bo Li,,,10,",
            "line 3: participant 11 is on line 2",
        ),
        ("Mean,,,,10,", "line 3: `Mean` is not like"),
        (
            "Participant 12,Bo Li,,,Good,",
            "line 3: the maximum grade `Good`",
        ),
    ] {
        let text = format!("{TITLES}Participant 11,Ada King,,,10,\n{row}\n");
        let error = Worksheet::read(&sheet(&text), GRADE_TITLE).err().unwrap();
        assert!(format!("{error:#}").contains(why), "{error:#}");
    }
}
