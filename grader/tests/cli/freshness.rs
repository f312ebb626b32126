//! No verdict survives a change to what it came from. Plain `grader check` remembers how each
//! exercise stands, so it is asked too. Which files count is tested beside the checker.

use crate::support::{PICTURES, SYMMETRY, Toy};

#[track_caller]
fn fails_after(toy: &Toy, id: &str, change: impl FnOnce()) {
    toy.run("check").exits(0);
    change();
    // A stale summary would lead to the overview of a finished course.
    toy.run("check")
        .exits(1)
        .says(&format!("✗ {id}"))
        .never_says("exercises pass");
    toy.run(&format!("check {id}")).exits(1);
}

#[test]
fn a_source_file_of_the_same_size_and_time() {
    let toy = Toy::solved();
    fails_after(&toy, "01", || {
        let file = || {
            std::fs::File::options()
                .write(true)
                .open(toy.path(PICTURES))
                .unwrap()
        };
        let time = file().metadata().unwrap().modified().unwrap();
        toy.replace(PICTURES, "!= 0", "!= 1");
        file().set_modified(time).unwrap();
    });
    toy.solve(PICTURES);
    toy.run("check").exits(0);
}

#[test]
fn a_file_included_from_outside_the_exercise() {
    let toy = Toy::solved();
    toy.write("dark.txt", "0");
    toy.replace(
        PICTURES,
        "!= 0",
        &format!("!= include!({:?})", toy.path("dark.txt")),
    );
    fails_after(&toy, "01", || toy.write("dark.txt", "1 "));
}

#[test]
fn a_prerequisite() {
    let toy = Toy::solved();
    toy.append(PICTURES, "pub const BRIGHT: u8 = 9;");
    toy.replace(SYMMETRY, "= 9", "= pictures::BRIGHT");
    fails_after(&toy, "02", || toy.replace(PICTURES, "= 9", "= 8"));
}

#[cfg(unix)]
#[test]
fn the_toolchain() {
    use crate::support::Run;
    use std::os::unix::fs::PermissionsExt;
    let toy = Toy::solved().with_own_cache();
    toy.append(
        PICTURES,
        r#"#[cfg(newer)] compile_error!("no longer allowed");"#,
    );
    let check_with = |flags: &str| {
        toy.write(
            "compiler",
            format!("#!/bin/sh\nexec rustc {flags} \"$@\"\n"),
        );
        std::fs::set_permissions(toy.path("compiler"), PermissionsExt::from_mode(0o755)).unwrap();
        Run::of(toy.command(&["check"]).env("RUSTC", toy.path("compiler")))
    };
    toy.set_body(SYMMETRY, "is_symmetric", "todo!()");
    check_with("").says("02 symmetry");
    check_with("--cfg newer")
        .says("01 pictures")
        .says("no longer allowed");
}

#[test]
fn the_hint_of_a_known_mistake() {
    let toy = Toy::solved();
    toy.replace(PICTURES, "!= 0", "== 0");
    let first = toy.run("check 01");
    assert_eq!(toy.run("check 01").exits(1).text(), first.text());
    let file = "solutions/01_pictures/mistakes.toml";
    toy.write(
        file,
        toy.read(file).replace("hint = \"", "hint = \"Reworded. "),
    );
    toy.run("check 01").exits(1).says("Reworded.");
}

#[test]
fn a_call_that_the_machine_may_have_stopped_is_made_again() {
    let toy = Toy::solved();
    let needed = toy.path("needed");
    let body = "picture.iter().flatten().filter(|&&pixel| pixel != 0).count()";
    toy.set_body(
        PICTURES,
        "count_lit",
        &format!("std::fs::read({needed:?}).unwrap(); {body}"),
    );
    toy.run("check").exits(1);
    toy.write("needed", "");
    toy.run("check 01").exits(0);
    assert_eq!(toy.json("list")["exercises"][0]["status"], "passed");
}
