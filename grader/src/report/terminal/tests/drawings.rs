//! What a wrong answer looks like.

use super::{assert_has, drawn_comparison};
use crate::course::values::value::{Rows, Tag};
use crate::course::{Tolerance, Value};
use crate::judge::verdict::{CaseVerdict, Finding};
use crate::report::samples::{failing, grid, on_input, panicked, text, wrong_answer};
use crate::report::terminal::{Layout, failure, plain};
use snapbox::{Data, file};

fn painted(case: &CaseVerdict, width: usize) -> String {
    let blocks = true;
    failure::render(case, Layout { width, blocks })
}

#[track_caller]
fn drawn(case: &CaseVerdict, width: usize) -> String {
    let text = plain(&painted(case, width));
    for line in text.lines() {
        assert!(line.chars().count() <= width, "too wide: {line}");
    }
    text
}

#[track_caller]
fn assert_shows(text: String, snapshot: Data) {
    let assert = snapbox::Assert::new().action_env("SNAPSHOTS");
    assert.normalize_paths(false).eq(text, snapshot);
}

fn cropped_flag(actual: Value) -> CaseVerdict {
    let flag = grid(&[&[1, 2, 0, 0], &[3, 4, 0, 0], &[5, 0, 0, 0], &[6, 0, 0, 7]]);
    let arguments = [
        ("picture", flag),
        ("height", Value::Int(2)),
        ("width", Value::Int(3)),
    ];
    let fault = wrong_answer(grid(&[&[1, 2, 0], &[3, 4, 0]]), actual);
    CaseVerdict {
        hint: Some("The height counts rows.".into()),
        ..failing("crop", "the flag's corner", on_input(&arguments, fault))
    }
}

#[test]
fn large_grids_stand_beside_each_other_only_where_there_is_room() {
    let large = |cell: fn(i128, i128) -> i128| {
        let rows: Rows = (0..16)
            .map(|row| (0..16).map(|col| cell(row, col)).collect())
            .collect();
        Value::grid(&rows)
    };
    let picture = large(|row, col| (row * 5 + col) % 16 + 1);
    let mirrored = large(|row, col| (row * 5 + 15 - col) % 16 + 1);
    let actual = large(|row, col| ((row * 5 + 15 - col) % 16 + 1) % 16);
    let failure = on_input(&[("picture", picture)], wrong_answer(mirrored, actual));
    let case = failing("mirror", "large", failure);
    assert_shows(drawn(&case, 60), file!["snapshots/16x16_at_60.txt"]);
    assert_shows(drawn(&case, 120), file!["snapshots/16x16_at_120.txt"]);
}

#[test]
fn a_ragged_grid_has_its_odd_row_named() {
    let case = cropped_flag(grid(&[&[1, 2, 0], &[3, 4]]));
    assert_shows(drawn(&case, 60), file!["snapshots/ragged.txt"]);
}

#[test]
fn a_grid_of_the_wrong_size_has_both_sizes_named() {
    let case = cropped_flag(grid(&[&[1, 2], &[3, 4], &[5, 0]]));
    assert_shows(drawn(&case, 60), file!["snapshots/wrongly_sized.txt"]);
}

#[test]
fn a_text_may_differ_only_in_its_last_line_end() {
    let arguments = [("text", text("one\ntwo")), ("end", Value::Char('\n'))];
    let fault = wrong_answer(text("one\ntwo\n"), text("one\ntwo"));
    let case = failing("ended", "two lines", on_input(&arguments, fault));
    assert_shows(drawn(&case, 60), file!["snapshots/last_line_end.txt"]);
}

#[test]
fn dots_are_explained_only_if_one_is_in_view() {
    let with_zero_at = |col: usize| {
        let mut rows = vec![vec![1; 60]; 2];
        rows[0][col] = 0;
        let failure = on_input(&[("picture", Value::grid(&rows))], panicked("no"));
        drawn(&failing("draw", "wide", failure), 60)
    };
    assert_has(&with_zero_at(0), "stands for 0");
    assert!(!with_zero_at(59).contains("stands for 0"));
}

#[test]
fn coordinates_and_commands_are_never_wrapped() {
    let sentence = "The picture is lopsided: the pixel at (1, 0) is not the one at (1, 2), \
                    so run `grader hint 02` for more.";
    let mut failure = on_input(&[], wrong_answer(Value::Bool(false), Value::Bool(true)));
    failure.findings.push(Finding::saying(sentence));
    let case = failing("is_symmetric", "a cup", failure);
    for width in 40..60 {
        let text = drawn(&case, width);
        for whole in ["(1, 0)", "(1, 2)", "`grader hint 02`"] {
            assert!(text.contains(whole), "{text}");
        }
    }
}

#[test]
fn an_index_is_given_only_when_a_list_is_cut() {
    let ending = |last| Value::List([1, 2, 3, 4, 5, 6, 7, last].map(Value::Int).into());
    let at_width = |width| drawn_comparison(&ending(255), &ending(254), Tolerance::EXACT, width);
    assert_has(&at_width(80), "7, 254] ^^^");
    assert!(!at_width(80).contains("index"));
    assert_has(&at_width(40), "The first difference is at index 7.");
}

#[test]
fn items_that_are_missing_or_extra_are_named() {
    let list = |items: &[i128]| Value::List(items.iter().copied().map(Value::Int).collect());
    let of_three =
        |actual| drawn_comparison(&list(&[1, 2, 3]), &list(actual), Tolerance::EXACT, 80);
    assert_has(&of_three(&[1, 3]), "Yours has 2 items, not 3: it lacks 2.");
    assert_has(&of_three(&[9, 1, 2, 3]), "not 3: it also holds 9.");
    assert_has(&of_three(&[9]), "Yours has 1 item, not 3.");
}

#[test]
fn the_tolerance_holds_inside_an_option() {
    let some = |first: f64, last: f64| {
        let numbers = [first, 0.123456789, 0.123456789, last];
        let list = Value::List(numbers.map(Value::from_f64).into());
        Value::Data(Tag::new("Some", Vec::new()), vec![list])
    };
    let tolerance = Tolerance::Absolute(0.01);
    let text = drawn_comparison(&some(1.0, 2.0), &some(1.001, 3.0), tolerance, 100);
    assert_eq!(text.matches('^').count(), "3.0".len(), "{text}");
}

#[test]
fn a_difference_late_in_a_long_text_is_shown() {
    let ending = |last: &str| Value::Text("same\n".repeat(2_000) + last);
    let text = drawn_comparison(
        &ending("right\n"),
        &ending("wrong\n"),
        Tolerance::EXACT,
        100,
    );
    assert!(text.ends_with("2001 - right¶\n  2001 + wrong¶\n"), "{text}");
}

#[test]
fn a_students_escape_codes_stay_text() {
    let clearing = text("a\x1b[2J\r");
    for fault in [
        panicked("\x1b[2J"),
        wrong_answer(text("a"), clearing.clone()),
    ] {
        let mut failure = on_input(&[("text", clearing.clone())], fault);
        failure.printed = "\x1b[2Jprinted\r!".into();
        let text = painted(&failing("ended", "one line", failure), 80);
        assert_has(&text, r"\u{1b}[2Jprinted");
        assert!(!text.contains("\x1b[2J") && !text.contains('\r'), "{text}");
    }
}
