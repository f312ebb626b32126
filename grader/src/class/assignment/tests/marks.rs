//! Files of marks and adjustments: bad lines, several tutors, and lines that conflict.

use super::{Scenario, assert_refused, assert_says, sheet};
use crate::class::assignment::update::Decisions;
use crate::class::sheets::Sheet;

const TITLES: &str =
    "student,exercise,points,reason,staff group,rubric remark,first line,line id,replaces line";

fn file(name: &str, lines: &str) -> Sheet {
    sheet(name, &format!("{TITLES}\n{lines}\n"))
}

fn two_files(first: &str, second: &str) -> [Sheet; 2] {
    [file("a.csv", first), file("b.csv", second)]
}

#[test]
fn a_bad_line_is_named_with_its_cure() {
    for (lines, error) in [
        (
            "\n\nadda,01,1,",
            "line 4: there is no student `adda`; did you mean `ada`?",
        ),
        ("ada,09,1,", "line 2: there is no exercise `09`"),
        ("ada,,1,", "line 2: there is no exercise ``"),
        ("ada,03-Jan,1,", "line 2: `03-Jan` names no exercises"),
        ("ada,01,5,", "line 2: 01 pictures is worth 4"),
        ("ada,total,4.01,", "line 2: the total is worth 4"),
        ("ada,01,1.500,", "line 2: `1.500` is no grade"),
        ("ada,01,,", "line 2: `` is no grade"),
        (
            "ada,01,+1,",
            "line 2: a spreadsheet would save `+1` without its `+`",
        ),
        (
            "ada,01,1,5,late",
            "line 2: there are 5 cells under 4 titles",
        ),
        (
            "ada,01,1,\nADA,1,2,",
            "line 3: line 2 adjusts 01 pictures for `ada` too",
        ),
        (
            "ada,01,1,\"late\nbo,01,1,ill",
            "line 2: a `\"` is opened and not closed",
        ),
    ] {
        let bad = sheet(
            "bad.csv",
            &format!("student,exercise,points,reason\n{lines}\n"),
        );
        let given = Scenario::new(&["ada", "bo"]).give_files([bad]);
        assert_refused(given, &format!("bad.csv, {error}"));
    }
}

#[test]
fn a_mark_must_fit_the_rubric() {
    let mut class = Scenario::new(&["ada"]).with_style();
    for (line, error) in [
        (
            "ada,01,,,stile,long",
            "has no group `stile` that the staff mark; did you mean `style`?",
        ),
        (
            "ada,01,,,style,lung",
            "has no remark `lung`; did you mean `long`?",
        ),
        ("ada,01,12,,style", "`style` of 01 pictures is worth 11"),
        (
            "ada,01,-1,,style,long",
            "a remark has its points from the rubric",
        ),
        ("ada,total,excused,", "a total cannot be excused"),
        ("ada,01,,odd,,,3-5", "`3-5` is no line of the code"),
    ] {
        assert_refused(class.give_files([file("a.csv", line)]), error);
    }
    let same_id = two_files("ada,01,-1,,,,,m7", "ada,01,-2,,,,,m7");
    assert_refused(class.give_files(same_id), "has the same `line id`");
    class
        .give_files([file("a.csv", "ada,01,11,,style")])
        .unwrap();
    assert_eq!(class.totals(), "ada 15");
}

#[test]
fn a_decimal_comma_between_commas_gets_a_notice() {
    let notices = Scenario::new(&["ada"]).give_files([file("a.csv", "ada,01,-1,5")]);
    assert_says(
        &notices.unwrap(),
        "line 2 is read as -1, with the reason `5`",
    );
}

#[test]
fn tutors_files_are_joined_and_a_shared_line_counts_once() {
    let mut class = Scenario::new(&["ada"]).with_style();
    let shared = "ada,01,-1,late\nada,01,-2,old,,,,m1\n";
    let first = format!("{shared}ada,01,,,style,long");
    let second = format!("{shared},01,-3,Shorter.,style,long\nada,01,-0.25,new,,,,m2,m1");
    for _ in 0..2 {
        class.give_files(two_files(&first, &second)).unwrap();
        assert_eq!(class.totals(), "ada 10.75");
    }
}

#[test]
fn a_conflict_empties_one_grade_and_names_both_lines() {
    for (first, second, clash) in [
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
        let mut class = Scenario::new(&["ada", "bo"]).with_style();
        let first = format!("{first}\nbo,01,marked,,style");
        class.give_files(two_files(&first, second)).unwrap();
        assert_eq!(class.totals(), "ada ?, bo 15");
        for words in [clash, "a.csv, line 2", "b.csv, line 2"] {
            assert_says(&class.notes(), words);
        }
    }
}

#[test]
fn a_line_that_may_have_been_given_twice_is_a_question() {
    for (second, due) in [
        (file("a.csv", "ada,01,-1,two days late"), "ada 3"),
        (file("b.csv", "ada,01,-2,late"), "ada 2"),
    ] {
        let mut class = Scenario::new(&["ada"]);
        class.give_files([file("a.csv", "ada,01,-1,late")]).unwrap();
        class.give_files([second]).unwrap();
        assert_says(&class.notes(), "may be two forms of one line");
        assert_eq!(class.totals(), "ada ?");
        let question = class.results()[0].exercises[0]
            .marks
            .question
            .clone()
            .unwrap();
        class.answer(Decisions {
            withdraw: vec![question.lines()[0].id.clone()],
            ..Decisions::default()
        });
        assert_eq!(class.totals(), due);
    }
}

#[test]
fn a_remark_earns_nothing_without_work() {
    let mut class = Scenario::new(&["ada"]).with_style();
    class.give_roster("student\nada\nbo\n").unwrap();
    let marks = file("a.csv", "ada,01,,,style,long\nbo,01,,,style,long");
    class.give_files([marks]).unwrap();
    assert_eq!(class.totals(), "ada 14, bo 0");
}
