//! Files and rules decide in real calls. The judge's own tests cover each kind of expectation.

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
fn the_files_that_a_call_leaves_are_read_back() {
    let toy = with_function("pub fn save(name: &str) {\n std::fs::write(name, \"\").unwrap()\n}\n");
    for name in ["a.txt", "b.txt"] {
        let rest = format!("args = {{ name = '{name}' }}\nfiles_after = {{ 'a.txt' = '' }}");
        toy.append(
            CASES,
            &format!("[[case]]\nname = '{name}'\ncall = 'save'\n{rest}\n"),
        );
    }
    assert_statuses(&toy, "save", &["passed", "wrong"]);
}

#[test]
fn each_changed_argument_is_read_back_at_its_own_position() {
    let toy =
        with_function("pub fn both(a: &mut u8, by: u8, b: &mut u8) {\n *a += 1; *b += by;\n}\n");
    for (name, after) in [("right", "a = 1, b = 2"), ("swapped", "a = 2, b = 1")] {
        let rest = format!("args = {{ a = 0, by = 2, b = 0 }}\nafter = {{ {after} }}");
        toy.append(
            CASES,
            &format!("[[case]]\nname = '{name}'\ncall = 'both'\n{rest}\n"),
        );
    }
    assert_statuses(&toy, "both", &["passed", "wrong"]);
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
