//! Code with methods is compiled as modules too, and so are the neighbours of a broken exercise.
//! Each student here must fare as when built alone, and as under Cargo.

use crate::class_support::{COUNT, hand_in, pictures_with, sandbox_option, solution};
use crate::files;
use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use serde_json::Value as Json;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

const TYPES: &str = "exercises/03_types/src/lib.rs";

const MARK: &str = "pub struct Mark;";
const ITERATOR: &str = "pub struct Mark;
    impl Iterator for Mark { type Item = u8; fn next(&mut self) -> Option<u8> { None } }";
const METHODS: &str = "use std::fmt::{self, Display};
    #[derive(Default)] pub struct Own(u8);
    impl Own { pub fn all(&self, more: impl Into<u8>) -> impl Iterator<Item = u8> { [self.0, more.into()].into_iter() } }
    impl Display for Own { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { self.0.fmt(f) } }
    impl Drop for Own { fn drop(&mut self) {} }
    pub trait Shape { fn sides(&self) -> u8 { 0 } }";
const ON_METHODS: &str = "pub enum Own { A } impl pictures::Shape for Own {}
    impl Own { pub fn sum(self) -> u8 { pictures::Own::default().all(self as u8).sum() } }";

/// A student, what they add to the solutions of 01 and 02, and which of the two does not compile.
/// Most of these would compile as modules.
#[rustfmt::skip]
const TRAPS: [[&str; 4]; 15] = [
    ["methods", METHODS, ON_METHODS, ""],
    ["alias", MARK, "type Own = pictures::Mark; impl Own {}", "02"],
    ["renamed", MARK, "use pictures::Mark as Own; fn f() { struct Own; } impl Own {}", "02"],
    ["shadowed", MARK, "struct Own; fn f() { use pictures::Mark as Own; impl Own {} }", "02"],
    ["test-only", MARK, "use pictures::*; #[test] struct Mark; impl Mark {}", "02"],
    ["parameter", "pub trait Shape {}", "struct Own; impl<Own> pictures::Shape for Own {}", "02"],
    ["overlap", MARK, "trait T {} impl<A: Copy> T for A {} impl T for pictures::Mark {}", "02"],
    ["overlap-by-argument", ITERATOR, "struct Own; type Item = <pictures::Mark as Iterator>::Item; impl From<Item> for Own { fn from(_: Item) -> Own { Own } }", "02"],
    ["lends-an-operator", "pub fn f(row: Vec<u8>) { let _ = row + Default::default(); }", "#[derive(Default)] pub struct Own; impl std::ops::Add<Own> for Vec<u8> { type Output = (); fn add(self, _: Own) {} }", "01"],
    ["spoils-inference", "pub fn f(n: u8) -> bool { n == Default::default() }", "pub struct Own; impl PartialEq<Own> for u8 { fn eq(&self, _: &Own) -> bool { true } }", ""],
    ["own-module", "", "use {self as me}; use me::pictures::crop;", "02"],
    ["private-method", "pub struct Mark; impl Mark { fn secret(&self) {} }", "pub fn f() { pictures::Mark.secret() }", "02"],
    ["private-result", "struct Secret; pub struct Mark; impl Mark { pub fn get(&self) -> Secret { Secret } }", "pub fn f() { pictures::Mark.get(); }", "02"],
    ["foreign-drop", MARK, "use pictures::Mark; impl Drop for Mark { fn drop(&mut self) {} }", "02"],
    ["derived-twice", "", "#[derive(Default)] struct Own; impl Default for Own { fn default() -> Own { Own } }", "02"],
];

/// What each exercise's report says, after a `grade` with this option.
fn reports(toy: &Toy, only: &str, option: &str, students: &[&str]) -> Vec<Json> {
    let out = format!("../marks{option}");
    toy.run(&format!(
        "grade ../class --only {only} --out {out} {option}"
    ))
    .exits(0);
    let of = |student| {
        let text = toy.read(&format!("{out}/students/{student}.json"));
        serde_json::from_str::<Json>(&text).unwrap()["exercises"].take()
    };
    students.iter().map(of).collect()
}

fn module_programs(toy: &Toy) -> BTreeSet<PathBuf> {
    let builds = files::walk(&toy.path("target/grader/builds")).unwrap();
    BTreeSet::from_iter(builds.into_iter().filter(|file| file.ends_with("modules")))
}

/// For each new program made of modules, the crates that it can call.
fn joined_as_modules(toy: &Toy, earlier: &BTreeSet<PathBuf>) -> Vec<String> {
    let programs = module_programs(toy);
    let mut joined = Vec::from_iter(programs.difference(earlier).map(|program| {
        let record = std::fs::read(program.with_file_name("record.json")).unwrap();
        let record: Json = serde_json::from_slice(&record).unwrap();
        let names = record.as_object().unwrap().keys();
        Vec::from_iter(names.cloned()).join(" ")
    }));
    joined.sort();
    joined
}

/// The students' crates that Cargo refuses, in a workspace of the additions alone.
fn refused_by_cargo(toy: &Toy) -> BTreeSet<String> {
    let workspace = "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"3\"";
    toy.write("../cargo/Cargo.toml", workspace);
    for [student, first, second, _] in TRAPS {
        let uses = format!("pictures = {{ package = '{student}-01', path = '../{student}-01' }}");
        let first = format!("pub fn crop() {{}} {first}");
        for (id, code, uses) in [("01", &*first, ""), ("02", second, &uses)] {
            let name = format!("{student}-{id}");
            let manifest =
                format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{uses}");
            toy.write(&format!("../cargo/crates/{name}/Cargo.toml"), manifest);
            toy.write(&format!("../cargo/crates/{name}/src/lib.rs"), code);
        }
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--offline", "--keep-going", "--color=never"]);
    cargo.args(["--target-dir", "target"]);
    let said = Run::of(cargo.current_dir(toy.path("../cargo"))).stderr;
    let names = said.split("could not compile `").skip(1);
    (names.map(|rest| rest.split('`').next().unwrap().into())).collect()
}

/// One test, as each course has to build the kit.
#[test]
fn modules_fare_as_their_crates_do() {
    let toy = Toy::new().with_own_cache();
    if !sandbox_option(&toy).is_empty() {
        return;
    }
    impls_fare_as_alone_and_under_cargo(&toy);
    for folder in ["../class", "../marks", "../marks--no-sandbox"] {
        std::fs::remove_dir_all(toy.path(folder)).unwrap();
    }
    the_neighbours_of_a_crate_are_still_modules(&toy);
}

fn impls_fare_as_alone_and_under_cargo(toy: &Toy) {
    for [student, first, second, _] in TRAPS {
        hand_in(toy, student, PICTURES, &(solution(toy, PICTURES) + first));
        hand_in(toy, student, SYMMETRY, &(solution(toy, SYMMETRY) + second));
    }
    let broken = TRAPS.iter().filter(|[.., broken]| !broken.is_empty());
    let due = BTreeSet::from_iter(broken.map(|[student, .., id]| format!("{student}-{id}")));
    assert_eq!(refused_by_cargo(toy), due);

    let students = TRAPS.map(|[student, ..]| student);
    let together = reports(toy, "01-02", "", &students);
    let table = toy.read("../marks/grades.csv");
    let refused = table.lines().filter_map(|row| {
        let (before, _) = row.split_once(": does not compile")?;
        let (student, id) = (row.split(',').next()?, before.rsplit(',').next()?);
        Some(format!("{student}-{id}"))
    });
    assert_eq!(BTreeSet::from_iter(refused), due);

    let mut joined = joined_as_modules(toy, &BTreeSet::new());
    joined.retain(|crates| crates != "pictures");
    assert_eq!(joined, ["pictures symmetry"], "of the student `methods`");

    let alone = reports(toy, "01-02", "--no-sandbox", &students);
    for ((student, together), alone) in students.iter().zip(together).zip(alone) {
        assert_eq!(together, alone, "{student}");
    }
}

/// An exercise is a crate of its own if it is broken, or cannot be a module.
fn the_neighbours_of_a_crate_are_still_modules(toy: &Toy) {
    let earlier = module_programs(toy);
    let (mistyped, unknown) = ("fn f() -> u8 { true }", "use nothing::at_all;");
    let library = "pub struct Stack<T>(pub T);
        impl<T> Stack<T> { pub fn top(self) -> T { let forgotten = 1; self.0 } }";
    #[rustfmt::skip]
    let students = [
        ("first", [mistyped, "", ""]),
        ("second", ["", "fn f() { let = 1; }", ""]),
        // The compiler stops at the unknown name, so this takes two tries.
        ("two", ["", mistyped, unknown]),
        ("misfit", ["", "", ""]),
        ("on-library", [library, "pub fn f() { pictures::Stack(1u8).top(); }", ""]),
        ("unlisted-library", [library, "", "use pictures::Stack;"]),
    ];
    for (student, additions) in students {
        for (file, addition) in [PICTURES, SYMMETRY, TYPES].into_iter().zip(additions) {
            hand_in(toy, student, file, &(solution(toy, file) + addition));
        }
    }
    let private = solution(toy, PICTURES).replace("pub fn crop", "fn crop");
    hand_in(toy, "misfit", PICTURES, &private);
    // Warnings are shown only with a failure.
    let careless = pictures_with(toy, COUNT, "picture[99].len()") + library;
    hand_in(toy, "on-library", PICTURES, &careless);

    let students = students.map(|(student, _)| student);
    let together = reports(toy, "01-03", "", &students);
    let due = [
        "pictures",
        "pictures symmetry",
        "pictures symmetry types",
        "pictures types",
        "symmetry types",
        "types",
    ];
    assert_eq!(joined_as_modules(toy, &earlier), due);
    assert!(together[4].to_string().contains("`forgotten`"));
    assert!(together[0].to_string().contains("mismatched types"));
    assert_eq!(together, reports(toy, "01-03", "--no-sandbox", &students));
}
