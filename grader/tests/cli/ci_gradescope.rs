//! The Gradescope zip, unpacked into that platform's folders and run by its two scripts.

use crate::shared_builds;
use crate::skips::{Need, skip};
use crate::staff_groups::{SETTINGS, STYLE};
use crate::support::{PICTURES, Run, SYMMETRY, TYPES, Toy, copy_folder};
use serde_json::Value as Json;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

/// What keeps a student's code from the course's files.
#[derive(Clone, Copy, PartialEq)]
enum Barrier {
    Landlock,
    OtherUser,
}

struct Container {
    toy: Toy,
    root: PathBuf,
    barrier: Barrier,
}

impl Container {
    /// There is none on a machine that cannot confine code in this way, which counts as a skip.
    fn new(toy: Toy, exercises: &str, barrier: Barrier) -> Option<Self> {
        let command = format!("ci gradescope --only {exercises} --out ../autograder.zip");
        toy.run(&command).exits(0);
        // As on Gradescope, anyone can reach the folders until the scripts close them.
        fs::set_permissions(toy.outside.path(), PermissionsExt::from_mode(0o755)).unwrap();
        let root = toy.root.with_file_name("auto grader");
        let zip = fs::File::open(toy.path("../autograder.zip")).unwrap();
        zip::ZipArchive::new(zip)
            .unwrap()
            .extract(root.join("source"))
            .unwrap();
        copy_folder(
            &toy.path("exercises"),
            &root.join("submission/my work/exercises"),
        );
        // The ready builds were made under Landlock. With the other barrier, setup.sh builds all.
        if barrier == Barrier::Landlock {
            shared_builds::copy(&root.join("source/course"));
        }
        let container = Self { toy, root, barrier };
        container.install_script();
        let setup = container.script("source/setup.sh");
        if setup
            .text()
            .contains("that needs Linux, with Landlock or as root")
        {
            skip(match barrier {
                Barrier::Landlock => Need::Sandbox,
                Barrier::OtherUser => Need::Root,
            });
            return None;
        }
        setup.exits(0).says("The solutions pass");
        Some(container)
    }

    /// Gradescope runs a copy, outside `source`.
    fn install_script(&self) {
        let script = self.root.join("source/run_autograder");
        fs::copy(script, self.root.join("run_autograder")).unwrap();
    }

    fn script(&self, name: &str) -> Run {
        let mut command = Command::new("bash");
        command
            .arg(self.root.join(name))
            .env("AUTOGRADER_ROOT", &self.root);
        command.env("GRADER_BINARY", env!("CARGO_BIN_EXE_grader"));
        if self.barrier == Barrier::OtherUser {
            command.env("GRADER_NO_LANDLOCK", "1");
        }
        Run::of(&mut command)
    }

    /// The staff's log, and the results.
    fn run(&self) -> (Run, Json) {
        let log = self.script("run_autograder");
        log.exits(0);
        let results = fs::read(self.root.join("results/results.json")).unwrap();
        (log, serde_json::from_slice(&results).unwrap())
    }

    /// The staff's log of a run that leaves Gradescope nothing to take for a score.
    fn run_without_score(&self) -> Run {
        let log = self.script("run_autograder");
        log.exits(0).says("Not graded");
        let results = self.root.join("results/results.json");
        assert!(!results.exists(), "{}", log.text());
        log
    }

    fn submit(&self, file: &str) {
        let code = self.toy.read(file);
        self.toy
            .write(&format!("../auto grader/submission/my work/{file}"), code);
    }
}

fn failing(results: &Json) -> Vec<&str> {
    let tests = results["tests"].as_array().unwrap().iter();
    let tests = tests.filter(|test| test["status"] == "failed");
    tests.map(|test| test["name"].as_str().unwrap()).collect()
}

#[test]
fn marks_under_landlock_and_keeps_a_module_named_target() {
    let toy = Toy::solved();
    crate::target_folders::solve_with_modules(&toy);
    if let Some(container) = Container::new(toy, "01", Barrier::Landlock) {
        let (log, results) = container.run();
        assert_eq!(results["extra_data"]["complete"], true);
        assert_eq!(failing(&results), [""; 0], "{}", log.text());
        assert_keeps_its_secrets(&container);
    }
}

#[test]
fn marks_as_another_user_with_the_course_s_weights() {
    let toy = Toy::solved();
    toy.replace(SETTINGS, "blocks", "weight = 1.5\nblocks");
    toy.append(SETTINGS, STYLE);
    let Some(container) = Container::new(toy, "01-03", Barrier::OtherUser) else {
        return;
    };
    let (log, results) = container.run();
    log.says("Graded with another user id");
    let notes = results["output"].as_str().unwrap();
    assert!(notes.contains("01 pictures: style (4.5 points)"), "{notes}");
    let report = container.toy.json("check 01-03 --solution");
    assert_eq!(
        results["score"],
        report["weighted"]["max_score"],
        "{}",
        log.text()
    );
    assert_eq!(results["extra_data"]["complete"], true);
    assert_keeps_its_secrets(&container);
}

/// A submission cannot open the course's files, and only staff see the failures of hidden cases.
fn assert_keeps_its_secrets(container: &Container) {
    let toy = &container.toy;
    // It passes only if it can open one of these.
    toy.write("../auto grader/submission_metadata.json", "{}");
    let files = [
        "source/course/fixtures/01_pictures/hidden.toml",
        "source/course/solutions/01_pictures/src/lib.rs",
        "results/results.json",
        "submission_metadata.json",
    ];
    let files = files.map(|file| container.root.join(file));
    let peek = format!("assert!({files:?}.iter().any(|file| std::fs::File::open(file).is_ok()));");
    toy.replace(PICTURES, "let cut", &format!("{peek} let cut"));
    toy.run("check 01 --function crop").exits(0);
    let slip = "assert!(picture[0][0] != 171, \"saw {picture:?}\"); let reversed";
    toy.replace(PICTURES, "let reversed", slip);
    container.submit(PICTURES);
    let (log, results) = container.run();
    let mut failed = failing(&results);
    failed.sort();
    assert_eq!(
        failed,
        ["01 pictures: crop", "01 pictures: mirror (hidden cases)"]
    );
    log.says("a secret stripe").says("saw [[171, 172, 173]]");
    let shown = results.to_string();
    assert!(
        !shown.contains("secret") && !shown.contains("172"),
        "{shown}"
    );
    assert_eq!(results["stdout_visibility"], "hidden");
}

#[test]
fn there_is_no_score_unless_every_exercise_is_graded() {
    let toy = Toy::solved();
    toy.replace("fixtures/course.toml", "time_ms = ", "time_ms = 60000 # ");
    let Some(container) = Container::new(toy, "01-03", Barrier::Landlock) else {
        return;
    };
    let Container { toy, root, .. } = &container;

    toy.write(
        &format!("../auto grader/submission/old/{SYMMETRY}"),
        "pub fn is_symmetric(_: &Vec<Vec<u8>>) -> bool { true }",
    );
    fs::remove_file(root.join("submission/my work").join(TYPES)).unwrap();
    (container.run_without_score())
        .says("old/exercises/02_symmetry")
        .says("03 types: The submission has no")
        .says("as 02 symmetry could not be graded");
    fs::remove_dir_all(root.join("submission/old")).unwrap();

    let stub = include_str!("../toy/exercises/03_types/src/lib.rs");
    toy.write(TYPES, stub);
    container.submit(TYPES);
    let (log, results) = container.run();
    log.says("03 types: The code is as it was handed out.");
    assert_eq!(failing(&results), ["03 types: not started"]);
    assert_eq!(results["extra_data"]["complete"], true);

    // The time is up as soon as the first exercise is graded.
    let limit = r#"timeout() {
        "${@:3}" >"$root/log" &
        while kill -0 $! && ! grep -q mirror "$root/log"; do sleep 0.05; done
        kill $!; wait $!; return 124
    }"#;
    toy.replace("../auto grader/run_autograder", "set -u", limit);
    toy.set_body(SYMMETRY, "is_symmetric", "loop { std::thread::park() }");
    container.submit(SYMMETRY);
    container.run_without_score().says("the time limit");

    container.install_script();
    let hidden = "../auto grader/source/course/fixtures/01_pictures/hidden.toml";
    toy.replace(hidden, "172, 171]]", "172, 171.5]]");
    container.run_without_score().says("171.5");

    fs::remove_file(root.join("source/bin/grader")).unwrap();
    container.run_without_score();
}
