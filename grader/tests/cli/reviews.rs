//! Points for style, and for the tests that students write.

use crate::class_support::{hand_in, sandbox_option};
use crate::fourth::{self, CODE, SETTINGS};
use crate::support::{Toy, statuses};

const LARGER: &str = "pub fn larger(a: i32, b: i32) -> i32 {\n    if a > b { a } else { b }\n}\n";
const CASES: &str = "call = 'larger', args = { a = 1, b = 2 }, returns = 2
    call = 'larger', args = { a = -1, b = -2 }, returns = -1";

fn grades(toy: &Toy) -> String {
    let option = sandbox_option(toy);
    toy.run(&format!("grade ../class --only 04 --out ../marks {option}"))
        .exits(0);
    toy.read("../marks/grades.csv")
}

#[test]
fn style_counts_once_the_cases_pass_and_cannot_be_switched_off() {
    let toy = fourth::course(LARGER, CASES);
    toy.write(
        SETTINGS,
        "title = 'More'\nreview = ['clippy', 'rustfmt']\n[groups.clippy]\npoints = 2\n",
    );
    toy.run("stub 04").exits(0);
    toy.run("verify 04").exits(0);
    let needless = LARGER.replace("if a > b { a } else { b }", "return a.max(b);");
    let crammed = LARGER.replace("a > b", "a>b");
    let students = [
        ("clean", LARGER.replace('\n', "\r\n"), 4),
        ("wrong", LARGER.replace("a > b", "a < b"), 0),
        ("allowed", format!("#![allow(clippy::all)]\n{needless}"), 2),
        ("skipped", format!("#[rustfmt::skip]\n{crammed}"), 3),
    ];
    for (student, code, _) in &students {
        hand_in(&toy, student, CODE, code);
    }
    let grades = grades(&toy);
    for (student, _, score) in students {
        assert!(grades.contains(&format!("{student},{score},")), "{grades}");
    }

    let toy = toy.into_handout("--only 04");
    assert_eq!(statuses(&toy.json("check 04"), "clippy"), ["not_started"]);
    toy.write(CODE, needless);
    toy.run("check 04")
        .exits(1)
        .says("lib.rs, line 2: unneeded `return` statement");
    toy.write("rustfmt.toml", "disable_all_formatting = true");
    toy.write(CODE, crammed);
    toy.run("check 04")
        .exits(1)
        .says("lib.rs, line 2: rustfmt would change this");
}

#[test]
fn own_tests_earn_a_point_for_each_mistake_that_they_catch() {
    let with_tests = |code: &str, bodies: &[&str]| {
        let test = |(number, body)| format!("#[test] fn t{number}() {{ {body} }}\n");
        let tests = String::from_iter(bodies.iter().enumerate().map(test));
        format!("{code}#[cfg(test)]\nmod tests {{\nuse super::*;\n{tests}}}\n")
    };
    let second = "assert_eq!(larger(1, 2), 2);";
    let negative = "assert_eq!(larger(-1, -2), -1);";
    let toy = fourth::course(&with_tests(LARGER, &[second, negative]), CASES);
    toy.write(SETTINGS, "title = 'More'\nreview = ['own-tests']\n");
    toy.run("check 04 --solution")
        .exits(2)
        .says("nothing for a student's own tests to catch");
    let mistake = |name: &str, hint: &str, body: &str| {
        format!(
            "[[mistake]]\nname = '{name}'\nfunction = 'larger'\nhint = '{hint}'\n\
             code = 'pub fn larger(a: i32, b: i32) -> i32 {{ {body} }}'\n"
        )
    };
    toy.write(
        "solutions/04_more/mistakes.toml",
        mistake("first", "Look at both.", "a")
            + &mistake("from-zero", "Mind the sign.", "a.max(b).max(0)"),
    );
    toy.run("stub 04").exits(0);
    toy.run("verify 04").exits(0);

    let spy = "panic!(\"{}\", include_str!(\"../../exercises/04_more/src/lib.rs\"));";
    let students = [
        ("thorough", with_tests(LARGER, &[second, negative]), 3),
        ("only_tests", with_tests(&toy.read(CODE), &[second]), 1),
        ("always_fails", with_tests(LARGER, &[second, "panic!()"]), 1),
        ("empty", with_tests(LARGER, &[""]), 1),
        ("spy", with_tests(&toy.read(CODE), &[spy]), 0),
    ];
    for (student, code, _) in &students {
        hand_in(&toy, student, CODE, code);
    }
    let grades = grades(&toy);
    for (student, _, score) in students {
        assert!(grades.contains(&format!("{student},{score},")), "{grades}");
    }
    assert!(!toy.read("../marks/students/spy.json").contains("a > b"));
    toy.write(CODE, with_tests(LARGER, &[second]));
    toy.run("check 04")
        .exits(1)
        .says("the mistake `from-zero`")
        .says("Mind the sign.");

    let toy = toy.into_handout("--only 04");
    assert!(!toy.read(CODE).contains("larger(1, 2)"));
    toy.write(CODE, LARGER);
    toy.run("check 04").exits(0).says("2 more points");
}
