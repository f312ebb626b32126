//! Cases that expect a panic, any error, or a float within an absolute tolerance.

use crate::fourth::{self, CASES, CODE, failing};
use crate::support::Toy;
use serde_json::json;

const SOLUTION: &str = r#"use std::io::{self};
pub enum Error { Own }
pub struct Private(u8);

pub fn share(of: u8) -> u8 {
    assert!(of > 0, "nobody to share with");
    12 / of
}
pub fn number(text: &str) -> Result<u8, Box<dyn std::error::Error>> {
    Ok(text.parse()?)
}
pub fn even(of: u8) -> Result<u8, String> {
    if of % 2 == 0 { Ok(of) } else { Err("*".into()) }
}
pub fn others(ok: bool) -> (io::Result<u8>, Result<u8, io::Error>, Result<u8, Private>) {
    if ok { return (Ok(1), Ok(2), Ok(3)); }
    (Err(io::Error::other("a")), Err(io::Error::other("b")), Err(Private(0)))
}
pub fn large(x: f64) -> f64 {
    x * 1000.0
}
"#;

const ALL: &str = r#"
call = "share", args = { of = 0 }, panics = true
call = "share", args = { of = 0 }, panics = "nobody"
call = "share", generate = { from = "small", count = 12 }, panics = "nobody"
call = "number", args = { text = "7" }, returns = { Ok = 7 }
call = "number", args = { text = "x" }, returns = { Err = "*" }
call = "even", args = { of = 1 }, returns = { Err = "*" }
call = "even", args = { of = 1 }, returns = { Err = { exactly = "*" } }
call = "even", generate = { from = "small", count = 12 }, returns = { Err = "*" }
call = "others", args = { ok = true }, returns = [{ Ok = 1 }, { Ok = 2 }, { Ok = 3 }]
call = "others", generate = { from = "coin", count = 9 }
call = "large", args = { x = 1 }, returns = 1000, abs_tolerance = 0.01
call = "large", args = { x = 2 }, returns = 2000, tolerance = 0.01
"#;

fn course(cases: &str) -> Toy {
    let toy = fourth::course(SOLUTION, cases);
    let generators = "pub fn small(seed: u64) -> u8 { (seed % 3) as u8 }\n\
                      pub fn coin(seed: u64) -> bool { seed % 2 == 0 }\n";
    toy.append("solutions/generators/src/lib.rs", generators);
    toy
}

#[test]
fn they_are_judged_alike_in_a_handout_and_at_grading() {
    let toy = course(ALL);
    toy.run("stub 04").exits(0);
    toy.run("verify 04").exits(0);
    let loose = SOLUTION
        .replace("nobody to", "no one to")
        .replace("\"*\"", "\"odd\"")
        .replace("other(\"a\")", "other(\"c\")")
        .replace("x * 1000.0", "x * 1000.0 + 1.0");
    toy.write(&format!("../class/ada/{CODE}"), &loose);
    toy.run("grade ../class --out ../marks --only 04").exits(0);
    assert!(toy.read("../marks/grades.csv").contains("ada,2,2,5"));
    assert!(
        toy.read("../marks/students/ada.html")
            .contains("This call must panic, with")
    );

    let toy = toy.into_handout("--only 04");
    assert_eq!(
        failing(&toy).len(),
        12,
        "a todo!() is not the panic that is expected"
    );
    toy.write(CODE, &loose);
    assert_eq!(failing(&toy), [2, 3, 7, 11]);
    toy.run("try 04 number text=x")
        .says("Err(ParseIntError { kind: InvalidDigit })");

    let never_fails = SOLUTION
        .replace("assert!(of > 0,", "if of == 0 { return 0; } assert!(true,")
        .replace("text.parse()?", "text.parse().unwrap_or(0)")
        .replace("of % 2 == 0", "true")
        .replace("if ok", "if true");
    toy.write(CODE, never_fails);
    assert_eq!(failing(&toy), [1, 2, 3, 5, 6, 7, 8, 10]);
    toy.run("check 04 --all")
        .says("This call must panic. expected panic! yours 0")
        .says("expected Err(any error) yours Ok(0)");
    let report = toy.json("check 04");
    let expected = |name: &str| {
        let mut cases = report["exercises"][0]["cases"].as_array().unwrap().iter();
        cases.find(|case| case["name"] == name).unwrap()["failure"]["expected"].clone()
    };
    assert_eq!(
        ["1", "5", "7"].map(expected),
        [
            json!({"panics": true}),
            json!({"Err": "*"}),
            json!({"Err": {"exactly": "*"}})
        ]
    );
}

#[test]
fn add_and_bless_write_them() {
    let toy = course(
        r#"call = "number", args = { text = "x" }
        call = "even", args = { of = 1 }
        call = "even", args = { of = 3 }, returns = { Err = "*" }
        call = "share", args = { of = 0 }, panics = "someone"
        call = "share", args = { of = 4 }, panics = true"#,
    );
    toy.run("bless 04")
        .exits(1)
        .says("- panics = true + returns = 3");
    toy.run("bless 04 --overwrite").exits(0);
    let blessed: toml::Table = toy.read(CASES).parse().unwrap();
    let expectations = blessed["case"].as_array().unwrap().iter().map(|case| {
        let keys = case.as_table().unwrap().iter().skip(3);
        String::from_iter(keys.map(|(key, value)| format!("{key} = {value}")))
    });
    assert_eq!(
        Vec::from_iter(expectations),
        [
            r#"returns = { Err = "*" }"#,
            r#"returns = { Err = { exactly = "*" } }"#,
            r#"returns = { Err = "*" }"#,
            r#"panics = "nobody to share with""#,
            "returns = 3",
        ]
    );
    toy.run("add 04 share of=0").exits(2).says("--panics");
    toy.run("add 04 share of=1 --panics")
        .exits(2)
        .says("the solution gives 12");
    toy.run("add 04 share of=0 --panics=nobody").exits(0);
    toy.run("add 04 even of=5 --any-error").exits(0);
    toy.run("add 04 large x=1 --abs-tolerance 0.5").exits(0);
    let added = toy.read("fixtures/04_more/added.toml");
    for line in [
        "panics = \"nobody\"",
        "returns = { Err = \"*\" }",
        "abs_tolerance = 0.5",
    ] {
        assert!(added.contains(line), "{added}");
    }
}

#[test]
fn what_cannot_be_meant_is_refused() {
    let toy = course(
        r#"call = "share", args = { of = 0 }, panics = true, returns = 1
        call = "share", args = { of = 0 }, panics = 1
        call = "number", args = { text = "x" }, returns = { Err = "bad" }
        call = "large", args = { x = 1 }, returns = 1, tolerance = 1, abs_tolerance = 1
        call = "large", args = { x = 1 }, returns = 1, abs_tolerance = -1
        call = "even", generate = { from = "small" }, returns = { Ok = 2 }"#,
    );
    toy.run("check 04")
        .exits(2)
        .says("remove `panics` or `returns`")
        .says("`panics` is `true`, or a part of the message")
        .says("cannot spell an error of type `Box<dyn std::error::Error>`")
        .says("stands in place of `tolerance`")
        .says("a tolerance is a number from 0 up")
        .says("takes its expected values from the solution");
    fourth::write_cases(&toy, r#"call = "share", args = { of = 0 }, panics = true"#);
    toy.run("verify 04")
        .says("always answering `panic!` earns the points of `share`");
}
