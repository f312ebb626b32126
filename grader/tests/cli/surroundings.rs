//! Where and how the grader is called makes no difference.

use crate::support::{PICTURES, Run, SYMMETRY, TYPES, Toy, grader_in};

#[test]
fn from_a_subfolder_or_from_outside() {
    let toy = Toy::solved();
    Run::of(&mut grader_in(
        &toy.path("exercises/02_symmetry/src"),
        &["check", "01"],
    ))
    .exits(0);
    let outside = |args| Run::of(&mut grader_in(toy.outside.path(), args));
    outside(&["check", "01", "--course", "course"]).exits(0);
    outside(&["check", "01"]).exits(2).says("--course");
}

#[test]
fn under_a_path_with_spaces_and_accents() {
    let toy = Toy::in_folder("mes cours d'été, n°1");
    toy.solve(PICTURES);
    toy.solve(SYMMETRY);
    toy.run("check 01-02").exits(0);
    toy.set_body(
        PICTURES,
        "count_lit",
        "picture.iter().flatten().sum::<u8>().into()",
    );
    toy.run("check 01")
        .exits(1)
        .says("add with overflow")
        .says(" exercises/01_pictures/src/lib.rs:19");
}

#[test]
fn with_cargos_variables_set() {
    let toy = Toy::solved().with_own_cache();
    toy.append(PICTURES, "// Not built before.");
    let mut command = toy.command(&["check", "01"]);
    command.env("CARGO_TARGET_DIR", toy.outside.path().join("elsewhere"));
    Run::of(command.env("CARGO_BUILD_TARGET", "wasm32-unknown-unknown")).exits(0);
}

#[test]
fn two_checks_at_once_on_an_empty_cache() {
    let toy = Toy::solved();
    std::fs::remove_dir_all(toy.path("target")).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                toy.run("check 01-02").exits(0);
            });
        }
    });
}

#[test]
fn while_another_exercise_does_not_compile() {
    let toy = Toy::solved();
    toy.write(TYPES, "fn broken(");
    toy.run("check 01").exits(0);
    toy.write(PICTURES, "fn broken(");
    toy.run("check 02").exits(0).says("01");
    toy.run("check 01-03")
        .exits(1)
        .says("1 of 3 exercises pass");
}

#[test]
fn an_exercise_has_several_names() {
    let toy = Toy::solved();
    for name in [
        "01",
        "1",
        "pictures",
        "01_pictures",
        "exercises/01_pictures/",
        PICTURES,
    ] {
        toy.run(&format!("check {name}"))
            .exits(0)
            .says("01 pictures")
            .never_says("is_symmetric");
    }
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let toy = Toy::new();
    toy.run("check symetry")
        .exits(2)
        .says("did you mean `symmetry`?");
    toy.run("check 01 --function miror")
        .exits(2)
        .says("did you mean `mirror`?");
    toy.run("check 09").exits(2);
    toy.run("chek").exits(2).says("'check'");
}

#[test]
fn a_missing_compiler_is_not_the_students_fault() {
    let toy = Toy::new();
    Run::of(
        toy.command(&["check", "01"])
            .env("RUSTC", toy.path("absent")),
    )
    .exits(2)
    .says("rustup");
}
