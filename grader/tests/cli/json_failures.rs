//! A failing case's `failure` in the JSON, and verdicts that come from the cache.

use crate::class_support::{beside, hand_in, sandbox_option};
use crate::support::{PICTURES, SYMMETRY, TYPES, Toy};
use serde_json::{Value as Json, json};

#[track_caller]
fn case<'j>(exercise: &'j Json, name: &str) -> &'j Json {
    let mut cases = exercise["cases"].as_array().unwrap().iter();
    cases.find(|case| case["name"] == name).expect(name)
}

#[track_caller]
fn failure(toy: &Toy, id: &str, name: &str) -> Json {
    case(&toy.json(&format!("check {id}"))["exercises"][0], name)["failure"].clone()
}

/// Every function of 03 gives a wrong answer, of every kind of value.
fn with_wrong_types() -> Toy {
    let toy = Toy::solved();
    for (function, body) in [
        ("thirds", "(single * -0.0, double.abs())"),
        ("extremes", "(big - 1, small + 1, !flag)"),
        ("ended", "format!(\"{end}{text}\\u{1b}\")"),
        ("inside", "folder.join(name).join(\"x\")"),
        (
            "joined",
            "second.into_iter().chain(first.to_vec()).collect()",
        ),
        ("by_key", "pairs.into_iter().take(0).collect()"),
        ("unordered", "items.into_iter().skip(1).collect()"),
        ("required", "shade.map_or(Ok(0), |_| Err(\"lit\".into()))"),
        ("paired", "shape"),
    ] {
        toy.set_body(TYPES, function, body);
    }
    toy
}

#[test]
fn it_has_the_input_both_answers_and_findings_with_their_cells() {
    let toy = Toy::solved();
    toy.set_body(SYMMETRY, "is_symmetric", "mirror(picture)[0] == picture[0]");
    let sentence = "The picture is lopsided: the pixel at (1, 0) is not the one at (1, 2).";
    let finding =
        json!({"text": sentence, "cells": [[1, 0], [1, 2]], "subject": {"argument": "picture"}});
    let wanted = json!({
        "input": {"picture": [[1, 0, 1], [2, 2, 0]]},
        "expected": false,
        "actual": true,
        "findings": [finding],
    });
    assert_eq!(failure(&toy, "02", "a chipped cup"), wanted);
    assert_eq!(failure(&toy, "02", "a cup"), Json::Null);
}

#[test]
fn a_key_is_absent_where_it_does_not_apply() {
    let toy = Toy::solved();
    toy.set_body(SYMMETRY, "sprinkle", "picture[0][1] = rng.below(1) as u8;");
    let changed = failure(&toy, "02", "the only dark pixel");
    assert_eq!(changed["subject"], json!({"after": "picture"}));
    assert_eq!(
        (&changed["seed"], &changed["input"]),
        (&json!(42), &json!({"picture": [[1, 0], [1, 1]]}))
    );
    let by_rule = failure(&toy, "02", "one of many");
    assert!(by_rule.get("expected").is_none() && by_rule["actual"].is_array());

    toy.set_body(PICTURES, "count_lit", "picture[9].len()");
    let panicked = failure(&toy, "01", "three of four");
    assert_eq!(
        panicked,
        json!({"input": {"picture": [[200, 100], [3, 0]]}, "findings": []})
    );
    toy.set_body(PICTURES, "count_lit", "let let");
    assert_eq!(
        failure(&toy, "01", "three of four"),
        json!({"findings": []})
    );
}

#[test]
fn values_are_spelled_as_in_the_fixtures() {
    let toy = with_wrong_types();
    let fixtures: toml::Table = toy.read("fixtures/03_types/cases.toml").parse().unwrap();
    let report = toy.json("check 03");
    for written in fixtures["case"].as_array().unwrap() {
        let (name, written) = (written["name"].as_str().unwrap(), json!(written));
        let failure = &case(&report["exercises"][0], name)["failure"];
        match name {
            "not finite" => assert_eq!(failure["actual"], json!(["nan", "inf"])),
            "within the tolerance" => assert_eq!(failure["input"]["double"], 2.0),
            "two items" => assert_eq!(failure["actual"].as_array().unwrap().len(), 1),
            "a shade" => assert_eq!(failure["input"]["shade"], json!({"Some": 3})),
            _ => {
                assert_eq!(failure["input"], written["args"], "{name}");
                assert_eq!(failure["expected"], written["returns"], "{name}");
            }
        }
    }
}

#[test]
fn every_format_is_drawn_alike_from_a_cached_verdict() {
    let toy = with_wrong_types().with_own_cache();
    for format in [
        "text --all",
        "json",
        "junit",
        "github",
        "gradescope",
        "classroom50",
    ] {
        let check = || {
            let run = toy.run(&format!("check 03 --format {format}"));
            let text = run.exits(1).text();
            let lines = text.lines().filter(|line| !line.contains("\"datetime\""));
            Vec::from_iter(lines.map(String::from))
        };
        let _ = std::fs::remove_dir_all(toy.path("target/grader/derived"));
        let fresh = check();
        // Nothing is built or run again.
        let (builds, aside) = (toy.path("target/grader/builds"), toy.path("../builds"));
        std::fs::rename(&builds, &aside).unwrap();
        assert_eq!(check(), fresh, "{format}");
        assert!(!builds.exists(), "{format}");
        std::fs::rename(aside, builds).unwrap();
    }
}

#[test]
fn a_hidden_failure_is_in_the_staffs_results_alone() {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "mirror", "picture.clone()");
    assert!(!toy.run("check 01 --format json").stdout.contains("171"));
    hand_in(&toy, "copy", PICTURES, &toy.read(PICTURES));
    let option = sandbox_option(&toy);
    toy.run(&format!("grade ../class --only 01 --out ../marks {option}"))
        .exits(0);
    let read = |name| std::fs::read_to_string(beside(&toy, name)).unwrap();
    let result: Json = serde_json::from_str(&read("marks/staff/results/copy.json")).unwrap();
    let hidden = case(&result["exercises"][0]["report"], "a secret stripe");
    assert_eq!(hidden["failure"]["actual"], json!([[171, 172, 173]]));
    let feedback: Json = serde_json::from_str(&read("marks/students/copy.json")).unwrap();
    let report = &feedback["exercises"][0]["report"];
    assert_eq!(
        case(report, "two rows")["failure"]["actual"],
        json!([[1, 2], [3, 0]])
    );
    assert!(!report.to_string().contains("172,"));
}
