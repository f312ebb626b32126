//! What a report says of each fault, which failures it shows, and what it suggests.

use super::assert_has;
use crate::build::SignatureError;
use crate::course::{FunctionKind, TextFile};
use crate::judge::suspect::{Slip, Suspect};
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict, Fault, Signatures};
use crate::report::rubrics::Rubrics;
use crate::report::samples::*;
use crate::report::terminal::what_next::{self, Offers, ReportedExercise};
use crate::report::terminal::{self, CauseOrder, ReportOptions, plain};
use crate::run::outcome::Stop;

fn report(verdict: ExerciseVerdict, options: &ReportOptions) -> String {
    plain(&terminal::render(&[verdict], &Rubrics::default(), options))
}

fn report_on(cases: Vec<CaseVerdict>) -> String {
    report(exercise("01_pictures", cases), &ReportOptions::at_width(80))
}

fn panicking(function: &str, name: &str) -> CaseVerdict {
    failing(function, name, on_input(&[], panicked("no")))
}

fn with_suspect(mut case: CaseVerdict) -> CaseVerdict {
    let file = TextFile {
        path: FILE.into(),
        text: "0..=n".into(),
    };
    let suspects = &mut case.failure_mut().unwrap().suspects;
    suspects.push(Suspect::at(&file, 0..5, Slip::Range));
    case
}

#[test]
fn each_fault_has_its_headline_and_its_advice() {
    let private = Fault::Misfit {
        misfit: SignatureError::Private,
        signatures: Signatures {
            wanted: "pub fn draw()".into(),
            found: Some("fn draw()".into()),
        },
    };
    let out_of_time = |memory_mb| stopped(Stop::OutOfTime { memory_mb });
    for (fault, words) in [
        (
            panicked("attempt to subtract with overflow"),
            "with overflow. An unsigned number",
        ),
        (
            panicked("attempt to add with overflow"),
            "does not fit its type",
        ),
        (panicked(""), "It panics."),
        (
            out_of_time(Some(64)),
            "stopped after 1 s. Look for a loop whose condition",
        ),
        (out_of_time(Some(65)), "It held 65 MiB by then."),
        (stopped(Stop::OutOfMemory), "the limit is 256 MiB. Look for"),
        (
            stopped(Stop::Exited(3)),
            "exit(3) and returns nothing. Return a value",
        ),
        (
            private,
            "wanted pub fn draw() yours fn draw() Put `pub` before `fn`",
        ),
    ] {
        assert_has(
            &report_on(vec![failing("draw", "one", failure(fault))]),
            words,
        );
    }
}

#[test]
fn a_program_and_a_group_about_speed_have_their_own_advice() {
    let mut fault = stopped(Stop::OutOfTime { memory_mb: None });
    let of_program = |fault: &Fault| {
        report_on(vec![CaseVerdict {
            kind: FunctionKind::Program,
            ..failing("main", "one", failure(fault.clone()))
        }])
    };
    assert_has(&of_program(&fault), "`read_line` gives `Ok(0)`");
    if let Fault::Stopped { too_slow, .. } = &mut fault {
        *too_slow = Some("Sort first.".into());
    }
    assert_has(
        &of_program(&fault),
        "It is too slow: not finished after 1 s. Sort first.",
    );
}

#[test]
fn one_failure_is_shown_in_full_and_the_rest_are_counted() {
    let cases = vec![
        panicking("draw", "one"),
        panicking("draw", "two"),
        panicking("crop", "three"),
    ];
    let text = report_on(cases.clone());
    assert_has(&text, "✗ draw: one");
    assert_has(
        &text,
        "✗ crop panics: no 2 more cases fail: grader check 01 --all",
    );
    assert!(!text.contains("two"), "{text}");

    let options = ReportOptions {
        all_failures: true,
        ..ReportOptions::at_width(80)
    };
    let text = report(exercise("01_pictures", cases), &options);
    assert_has(&text, "✗ draw: two");
    assert!(!text.contains("more case"), "{text}");
}

#[test]
fn the_command_for_more_errors_checks_the_same_code_and_is_never_wrapped() {
    let options = ReportOptions {
        work_flag: Some("--mistake upside-down".into()),
        ..ReportOptions::at_width(50)
    };
    let text = report(
        not_compiling("01_pictures", &["a", "b", "c", "left out"]),
        &options,
    );
    assert!(
        text.ends_with("1 more error:\n    grader check 01 --mistake upside-down --all\n"),
        "{text}"
    );
    assert!(!text.contains("left out"), "{text}");
}

#[test]
fn a_screen_has_the_faulty_line_before_the_call() {
    let verdict = exercise("01_pictures", vec![with_suspect(panicking("draw", "one"))]);
    for (order, is_cause_first) in [(CauseOrder::First, true), (CauseOrder::Last, false)] {
        let options = ReportOptions {
            order,
            ..ReportOptions::at_width(80)
        };
        let text = report(verdict.clone(), &options);
        let position = |part| text.find(part).expect(part);
        assert_eq!(position("look here") < position("draw()"), is_cause_first);
    }
}

#[test]
fn what_is_printed_before_the_search_starts_the_report_whatever_is_found() {
    let case = CaseVerdict {
        hint: Some("A suspect takes this hint's place.".into()),
        ..panicking("draw", "one")
    };
    let options = ReportOptions::at_width(80);
    let verdicts = |case| [exercise("01_pictures", vec![case])];
    let start =
        terminal::before_suspects(&verdicts(case.clone()), 0, &Rubrics::default(), &options);
    assert_has(&start, "draw()");
    for case in [case.clone(), with_suspect(case)] {
        let whole = terminal::render(&verdicts(case), &Rubrics::default(), &options);
        assert!(whole.starts_with(&start), "{start}\n{whole}");
    }
}

#[test]
fn the_next_command_depends_on_what_failed_and_on_how_much_was_checked() {
    let offers = Offers {
        exercises: &[id("01_pictures"), id("02_symmetry")],
        has_hints: &|_, function| function == "mirror",
        can_replay: true,
    };
    let after = |case, is_whole| {
        let verdict = &exercise("01_pictures", vec![case]);
        what_next::render(&[ReportedExercise { verdict, is_whole }], &offers, 80)
    };
    let passed = passing("crop", "one");
    assert_has(
        &after(passed.clone(), true).unwrap(),
        "Next is 02 symmetry: grader lesson 02",
    );
    assert_eq!(after(passed, false), None);
    assert_eq!(
        after(failing("crop", "one", failure(not_started())), true),
        None
    );
    assert_eq!(
        after(panicking("mirror", "one"), true).unwrap(),
        "\n  Stuck? grader hint 01\n  Step through it: grader replay 01\n"
    );
    assert_has(
        &after(panicking("mirror", "a cup"), false).unwrap(),
        "hint 01 --function mirror Step through it: grader replay 01 mirror --case \"a cup\"",
    );
    assert_eq!(
        after(panicking("crop", "costs $5"), false).unwrap(),
        "\n  Step through it: grader replay 01 crop\n"
    );
}
