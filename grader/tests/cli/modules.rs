//! Exercises with modules, in one file and in several.

use crate::fourth::{self, CODE, SETTINGS, failing};

const ROOT: &str = "pub mod square;
mod points;
pub use points::{Point, origin};

pub mod line {
    pub fn size(side: u8) -> u8 {
        side
    }
}
";
const SQUARE: &str = "use crate::points::{Point, times};

pub fn size(side: u8) -> u8 {
    times(side, side)
}

pub fn corner(side: u8) -> Point {
    Point { x: side }
}
";
const POINTS: &str = "pub struct Point {
    pub x: u8,
}

pub fn origin() -> Point {
    Point { x: 0 }
}

pub fn times(a: u8, b: u8) -> u8 {
    a * b
}
";
const CASES: &str = r#"
call = "line::size", args = { side = 3 }, returns = 3
call = "line::size", args = { side = 4 }, returns = 4
call = "square::size", args = { side = 3 }, returns = 9
call = "square::size", args = { side = 4 }, returns = 16
call = "square::corner", args = { side = 3 }, returns = { x = 3 }
call = "corner", args = { side = 4 }, returns = { x = 4 }
call = "origin", returns = { x = 0 }
"#;
const MISTAKE: &str = "[[mistake]]
name = 'doubles'
function = 'square::size'
hint = 'That is twice the side.'
code = 'pub fn size(side: u8) -> u8 { twice(side) } fn twice(n: u8) -> u8 { times(n, 2) }'
";
const OWN_SQUARE: &str = "exercises/04_more/src/square.rs";

#[test]
fn an_exercise_of_several_files_goes_from_its_stub_to_a_grade() {
    let toy = fourth::course(ROOT, CASES);
    toy.write("solutions/04_more/src/square.rs", SQUARE);
    toy.write("solutions/04_more/src/points.rs", POINTS);
    toy.write("solutions/04_more/mistakes.toml", MISTAKE);
    toy.write(SETTINGS, "[functions.'square::corner']\nhints = ['Its x.']");
    toy.run("stub 04").exits(0);
    toy.run("verify 04").exits(0);
    toy.run("try 04 size side=1")
        .exits(2)
        .says("`line::size` or `square::size`");
    toy.run("handout ../newer --only 04").exits(0);

    let toy = toy.into_handout("--only 04");
    let stub = toy.read(OWN_SQUARE);
    assert!(!(stub.clone() + &toy.read("exercises/04_more/src/points.rs")).contains("times"));
    toy.run("check 04").says("Then write line::size");
    toy.run("hint 04 --function corner").says("Its x.");
    toy.write(CODE, ROOT);
    toy.write("exercises/04_more/src/points.rs", POINTS);
    toy.write(
        OWN_SQUARE,
        SQUARE.replace("times(side, side)", "times(side, 2)"),
    );
    assert_eq!(failing(&toy), [3, 4]);
    toy.run("check 04")
        .says("04_more/src/square.rs:3")
        .says("That is twice the side.");
    toy.run("update ../newer").exits(0);
    toy.run("handin").says("3 of 4");
    toy.write(
        "../class/ada.zip",
        std::fs::read(toy.path("handin.zip")).unwrap(),
    );
    toy.run("grade ../class --out ../marks --course ../course --only 04")
        .exits(0);
    assert!(toy.read("../marks/grades.csv").contains("ada,3,3,4"));

    toy.replace(CODE, "pub mod line", "pub mod lines");
    toy.run("check 04")
        .says("line::size is missing")
        .says("It belongs in `pub mod line`.");
    toy.run("reset 04").exits(0);
    assert_eq!(toy.read(OWN_SQUARE), stub);
}
