//! Each kind of expectation fails a case by itself, and only when it should.

use crate::support::{TYPES, Toy, statuses};

const SOLUTION: &str = "solutions/03_types/src/lib.rs";
const CASES: &str = "fixtures/03_types/cases.toml";

/// A course whose 03 has one more function, and no case for it yet.
fn with_function(code: &str) -> Toy {
    let toy = Toy::solved();
    for file in [SOLUTION, TYPES] {
        toy.append(file, code);
    }
    toy
}

#[track_caller]
fn assert_statuses(toy: &Toy, function: &str, wanted: &[&str]) {
    let report = toy.json(&format!("check 03 --function {function}"));
    assert_eq!(statuses(&report, function), wanted);
}

#[test]
fn files_must_be_there_with_their_exact_text() {
    let toy = with_function(
        "pub fn save(names: Vec<String>, text: &str) {\n\
         for name in names { std::fs::write(name, text).unwrap() }\n}\n",
    );
    let wanted = r#"files_after = { "a.txt" = "1\n", "b.txt" = "1\n" }"#;
    let cases = [
        (
            "right",
            r#"["a.txt", "b.txt"]"#,
            r#""1\n""#,
            wanted,
            "passed",
        ),
        (
            "other text",
            r#"["a.txt", "b.txt"]"#,
            r#""2\n""#,
            wanted,
            "wrong",
        ),
        (
            "no line end",
            r#"["a.txt", "b.txt"]"#,
            r#""1""#,
            wanted,
            "wrong",
        ),
        ("no first", r#"["b.txt"]"#, r#""1\n""#, wanted, "wrong"),
        ("no second", r#"["a.txt"]"#, r#""1\n""#, wanted, "wrong"),
        (
            "empty",
            r#"["a.txt"]"#,
            "''",
            "files_after = { 'a.txt' = '' }",
            "passed",
        ),
        (
            "missing is not empty",
            "[]",
            "''",
            "files_after = { 'a.txt' = '' }",
            "wrong",
        ),
    ];
    for (name, names, text, wanted, _) in cases {
        let args = format!("args = {{ names = {names}, text = {text} }}");
        toy.append(
            CASES,
            &format!("[[case]]\nname = '{name}'\ncall = 'save'\n{args}\n{wanted}\n"),
        );
    }
    let report = toy.json("check 03 --function save");
    let found = report["exercises"][0]["cases"].as_array().unwrap();
    for (name, .., status) in cases {
        let case = found.iter().find(|case| case["name"] == name).unwrap();
        assert_eq!(case["status"], status, "{name}");
    }
}

#[test]
fn a_tolerance_is_absolute_or_a_share_and_no_wider() {
    let toy = with_function("pub fn same(x: f64) -> f64 {\n x\n}\n");
    let cases = [
        ("1.0000009", "1.0", "", "passed"),
        ("1.0000011", "1.0", "", "wrong"),
        ("0.9999989", "1.0", "", "wrong"),
        ("0.09", "0.0", "tolerance = 0.1", "passed"),
        ("0.11", "0.0", "tolerance = 0.1", "wrong"),
        ("-109.0", "-100.0", "tolerance = 0.1", "passed"),
        ("-111.0", "-100.0", "tolerance = 0.1", "wrong"),
        ("1.0", "inf", "", "wrong"),
        ("1.0", "nan", "", "wrong"),
        ("nan", "1.0", "", "wrong"),
    ];
    for (number, (got, wanted, tolerance, _)) in cases.iter().enumerate() {
        let rest = format!("args = {{ x = {got} }}\nreturns = {wanted}\n{tolerance}");
        toy.append(
            CASES,
            &format!("[[case]]\nname = '{number}'\ncall = 'same'\n{rest}\n"),
        );
    }
    assert_statuses(&toy, "same", &cases.map(|case| case.3));
}

#[test]
fn a_right_result_does_not_excuse_any_wrong_argument() {
    let toy =
        with_function("pub fn both(a: &mut u8, b: &mut u8) -> u8 {\n *a += 1; *b += 1; 0\n}\n");
    for (a, b) in [(1, 1), (2, 1), (1, 2)] {
        let rest =
            format!("args = {{ a = 0, b = 0 }}\nreturns = 0\nafter = {{ a = {a}, b = {b} }}");
        toy.append(
            CASES,
            &format!("[[case]]\nname = '{a} {b}'\ncall = 'both'\n{rest}\n"),
        );
    }
    assert_statuses(&toy, "both", &["passed", "wrong", "wrong"]);
}

#[test]
fn any_rule_fails_a_case_whose_values_are_right() {
    let toy = Toy::solved();
    toy.append(
        "fixtures/rules/src/lib.rs",
        "pub fn corner_is_dark(picture_after: &Grid) -> Option<Finding> {\n\
         let sentence = \"The corner is lit.\".into();\n\
         (picture_after[0][0] != 0).then(|| Finding { sentence, cells: Vec::new() })\n}\n",
    );
    toy.append(
        "fixtures/02_symmetry/cases.toml",
        "[[case]]\nname = 'second rule'\ncall = 'sprinkle'\nargs = { picture = [[0]] }\n\
         after = { picture = [[9]] }\nrules = ['one_more_is_lit', 'corner_is_dark']\n",
    );
    let run = toy.run("check 02 --case second");
    run.exits(1).says("The corner is lit.");
}

#[test]
fn a_rule_about_an_answer_fails_none_and_a_rule_that_panics_gives_no_verdict() {
    let toy = with_function(
        "pub fn kept(picture: Option<Vec<Vec<u8>>>) -> Option<Vec<Vec<u8>>> {\n picture\n}\n",
    );
    toy.append(
        "fixtures/rules/src/lib.rs",
        "pub fn has_a_corner(result: &Grid) -> Option<Finding> { let _ = result[0][0]; None }\n",
    );
    toy.append(
        CASES,
        "[[case]]\nname = 'one pixel'\ncall = 'kept'\nargs = { picture = [[1]] }\nrules = ['has_a_corner']\n",
    );
    assert_statuses(&toy, "kept", &["passed"]);
    toy.set_body(TYPES, "kept", "None");
    assert_statuses(&toy, "kept", &["wrong"]);
    toy.set_body(TYPES, "kept", "Some(Vec::new())");
    let run = toy.run("check 03 --function kept");
    run.exits(2)
        .says("`has_a_corner` could not judge an answer");
}
