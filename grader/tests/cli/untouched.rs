//! A stub is judged without a build, and just as it is with one. Any other built file is work.

use crate::class_support::sandbox_option;
use crate::support::{PICTURES, SYMMETRY, TYPES, Toy};

#[test]
fn a_handouts_stubs_need_no_build_and_fare_as_they_do_with_one() {
    let toy = Toy::new().into_handout("");
    let builds = toy.path("target/grader/builds");
    let warm = toy.outside.path().join("builds");
    std::fs::rename(&builds, &warm).unwrap();
    let all = || {
        (
            toy.json("list"),
            toy.json("check 01-03"),
            toy.run("check 02").stdout,
        )
    };
    let unbuilt = all();
    assert!(!builds.exists());

    std::fs::rename(warm, &builds).unwrap();
    for file in [PICTURES, SYMMETRY, TYPES] {
        toy.append(file, "// Now it is built.\n");
    }
    assert_eq!(all(), unbuilt);
    assert_eq!(unbuilt.0["exercises"][2]["status"], "not_started");
}

#[test]
fn work_in_an_included_file_counts_though_lib_rs_is_the_stub() {
    let toy = Toy::new();
    let lib = "pub fn answer() -> u8 {\n    \
               include_str!(\"../answer.txt\").parse().unwrap_or_else(|_| todo!())\n}\n";
    for (folder, answer) in [
        ("solutions/04_data", "42"),
        ("solutions/04_data/stub", "?"),
        ("exercises/04_data", "42"),
    ] {
        toy.write(&format!("{folder}/src/lib.rs"), lib);
        toy.write(&format!("{folder}/answer.txt"), answer);
    }
    toy.write("exercises/04_data/README.md", "# Data\n");
    toy.write("fixtures/04_data/exercise.toml", "");
    let case = "[[case]]\nname = 'a'\ncall = 'answer'\nreturns = 42\n";
    toy.write("fixtures/04_data/cases.toml", case);
    assert_eq!(toy.json("list")["exercises"][3]["status"], "passed");
    std::fs::create_dir(toy.path("../class")).unwrap();
    toy.run("handin --output ../class/ada.zip")
        .says("04 data 1 of 1");
    let sandbox = sandbox_option(&toy);
    toy.run(&format!(
        "grade ../class --only 04 --out ../marks {sandbox}"
    ))
    .exits(0);
    let grades = toy.read("../marks/grades.csv");
    let mut cells = grades.lines().nth(1).unwrap().split(',');
    assert!(cells.any(|cell| cell == "1"), "{grades}");
}
