//! In a sandbox, `grade` compiles a student's exercises together; without one, each alone. That
//! must change nothing, even for code that would mean something else as a module.

use crate::class_support::{COUNT, hand_in, pictures_with, sandbox_option, solution};
use crate::support::{PICTURES, SYMMETRY, Toy};
use grader::support::files;
use serde_json::Value as Json;

const RIGHT: &str = "4,2,6,6,,";
const SECOND_IS_BROKEN: &str = "4,0,4,6,02: does not compile,";

/// A student's name, what they add to the solutions of 01 and 02, and the row that this earns.
#[rustfmt::skip]
const ADDITIONS: [[&str; 4]; 13] = [
    ["a-plain", "pub struct Mark;", "pub fn mark() -> pictures::Mark { pictures::Mark }", RIGHT],
    ["b-tests", "#[cfg(test)] mod tests { use super::*; }", "", RIGHT],
    ["c-own-root", "fn one() {}\npub fn two() { crate::one() }", "", RIGHT],
    ["d-private", "fn secret() {}", "use pictures::secret;", SECOND_IS_BROKEN],
    ["e-crate-only", "pub(crate) fn secret() {}", "use pictures::secret;", SECOND_IS_BROKEN],
    ["f-foreign-impl", "pub struct Mark;", "impl pictures::Mark {}", SECOND_IS_BROKEN],
    ["g-above-root", "", "use super::pictures::crop;", SECOND_IS_BROKEN],
    ["h-not-in-root", "", "use self::pictures::crop;", SECOND_IS_BROKEN],
    ["i-closed-type", "#[non_exhaustive] pub struct Mark {}", "const M: pictures::Mark = pictures::Mark {};", SECOND_IS_BROKEN],
    ["j-dangling", "", "/// About nothing.", SECOND_IS_BROKEN],
    ["j-name-clash", "pub use std::cmp as pictures;", "use pictures::*;\npub fn f() { pictures::count_lit(&vec![]); }", SECOND_IS_BROKEN],
    ["j-own-name", "", "pub fn f(pictures: u8) -> u8 { pictures }", RIGHT],
    ["k-later-crate", "use symmetry::sprinkle;", "", "0,2,2,6,01: does not compile,"],
];

/// What a student is told about their exercises.
fn feedback(toy: &Toy, out: &str, student: &str) -> Json {
    let text = toy.read(&format!("../{out}/students/{student}.json"));
    serde_json::from_str::<Json>(&text).unwrap()["exercises"].take()
}

#[test]
fn exercises_built_together_fare_as_they_do_alone() {
    let toy = Toy::new();
    if !sandbox_option(&toy).is_empty() {
        return eprintln!("this machine has no sandbox, so nothing is built together");
    }
    let mut due = String::from("student,01,02,total,max,note,late\n");
    for [student, to_first, to_second, row] in ADDITIONS {
        hand_in(
            &toy,
            student,
            PICTURES,
            &(solution(&toy, PICTURES) + to_first),
        );
        hand_in(
            &toy,
            student,
            SYMMETRY,
            &(solution(&toy, SYMMETRY) + to_second),
        );
        due += &format!("{student},{row}\n");
    }
    let careless = pictures_with(&toy, COUNT, "let forgotten = 1;\n    picture[99].len()");
    hand_in(&toy, "l-panics", PICTURES, &careless);
    hand_in(&toy, "l-panics", SYMMETRY, &solution(&toy, SYMMETRY));
    due += "l-panics,3,2,5,6,,\n";

    for (out, option) in [("together", ""), ("alone", "--no-sandbox")] {
        let grade = format!("grade ../class --only 01-02 --out ../{out} {option}");
        toy.run(&grade).exits(0);
        assert_eq!(toy.read(&format!("../{out}/grades.csv")), due, "{out}");
    }
    let builds = files::walk(&toy.path("target/grader/builds"), 10_000).unwrap();
    let bundles = builds.iter().filter(|file| file.ends_with("modules"));
    assert_eq!(
        bundles.count(),
        4,
        "of a-plain, b-tests, j-own-name and l-panics"
    );

    let told = feedback(&toy, "together", "l-panics");
    assert_eq!(told, feedback(&toy, "alone", "l-panics"));
    let told = told.to_string();
    assert!(
        told.contains("exercises/01_pictures/src/lib.rs:20"),
        "{told}"
    );
    assert!(told.contains("unused variable: `forgotten`"), "{told}");
}
