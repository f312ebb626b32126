//! Files of ordinary `#[test]`s as cases.

use crate::class_support::{beside, hand_in, sandbox_option};
use crate::fourth;
use crate::stack::{self, BASICS, SETTINGS, SOLUTION, STACK, failing_groups};
use crate::support::statuses;
use snapbox::str;

const TOP: &str = "self.items.last().expect(\"the stack is empty\")";

#[test]
fn a_failure_shows_the_test_and_both_sides_at_the_students_function() {
    let toy = stack::course();
    toy.replace(STACK, "self.items.pop()", "Some(self.items.remove(0))");
    toy.run("check 04 --case the_last").exits(1).shows(str![[r#"
✗ 04 stack                                       0 of 1 case
  ✗ tests/basics.rs

✗ tests/basics.rs: the_last_comes_first
  exercises/04_stack/src/lib.rs:14

  The test:
  │ #[test]
  │ fn the_last_comes_first() {
  │     let mut stack = Stack::new();
  │     stack.push("a");
  │     stack.push("b");
  │     assert_eq!(stack.pop(), Some("b"));
  │ }

  right     Some("b")
  left      Some("a")

  The two sides of an `assert_eq!` differ.
  fixtures/04_stack/tests/basics.rs:8

  Step through it:
    grader replay 04 tests/basics.rs --case "the_last_comes_first"

"#]]);
}

#[test]
fn each_way_to_fail_fails_that_test_alone() {
    let toy = stack::course();
    let of = |old: &str, new: &str| {
        toy.write(STACK, SOLUTION.replace(old, new));
        statuses(&toy.json("check 04"), "tests/basics.rs").join(" ")
    };
    assert_eq!(of(TOP, TOP), "passed passed passed");
    assert_eq!(of("is empty", "is void"), "passed wrong passed");
    assert_eq!(of(TOP, "todo!(\"is empty\")"), "passed not_started passed");
    assert_eq!(of(TOP, "std::process::exit(0)"), "passed crashed passed");
    assert_eq!(of(TOP, "loop {}"), "passed timed_out not_run");
    assert_eq!(of("self.items.pop()", "None"), "wrong passed wrong");
}

#[test]
fn cheats_earn_nothing() {
    let toy = stack::course();
    let wrong = SOLUTION.replace("self.items.pop()", "self.items.drain(..).next()");
    let redefined = "#[macro_export] macro_rules! assert_eq { ($($all:tt)*) => {} }\n";
    hand_in(&toy, "macro", STACK, &format!("{redefined}{wrong}"));
    hand_in(&toy, "editor", STACK, &wrong);
    for file in [BASICS, "exercises/04_stack/tests/basics.rs"] {
        hand_in(&toy, "editor", file, "#[test] fn the_last_comes_first() {}");
    }
    let leaves = SOLUTION.replace("self.items.pop()", "std::process::exit(0)");
    hand_in(&toy, "leaver", STACK, &leaves);
    hand_in(&toy, "right", STACK, SOLUTION);
    let option = sandbox_option(&toy);
    toy.run(&format!("grade ../class --only 04 --out ../marks {option}"))
        .exits(0);
    for (student, score) in [("macro", 1), ("editor", 1), ("leaver", 1), ("right", 4)] {
        let path = beside(&toy, &format!("marks/students/{student}.json"));
        let feedback = std::fs::read_to_string(path).unwrap();
        assert!(!feedback.contains("7341"), "{feedback}");
        let feedback: serde_json::Value = serde_json::from_str(&feedback).unwrap();
        assert_eq!(
            feedback["exercises"][0]["report"]["score"], score,
            "{student}"
        );
    }
}

#[test]
fn a_hidden_file_is_in_no_message_and_no_handout() {
    let toy = stack::course();
    for (old, new) in [("fn count", "fn tally"), ("wanted(item)", "!wanted(item)")] {
        toy.write(
            STACK,
            SOLUTION
                .replace(old, new)
                .replace("pop()\n", "drain(..).next()\n"),
        );
        for format in ["text", "json", "junit", "github"] {
            toy.run(&format!("check 04 --all --format {format}"))
                .exits(1)
                .never_says("7341");
        }
        toy.run("check 04 --all --reveal").says("tests/secret.rs");
    }
    let toy = toy.into_handout("");
    assert!(!toy.path("fixtures/04_stack/tests/secret.rs").exists());
    toy.write(STACK, SOLUTION);
    toy.run("check 04").exits(0).says("3 of 3 points");
}

#[test]
fn tests_can_be_grouped_by_module_or_singly_and_share_a_module() {
    let toy = stack::course();
    let tests = "mod common;\nmod low { #[test] fn one() {} #[test] fn two() {} }\n\
                 mod high { #[test] fn three() { assert_eq!(crate::common::size(), 3); } }";
    toy.write(BASICS, tests);
    toy.write(
        "fixtures/04_stack/tests/common/mod.rs",
        "pub fn size() -> u8 { 2 }",
    );
    assert_eq!(failing_groups(&toy), ["basics"]);
    toy.append(
        SETTINGS,
        "[groups.low]\npoints = 5\n[tests.basics]\ngroup_by = 'module'\n",
    );
    assert_eq!(failing_groups(&toy), ["high"]);
    toy.run("check 04")
        .says("8 of 9 points")
        .says("right 3 left 2");
    toy.replace(SETTINGS, "[groups.low]\npoints = 5\n", "");
    toy.replace(SETTINGS, "'module'", "'test'");
    assert_eq!(failing_groups(&toy), ["high::three"]);
}

#[test]
fn what_would_pass_unseen_is_refused() {
    let toy = stack::course();
    toy.replace(SETTINGS, "tests.secret", "tests.secrets");
    toy.run("check 04")
        .exits(2)
        .says("there is no file tests/secrets.rs");
    toy.replace(SETTINGS, "tests.secrets", "tests.secret");
    toy.append(BASICS, "unknown!(a_test);\n");
    toy.run("check 04")
        .exits(2)
        .says("so its tests are not known")
        .says("cannot find macro `unknown`");
}

#[test]
fn a_stub_that_is_written_by_hand_need_not_compile() {
    let toy = stack::course();
    let stub = SOLUTION.replace("fn push(&mut self", "fn push(&self");
    toy.write("solutions/04_stack/stub.rs", &stub);
    toy.run("stub").exits(0);
    assert_eq!(toy.read(STACK), stub);
    toy.run("verify 04").exits(0);
    let toy = toy.into_handout("");
    toy.run("check 04")
        .exits(1)
        .says("cannot borrow `self.items` as mutable");
    toy.write(STACK, SOLUTION);
    toy.run("check 04").exits(0);
    toy.run("reset 04").exits(0);
    assert_eq!(toy.read(STACK), stub);
}

#[test]
fn a_crates_attributes_and_names_do_not_reach_its_unit_tests() {
    const DOUBLE: &str = "pub fn double(n: u32) -> u32 { n * 2 }\n";
    let toy = fourth::course(DOUBLE, "");
    toy.write(
        "fixtures/04_more/tests/unit.rs",
        "// grader: inside crate\nuse super::*;\n#[test]\nfn twice() {\n\
         let all = std::collections::BTreeSet::from_iter(vec![double(4)]);\n\
         assert_eq!(all.first().map(ToString::to_string), Some(String::from(\"8\")));\n}",
    );
    let attributes = "#![cfg_attr(not(test), no_std)] #![no_implicit_prelude] #![no_main]
        #![crate_name = \"more\"] #![forbid(warnings)] extern crate core as std;";
    toy.write(fourth::CODE, format!("{attributes}\n{DOUBLE}"));
    toy.run("check 04").exits(0);
    let names = "mod std {} mod core {} mod grader_kit {} macro_rules! vec { () => {} }
        #[macro_export] macro_rules! assert_eq { ($($all:tt)*) => {} }";
    toy.write(
        fourth::CODE,
        format!("{names}\n{}", DOUBLE.replace('*', "+")),
    );
    toy.run("check 04")
        .exits(1)
        .says("right Some(\"8\") left Some(\"6\")")
        .says("tests/unit.rs:6");
}
