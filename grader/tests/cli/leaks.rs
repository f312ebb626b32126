//! No way out of a course takes a hidden file or a solution's text along.

use crate::support::{PICTURES, Run, Toy};
use crate::{files, fourth};
use std::fs;

const SOLUTION: &str = "\
/// The trick is 918273.
pub const ANSWER: u32 = 918273;
pub enum Size { Small = 918273, Large }
pub fn size(number: u32) -> Size { if number < ANSWER { Size::Small } else { Size::Large } }
";
const STUB: &str = "\
pub const ANSWER: u32 = 0;
pub enum Size {}
pub fn size(number: u32) -> Size { todo!() }
";
const CASES: &str = r#"
call = "size", args = { number = 1 }, returns = "Small"
call = "is_edge", args = { number = 1 }, returns = false, hidden = true
"#;
const OPEN: &str = "fixtures/04_more/tests/open.rs";
const FILES: [(&str, &str); 8] = [
    (
        "drivers.rs",
        "pub fn is_edge(number: u32) -> bool { number == 918273 }",
    ),
    (
        "exercise.toml",
        "[tests.secret]\nhidden = true\n[functions.is_edge]\nhints = ['Its edge.']\n",
    ),
    (
        "tests/open.rs",
        "mod common;\nuse common::read;\n#[test] fn open() { assert_eq!(read(\"open.txt\"), \"1\"); }",
    ),
    (
        "tests/secret.rs",
        "mod common;\nmod oracle;\n\
         #[test] fn secret() { assert_eq!(common::read(\"secret.txt\"), oracle::TEXT); common::edge(); }",
    ),
    (
        "tests/common/mod.rs",
        "pub fn edge() -> u32 { 918273 }\n\
         pub fn read(name: &str) -> String { std::fs::read_to_string(name).unwrap() }",
    ),
    ("tests/oracle/mod.rs", "pub const TEXT: &str = \"918273\";"),
    ("tests/files/open.txt", "1"),
    ("tests/files/secret.txt", "918273"),
];

fn course() -> Toy {
    let toy = fourth::course(SOLUTION, CASES);
    toy.write("solutions/04_more/stub.rs", STUB);
    for (name, text) in FILES {
        toy.write(&format!("fixtures/04_more/{name}"), text);
    }
    toy
}

/// The fixtures in a folder beside the course that hold the secret number.
fn leaks(toy: &Toy, folder: &str) -> Vec<String> {
    let root = toy.path(&format!("../{folder}/fixtures"));
    let mut paths = files::walk(&root).unwrap();
    paths.retain(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains("918273"));
    Vec::from_iter(paths.iter().map(|path| files::relative(path, &root)))
}

fn paste_cure(toy: &Toy, refusal: &Run, settings: &str) {
    let table = refusal.stderr.rfind("[handout]\n").unwrap();
    toy.append(settings, &format!("\n{}", &refusal.stderr[table..]));
}

#[test]
fn only_what_visible_cases_need_goes_out_and_that_is_enough() {
    let toy = course();
    toy.run("ci classroom50 --only 04 --out ../bundle").exits(0);
    let zip = fs::File::open(toy.path("../bundle/handout.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    zip.extract(toy.path("../served")).unwrap();
    assert_eq!(leaks(&toy, "served"), [""; 0]);
    let students = toy.into_neighbour("served");
    students.write(fourth::CODE, SOLUTION);
    students.run("check 04").exits(0).says("2 of 2 points");
}

#[test]
fn a_doubt_is_refused_until_its_cure_is_pasted() {
    let toy = course();
    toy.append(
        OPEN,
        "fn numbered(n: u8) -> String { read(&format!(\"{n}.txt\")) }",
    );
    let refusal = toy.run("handout ../students --only 04");
    refusal
        .exits(2)
        .says("fixtures/04_more/tests/files/secret.txt");
    assert!(!toy.path("../students").exists());
    paste_cure(&toy, &refusal, fourth::SETTINGS);
    toy.run("ci gitlab --only 04 --out ../students").exits(0);
    assert_eq!(leaks(&toy, "students"), [""; 0]);
    assert!(
        !toy.read(&format!("../students/{}", fourth::SETTINGS))
            .contains("secret")
    );

    // As an earlier release would have written it.
    toy.write(
        "../students/fixtures/04_more/tests/files/secret.txt",
        "918273",
    );
    toy.write(
        "../students/fixtures/04_more/derived/signatures/src/lib.rs",
        "const ANSWER: u32 = 918273;",
    );
    let refusal = toy.run("ci github --out ../students");
    refusal.exits(2).says("tests/files/secret.txt is hidden");
    refusal.says("signatures/src/lib.rs has the text at solutions/04_more/src/lib.rs:2");
}

#[test]
fn a_copy_of_a_secret_is_refused_unless_it_is_meant() {
    let toy = course();
    let (notes, rules) = ("exercises/04_more/notes.md", "fixtures/rules/src/spare.rs");
    toy.write(
        notes,
        toy.read("fixtures/04_more/tests/secret.rs")
            .replace(' ', "\n"),
    );
    toy.write(rules, SOLUTION.lines().last().unwrap());
    for command in [
        "handout ../out --only 04",
        "ci classroom50 --only 04 --out ../out",
    ] {
        let refusal = toy.run(command);
        refusal
            .exits(2)
            .says("notes.md has the text at fixtures/04_more/tests/secret.rs:1");
        refusal.says("spare.rs has the text at solutions/04_more/src/lib.rs:4");
        assert!(!toy.path("../out").exists());
    }
    // The lesson may quote what it likes.
    toy.append("exercises/04_more/README.md", &toy.read(notes));
    let refusal = toy.run("handout ../out --only 01");
    refusal.exits(2).says(rules);
    paste_cure(&toy, &refusal, fourth::SETTINGS);
    toy.write(PICTURES, toy.read("solutions/01_pictures/src/lib.rs"));
    toy.run("handout ../out --only 01,04").exits(0);
}
