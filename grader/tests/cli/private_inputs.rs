//! Grading adds generated inputs that no handout has.

use crate::class_support::{COUNT, hand_in, pictures_with, solution};
use crate::released_files::{WITH_MARKS, unpacked};
use crate::support::{PICTURES, Toy};
use std::collections::BTreeSet;

/// Code that looks up the answers to a handout's calls of `count_lit`, which a first run writes down.
fn table_of_answers(toy: &Toy) -> String {
    let logging = format!(
        "use std::io::Write; let mut file = std::fs::File::options().create(true).append(true).open({:?}).unwrap();
         writeln!(file, \"(\\\"{{picture:?}}\\\", {{}}),\", {COUNT}).unwrap(); {COUNT}",
        toy.path("../calls.txt")
    );
    toy.write(PICTURES, pictures_with(toy, COUNT, &logging));
    toy.run("check 01 --function count_lit").exits(0);
    let calls = toy.read("../calls.txt");
    let rows = String::from_iter(BTreeSet::from_iter(calls.lines()));
    let looking_up = format!(
        "[{rows}].into_iter().find(|row| row.0 == format!(\"{{picture:?}}\")).map_or(99, |row| row.1)"
    );
    pictures_with(toy, COUNT, &looking_up)
}

#[test]
fn a_table_of_the_handouts_answers_earns_nothing_and_learns_nothing() {
    let toy = Toy::new();
    let table = table_of_answers(&toy);
    toy.write(PICTURES, &table);
    toy.run("check 01").exits(0);
    assert_eq!(toy.run("check 01 --format gradescope").json()["score"], 3);

    hand_in(&toy, "table", PICTURES, &table);
    hand_in(&toy, "right", PICTURES, &solution(&toy, PICTURES));
    toy.run("grade ../class --only 01 --out ../marks --no-sandbox")
        .exits(0);
    assert!(
        toy.read("../marks/grades.csv")
            .ends_with("right,4,4,4,,\ntable,3,3,4,,\n")
    );
    let staff = toy.read("../marks/staff/results/table.json");
    assert!(staff.contains("any picture, with private inputs") && staff.contains("\"actual\": 99"));
    for file in ["table.json", "table.html"] {
        let feedback = toy.read(&format!("../marks/students/{file}"));
        assert!(feedback.contains("on inputs that the handout does not have"));
        assert!(!feedback.contains("\"actual\"") && !feedback.contains("with private inputs"));
    }
    assert!(!toy.read("../marks/students/right.json").contains("private"));
}

#[test]
fn an_older_folder_keeps_its_inputs_until_it_gets_a_new_seed() {
    let toy = unpacked(WITH_MARKS, "course");
    for (seed, has_private_inputs) in [("0", false), ("7", true)] {
        let grade = format!("grade --out ../marks --no-sandbox --generator-seed {seed}");
        toy.run(&grade).exits(0);
        let result = toy.read("../marks/staff/results/ada.json");
        assert_eq!(result.contains("with private inputs"), has_private_inputs);
    }
}

#[test]
fn verify_finds_a_solution_that_fails_on_private_inputs() {
    let toy = Toy::new();
    let table = table_of_answers(&toy).replace("map_or(99, |row| row.1)", "unwrap().1");
    toy.write("solutions/01_pictures/src/lib.rs", table);
    toy.run("check 01 --solution").exits(0);
    toy.run("verify 01").exits(2).says("the solution panics");
}
