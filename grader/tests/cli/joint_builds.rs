//! In a sandbox, `grade` compiles a student's exercises together; without one, each alone. That
//! must change nothing, even for code that would mean something else as a module.

use crate::class_support::{COUNT, hand_in, pictures_with, sandbox_option, solution};
use crate::files;
use crate::support::{PICTURES, SYMMETRY, Toy};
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

fn joint_programs(toy: &Toy) -> usize {
    let builds = files::walk(&toy.path("target/grader/builds")).unwrap();
    builds
        .iter()
        .filter(|file| file.ends_with("modules"))
        .count()
}

/// The row of a class of one, unless there is no sandbox and so nothing is built together.
fn row_of(toy: &Toy, files: &[(&str, String)]) -> Option<String> {
    for (file, code) in files {
        hand_in(toy, "one", file, code);
    }
    sandbox_option(toy).is_empty().then(|| {
        toy.run("grade ../class --only 01-02 --out ../marks")
            .exits(0);
        toy.read("../marks/grades.csv")
            .lines()
            .nth(1)
            .unwrap()
            .into()
    })
}

#[test]
fn code_that_could_reach_another_exercise_is_built_alone() {
    // 02 has a start-up function that aborts.
    let start_up = "extern \"C\" fn stop() { std::process::abort() }";
    for reach in [
        format!(
            "{start_up} #[used] #[unsafe(link_section = \".init_array\")] static S: extern \"C\" fn() = stop;"
        ),
        format!(
            "{start_up} std::arch::global_asm!(\".section .init_array,\\\"aw\\\"\", \".8byte {{}}\", \".text\", sym stop);"
        ),
    ] {
        let toy = Toy::new().with_own_cache();
        // The `crate` makes 01 a library, which would be linked into one program with 02.
        let files = [
            (PICTURES, solution(&toy, PICTURES) + "pub(crate) struct S;"),
            (SYMMETRY, solution(&toy, SYMMETRY) + &reach),
        ];
        if let Some(row) = row_of(&toy, &files) {
            assert_eq!(row, "one,4,0,4,6,,", "{reach}");
        }
    }
}

#[test]
fn optimised_exercises_are_not_joined_and_are_optimised() {
    let toy = Toy::new().with_own_cache();
    for exercise in ["01_pictures", "02_symmetry"] {
        let file = format!("fixtures/{exercise}/exercise.toml");
        toy.write(&file, format!("optimize = true\n{}", toy.read(&file)));
    }
    // Only the optimiser gets through this loop.
    let idle = format!("for _ in 0..1u64 << 50 {{}} {COUNT}");
    let files = [
        (PICTURES, pictures_with(&toy, COUNT, &idle)),
        (SYMMETRY, solution(&toy, SYMMETRY)),
    ];
    if let Some(row) = row_of(&toy, &files) {
        assert_eq!(row, format!("one,{RIGHT}"));
        assert_eq!(joint_programs(&toy), 0);
    }
}

#[test]
fn exercises_built_together_fare_as_they_do_alone() {
    let toy = Toy::new().with_own_cache();
    if !sandbox_option(&toy).is_empty() {
        return;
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
    assert_eq!(joint_programs(&toy), 13, "of all but k-later-crate");

    let told = feedback(&toy, "together", "l-panics");
    assert_eq!(told, feedback(&toy, "alone", "l-panics"));
    let told = told.to_string();
    assert!(
        told.contains("exercises/01_pictures/src/lib.rs:20"),
        "{told}"
    );
    assert!(told.contains("unused variable: `forgotten`"), "{told}");
}
