//! A course with more than 99 exercises.

use crate::support::Toy;
use std::fs;

fn started() -> Toy {
    let toy = Toy::new();
    toy.run("init ../large").exits(0);
    toy.into_neighbour("large")
}

#[test]
fn three_digits_follow_two_everywhere() {
    let toy = started();
    toy.run("new 11_early").exits(0);
    toy.run("new 99_late").exits(0);
    toy.run("new later").exits(0).says("Added 100 later");
    let report = toy.json("check 11-100 --solution");
    let ids = (report["exercises"].as_array().unwrap().iter())
        .map(|exercise| exercise["id"].as_str().unwrap());
    assert_eq!(Vec::from_iter(ids), ["11", "99", "100"]);
    let list = toy.run("list").stdout;
    assert!(
        list.contains("·  99 late   not started  0/1  AI as support\n· 100 later"),
        "{list}"
    );

    let solved = toy.read("solutions/100_later/src/lib.rs");
    toy.write("../class/ada/exercises/100_later/src/lib.rs", &solved);
    toy.run("grade ../class --out ../marks").exits(0);
    let grades = toy.read("../marks/grades.csv");
    assert!(
        grades.contains("student,01,11,99,100,total") && grades.contains("ada,0,0,0,1,1,"),
        "{grades}"
    );

    toy.run("handout ../students --only 99-100").exits(0);
    toy.write("../students/exercises/100_later/src/lib.rs", &solved);
    for parent in ["exercises", "solutions", "fixtures"] {
        let folder = |name: &str| toy.path(&format!("{parent}/{name}"));
        fs::rename(folder("100_later"), folder("300_later")).unwrap();
    }
    toy.run("handout ../newer --only 99-300").exits(0);
    let toy = toy.into_neighbour("students");
    toy.run("update ../newer").exits(0).says("was 100");
    toy.run("check 300").exits(0);
}

#[test]
fn a_new_number_is_as_wide_as_the_last() {
    let toy = started();
    toy.run("new 007_wide").exits(0);
    toy.run("new next").exits(0).says("Added 008 next");
}
