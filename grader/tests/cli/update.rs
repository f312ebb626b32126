//! `grader update`: a student's copy takes a newer handout, and loses nothing.

use crate::support::{PICTURES, Run, SYMMETRY, TYPES, Toy, grader_in};
use std::fs;

const CASES: &str = "fixtures/01_pictures/cases.toml";
const LESSON: &str = "exercises/01_pictures/README.md";

/// The instructor changes a file of the course, which lies beside the student's copy.
fn revise(student: &Toy, file: &str, old: &str, new: &str) {
    student.replace(&format!("../course/{file}"), old, new);
}

fn renumber(student: &Toy, old: &str, new: &str) {
    for parent in ["exercises", "fixtures", "solutions"] {
        let path = |name| student.path(&format!("../course/{parent}/{name}"));
        fs::rename(path(old), path(new)).unwrap();
    }
}

fn publish(student: &Toy, flags: &[&str]) {
    let args = [&["handout", "../newer"], flags].concat();
    Run::of(&mut grader_in(&student.path("../course"), &args)).exits(0);
}

/// The files of the newer handout that the student's copy has in another form, or lacks.
fn differing(student: &Toy) -> Vec<String> {
    let read = |name: &str| fs::read(student.path(name)).ok();
    let inventory = student.read("../newer/.handout");
    let names = (inventory.lines()).map(|line| line.split_once(' ').unwrap().1.to_owned());
    let differs = |name: &String| read(name) != read(&format!("../newer/{name}"));
    names.filter(differs).collect()
}

#[test]
fn everything_is_refreshed_but_edited_code() {
    let toy = Toy::new().into_handout("--only 01-02");
    toy.append(PICTURES, "// my work\n");
    toy.append(CASES, "# my own remark\n");
    toy.append(LESSON, "my notes\n");
    toy.write(SYMMETRY, toy.read(SYMMETRY).replace('\n', "\r\n"));
    let work = toy.read(PICTURES);
    revise(&toy, "solutions/01_pictures/src/lib.rs", "not dark", "lit");
    revise(&toy, "solutions/02_symmetry/src/lib.rs", "Whether", "If");
    revise(&toy, CASES, "two rows", "both rows");
    publish(&toy, &[]);

    let run = toy.run("update ../newer");
    run.exits(0).says("03 types: new");
    run.says("02 symmetry: refreshed stub");
    run.says("The stub of 01 pictures has changed");
    run.says("fixtures/01_pictures/derived/stub/src");
    run.never_says("cargo install");
    assert_eq!(differing(&toy), [LESSON, PICTURES]);
    assert_eq!(toy.read(PICTURES), work);
    assert!(toy.read(&format!(".saved/1/{CASES}")).contains("my own"));
    toy.run("update ../newer").exits(0).says("up to date");
    assert!(!toy.path(".saved/2").exists());
}

#[test]
fn work_follows_its_exercise_even_when_the_update_is_interrupted() {
    let toy = Toy::new().into_handout("");
    for file in [PICTURES, SYMMETRY] {
        toy.write(
            file,
            toy.read(&file.replace("exercises", "../course/solutions")),
        );
    }
    renumber(&toy, "03_types", "02_types");
    renumber(&toy, "02_symmetry", "03_symmetry");
    revise(&toy, CASES, "two rows", "both rows");
    publish(&toy, &[]);
    // A folder in a file's place stops the update when it is half done.
    fs::remove_file(toy.path(CASES)).unwrap();
    fs::create_dir(toy.path(CASES)).unwrap();
    toy.run("update ../newer").exits(2).says("cannot write");
    fs::remove_dir(toy.path(CASES)).unwrap();

    let run = toy.run("update ../newer");
    run.exits(0).says("03 symmetry: was 02");
    run.never_says(".saved");
    assert_eq!(
        differing(&toy),
        [PICTURES, "exercises/03_symmetry/src/lib.rs"]
    );
    assert!(!toy.path("exercises/02_symmetry").exists());
    toy.run("check 03").exits(0);
}

#[test]
fn an_earlier_handout_is_taken_only_on_request_and_all_work_is_still_handed_in() {
    let toy = Toy::new().into_handout("");
    toy.append(TYPES, "// my work\n");
    toy.write("fixtures/03_types/mine.toml", "# my cases");
    toy.append(".handout", "0 grader/src/older.rs\n");
    publish(&toy, &["--only", "01"]);
    let refusal = toy.run("update ../newer");
    refusal.exits(2).says("it lacks 02 symmetry, 03 types");
    assert!(toy.path(SYMMETRY).exists() && !toy.path(".saved").exists());

    let run = toy.run("update ../newer --go-back");
    run.exits(0).says("03 types: not in this handout");
    run.says("cargo install --path grader");
    assert!(toy.read(TYPES).ends_with("// my work\n"));
    assert_eq!(
        toy.read(".saved/1/fixtures/03_types/mine.toml"),
        "# my cases"
    );
    assert!(!toy.path("fixtures/03_types").exists() && !toy.path(SYMMETRY).exists());

    toy.write("exercises/01_pictures/answers.md", "My reasons.");
    let run = toy.run("handin");
    run.exits(0).says("no cases for it: exercises/03_types");
    run.says("tell your instructor: exercises/01_pictures/answers.md Read back");
    let zip = zip::ZipArchive::new(fs::File::open(toy.path("handin.zip")).unwrap());
    assert!(zip.unwrap().by_name(TYPES).is_ok());
}

#[test]
fn what_is_not_a_fresh_handout_is_refused() {
    let toy = Toy::new().into_handout("");
    publish(&toy, &[]);
    let refused = |args: &str, cure: &str| {
        toy.run(args).exits(2).says(cure);
    };
    refused("update nowhere.zip", "unpack");
    refused("update .", "go into your own copy");
    refused("update ../course", "is not a handout");
    refused("update ../newer --course ../course", "git pull");
    let stub = toy.read(PICTURES);
    toy.append(&format!("../newer/{PICTURES}"), "// someone's work\n");
    refused("update ../newer", "has been changed");
    assert_eq!(toy.read(PICTURES), stub);
}

#[test]
fn the_same_exercises_from_before_a_correction_are_refused() {
    let toy = Toy::new();
    toy.run("handout ../first --only 01").exits(0);
    toy.replace(CASES, "two rows", "both rows");
    let toy = toy.into_handout("--only 01");
    toy.run("update ../first").exits(2).says("an earlier state");
    assert!(toy.read(CASES).contains("both rows"));
}

#[test]
fn data_that_the_code_includes_is_work_too() {
    let toy = Toy::new();
    let (stub, data) = (
        "solutions/01_pictures/stub",
        "exercises/01_pictures/size.txt",
    );
    let including = format!(
        "{}pub const SIZE: &str = include_str!(\"../size.txt\");\n",
        toy.read(PICTURES)
    );
    toy.write(&format!("{stub}/src/lib.rs"), including);
    for (handout, size) in [("older", "1"), ("newer", "2")] {
        toy.write(&format!("{stub}/size.txt"), size);
        toy.run(&format!("handout ../{handout} --only 01")).exits(0);
    }
    let toy = toy.into_neighbour("older");
    toy.write(data, "mine");
    toy.run("update ../newer").exits(0);
    assert_eq!(toy.read(data), "mine");
}
