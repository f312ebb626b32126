//! A list counts a stub as not started without a build. Any other built file is work.

use crate::class_support::sandbox_option;
use crate::support::Toy;

#[test]
fn a_handouts_stubs_are_listed_without_a_build() {
    let toy = Toy::new().into_handout("").with_own_cache();
    let builds = toy.path("target/grader/builds");
    std::fs::remove_dir_all(&builds).unwrap();
    assert_eq!(toy.json("list")["exercises"][2]["status"], "not_started");
    assert!(!builds.exists());
}

#[test]
fn work_in_an_included_file_counts_though_lib_rs_is_the_stub() {
    let toy = Toy::new().with_own_cache();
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
