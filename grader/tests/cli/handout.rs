//! `grader handout`: the students' copy works alone, and holds nothing that they must not see.

use crate::files;
use crate::support::{PICTURES, Run, Toy};
use std::collections::HashSet;
use std::fs;
use std::path::Path;

fn everything_in(toy: &Toy) -> String {
    let mut files = files::walk(&toy.root).unwrap();
    // Its checksums hold every short number.
    files.retain(|path| !path.ends_with("Cargo.lock"));
    // The grader's own source knows no course, and may use any word. Students get each file whole,
    // or without some lines.
    let own_source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let content = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let mut everything = String::new();
    for path in files {
        let original = match path.strip_prefix(toy.path("grader/src")) {
            Ok(name) => content(&own_source.join(name)),
            Err(_) => String::new(),
        };
        let own_lines: HashSet<&str> = original.lines().collect();
        let text = content(&path);
        everything.extend(
            text.split_inclusive('\n')
                .filter(|line| !own_lines.contains(line.trim_end())),
        );
    }
    everything
}

#[test]
fn nothing_secret_is_in_it() {
    let toy = Toy::solved();
    toy.append(
        "fixtures/course.toml",
        "only_hidden = [[181, 182], [183, 184]]\n",
    );
    toy.replace(
        "fixtures/course.toml",
        "seed = 42",
        "seed = 42\ngenerator_seed = 987654",
    );
    toy.append(
        "fixtures/01_pictures/cases.toml",
        "\n# A private remark.\n[[case]]\nname = 'covert'\ncall = 'count_lit'\nhidden = true\n\
         args = { picture = '@only_hidden' }\nreturns = 4\n\n\
         [[case]]\nname = 'unseen inputs'\ncall = 'count_lit'\nhidden = true\n\
         generate = { from = 'any_picture', with = { side = 3 } }\n",
    );
    let content = everything_in(&toy.into_handout(""));
    assert!(content.contains("three of four"));
    let secrets = [
        "secret stripe",
        "171",
        "covert",
        "private remark",
        "only_hidden",
        "181",
        "unseen inputs",
        "987654",
    ];
    let code = [
        "picture.iter().map(reversed)",
        "picture.iter().rev()",
        "1 + rng.below(side)",
        "max_by_key(|word|",
    ];
    for secret in secrets.into_iter().chain(code) {
        let found = content.lines().find(|line| line.contains(secret));
        assert_eq!(found, None, "{secret}");
    }
}

#[test]
fn it_is_checked_without_the_instructors_course() {
    let toy = Toy::new();
    let course = toy.root.clone();
    let solution = toy.read("solutions/01_pictures/src/lib.rs");
    let students = toy.into_handout("--only 02");
    fs::remove_dir_all(course).unwrap();
    students
        .run("check")
        .exits(1)
        .says("01 pictures")
        .says("Not started");
    students.run("check 03").exits(2).says("no exercise `03`");
    students
        .run("check 01 --solution")
        .exits(2)
        .says("has no solution for 01 pictures");
    students.set_body(
        "exercises/02_symmetry/src/lib.rs",
        "is_symmetric",
        "mirror(picture) == *picture",
    );
    students
        .run("check 02")
        .exits(1)
        .says("builds on 01 pictures, which does not pass yet");
    students.write(PICTURES, solution);
    students
        .run("check 01")
        .exits(0)
        .says("Hidden cases carry 1 more point");
    students.set_body(PICTURES, "count_lit", "3");
    students
        .run("check 01")
        .exits(1)
        .says("count_lit: any picture")
        .says("generated inputs");
}

#[test]
fn a_grid_that_a_visible_file_names_is_in_it_even_if_no_case_does() {
    let toy = Toy::solved();
    toy.append("fixtures/course.toml", "spare = [[1, 2], [3, 4]]\n");
    toy.append(
        "fixtures/01_pictures/cases.toml",
        "[grids]\nalias = '@spare'\n",
    );
    let students = toy.into_handout("--only 01 --with-solutions 01");
    students.run("check 01 --solution").exits(0);
}

#[test]
fn solutions_are_released_on_request_and_mistakes_never() {
    let toy = Toy::new();
    toy.run("handout ../x --with-solutions 02")
        .exits(2)
        .says("needs that of 01 pictures");
    let students = toy.into_handout("--with-solutions 01");
    students.run("check 01 --solution").exits(0);
    assert!(
        !students
            .path("solutions/01_pictures/mistakes.toml")
            .exists()
    );
    assert!(!students.path("solutions/02_symmetry").exists());
}

#[test]
fn other_content_is_never_overwritten() {
    let toy = Toy::new();
    toy.write("../notes/todo.txt", "milk");
    toy.run("handout ../notes").exits(2).says("is not empty");
    toy.run("handout ../students --with-solutions 01").exits(0);
    toy.run("handout ../students --only 01").exits(0);
    assert!(
        !toy.path("../students/solutions").exists()
            && !toy.path("../students/fixtures/03_types").exists()
    );
    toy.write(&format!("../students/{PICTURES}"), "// my work");
    toy.run("handout ../students")
        .exits(2)
        .says(&format!("has other content ({PICTURES})"));
    assert_eq!(toy.read(&format!("../students/{PICTURES}")), "// my work");
}

/// A package cannot hold the workspace's manifest, so the grader carries a copy of its profiles.
#[test]
fn students_install_without_optimising_and_otherwise_build_as_this_workspace_does() {
    let table = |text: &str| text.parse::<toml::Table>().unwrap()["profile"].clone();
    let students = table(include_str!("../../templates/handout/profiles.toml"));
    let staff = table(include_str!("../../../Cargo.toml"));
    assert_eq!(students["dev"], staff["dev"]);
    let level = |profiles: &toml::Value| profiles["release"]["opt-level"].as_integer();
    assert_eq!([level(&students), level(&staff)], [Some(0), Some(1)]);
}

#[test]
fn its_lock_file_lists_only_what_it_uses_or_there_is_a_warning() {
    let toy = Toy::new();
    let mut command = toy.command(&["handout", "../students", "--only", "01"]);
    let lock = || toy.read("../students/Cargo.lock");
    Run::of(&mut command).exits(0).never_says("Warning");
    assert!(lock().contains("\"pictures\""));
    for unused in ["schemars", "serde_norway", "bzip2", "rust_xlsxwriter"] {
        assert!(!lock().contains(&format!("\"{unused}\"")), "{unused}");
    }

    // Cargo knows no crate, and may not ask for any.
    command.env("CARGO_HOME", toy.path("../cargo"));
    let run = Run::of(command.env("CARGO_NET_OFFLINE", "true"));
    run.exits(0)
        .says("could not update the handout's Cargo.lock");
    assert!(lock().contains("\"schemars\""));
}
