//! Every way of building gives the same grade, and Cargo agrees on what compiles, whatever harmless
//! changes the code has. `GRADER_DISGUISES=20` tries that many sets of changes on each piece of code.

use crate::class_support::{hand_in, sandbox_option, solution};
use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use grader_kit::Rng;
use std::collections::BTreeMap;
use std::process::Command;

/// Added to the toy's 01, so that it has a type of its own.
const LIT: &str = "
pub enum Problem { Dark }

pub fn lit(shade: u8) -> Result<u8, Problem> {
    if shade == 0 { Err(Problem::Dark) } else { Ok(shade) }
}
";
const LIT_CASE: &str = "
[[case]]
name = \"dark\"
call = \"lit\"
args = { shade = 0 }
returns = { Err = \"Dark\" }
";

const FULL: u32 = 5;
const WITHOUT_LIT: u32 = 4;
const UNBUILT: u32 = 0;

enum Change {
    OnTop(&'static str),
    Add(&'static str),
    Replace(&'static str, &'static str),
}
use Change::{Add, OnTop, Replace};

const ASSERTS: Change = Add("fn k<const N: usize>() { const { assert!(N > 0) } }");

/// A name, what is done to the solution, and the grade that this earns.
#[rustfmt::skip]
const PROGRAMS: [(&str, &[Change], u32); 24] = [
    ("right", &[], FULL),
    ("private-type", &[Replace("pub enum", "enum")], WITHOUT_LIT),
    ("crate-type", &[Replace("pub enum", "pub(crate) enum")], WITHOUT_LIT),
    ("private-behind-alias", &[OnTop("#![allow(warnings)]"), Replace("pub enum Problem", "pub type Problem = Hidden;\nenum Hidden")], WITHOUT_LIT),
    ("open-type", &[Replace("pub enum", "#[non_exhaustive] pub enum")], WITHOUT_LIT),
    ("private-function", &[Replace("pub fn lit", "fn lit")], WITHOUT_LIT),
    ("assert-in-pub", &[ASSERTS, Add("pub fn u() { k::<0>() }")], UNBUILT),
    ("assert-in-private", &[ASSERTS, Add("fn u() { k::<0>() }")], FULL),
    ("assert-in-inline", &[ASSERTS, Add("#[inline] pub fn u() { k::<0>() }")], FULL),
    ("assert-in-called-inline", &[ASSERTS, Replace("pub fn mirror(picture: &Grid) -> Grid {", "#[inline] pub fn mirror(picture: &Grid) -> Grid { k::<0>();")], UNBUILT),
    ("huge-array", &[Add("pub fn u(bytes: &[u8]) -> usize { std::hint::black_box([0u8; 1 << 62]).len() + bytes.len() }")], UNBUILT),
    ("endless-instances", &[Add("fn r<T>(t: T) { r(&t) }\npub fn u() { r(0) }")], UNBUILT),
    ("deny-unused-crates", &[OnTop("#![deny(unused_crate_dependencies)]")], FULL),
    ("deny-unused-kit", &[OnTop("#![deny(unused_crate_dependencies)]"), Replace("use grader_kit::Grid;", "type Grid = Vec<Vec<u8>>;")], UNBUILT),
    ("deny-allowed-warning", &[OnTop("#![deny(warnings)]"), Add("fn unused() { let forgotten = 1; }")], FULL),
    ("deny-other-warning", &[OnTop("#![deny(warnings)]"), Add("pub fn Loud() {}")], UNBUILT),
    ("deny-unknown-cfg", &[OnTop("#![deny(warnings)]"), Add("#[cfg(feature = \"fast\")] pub fn u() {}")], UNBUILT),
    ("deny-missing-docs", &[OnTop("#![deny(missing_docs)]")], UNBUILT),
    ("denied-by-default", &[Add("pub fn u() -> u8 { 255 + 1 }")], UNBUILT),
    ("calls-main", &[Add("pub fn u() { main() }")], UNBUILT),
    ("own-main", &[OnTop("#![no_main]"), Add("pub fn main() {}")], FULL),
    ("graders-own-crate", &[Add("pub use grader_generics::ranges;")], UNBUILT),
    ("cargos-variables", &[Add("pub const V: &str = env!(\"CARGO_PKG_VERSION_MINOR\");")], FULL),
    ("dangling-comment", &[Add("/// About nothing.")], UNBUILT),
];

/// None changes what the code means, and several change how it is built.
const DISGUISES: [fn(&str) -> String; 11] = [
    |code| format!("{code}// the end"),
    |code| format!("{code}\n/* }} */\n\n"),
    |code| format!("\u{feff}{}", code.replace('\n', "\r\n")),
    |code| before_mirror(code, "struct Own;\nimpl Own { fn own(&self) {} }"),
    |code| before_mirror(code, "struct Any<T>(T);\nimpl<T> Any<T> {}"),
    |code| before_mirror(code, "const _: () = { let main = 0; let _ = main; };"),
    |code| before_mirror(code, "unsafe fn nothing() {}"),
    |code| before_mirror(code, "#[cfg(test)] mod tests { use super::*; }"),
    |code| before_mirror(code, "pub(crate) fn helper() {}"),
    |code| code.replace("pub fn crop", "#[inline(never)] #[must_use] pub fn crop"),
    // `mirror` goes behind `crop`.
    |code| {
        let starts = ["/// The picture with", "/// The top left", "/// How many"];
        let [mirror, crop, count] = starts.map(|start| code.find(start).unwrap());
        match mirror < crop {
            true => [0..mirror, crop..count, mirror..crop, count..code.len()]
                .map(|part| &code[part])
                .concat(),
            false => code.into(),
        }
    },
];

fn before_mirror(code: &str, item: &str) -> String {
    let anchor = "/// The picture with";
    code.replacen(anchor, &format!("{item}\n{anchor}"), 1)
}

fn changed(mut code: String, changes: &[Change]) -> String {
    for change in changes {
        code = match change {
            OnTop(line) => format!("{line}\n{code}"),
            Add(item) => format!("{code}{item}\n"),
            Replace(old, new) => {
                assert!(code.contains(old), "no {old:?}");
                code.replacen(old, new, 1)
            }
        };
    }
    code
}

/// Each student's 01 and the grade for it.
fn class(toy: &Toy) -> BTreeMap<String, (String, u32)> {
    let disguised = std::env::var("GRADER_DISGUISES").map_or(1, |count| count.parse().unwrap());
    let (mut class, mut rng) = (BTreeMap::new(), Rng::new(42));
    for (name, changes, mark) in PROGRAMS {
        let plain = changed(solution(toy, PICTURES), changes);
        for number in 1..=disguised {
            let mut order = DISGUISES;
            rng.shuffle(&mut order);
            let chosen = order.iter().take(1 + rng.below(3));
            let code = chosen.fold(plain.clone(), |code, disguise| disguise(&code));
            class.insert(format!("{name}-{number}"), (code, mark));
        }
        class.insert(format!("{name}-0"), (plain, mark));
    }
    class
}

fn course() -> Toy {
    let toy = Toy::solved();
    toy.append("solutions/01_pictures/src/lib.rs", LIT);
    toy.append("fixtures/01_pictures/cases.toml", LIT_CASE);
    toy
}

/// The students whose 01 does not get its grade under `grade`.
fn misgraded(toy: &Toy, option: &str) -> Vec<String> {
    let class = class(toy);
    for (student, (code, _)) in &class {
        hand_in(toy, student, PICTURES, code);
        hand_in(toy, student, SYMMETRY, &solution(toy, SYMMETRY));
    }
    toy.run(&format!(
        "grade ../class --only 01-02 --out ../marks {option}"
    ))
    .exits(0);
    let table = toy.read("../marks/grades.csv");
    let is_there = |start: &String| table.lines().any(|row| row.starts_with(start));
    // One mistake costs once, so 02 always passes.
    let due = class
        .iter()
        .map(|(student, (_, mark))| format!("{student},{mark},2,"));
    due.filter(|start| !is_there(start)).collect()
}

fn optimised(toy: Toy) -> Toy {
    for exercise in ["01_pictures", "02_symmetry"] {
        let file = format!("fixtures/{exercise}/exercise.toml");
        toy.write(&file, format!("optimize = true\n{}", toy.read(&file)));
    }
    toy
}

/// The students whose 01 does not get its grade under `check`.
fn mischecked(toy: &Toy) -> Vec<String> {
    let mut class = class(toy);
    class.retain(|_, (code, mark)| {
        toy.write(PICTURES, code);
        toy.json("check 01")["score"] != *mark
    });
    class.into_keys().collect()
}

const NOBODY: [&str; 0] = [];

#[test]
fn check() {
    assert_eq!(mischecked(&course()), NOBODY);
}

#[test]
fn check_optimised() {
    assert_eq!(mischecked(&optimised(course())), NOBODY);
}

#[test]
fn grade() {
    let toy = course();
    assert_eq!(misgraded(&toy, sandbox_option(&toy)), NOBODY);
}

#[test]
fn grade_optimised() {
    let toy = optimised(course());
    assert_eq!(misgraded(&toy, sandbox_option(&toy)), NOBODY);
}

/// With the manifests that students get, and 02 as a caller of 01.
#[test]
fn cargo() {
    let toy = course();
    let mut class = class(&toy);
    let toy = toy.into_handout("");
    toy.write(SYMMETRY, "pub fn call() { pictures::mirror(&Vec::new()); }");
    class.retain(|_, (code, mark)| {
        toy.write(PICTURES, code);
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([
            "build",
            "--offline",
            "-p",
            "symmetry",
            "--target-dir",
            "target",
        ]);
        let compiles = Run::of(cargo.current_dir(&toy.root)).code == Some(0);
        compiles != (*mark != UNBUILT)
    });
    assert_eq!(Vec::from_iter(class.into_keys()), NOBODY);
}

#[test]
fn a_type_that_does_not_fit_is_named() {
    let toy = course();
    for (old, new, words) in [
        (
            "pub enum",
            "enum",
            "`Problem` must be `pub` exercises/01_pictures/src/lib.rs:22",
        ),
        (
            "{ Dark }",
            "{ Dark, Dim(u8) }",
            "the stub has no variant `Dim`",
        ),
        (
            "Dark",
            "Black",
            "`Problem` has lost the stub's variant `Dark`",
        ),
        ("Problem", "Trouble", "the stub's type `Problem` is missing"),
    ] {
        toy.write(PICTURES, solution(&toy, PICTURES).replace(old, new));
        toy.run("check 01")
            .exits(1)
            .says(&format!("lit cannot be called: {words}"))
            .never_says("wanted");
    }
}
