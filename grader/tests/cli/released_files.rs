//! Files that the first release wrote still open, give the same grades and hints, and update.
//!
//! The zip has the toy `course` with an added case, its `handout`, a `class`, that class's
//! `marks` with a roster and an adjustment, the same in two `shards`, and that release's reports
//! on two students' code.

use crate::support::{PICTURES, Run, SYMMETRY, Toy, grader_in};
use serde_json::Value as Json;
use std::io::Cursor;

const STORED: &[u8] = include_bytes!("../zips/stored-by-bbf9809.zip");
const GRADE: &str = "grade ../class --only 01-02 --out ../marks --no-sandbox";

/// In one of the zip's folders.
fn stored(folder: &str) -> Toy {
    let toy = Toy::in_folder("unused");
    let mut zip = zip::ZipArchive::new(Cursor::new(STORED)).unwrap();
    zip.extract(toy.outside.path()).unwrap();
    toy.into_neighbour(folder)
}

fn read_json(toy: &Toy, file: &str) -> Json {
    serde_json::from_str(&toy.read(file)).unwrap()
}

/// Fields may have been added.
#[track_caller]
fn assert_has_all(new: &Json, old: &Json) {
    match (new, old) {
        (Json::Object(new), Json::Object(old)) => {
            for (key, old) in old {
                match (&new[key], old) {
                    // Its hints are labelled otherwise, and `hints` has them too.
                    (Json::String(new), Json::String(old)) if key == "details" => {
                        let failure = old.split("Hint:").next().unwrap().trim_end();
                        assert!(new.starts_with(failure), "{new}\n{old}");
                    }
                    (new, old) => assert_has_all(new, old),
                }
            }
        }
        (Json::Array(new), Json::Array(old)) if new.len() == old.len() => {
            new.iter()
                .zip(old)
                .for_each(|(new, old)| assert_has_all(new, old));
        }
        _ => assert_eq!(new, old),
    }
}

fn assert_same_reports(toy: &Toy) {
    for (student, id) in [("upside_down", "01"), ("lights_all", "02")] {
        for file in [PICTURES, SYMMETRY] {
            toy.write(file, toy.read(&format!("../class/{student}/{file}")));
        }
        let old = read_json(toy, &format!("../{student}.json"));
        assert!(old.to_string().contains(&student.replace('_', "-")));
        assert_has_all(&toy.json(&format!("check {id}")), &old);
    }
}

#[test]
fn a_handout_gives_the_same_reports_before_and_after_an_update() {
    let toy = stored("handout");
    assert_same_reports(&toy);
    let work = toy.read(SYMMETRY);
    Run::of(&mut grader_in(
        &toy.path("../course"),
        &["handout", "../newer"],
    ))
    .exits(0);
    toy.run("update ../newer").exits(0);
    assert_eq!(toy.read(SYMMETRY), work);
    let source = "grader/src/lib.rs";
    assert_eq!(toy.read(source), toy.read(&format!("../newer/{source}")));
    assert_same_reports(&toy);
}

#[test]
fn a_course_gives_its_class_the_same_marks_and_hints() {
    let toy = stored("course");
    let reports = || {
        ["absent", "broken", "lights_all", "right", "upside_down"].map(|student| {
            let mut feedback = read_json(&toy, &format!("../marks/students/{student}.json"));
            // The compiler's words depend on its release.
            if student == "broken" {
                return feedback["score"].take();
            }
            feedback["exercises"].take()
        })
    };
    let (grades, old) = (toy.read("../marks/grades.csv"), reports());
    toy.run(GRADE).exits(0).never_says("changed");
    assert_eq!(toy.read("../marks/grades.csv"), grades);
    for (new, old) in reports().iter().zip(&old) {
        assert_has_all(new, old);
    }
}

#[test]
fn shards_are_merged_and_drawn_without_their_submissions() {
    let toy = stored("course");
    toy.run("merge ../shards/0 ../shards/1 --out ../merged")
        .exits(0);
    assert_eq!(
        toy.read("../merged/grades.csv"),
        toy.read("../marks/grades.csv")
    );
    let page = toy.read("../merged/students/upside_down.html");
    assert!(page.contains("You reversed the order of the rows.") && page.contains("two rows"));
    assert!(!page.contains("secret"));
}
