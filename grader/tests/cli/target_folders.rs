//! A folder named `target` is passed over only if it is Cargo's.

use crate::class_support::{beside, solution};
use crate::support::{PICTURES, Run, Toy, copy_folder, grader_in};
use std::process::Command;

const MODULE: &str = "exercises/01_pictures/src/target/mod.rs";
const INNER: &str = "exercises/01_pictures/src/target/target/mod.rs";
const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55";

/// Solves 01 with code that needs two modules named `target`.
pub fn solve_with_modules(toy: &Toy) {
    let uses = "mod target;\nconst _: () = target::target::HERE;\n";
    toy.write(PICTURES, solution(toy, PICTURES) + uses);
    toy.write(MODULE, "pub mod target;\n");
    toy.write(INNER, "pub const HERE: () = ();\n");
}

#[test]
fn a_module_named_target_is_checked_handed_in_and_marked() {
    let toy = Toy::new();
    solve_with_modules(&toy);
    // Reading either build folder would pass the limit on an exercise's size.
    toy.write("exercises/01_pictures/Cargo.toml", "");
    toy.write("exercises/01_pictures/target/big", vec![0; 3 << 20]);
    toy.write("exercises/01_pictures/old/target/CACHEDIR.TAG", TAG);
    toy.write("exercises/01_pictures/old/target/big", vec![0; 3 << 20]);
    toy.run("check 01").exits(0);
    let class = beside(&toy, "class");
    copy_folder(&toy.path("exercises"), &class.join("ada/exercises"));
    toy.run("handin").exits(0);
    std::fs::rename(toy.path("handin.zip"), class.join("bo.zip")).unwrap();
    toy.run("grade ../class --only 01 --no-sandbox --out ../marks")
        .exits(0);
    let table = toy.read("../marks/grades.csv");
    assert!(table.ends_with("\nada,4,4,4,,\nbo,4,4,4,,\n"), "{table}");
}

#[test]
fn a_handout_and_its_update_keep_a_module_named_target() {
    let toy = Toy::new();
    let released = MODULE.replace("exercises", "solutions");
    toy.append(&PICTURES.replace("exercises", "solutions"), "mod target;\n");
    toy.write(&released, "// a helper\n");
    let toy = toy.into_handout("--only 01 --with-solutions 01");
    assert_eq!(toy.read(&released), "// a helper\n");

    toy.write(MODULE, "// my work\n");
    let git = |args: &[&str]| Run::of(Command::new("git").args(args).current_dir(&toy.root));
    git(&["init"]).exits(0);
    git(&["check-ignore", MODULE, INNER]).exits(1);
    git(&["check-ignore", "target/debug/grader"]).exits(0);

    let stub = toy.read(PICTURES);
    let source = "../course/solutions/01_pictures/src/lib.rs";
    toy.replace(source, "not dark", "lit");
    let publish = ["handout", "../newer", "--only", "01"];
    Run::of(&mut grader_in(&toy.path("../course"), &publish)).exits(0);
    let run = toy.run("update ../newer");
    run.exits(0).says("The stub of 01 pictures has changed");
    assert_eq!(toy.read(PICTURES), stub);
}
