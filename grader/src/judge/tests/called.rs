//! Which of the student's functions a failing test is taken to be about.

use crate::judge::called::{CallerFiles, likeliest};
use crate::judge::code::FunctionIndex;
use crate::judge::sample::{SampleExercise, library, package};

const CODE: &str = "pub fn first() {}
pub fn second() {}
impl Stack { pub fn new() {} pub fn size() {}
pub fn push() {} }
impl Queue { pub fn push() {} }
pub fn size() {}";

/// The line in [`CODE`] of the function that the test `it` is about, with that function's name.
fn meant_by(tests: &str, fails_at: Option<u32>) -> Option<(String, u32)> {
    let file = ("fixtures/01_sample/tests/all.rs", tests);
    let sample = SampleExercise::with_files("", "", &[file]);
    let code = FunctionIndex::of(&package("own", library(CODE)));
    let test = &sample.case("it").function;
    let function = likeliest(&CallerFiles::default(), &code, test, fails_at)?;
    Some((function.name.clone(), function.location.line))
}

#[track_caller]
fn assert_meant(tests: &str, fails_at: Option<u32>, name: &str, line: u32) {
    assert_eq!(meant_by(tests, fails_at), Some((name.into(), line)));
}

#[test]
fn it_is_the_last_call_up_to_the_statement_that_fails() {
    let tests = "#[test] fn it() {\nlet _ = 1;\nfirst();\nsecond();\nStack::new();\n}";
    assert_meant(tests, Some(3), "first", 1);
    assert_meant(tests, Some(4), "second", 2);
    assert_meant(tests, None, "second", 2);
    assert_eq!(meant_by(tests, Some(2)), None);
}

#[test]
fn a_helper_counts_where_it_is_first_called() {
    let helper = "fn help() { second(); help(); }\n#[test] fn it() {";
    assert_meant(&format!("{helper} first(); help(); }}"), None, "second", 2);
    assert_meant(
        &format!("{helper} help(); first(); help(); }}"),
        None,
        "first",
        1,
    );
}

#[test]
fn a_test_that_has_a_functions_name_does_not_call_it() {
    let tests = "#[test] fn it() { help(); }\nfn help() {}\n";
    let file = ("fixtures/01_sample/tests/all.rs", tests);
    let sample = SampleExercise::with_files("", "", &[file]);
    let code = FunctionIndex::of(&package("own", library("fn it() {}")));
    let test = &sample.case("it").function;
    assert!(likeliest(&CallerFiles::default(), &code, test, None).is_none());
}

#[test]
fn a_method_is_that_of_a_type_which_the_test_names() {
    let of = |body: &str| format!("#[test] fn it() {{ {body} }}");
    assert_meant(&of("Stack::new().push();"), None, "push", 4);
    assert_meant(&of("Queue::default().push();"), None, "push", 5);
    assert_meant(&of("Stack::new().size();"), None, "size", 3);
    assert_meant(&of("size();"), None, "size", 6);
}
