//! What compiles under Cargo compiles here, and what does not gets the compiler's own words.

use crate::support::{PICTURES, SYMMETRY, Toy, statuses};

#[test]
fn an_error_is_shown_at_the_students_path() {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "mirror", "picture");
    toy.run("check 01")
        .exits(1)
        .says("It does not compile")
        .says("error[E0308]: mismatched types")
        .says("--> exercises/01_pictures/src/lib.rs:7:5")
        .never_says("harness")
        .never_says("target/");
    assert_eq!(statuses(&toy.json("check 01"), "crop"), ["not_built"]);
}

#[test]
fn an_unfinished_end_of_file_is_an_error() {
    let toy = Toy::solved();
    for ending in [
        "/// Dangling.",
        "#[inline]",
        "/// Dangling {}",
        "fn main() {}\n#[cfg(test)]",
        "#[cfg(test)]",
        "pub fn open() {",
        "/* open",
        "pub",
    ] {
        toy.solve(PICTURES);
        toy.write(
            PICTURES,
            format!("#![allow(warnings)]\n{}{ending}", toy.read(PICTURES)),
        );
        toy.run("check 01")
            .exits(1)
            .says("It does not compile")
            .never_says("harness")
            .never_says("include!");
    }
}

#[test]
fn a_crate_that_the_course_does_not_offer() {
    let toy = Toy::solved();
    for line in [
        "use rand::Rng;",
        "fn f() { rand::random(); }",
        "extern crate rand;",
    ] {
        toy.solve(SYMMETRY);
        toy.append(SYMMETRY, line);
        toy.run("check 02")
            .exits(1)
            .says("may use only these crates: `std`, `grader_kit`, `pictures`")
            .never_says("cargo add");
    }
}

#[test]
fn a_deleted_file_is_the_students_to_restore() {
    let toy = Toy::new();
    std::fs::remove_file(toy.path(PICTURES)).unwrap();
    toy.run("check 01")
        .exits(1)
        .says("exercises/01_pictures/src/lib.rs is missing");
}

#[test]
fn warnings_appear_only_where_they_may_explain() {
    let toy = Toy::solved();
    let ignored = r#""7".parse::<u8>();"#;
    toy.replace(PICTURES, "let reversed", &format!("{ignored} let reversed"));
    toy.run("check 01").exits(0).never_says("warning");
    toy.set_body(
        PICTURES,
        "count_lit",
        "let mut Rows = (picture.len()); Rows",
    );
    toy.run("check 01").exits(1).never_says("warning");
    toy.set_body(PICTURES, "count_lit", &format!("{ignored} picture.len()"));
    toy.run("check 01")
        .exits(1)
        .says("warning: unused `Result`");
}

#[test]
fn modules_crate_paths_and_included_files() {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "count_lit", "crate::pixels::lit::count(picture)");
    toy.append(
        PICTURES,
        "mod pixels;\nconst DARK: &str = include_str!(\"../dark.txt\");\n",
    );
    toy.write("exercises/01_pictures/dark.txt", "0");
    toy.write("exercises/01_pictures/src/pixels/mod.rs", "pub mod lit;");
    toy.write(
        "exercises/01_pictures/src/pixels/lit.rs",
        "pub fn count(picture: &crate::Grid) -> usize {
            picture.concat().iter().filter(|pixel| pixel.to_string() != crate::DARK).count()
        }",
    );
    toy.run("check 01").exits(0);
}

#[test]
fn inner_attributes() {
    let toy = Toy::solved();
    let solution = toy.read(PICTURES);
    for attribute in [
        "deny(warnings, missing_docs)",
        "forbid(unsafe_code, unused)",
        "forbid(warnings)",
        "no_main",
    ] {
        toy.write(PICTURES, format!("#![{attribute}]\n{solution}"));
        toy.run("check 01").exits(0);
    }
}

#[test]
fn the_students_own_items() {
    let toy = Toy::solved();
    for item in [
        "#[cfg(test)] mod tests { #[test] fn fails() { panic!() } }",
        r#"fn main() { println!("mine"); }"#,
        "pub struct Vec2; pub type Result = u8; pub struct Option; pub const r: u8 = 0;",
        "// A comment without a line end",
    ] {
        toy.solve(PICTURES);
        toy.append(PICTURES, item);
        toy.run("check 01").exits(0);
    }
}

#[test]
fn byte_order_marks_and_crlf_read_as_clean_files() {
    let toy = Toy::solved();
    toy.set_body(SYMMETRY, "is_symmetric", "mirror(picture)[9].is_empty()");
    let clean = toy.run("check 01-02").text();
    for file in [
        PICTURES,
        SYMMETRY,
        "fixtures/course.toml",
        "fixtures/01_pictures/cases.toml",
        "solutions/01_pictures/src/lib.rs",
    ] {
        toy.write(
            file,
            format!("\u{feff}{}", toy.read(file).replace('\n', "\r\n")),
        );
    }
    toy.run("check 01-02")
        .exits(1)
        .says("✓ 01 pictures")
        .shows(clean);
}
