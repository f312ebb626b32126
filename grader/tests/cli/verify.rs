//! `grader init`, `new`, `stub` and `verify`: each gap is found, and named with its cure.

use crate::support::{PICTURES, Run, Toy};

const SOLUTION: &str = "solutions/01_words/src/lib.rs";
const CASES: &str = "fixtures/01_words/cases.toml";

/// The course that `grader init` starts, which has no gaps.
fn sound_course() -> Toy {
    let toy = Toy::new();
    toy.run("init ../words").exits(0);
    toy.into_neighbour("words")
}

#[test]
fn a_new_course_and_a_new_exercise_have_no_gaps() {
    let course = sound_course();
    course
        .run("new Magic-Squares")
        .exits(0)
        .says("02 magic_squares");
    course
        .run("verify")
        .exits(0)
        .says("Verified: 2 exercises, 8 cases, 1 known mistake.");
    course.run("check 01").exits(1).says("Not started");
    course
        .run("new words")
        .exits(2)
        .says("there is an exercise 01 words already");
    for unfit in ["new fn", "new +5_x"] {
        course.run(unfit).exits(2).says("cannot name a crate");
    }
    assert!(course.path(".taplo.toml").is_file());
    course.run("init .").exits(2).says("is not empty");
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo
        .args(["check", "--workspace", "--offline"])
        .env_remove("CARGO_TARGET_DIR");
    Run::of(cargo.current_dir(&course.root))
        .exits(0)
        .says("magic_squares")
        .never_says("warning");
}

/// The template cannot be that file itself: a package holds nothing from outside its folder.
#[test]
fn a_new_course_has_this_repository_s_settings_for_editors() {
    let own = include_str!("../../../.taplo.toml");
    assert_eq!(include_str!("../../templates/taplo.toml"), own);
}

#[test]
fn the_example_rule_divides_words_as_the_lesson_does() {
    let course = sound_course();
    let case = "[[case]]\nname = 'a tab'\ncall = 'longest_word'\nargs.text = \"a\\tbb\"\n";
    course.append(CASES, &format!("{case}rules = ['is_a_longest_word']\n"));
    course.run("check 01 --solution").exits(0);
}

#[test]
fn weak_cases_are_gaps() {
    let course = sound_course();
    course.append(
        SOLUTION,
        "\npub fn is_blank(text: &str) -> bool {\n    text.trim().is_empty()\n}\n",
    );
    course.append(
        SOLUTION,
        "\npub fn shout(text: &str) -> String {\n    text.to_uppercase()\n}\n",
    );
    course.append(
        CASES,
        "[[case]]\nname = 'a'\ncall = 'is_blank'\nargs = { text = 'a' }\nreturns = false\n",
    );
    course.replace(
        "solutions/01_words/mistakes.toml",
        "text.split(' ').count()",
        "text.split_ascii_whitespace().count()",
    );
    course
        .run("verify")
        .exits(1)
        .says("always answering `false` earns the points of `is_blank`")
        .says("no visible case calls `shout`")
        .says("no visible case of `count_words` catches the mistake `splits-at-every-space`")
        .says("exercises/01_words/src/lib.rs is not what the solution and exercise.toml give")
        .says("4 gaps to close");
}

#[test]
fn a_constant_that_rules_accept_is_a_gap() {
    let course = sound_course();
    course.replace(CASES, "rules = [", "group = 'any longest'\nrules = [");
    course
        .run("verify")
        .exits(1)
        .says("earns the points of `any longest`");
}

#[test]
fn a_rule_that_cannot_cope_with_a_ragged_answer_is_a_gap() {
    let toy = Toy::new();
    toy.replace(
        "fixtures/rules/src/lib.rs",
        "let (got, wanted)",
        "let _ = picture_after[3][3];\n let (got, wanted)",
    );
    toy.run("verify 02")
        .exits(1)
        .says("the rule `one_more_is_lit` could not judge an answer");
}

#[test]
fn a_failing_or_slow_solution_is_a_gap() {
    let course = sound_course();
    course.replace(CASES, "returns = 2", "returns = 5");
    let spin = "let start = std::time::Instant::now();\n\
        while text.is_empty() && start.elapsed().as_millis() < 600 {}\n    let words =";
    course.replace(SOLUTION, "let words =", spin);
    course.replace("fixtures/course.toml", "time_ms = 1000", "time_ms = 700");
    course
        .run("verify")
        .exits(1)
        .says("the solution gives a wrong answer")
        .says("over a tenth of the limit of 700 ms");
}

#[test]
fn a_generator_with_chance_of_its_own_is_a_gap() {
    let course = sound_course();
    course.replace(
        "solutions/generators/src/lib.rs",
        "rng.below(12)",
        "std::process::id() as usize % 997",
    );
    course
        .run("verify")
        .exits(1)
        .says("generating this case again gives other inputs");
}

#[test]
fn a_stub_that_earns_points_is_a_gap() {
    let course = sound_course();
    course.replace(
        SOLUTION,
        "/// How many",
        "// grader: provided\n/// How many",
    );
    course.run("stub").exits(0);
    course
        .run("verify")
        .exits(1)
        .says("the untouched stub of 01 words earns the points of `count_words`");
}

#[test]
fn a_stub_keeps_contracts_and_drops_answers() {
    let toy = Toy::new();
    toy.write(
        "solutions/01_pictures/src/lib.rs",
        "//! Top.\n\nuse grader_kit::Grid;\nuse std::collections::HashSet;\nuse std::fmt;\n\n\
         const SECRET: u8 = 1;\npub const SIDE: usize = 4;\n\n\
         /// Kept.\npub fn mirror(mut picture: Grid) -> Grid {\n    // Gone.\n    helper();\n    picture\n}\n\n\
         // Gone too.\nfn helper() {}\n\n// grader: provided\nfn given() -> u8 {\n    7\n}\n\n\
         struct Search;\n\nimpl Search {\n    fn go() {}\n}\n\npub struct Frame;\n\n\
         impl fmt::Display for Frame {\n    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {\n        f.pad(\"x\")\n    }\n}\n\n\
         #[cfg(test)]\nmod tests {}\n",
    );
    toy.write(PICTURES, "// my work");
    toy.run("stub 01")
        .exits(0)
        .says("What was there before is in .saved/1");
    assert_eq!(toy.read(&format!(".saved/1/{PICTURES}")), "// my work");
    assert_eq!(
        toy.read(PICTURES),
        "//! Top.\n\nuse grader_kit::Grid;\nuse std::fmt;\n\npub const SIDE: usize = 4;\n\n\
         /// Kept.\npub fn mirror(picture: Grid) -> Grid {\n    todo!()\n}\n\n\
         // grader: provided\nfn given() -> u8 {\n    7\n}\n\npub struct Frame;\n\n\
         impl fmt::Display for Frame {\n    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {\n        todo!()\n    }\n}\n"
    );
    toy.run("stub 01").says("up to date");
}

#[test]
fn a_workspace_that_cannot_take_the_course_s_crates_is_refused() {
    let toy = Toy::new();
    toy.append("fixtures/course.toml", "[crates]\nmemchr = '2'\n");
    toy.write(
        "Cargo.toml",
        "[workspace]\nmembers = []\ndependencies = []\n",
    );
    let run = toy.run("stub 01");
    run.exits(2).says("cannot update Cargo.toml");
    run.says("`workspace.dependencies` is not a table");
}

#[test]
fn mistakes_answer_alike_in_one_build_and_alone() {
    let mistakes = [
        ("renames", "pub fn count_lit(_: &Grid) -> usize { 2 }"),
        (
            "does-not-compile",
            "pub fn count_lit(mut picture: &Grid) -> usize { let none = vec![]; if picture.len() > 1 { picture = &none } picture.len() }",
        ),
        (
            "rebinds",
            "pub fn count_lit(rows: &Grid) -> usize { 3 * rows.len() }",
        ),
        (
            "adds",
            "use std::cmp::min; fn half(n: usize) -> usize { n / 2 }\npub fn count_lit(picture: &Grid) -> usize { min(half(picture.len()), 1) }",
        ),
        (
            "panics",
            "pub fn count_lit(picture: &Grid) -> usize { return picture[1][1].into() }",
        ),
        (
            "calls",
            "pub fn count_lit(picture: &Grid) -> usize { mirror(picture).len() }\npub fn mirror(_: &Grid) -> Grid { vec![vec![]; 7] }",
        ),
    ];
    // A mistake that adds a `static` is built alone.
    let runs = ["", "\nstatic ALONE: u8 = 0;"].map(|addition| {
        let toy = Toy::new();
        let entries = mistakes.map(|(name, code)| {
            format!("[[mistake]]\nname = '{name}'\nfunction = 'count_lit'\nhint = '{name}'\ncode = '''{code}{addition}'''\n")
        });
        toy.write("solutions/01_pictures/mistakes.toml", entries.concat());
        toy.run("handout ../out --only 01").exits(0);
        let runs = toy.read("../out/fixtures/01_pictures/derived/reference_runs/count_lit.json");
        serde_json::from_str::<serde_json::Value>(&runs).unwrap()["mistakes"].take()
    });
    assert_eq!(runs[0], runs[1]);
    let fingerprints = runs[0]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own["fingerprint"].to_string());
    assert_eq!(
        std::collections::BTreeSet::from_iter(fingerprints).len(),
        mistakes.len()
    );
}
