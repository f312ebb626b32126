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
        "[functions.totl]\nforbid = ['loops', 'sort']\n[functions.size]\nforbid = 'loop'",
    );
    toy.run("check 04")
        .exits(2)
        .says("did you mean `loop`?")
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

/// Each answer in the file is a module of one crate, and says whether it keeps its constraint.
#[test]
fn right_answers_pass_and_breaches_are_at_their_lines() {
    let all = format!("\n{}", include_str!("constrained_answers.txt"));
    let [mut solution, mut code, mut cases, mut settings] = [const { String::new() }; 4];
    let mut wanted = Vec::new();
    for (number, answer) in all.split("\n== ").skip(1).enumerate() {
        let (title, text) = answer.split_once('\n').unwrap();
        let word = title.split([' ', ':']).nth(1).unwrap();
        let breach = text.lines().position(|line| line.ends_with("// here"));
        wanted.push((
            title,
            breach.map(|line| (code.lines().count() + line + 2) as u64),
        ));
        code += &format!("pub mod m{number} {{\n{text}\n}}\n");
        solution += &format!("pub mod m{number} {{ pub fn sum(items: &[u32]) -> u32 {{ 6 }} }}\n");
        cases += &format!("call = 'm{number}::sum', args = {{ items = [1, 2, 3] }}, returns = 6\n");
        settings += &format!("[functions.'m{number}::sum']\nforbid = ['{word}']\n");
    }
    let toy = fourth::course(&solution, &cases);
    toy.write(SETTINGS, settings);
    toy.write(CODE, code);
    let report = toy.json("check 04");
    let cases = report["exercises"][0]["cases"].as_array().unwrap();
    assert_eq!(cases.len(), wanted.len());
    for (case, (title, line)) in cases.iter().zip(wanted) {
        assert_eq!(
            case["status"] == "passed",
            title.starts_with("keeps"),
            "{title}: {case:#}"
        );
        assert_eq!(case["location"]["line"].as_u64(), line, "{title}: {case:#}");
    }
}

#[test]
fn a_program_reaches_into_its_library_where_only_the_stubs_helpers_are_free() {
    let given = "// grader: provided\npub fn given() -> u8 { loop { return 1; } }\n";
    let toy = fourth::course(given, "run = {}, stdout = '1'");
    let main = "fn main() { print!(\"{}\", more::given()); }";
    toy.write("solutions/04_more/src/main.rs", main);
    toy.write(SETTINGS, "[functions.main]\nforbid = ['loop', 'max']");
    toy.write(
        "exercises/04_more/src/main.rs",
        format!("#!/usr/bin/env run\n{main}"),
    );
    toy.write(CODE, given);
    toy.run("check 04").exits(0);
    toy.replace(CODE, "loop { return 1; }", "1.max(0)");
    toy.run("check 04")
        .says("`main` uses `max`, in `given`.")
        .says("src/lib.rs:2");
}
