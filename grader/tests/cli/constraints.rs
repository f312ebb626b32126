//! `forbid` in exercise.toml.

use crate::fourth::{self, CODE, SETTINGS, SOLUTION, failing};
use crate::stack::{self, STACK, failing_groups};

const RIGHT: &str = "pub fn total(all: &[u8]) -> u8 {
    all.iter().sum()
}
pub fn size(all: &[u8]) -> usize {
    all.len()
}
";
const LOOPING: &str = "pub fn total(all: &[u8]) -> u8 {
    add(all)
}
pub fn size(all: &[u8]) -> usize {
    for _ in all {}
    all.len()
}
fn add(all: &[u8]) -> u8 {
    let mut sum = 0;
    for one in all { sum += one; }
    sum
}
";
const CASES: &str = r#"
call = "total", args = { all = [1, 2] }, returns = 3, hint = "Add them."
call = "total", args = { all = [] }, returns = 0
call = "size", args = { all = [] }, returns = 0
call = "size", args = { all = [1] }, returns = 1
"#;

#[test]
fn a_breach_fails_its_function_at_the_line() {
    let toy = fourth::course(RIGHT, CASES);
    toy.write(
        SETTINGS,
        "[functions.total]\nforbid = ['loop', 'sort']\nhints = ['Sum.']",
    );
    toy.run("stub 04").exits(0);
    toy.write(&format!("../class/ada/{CODE}"), LOOPING);
    toy.write(&format!("../class/bob/{CODE}"), RIGHT);
    toy.run("grade ../class --out ../marks --only 04").exits(0);
    let grades = toy.read("../marks/grades.csv");
    assert!(
        grades.contains("ada,1,1,2") && grades.contains("bob,2,2,2"),
        "{grades}"
    );
    assert!(toy.read("../marks/students/ada.html").contains("loop, in"));

    let toy = toy.into_handout("--only 04");
    let told = "and any helper that it calls, without a loop";
    toy.run("lesson 04").says(told);
    toy.run("check 04").says("Not started").says(told);
    toy.write(CODE, LOOPING);
    assert_eq!(failing(&toy), [1, 2]);
    toy.run("check 04")
        .exits(1)
        .says("total breaks a constraint exercises/04_more/src/lib.rs:10")
        .says("`total` uses a `for` loop, in `add`.")
        .says(told)
        .never_says("Add them")
        .never_says("more case");
    toy.run("try 04 total all=[4]").exits(0);
}

#[test]
fn a_method_fails_the_drivers_and_tests_that_call_it() {
    let toy = stack::course();
    toy.append(
        stack::SETTINGS,
        "\n[functions.'Stack::top']\nforbid = ['loop']\n",
    );
    toy.replace(
        STACK,
        "self.items.push(item);",
        "for it in [item] { self.items.push(it); }",
    );
    assert_eq!(failing_groups(&toy), [""; 0]);
    toy.replace(
        STACK,
        "self.items.last()",
        "while false {} self.items.last()",
    );
    assert_eq!(failing_groups(&toy), ["basics"]);
    toy.replace(stack::SETTINGS, "'Stack::top'", "top");
    toy.run("check 04").says("`top` uses a `while` loop");
}

#[test]
fn a_constraint_that_is_misspelt_or_that_the_solution_breaks_is_the_courses_error() {
    let toy = fourth::course(RIGHT, CASES);
    toy.write(
        SETTINGS,
        "[functions.totl]\nforbid = ['loops', 'a b', 'sort']\n[functions.size]\nforbid = 'loop'",
    );
    toy.run("check 04")
        .exits(2)
        .says("did you mean `loop`?")
        .says("`a b` cannot be forbidden")
        .says("exercise.toml:4");
    toy.write(SETTINGS, "[functions.totl]\nforbid = ['loop']");
    toy.run("check 04").exits(2).says("did you mean `total`?");
    toy.write(SETTINGS, "[functions.total]\nforbid = ['loop']");
    toy.write(SOLUTION, LOOPING);
    toy.run("stub 04").exits(0);
    toy.run("verify 04")
        .exits(1)
        .says("the solution breaks a constraint")
        .says("solutions/04_more/src/lib.rs:10")
        .never_says("bless");
}
