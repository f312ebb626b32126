//! `grader reset`, `solution`, `advice` and `handin`.

use crate::skips::{Need, skip};
use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use std::fs::{self, File};

#[test]
fn reset_keeps_every_version_that_it_replaces() {
    let toy = Toy::new().into_handout("");
    let (stub, helper) = (toy.read(PICTURES), "exercises/01_pictures/src/helper.rs");
    toy.run("reset 01").exits(0).says("nothing was changed");
    toy.write(PICTURES, b"first \xff");
    toy.write(helper, "// mine");
    toy.write(SYMMETRY, "// another exercise");
    let run = toy.run("reset 01");
    run.exits(0).says(".saved/1/exercises/01_pictures");
    toy.write(PICTURES, "second");
    toy.run("reset 01").exits(0).says(".saved/2/");
    let first = fs::read(toy.path(&format!(".saved/1/{PICTURES}")));
    assert_eq!(first.unwrap(), b"first \xff");
    assert_eq!(toy.read(&format!(".saved/1/{helper}")), "// mine");
    assert_eq!(toy.read(&format!(".saved/2/{PICTURES}")), "second");
    assert!(!toy.path(helper).exists());
    assert_eq!(toy.read(SYMMETRY), "// another exercise");

    fs::remove_dir_all(toy.path("exercises/01_pictures")).unwrap();
    toy.run("reset 01").exits(0);
    assert_eq!(toy.read(PICTURES), stub);
}

#[test]
fn the_solution_is_shown_only_after_a_pass() {
    let toy = Toy::new().into_handout("--with-solutions 01");
    let run = toy.run("solution 01");
    run.exits(1).says("once 01 pictures passes");
    run.never_says("rev()");
    toy.run("solution 02").exits(2).says("has no solution");
    toy.solve(PICTURES);
    toy.replace(PICTURES, "pixel != 0", "pixel > 0");
    let wide = Run::of(toy.command(&["solution", "01"]).env("COLUMNS", "170"));
    let level = |line: &str| line.contains("pixel > 0") && line.contains("pixel != 0");
    assert!(wide.exits(0).stdout.lines().any(level), "{}", wide.stdout);
    let narrow = toy.run("solution 01");
    narrow.exits(0).says("pixel > 0").says("pixel != 0");
}

#[test]
fn advice_follows_a_pass_and_ignores_an_editor_s_lock() {
    let toy = Toy::new();
    let run = toy.run("advice 02");
    if run.stderr.contains("clippy is not installed") {
        run.exits(2);
        return skip(Need::Clippy);
    }
    run.exits(1).says("once 02 symmetry passes");
    toy.solve(PICTURES);
    toy.solve(SYMMETRY);
    // Clippy takes this for an error, which must not hide the advice on a later exercise.
    toy.append(PICTURES, "pub fn same(n: u8) -> bool { n == n }\n");
    let body = "return mirror(picture) == *picture;";
    toy.set_body(SYMMETRY, "is_symmetric", body);
    toy.write("target/debug/.cargo-lock", "");
    let lock = File::open(toy.path("target/debug/.cargo-lock")).unwrap();
    lock.lock().unwrap();
    let run = toy.run("advice 02");
    run.exits(0).says("1 suggestion;").says("unneeded `return`");
    run.says(SYMMETRY).never_says(PICTURES);
    toy.run("check 02").exits(0);
}

#[cfg(unix)]
#[test]
fn advice_says_when_clippy_is_not_installed() {
    use std::os::unix::fs::PermissionsExt;
    let toy = Toy::solved();
    toy.write("bare/rustc", "#!/bin/sh\necho /no/such/toolchain\n");
    fs::set_permissions(toy.path("bare/rustc"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = toy.command(&["advice", "01"]);
    let run = Run::of(command.env("PATH", toy.path("bare")).env_remove("RUSTC"));
    run.exits(2).says("rustup component add clippy");
}

#[test]
fn handin_grades_what_is_in_the_zip_and_keeps_the_earlier_one() {
    let toy = Toy::new();
    toy.solve(PICTURES);
    toy.write("exercises/01_pictures/src/more/notes.rs", "");
    let run = toy.run("handin");
    run.exits(0).says("Packed 4 source files into handin.zip");
    run.says("01 pictures 3 of 3").says("Visible score: 3 of");
    run.never_says("Warning");
    let zip = zip::ZipArchive::new(File::open(toy.path("handin.zip")).unwrap()).unwrap();
    assert_eq!(zip.len(), 4);
    assert!(zip.index_for_name(PICTURES).is_some());
    toy.run("handin").exits(0).never_says("earlier zip");

    let first = fs::read(toy.path("handin.zip")).unwrap();
    toy.write("exercises/01_pictures/src/data.txt", "text");
    toy.append(
        PICTURES,
        "pub const DATA: &str = include_str!(\"data.txt\");\n",
    );
    let run = toy.run("handin");
    run.exits(0)
        .says("3 points in your folder, but 0 from the zip");
    run.says(".saved/1/handin.zip");
    assert_eq!(fs::read(toy.path(".saved/1/handin.zip")).unwrap(), first);
    toy.run(&format!("handin --output {PICTURES}")).exits(2);
}
