//! What passes, what fails, and how programs are told.

use crate::support::{PICTURES, SYMMETRY, TYPES, Toy, statuses};
use serde_json::{Value as Json, json};
use snapbox::file;

#[test]
fn solutions_copied_over_the_stubs_pass() {
    let toy = Toy::solved();
    toy.run("check 01-03")
        .exits(0)
        .says("3 of 3 exercises pass");
    toy.run("check").exits(0).says("3 of 3 exercises pass");
}

#[test]
fn a_stub_says_what_to_write() {
    let toy = Toy::new();
    toy.run("check")
        .exits(1)
        .shows(file!["snapshots/not_started.txt"]);
    let report = toy.json("check 01");
    assert_eq!(report["exercises"][0]["status"], "not_started");
    assert_eq!(statuses(&report, "crop"), ["not_started"]);
    toy.run("check 01 --solution").exits(0);
}

#[test]
fn json_is_one_document_with_the_promised_fields() {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "crop", r#"println!("noise"); picture.clone()"#);
    let run = toy.run("check 01 --format json");
    let report = run.exits(1).json();
    let has = |found: &Json, wanted: Json| {
        for (key, value) in wanted.as_object().unwrap() {
            assert_eq!(&found[key], value, "{key}");
        }
    };
    has(&report, json!({"format": 1, "score": 3, "max_score": 4}));
    let exercise = &report["exercises"][0];
    has(
        exercise,
        json!({"id": "01", "name": "pictures", "status": "failed", "score": 3, "max_score": 4}),
    );
    has(
        &exercise["cases"][0],
        json!({"name": "two rows", "call": "mirror", "status": "passed", "hints": []}),
    );
    has(
        &exercise["cases"][2],
        json!({"call": "crop", "status": "wrong", "hints": ["The height counts rows."], "printed": "noise\n"}),
    );
}

#[test]
fn filters_choose_cases_and_choosing_none_is_an_error() {
    let toy = Toy::new();
    toy.solve(PICTURES);
    toy.set_body(PICTURES, "crop", "todo!()");
    toy.run("check 01 --function mirror").exits(0);
    toy.run("check 01 --case corner").exits(1);
    toy.run("check 01 --case unheard-of").exits(2);
    toy.run("check 01 --case secret").never_says("stripe");
}

#[test]
fn a_near_miss_in_any_type_is_wrong() {
    let toy = Toy::solved();
    let near_misses = [
        ("thirds", "(single / 3.0, double / 2.99)"),
        ("extremes", "(big - 1, small, flag)"),
        ("ended", r#"format!("{text}{end} ")"#),
        ("inside", "folder.with_file_name(name)"),
        (
            "joined",
            "second.into_iter().chain(first.to_vec()).collect()",
        ),
        (
            "by_key",
            "pairs.into_iter().map(|(key, n)| (key, n.abs())).collect()",
        ),
        ("unordered", "items.into_iter().skip(1).collect()"),
        ("required", "Ok(shade.map_or(0, |shade| *shade))"),
        (
            "paired",
            "Shape::Both(Box::new(Shape::Empty), Box::new(shape))",
        ),
    ];
    for (function, body) in near_misses {
        toy.set_body(TYPES, function, body);
    }
    assert_eq!(toy.json("check 03")["score"], 0);
    toy.run("check 03 --all")
        .exits(1)
        .shows(file!["snapshots/every_type.txt"]);
}

#[test]
fn a_known_mistake_can_be_checked_in_place_of_the_students_code() {
    let toy = Toy::solved();
    toy.run("check 01 --mistake counts-dark")
        .exits(1)
        .says("✓ mirror ✓ crop ✗ count_lit");
    toy.run("check 01 --mistake count-dark")
        .exits(2)
        .says("did you mean `counts-dark`?");
}

#[test]
fn one_mistake_costs_once() {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "mirror", "picture.clone()");
    toy.run("check 01").exits(1);
    toy.run("check 02")
        .exits(0)
        .shows(file!["snapshots/costs_once.txt"]);
    toy.set_body(SYMMETRY, "is_symmetric", "mirror(picture) != *picture");
    toy.run("check 02").exits(1);
}

#[test]
fn hidden_cases_leak_nothing() {
    let toy = Toy::solved();
    let tellers = [
        r#"println!("{picture:?}"); picture.clone()"#,
        r#"panic!("{picture:?}")"#,
        "std::process::exit(picture[0][0].into())",
        r#"static SEEN: std::sync::Mutex<Vec<Grid>> = std::sync::Mutex::new(Vec::new());
        let mut seen = SEEN.lock().unwrap();
        seen.push(picture.clone());
        println!("{seen:?} {:?}", std::fs::read_to_string("seen"));
        let _ = std::fs::write("seen", format!("{seen:?}"));
        seen.concat()"#,
    ];
    for body in tellers {
        toy.set_body(PICTURES, "mirror", body);
        for args in ["check 01 --all", "check 01 --format json"] {
            toy.run(args)
                .exits(1)
                .never_says("171")
                .never_says("secret");
        }
        toy.run("check 01 --all --reveal")
            .says("171")
            .says("secret");
    }
}

#[test]
fn answers_learnt_by_heart_fail_the_hidden_cases() {
    let toy = Toy::solved();
    toy.replace(
        PICTURES,
        "    let reversed",
        "    if picture.len() == 1 { return vec![]; }\n    let reversed",
    );
    toy.run("check 01")
        .exits(1)
        .says("3 of 4 points")
        .says("Every visible case passes, but a hidden one does not.");
}

#[test]
fn a_path_outside_the_course_is_not_taken_for_its_own_exercise() {
    let toy = Toy::solved();
    toy.write("../other/exercises/01_pictures/src/lib.rs", "");
    let run = toy.run("check ../other/exercises/01_pictures");
    run.exits(2).says("is outside the course");
    toy.run("check exercises/01_pictures").exits(0);
}
