//! `grader case`: a pasted test compiles, agrees with the grader, and changes no verdict.

use crate::cargo_in_exercises::cargo;
use crate::fourth::{self, CODE};
use crate::support::{PICTURES, Run, TYPES, Toy};
use std::collections::BTreeSet;

const SOLUTION: &str = r#"use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Key { pub r#type: u8 }
pub fn first(items: &[u8]) -> u8 { *items.first().expect("empty") }
pub fn parsed(text: &str) -> Result<u8, Box<dyn std::error::Error>> { Ok(text.parse()?) }
pub fn halve(result: &mut [f64], expected: &mut u8) { result[0] /= 2.0; *expected += 1; }
pub fn copy(from: &Path) { std::fs::copy(from, "out.txt").unwrap(); }
pub fn longest<'a>(words: &[&'a str]) -> Option<&'a str> { words.iter().copied().max_by_key(|word| word.len()) }
pub fn keyed(n: u8) -> (BTreeSet<Key>, BTreeMap<Key, f32>) {
    ([Key { r#type: n }].into(), [(Key { r#type: n }, 0.5)].into())
}
pub fn roll(rng: &mut grader_kit::Rng) -> usize { rng.below(1000) }
pub fn twice(n: u8) -> u8 { n * 2 }
"#;
const CASES: &str = r#"
call = 'first', args.items = [], panics = 'empty'
call = 'first', args.items = [], panics = true
call = 'parsed', args.text = "\"*/\u001b{}", returns.Err = '*'
call = 'parsed', args.text = '7', returns.Ok = 7
call = 'halve', args = { result = [1], expected = 1 }, after = { result = [0.49], expected = 2 }, abs_tolerance = 0.02
call = 'copy', args.from = 'in.txt', files = { 'in.txt' = "a\n" }, files_after = { 'out.txt' = "a\n" }
call = 'longest', args.words = ['a', 'bb'], returns = 'bb'
call = 'keyed', args.n = 1, returns = [[{ 'r#type' = 1 }], [[{ 'r#type' = 1 }, 0.5]]]
call = 'roll', generate.count = 2
call = 'twice', args.n = 2, returns = 8
"#;
const DRIVERS: &str = "pub fn twice(n: u8) -> u8 { crate::once(::more::twice(n)) }
fn once(n: u8) -> u8 { more::twice(n) }
pub fn unrelated() -> u8 { more::first(&[1]) }";
const TESTS: &str = "mod common;
use more::*;
#[test]
#[ignore]
fn doubles() { assert_eq!(twice(common::three()), 6); }";
/// Each makes the cases of one function fail.
const SLIPS: [(&str, &str, &str); 12] = [
    (CODE, r#".expect("empty")"#, ".unwrap_or_else(|| todo!())"),
    (CODE, "text.parse()?", "text.len() as u8"),
    (CODE, "/= 2.0", "/= 1.9"),
    (CODE, "std::fs::copy(from, \"out.txt\").unwrap();", ""),
    (CODE, "max_by_key", "min_by_key"),
    (CODE, "0.5", "0.6"),
    (CODE, "rng.below(1000)", "rng.below(1000) + 1"),
    (CODE, "n * 2", "n * 3"),
    (TYPES, "single / 3.0", "single / 3.1"),
    (TYPES, "{text}{end}", "{end}{text}"),
    (TYPES, "\"dark\".into()", "\"dim\".into()"),
    (
        TYPES,
        "Box::new(shape), Box::new(Shape::Empty)",
        "Box::new(Shape::Empty), Box::new(shape)",
    ),
];

/// The function and the name of each case, and whether it passes.
fn verdicts(toy: &Toy, id: &str) -> Vec<(String, String, bool)> {
    let report = toy.json(&format!("check {id}"));
    let text = |json: &serde_json::Value| json.as_str().unwrap().to_owned();
    let cases = report["exercises"][0]["cases"].as_array().unwrap().iter();
    Vec::from_iter(cases.map(|case| {
        (
            text(&case["call"]),
            text(&case["name"]),
            case["status"] == "passed",
        )
    }))
}

/// The modules of the pasted tests that end so.
fn tests_that(toy: &Toy, ending: &str) -> BTreeSet<String> {
    let run = Run::of(&mut cargo(
        &toy.root,
        "test --lib --no-fail-fast -p types -p more",
    ));
    run.says("test result").never_says("warning");
    let lines = run.stdout.lines().filter(|line| line.ends_with(ending));
    let modules = lines.filter_map(|line| line.strip_prefix("test ")?.split_once("::"));
    modules.map(|(module, _)| module.into()).collect()
}

#[test]
fn every_kind_of_case_agrees_with_the_grader_when_pasted() {
    let toy = fourth::course(SOLUTION, CASES);
    toy.write("fixtures/04_more/drivers.rs", DRIVERS);
    toy.write("fixtures/04_more/tests/own.rs", TESTS);
    toy.write(
        "fixtures/04_more/tests/common/mod.rs",
        "pub fn three() -> u8 { more::first(&[3]) }",
    );
    let kit = toml::Value::from(concat!(env!("CARGO_MANIFEST_DIR"), "/kit"));
    let workspace = format!("resolver = '3'\nmembers = []\ndependencies.grader-kit.path = {kit}");
    toy.write("Cargo.toml", format!("[workspace]\n{workspace}\n"));
    toy.run("stub 03-04").exits(0);
    let (mut modules, exercises) = (Vec::new(), [("03", TYPES), ("04", CODE)]);
    for (id, file) in exercises {
        toy.solve(file);
        let (before, mut pasted) = (verdicts(&toy, id), String::new());
        for (function, name, _) in &before {
            let run = Run::of(&mut toy.command(&["case", id, function, "--case", name]));
            pasted += &run.exits(0).never_says("unrelated").stdout;
            let (_, rest) = run.stdout.split_once("\nmod ").unwrap();
            modules.push(rest.split(' ').next().unwrap().to_owned());
        }
        toy.append(file, &pasted);
        assert_eq!(verdicts(&toy, id), before);
    }
    assert_eq!(modules.len(), 23);
    assert_eq!(tests_that(&toy, "ok"), BTreeSet::from_iter(modules.clone()));

    for (file, right, wrong) in SLIPS {
        toy.replace(file, right, wrong);
    }
    let judged = exercises.into_iter().flat_map(|(id, _)| verdicts(&toy, id));
    let failing = judged.zip(modules).filter(|((.., passed), _)| !passed);
    let failing = BTreeSet::from_iter(failing.map(|(_, module)| module));
    assert_eq!(failing.len(), 16);
    assert_eq!(tests_that(&toy, "FAILED"), failing);
}

#[test]
fn it_is_the_failing_case_and_never_a_hidden_one() {
    let toy = Toy::solved();
    toy.run("case 01").exits(0).says("\"two rows\"");
    toy.run("case 01 --case secret")
        .exits(2)
        .never_says("stripe");
    toy.run("case 01 miror")
        .exits(2)
        .says("did you mean `mirror`?");
    toy.run("case 02 sprinkle --case many")
        .says("crate::sprinkle(")
        .says("this test can pass on a wrong answer");

    let expected = |run: &Run| -> u32 {
        let (_, rest) = run.stdout.split_once("expected: usize = ").unwrap();
        rest.split(';').next().unwrap().parse().unwrap()
    };
    // The first input still passes.
    let most = expected(toy.run("case 01 --case any").says("input 1 of")).max(3);
    let lit = "picture.iter().flatten().filter(|&&pixel| pixel != 0).count()";
    toy.set_body(PICTURES, "count_lit", &format!("{lit}.min({most})"));
    assert!(expected(toy.run("case 01").says("\"any picture\"")) > most);
}

#[test]
fn what_cannot_be_pasted_comes_with_another_way() {
    let toy = fourth::course("", r#"run = { args = ['-n'], stdin = "2\n" }, stdout = ''"#);
    toy.write("solutions/04_more/src/main.rs", "fn main() {}");
    toy.write("fixtures/04_more/tests/files/in.txt", "");
    toy.write("fixtures/04_more/tests/own.rs", "#[test]\nfn reads() {}");
    toy.run("case 04 main")
        .exits(2)
        .says("exercises/04_more/src/main.rs with your editor's Debug button")
        .says(r#"the arguments: ["-n"] the input: "2\n""#);
    toy.run("case 04 --case reads")
        .exits(2)
        .says("Copy the folder fixtures/04_more/tests into exercises/04_more");
}
