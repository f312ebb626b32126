//! Cargo and a debugger in an exercise's folder.

use crate::skips::{Need, skip};
use crate::support::{PICTURES, Run, Toy};
use std::env;
use std::path::Path;
use std::process::Command;

const WORDS: &str = "exercises/01_words/src/lib.rs";

/// With this `grader` installed.
pub fn cargo(folder: &Path, args: &str) -> Command {
    let installed = Path::new(env!("CARGO_BIN_EXE_grader")).parent().unwrap();
    let mut command = Command::new(env!("CARGO"));
    command.args(args.split(' ')).current_dir(folder);
    let usual = env::var_os("PATH").unwrap();
    let path = [installed.into()]
        .into_iter()
        .chain(env::split_paths(&usual));
    command.env("PATH", env::join_paths(path).unwrap());
    command.env("CARGO_NET_OFFLINE", "true");
    command.env("CARGO_TERM_COLOR", "never");
    command.env_remove("CARGO_TARGET_DIR");
    command
}

/// Pastes a case of `function`, and stops at a line of it in gdb.
fn stops_in(toy: &Toy, file: &str, function: &str) {
    let folder = toy.path(file.trim_end_matches("/src/lib.rs"));
    toy.set_body(
        file,
        function,
        "let seen = std::hint::black_box(4242);\n    panic!(\"{seen}\")",
    );
    toy.append(file, &toy.run(&format!("case 01 {function}")).stdout);
    let filtered = Run::of(&mut cargo(&folder, "test --no-fail-fast case_"));
    filtered.exits(101).says("running 0 tests");
    if Command::new("gdb").arg("--version").output().is_err() {
        return skip(Need::Gdb);
    }
    let (_, rest) = filtered.stderr.split_once("src/lib.rs (").unwrap();
    let program = folder.join(rest.split(')').next().unwrap());
    let code = toy.read(file);
    let line = code
        .lines()
        .position(|line| line.contains("{seen}"))
        .unwrap()
        + 1;
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch", "-iex", "set debuginfod enabled off"]);
    gdb.args(["-ex", &format!("break {file}:{line}"), "-ex", "run"]);
    Run::of(gdb.args(["-ex", "print seen"]).arg(program))
        .says(&format!("::{function} ("))
        .says("$1 = 4242");
}

#[test]
fn in_a_handout_cargo_runs_the_cases_and_breakpoints_are_hit() {
    let toy = Toy::new().into_handout("--only 01 --with-solutions 01");
    let test = || cargo(&toy.path("exercises/01_pictures"), "test --tests --locked");
    toy.solve(PICTURES);
    Run::of(&mut test()).exits(0).says("✓ mirror");
    toy.set_body(PICTURES, "mirror", "picture.clone()");
    Run::of(&mut test())
        .exits(101)
        .says("two rows")
        .never_says("warning");
    stops_in(&toy, PICTURES, "mirror");
}

#[test]
fn in_a_new_course_too_and_a_missing_grader_is_no_pass() {
    let toy = Toy::new();
    toy.run("init ../words").exits(0);
    let toy = toy.into_neighbour("words");
    Run::of(&mut cargo(&toy.root, "test --tests")).exits(0);
    let run = Run::of(&mut cargo(&toy.path("exercises/01_words"), "test"));
    run.exits(101).says("Not started");
    let (_, rest) = run.stderr.split_once("cases.rs (").unwrap();
    let program = toy
        .path("exercises/01_words")
        .join(rest.split(')').next().unwrap());
    Run::of(Command::new(program).env("PATH", toy.path("exercises")))
        .exits(101)
        .says("`grader` is not installed")
        .says("cargo install --path grader");
    stops_in(&toy, WORDS, "longest_word");
}

#[test]
fn a_name_chooses_among_the_courses_tests_too() {
    let toy = Toy::new();
    toy.run("init ../words").exits(0);
    let toy = toy.into_neighbour("words");
    let test =
        "#[test]\nfn of_a_pair() {\n    assert!(words::longest_word(\"a bb\").is_some());\n}\n";
    toy.write("fixtures/01_words/tests/more.rs", test);
    let test = |args| Run::of(&mut cargo(&toy.path("exercises/01_words"), args));
    test("test of_a_pair -- --exact")
        .exits(101)
        .says("test of_a_pair ... FAILED")
        .says("0 passed; 1 failed");
    test("test longest_word")
        .exits(101)
        .says("test longest_word::")
        .never_says("of_a_pair");
    toy.solve(WORDS);
    test("test of_a_p").exits(0).says("test of_a_pair ... ok");
    test("test -- --list").exits(0).says("of_a_pair: test");
}

#[test]
fn a_manifest_that_leaves_the_test_to_libtest_is_sound_and_passes_no_stub() {
    const MANIFEST: &str = "exercises/01_words/Cargo.toml";
    let toy = Toy::new();
    toy.run("init ../words").exits(0);
    let toy = toy.into_neighbour("words");
    toy.replace(MANIFEST, "harness = false\n", "");
    toy.run("verify").exits(0);
    toy.run("reset 01").says("nothing was changed");
    Run::of(&mut cargo(&toy.path("exercises/01_words"), "test"))
        .exits(101)
        .says("Not started");
    toy.append(MANIFEST, "\n[features]\nmine = []\n");
    toy.run("verify").exits(1).says(MANIFEST);
}

#[test]
fn a_course_from_before_that_test_is_sound_until_stub_adds_it() {
    const MANIFEST: &str = "exercises/01_words/Cargo.toml";
    let toy = Toy::new();
    toy.run("init ../words").exits(0);
    let toy = toy.into_neighbour("words");
    let manifest = toy.read(MANIFEST);
    std::fs::remove_dir_all(toy.path("grader/cargo")).unwrap();
    toy.run("verify").exits(1).says("grader/cargo/cases.rs");
    toy.write(MANIFEST, manifest.split_once("\n# `cargo test`").unwrap().0);
    toy.run("verify").exits(0);
    toy.run("reset 01").says("nothing was changed");
    toy.run("stub").says("wrote grader/cargo/cases.rs");
    assert_eq!(toy.read(MANIFEST), manifest);
}
