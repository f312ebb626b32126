//! Files that earlier releases wrote still open, give the same grades and hints, and update.
//!
//! The second release's zip has a `course` with a rubric and a weight, its `class`, a roster, two
//! files of marks, and the `marks` and `shards` that were graded with those.
//!
//! The first release's zip has the toy `course` with an added case, its `handout`, a `class`, that class's
//! `marks` with a roster and an adjustment, the same in two `shards`, and that release's reports
//! on two students' code.
//!
//! A third zip has a `handout` that the second release wrote, without the grader's source, with its
//! `course`, a `class`, and that release's reports. Its generated cases expect panics, any error,
//! floats and a changed argument.

use crate::support::{PICTURES, Run, SYMMETRY, Toy, grader_in};
use serde_json::Value as Json;
use std::io::Cursor;

const STORED: &[u8] = include_bytes!("../zips/stored-by-bbf9809.zip");
pub const WITH_MARKS: &[u8] = include_bytes!("../zips/stored-by-6c750f1.zip");
const SECOND_HANDOUT: &[u8] = include_bytes!("../zips/handout-by-6c750f1.zip");
const GRADE: &str = "grade ../class --only 01-02 --out ../marks --no-sandbox";

/// In one of the zip's folders.
fn stored(folder: &str) -> Toy {
    unpacked(STORED, folder)
}

pub fn unpacked(zip: &[u8], folder: &str) -> Toy {
    let toy = Toy::in_folder("unused");
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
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

/// Each student has made the known mistake of their name, in the exercise beside it.
fn assert_same_reports(toy: &Toy, students: &[(&str, &str)]) {
    for (student, id) in students {
        for file in [PICTURES, SYMMETRY, "exercises/03_numbers/src/lib.rs"] {
            let work = format!("../class/{student}/{file}");
            if toy.path(&work).exists() {
                toy.write(file, toy.read(&work));
            }
        }
        let old = read_json(toy, &format!("../{student}.json"));
        assert!(old.to_string().contains(&student.replace('_', "-")));
        assert_has_all(&toy.json(&format!("check {id}")), &old);
    }
}

#[test]
fn a_handout_gives_the_same_reports_before_and_after_an_update() {
    let students = [("upside_down", "01"), ("lights_all", "02")];
    assert_same_before_and_after_an_update(&stored("handout"), &students);
}

#[test]
fn a_handout_of_the_second_release_gives_the_same_reports_too() {
    let students = [("upside_down", "01"), ("wraps_around", "03")];
    assert_same_before_and_after_an_update(&unpacked(SECOND_HANDOUT, "handout"), &students);
}

fn assert_same_before_and_after_an_update(toy: &Toy, students: &[(&str, &str)]) {
    assert_same_reports(toy, students);
    let work = toy.read(SYMMETRY);
    Run::of(&mut grader_in(
        &toy.path("../course"),
        &["handout", "../newer"],
    ))
    .exits(0);
    toy.run("update ../newer").exits(0);
    assert_eq!(toy.read(SYMMETRY), work);
    for file in ["grader/src/lib.rs", "grader/docs/students/start.md"] {
        assert_eq!(toy.read(file), toy.read(&format!("../newer/{file}")));
    }
    assert!(!toy.path("fixtures/01_pictures/derived/clues").exists());
    assert_same_reports(toy, students);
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

/// The table of a folder, without its notes.
fn grades(toy: &Toy, folder: &str) -> Vec<String> {
    let table = toy.read(&format!("../{folder}/grades.csv"));
    let cells = |row: &str| Vec::from_iter(row.split(',').take(5)).join(",");
    table.lines().map(cells).collect()
}

#[test]
fn a_folder_is_graded_again_without_its_download_and_its_files() {
    for zip in [STORED, WITH_MARKS] {
        let toy = unpacked(zip, "course");
        let old = grades(&toy, "marks");
        toy.run("grade --out ../marks --no-sandbox").exits(0);
        assert_eq!(grades(&toy, "marks"), old);
    }
}

#[test]
fn marks_and_comments_count_once_and_can_be_changed() {
    let toy = unpacked(WITH_MARKS, "course");
    let mut due = grades(&toy, "marks");
    toy.run("merge ../shards/0 ../shards/1 --out ../merged")
        .exits(0);
    assert_eq!(grades(&toy, "merged"), due);

    toy.replace("../by-hand.csv", "ada,02,-1", "ada,02,-2");
    due[2] = "ada,6.5,0,6.5,11".into();
    for folder in ["marks", "merged"] {
        let files = "--adjustments ../by-hand.csv --adjustments ../tutor.csv";
        let run = toy.run(&format!(
            "grade ../class --out ../{folder} --no-sandbox {files}"
        ));
        run.exits(0).says("1 grade changed").says("ada, 02: 1 → 0");
        assert_eq!(grades(&toy, folder), due);
        let page = toy.read(&format!("../{folder}/students/ada.html"));
        assert!(page.contains("Nicely named.") && page.contains("Split this function."));
    }
}
