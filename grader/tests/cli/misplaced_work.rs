//! Work in a file that is not built: the student is warned, and it is never a silent 0.

use crate::class_support::{COUNT, beside, pictures_with, sandbox_option, solution};
use crate::support::{PICTURES, Toy, copy_folder};

const WORK: &str = include_str!("../toy/solutions/01_pictures/src/lib.rs");

const PLACES: [&str; 10] = [
    "exercises/01_pictures/src/main.rs",
    "exercises/01_pictures/src/lib (conflicted copy).rs",
    "exercises/01_pictures/src/lib.rs (conflicted copy)",
    "exercises/01_pictures/src/lib.rs.txt",
    "exercises/01_pictures/src/lib-1.rs",
    "exercises/01_pictures/src/bin/mine.rs",
    "exercises/01_pictures/lib.rs",
    "exercises/01_pictures/answer.txt",
    "exercises/01_pictures copy/src/lib.rs",
    "lib.rs",
];

#[test]
fn check_warns_also_from_memory_and_until_it_is_mended() {
    let toy = Toy::new().into_handout("");
    toy.run("check 01").exits(1).never_says("Warning");
    for place in PLACES {
        toy.write(place, WORK);
        let run = toy.run("check 01");
        run.exits(1).says(&format!("Warning: {place} has code for"));
        run.says(&format!("into {PICTURES}"));
        std::fs::remove_file(toy.path(place)).unwrap();
    }
    toy.run("check 01").never_says("Warning");
    toy.write(PLACES[1], WORK);
    toy.run("check 02").never_says("Warning");
    let note = &toy.json("check 01")["exercises"][0]["notes"][0];
    assert!(note.as_str().unwrap().starts_with(PLACES[1]), "{note}");
    toy.write(PICTURES, WORK);
    toy.run("check 01").exits(0).never_says("Warning");
    toy.replace(PICTURES, "pixel != 0", "pixel > 0");
    let run = toy.run("check 01");
    run.exits(0).says("has another version of count_lit");
}

#[test]
fn handin_warns_and_its_zip_is_marked_as_the_folder_is() {
    let toy = Toy::new();
    let class = beside(&toy, "class");
    let mut table = String::from("student,01,total,max\n");
    let mut hand_in = |student: &str, mark: &str| {
        let folder = class.join(format!("{student}-folder/exercises"));
        copy_folder(&toy.path("exercises"), &folder);
        table += &format!("{student}-folder,{mark},{mark},4\n{student}-zip,{mark},{mark},4\n");
        toy.run(&format!("handin --output ../class/{student}-zip.zip"))
    };
    toy.write(PLACES[3], solution(&toy, PICTURES));
    let run = hand_in("ada", "");
    run.exits(0).says("Packed 4 source files");
    run.says(&format!("Warning: {} has code for", PLACES[3]));
    toy.write(PICTURES, pictures_with(&toy, COUNT, "0"));
    hand_in("bo", "3").says("has another version of count_lit");

    toy.run("grade ../class --only 01 --no-sandbox --out ../marks");
    let grades = toy.read("../marks/grades.csv");
    let cells = |row: &str| row.split(',').take(4).collect::<Vec<_>>().join(",") + "\n";
    assert_eq!(grades.lines().map(cells).collect::<String>(), table);
    assert_eq!(grades.matches("lib.rs.txt has code for").count(), 2);
}

#[test]
fn gradescope_gives_no_mark_and_says_why() {
    let toy = Toy::new();
    if !sandbox_option(&toy).is_empty() {
        return;
    }
    toy.write(PLACES[0], WORK);
    toy.write("exercises/02_symmetry/src/main.rs", "fn main() {}");
    copy_folder(&toy.path("exercises"), &beside(&toy, "upload/exercises"));
    let run = toy.run("ci gradescope-run ../upload ../out/results.json visible --only 01-02");
    run.says("01 pictures is not graded");
    run.says("02 symmetry: The code is as it was handed out");
    run.exits(2).says("src/main.rs has code for mirror");
    assert!(!toy.path("../out/results.json").exists());
}
