//! After an edit, callers that are built incrementally must see all that a new build of them would.

use crate::stack::{self, BASICS, DRIVERS, SETTINGS, STACK};
use crate::support::{PICTURES, TYPES, Toy, statuses};
use std::fs;

const CODE: &str = "pub const LIMIT: u8 = 1;
pub fn value() -> u8 { 1 }
pub fn list() -> Vec<u64> { let mut all = Vec::new(); all.push(1); all }
";
const TESTS: &str = "#[test] fn value() { assert_eq!(stack::value(), 1); }
#[test] fn limit() { assert_eq!(stack::LIMIT, 1); }
#[test] fn list() { let mut one = Vec::new(); one.push(1u64); assert_eq!(stack::list(), one); }
";

fn course() -> Toy {
    let toy = stack::course().with_own_cache();
    for file in [
        DRIVERS,
        "fixtures/04_stack/cases.toml",
        "fixtures/04_stack/tests/secret.rs",
    ] {
        fs::remove_file(toy.path(file)).unwrap();
    }
    toy.write(SETTINGS, "title = 'Stack'\n");
    toy.write("solutions/04_stack/src/lib.rs", CODE);
    toy.write(BASICS, TESTS);
    toy
}

#[test]
fn every_edit_reaches_the_tests() {
    let toy = course();
    let of = |code: &str| {
        toy.write(STACK, code);
        statuses(&toy.json("check 04"), "tests/basics.rs").join(" ")
    };
    for head in ["pub fn", "#[inline] pub fn", "pub const fn"] {
        let right = CODE.replace("pub fn value", &format!("{head} value"));
        assert_eq!(of(&right), "passed passed passed");
        assert_eq!(
            of(&right.replace("{ 1 }", "{ 2 }")),
            "wrong passed passed",
            "{head}"
        );
    }
    assert_eq!(of(&CODE.replace("= 1;", "= 2;")), "passed wrong passed");
    assert_eq!(
        of(&CODE.replace("{ 1 }", "{ 0 + 1 }")),
        "passed passed passed"
    );
    // The tests' objects took `push` from the library, which no longer has it.
    let without_push = CODE.replace("let mut all = Vec::new(); all.push(1); all", "vec![1]");
    assert_eq!(of(&without_push), "passed passed passed");
    toy.write(
        BASICS,
        TESTS
            .replace("LIMIT, 1", "LIMIT + 1, 2")
            .replace("value(), 1", "value() % 2, 1"),
    );
    assert_eq!(
        of(&without_push.replace("{ 1 }", "{ 3 }")),
        "passed passed passed"
    );
}

#[test]
fn an_earlier_exercises_macro_in_a_body_reaches_the_tests() {
    let toy = course();
    toy.append(SETTINGS, "uses = ['pictures']\n");
    toy.solve(PICTURES);
    let of_type = "#[macro_export] macro_rules! limit {
        ($n:expr) => { impl S { pub const LIMIT: u8 = $n; } } }\n";
    toy.append(PICTURES, of_type);
    toy.replace(BASICS, "stack::LIMIT", "stack::S::LIMIT");
    for (limit, due) in [(1, "passed passed passed"), (2, "passed wrong passed")] {
        let body = format!("{{ pictures::limit!({limit}); 1 }}\npub struct S;");
        toy.write(STACK, CODE.replace("{ 1 }", &body));
        let found = statuses(&toy.json("check 04"), "tests/basics.rs").join(" ");
        assert_eq!(found, due);
    }
}

#[test]
fn every_edit_reaches_a_harness_of_its_own() {
    let toy = Toy::solved().with_own_cache();
    toy.run("check 03").exits(0);
    toy.replace(TYPES, "{text}{end}", "{end}{text}");
    toy.run("check 03").exits(1);
    toy.replace(TYPES, "{end}{text}", "{text}{end}");
    // The old harness would take one field for the other.
    let (row, col) = ("pub row: usize,", "pub col: usize,");
    toy.replace(TYPES, &format!("{row}\n    {col}"), &format!("{col} {row}"));
    toy.run("check 03").exits(0);
    toy.replace(TYPES, "pub row", "row");
    toy.run("check 03").exits(1);
}
