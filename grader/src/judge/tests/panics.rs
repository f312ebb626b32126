//! Calls that panic or should: expected panics, `todo!()`s, and tests that fail in their own code.

use super::sentences;
use crate::judge::sample::{
    CODE, SampleExercise, TODO, library, line_of, package, panic_at, panics, returns, value,
};
use crate::judge::verdict::{CaseStatus, Fault, Invocation, TestFailure};
use crate::run::outcome::End;
use crate::run::outcome::{TestEnding, is_placeholder};

const SHARE: &str = "pub fn share(of: u8) -> u8 {\n    12 / of\n}\n";
const CASES: &str = "call = 'share', args = { of = 4 }, returns = 3, hint = 'Divide.'
                     call = 'share', args = { of = 0 }, panics = true
                     call = 'share', args = { of = 0 }, panics = 'nobody'";

const TEST_FILE: &str = "fixtures/01_sample/tests/sharing.rs";
const TEST: &str = "#[test]\nfn fair() {\n    assert_eq!(sample::share(4), 3);\n}";

fn with_test() -> SampleExercise {
    SampleExercise::with_files(SHARE, CASES, &[(TEST_FILE, TEST)])
}

fn test_panics(message: &str) -> End {
    End::Panicked(panic_at(TEST_FILE, 3, message))
}

#[test]
fn an_unexpected_panic_points_at_its_line() {
    let case = SampleExercise::new(SHARE, CASES).judge("1", panics(2, "oops"));
    assert_eq!(case.status(), CaseStatus::Panicked);
    assert!(matches!(case.fault(), Some(Fault::Panicked { message }) if message == "oops"));
    assert_eq!(case.failure().unwrap().location, line_of(CODE, 2));
    assert!(case.failure().unwrap().findings.is_empty());
    assert_eq!(case.hint.as_deref(), Some("Divide."));
    assert_eq!(case.unfinished_at(), None);
}

#[test]
fn an_expected_panic_must_come_and_hold_its_words() {
    let sample = SampleExercise::new(SHARE, CASES);
    assert!(sample.judge("2", panics(2, "anything")).passed());
    assert!(
        sample
            .judge("3", panics(2, "there is nobody here"))
            .passed()
    );
    let other = sample.judge("3", panics(2, "no one"));
    assert_eq!(other.status(), CaseStatus::Wrong);
    assert!(
        matches!(other.fault(), Some(Fault::WrongPanic { message, .. }) if message == "no one")
    );
    let none = sample.judge("2", returns("0"));
    assert_eq!(none.status(), CaseStatus::Wrong);
    assert!(
        matches!(none.fault(), Some(Fault::MissingPanic { returned, .. }) if *returned == value("0"))
    );
}

#[test]
fn only_the_message_of_a_todo_is_a_placeholder() {
    assert!(is_placeholder("not yet implemented"));
    assert!(is_placeholder("not yet implemented: later"));
    assert!(!is_placeholder("not yet implemented for zero"));
    assert!(!is_placeholder("not implemented"));
}

#[test]
fn a_lone_todo_is_not_started_even_where_a_panic_is_expected() {
    let mut sample = SampleExercise::new(SHARE, CASES);
    sample.write_code("pub fn share(_of: u8) -> u8 {\n    todo!(\"in my own words\")\n}");
    for name in ["1", "2"] {
        let case = sample.judge(name, panics(2, TODO));
        assert_eq!(case.status(), CaseStatus::NotStarted);
        assert_eq!(case.hint, None);
        let Some(Fault::NotStarted { inside, signature }) = case.fault() else {
            panic!("{case:?}");
        };
        assert_eq!(inside.as_deref(), Some("share"));
        assert_eq!(signature, "pub fn share(of: u8) -> u8");
    }
}

#[test]
fn a_todo_among_other_code_is_unfinished_unless_the_stub_gave_that_code() {
    let code = "pub fn share(of: u8) -> u8 {\n    let all = 12;\n    todo!()\n}";
    let mut sample = SampleExercise::new(SHARE, CASES);
    sample.write_code(code);
    let case = sample.judge("1", panics(3, TODO));
    assert_eq!(case.status(), CaseStatus::Panicked);
    assert_eq!(case.unfinished_at().cloned(), line_of(CODE, 3));
    assert_eq!(case.hint, None);

    sample.stub = Some(library(code));
    assert_eq!(
        sample.judge("1", panics(3, TODO)).status(),
        CaseStatus::NotStarted
    );
    let elsewhere = End::Panicked(panic_at("some/crate/src/lib.rs", 1, TODO));
    assert!(matches!(
        sample.failure("1", elsewhere).fault,
        Fault::Unfinished
    ));
}

#[test]
fn a_panic_in_an_earlier_exercise_names_it_and_the_line_that_called_it() {
    let earlier = "exercises/00_earlier/src/lib.rs";
    let mut sample = SampleExercise::new(SHARE, CASES);
    sample.build.recipe.prerequisites = vec![package("exercises/00_earlier", library(""))];

    let todo = sample.judge("1", End::Panicked(panic_at(earlier, 7, TODO)));
    assert_eq!(todo.status(), CaseStatus::Panicked);
    assert!(
        matches!(todo.fault(), Some(Fault::PrerequisiteNotStarted { folder }) if folder == "exercises/00_earlier")
    );

    let mut panic = panic_at(earlier, 7, "oops");
    panic.backtrace = format!("  1: sample::share\n      at ./{CODE}:2:5\n");
    let failure = sample.failure("1", End::Panicked(panic));
    assert_eq!(failure.location, line_of(earlier, 7));
    assert_eq!(failure.findings[0].location().cloned(), line_of(CODE, 2));
}

#[test]
fn a_failed_assert_eq_has_both_sides_the_tests_line_and_the_students_function() {
    let sample = with_test();
    assert!(sample.judge("fair", returns("()")).passed());
    let case = sample.judge(
        "fair",
        test_panics("assertion `left == right` failed\n  left: 2\n right: 3"),
    );
    assert!(case.is_test() && !case.is_program());
    assert_eq!(case.status(), CaseStatus::Wrong);
    let failure = case.failure().unwrap();
    let Fault::FailedTest(TestFailure::UnequalSides { left, right }) = &failure.fault else {
        panic!("{failure:?}");
    };
    assert_eq!([left, right], [&value("2"), &value("3")]);
    assert_eq!(
        sentences(failure),
        ["The two sides of an `assert_eq!` differ."]
    );
    assert_eq!(
        failure.findings[0].location().cloned(),
        line_of(TEST_FILE, 3)
    );
    assert_eq!(failure.location, line_of(CODE, 1));
    assert_eq!(
        failure.invocation(),
        Some(&Invocation::Test {
            source: TEST.into()
        })
    );

    let remarked = test_panics("assertion `left == right` failed: for four\n  left: 2\n right: 3");
    assert_eq!(
        sentences(&sample.failure("fair", remarked)),
        ["An `assert_eq!` fails: for four"]
    );
}

#[test]
fn a_test_fails_by_its_own_panic_or_error_but_a_panic_in_the_code_stays_a_panic() {
    let sample = with_test();
    let own = sample.failure("fair", test_panics("too few"));
    assert!(matches!(
        own.fault,
        Fault::FailedTest(TestFailure::Panicked)
    ));
    assert_eq!(sentences(&own), ["The test fails: too few"]);

    let error = sample.failure("fair", End::FailedTest(TestEnding::ReturnedError));
    assert!(matches!(
        error.fault,
        Fault::FailedTest(TestFailure::ReturnedError)
    ));
    assert_eq!(error.findings[0].location(), None);

    assert!(matches!(
        sample.failure("fair", panics(2, "oops")).fault,
        Fault::Panicked { .. }
    ));
}

#[test]
fn a_test_that_reaches_a_todo_asks_for_the_function_around_it() {
    let mut sample = with_test();
    sample.write_code("pub fn share(among: u8) -> u8 { todo!() }");
    let fault = sample.failure("fair", panics(1, TODO)).fault;
    assert!(
        matches!(fault, Fault::NotStarted { signature, .. } if signature == "pub fn share(among: u8) -> u8")
    );
}
