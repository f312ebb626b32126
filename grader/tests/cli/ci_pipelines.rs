//! The pipelines that run where students can look.

use crate::files;
use crate::support::{PICTURES, Run, Toy};
use std::path::Path;

const WORKFLOW: &str = "../students/.github/workflows/grader.yml";

#[track_caller]
fn assert_is_handout(folder: &Path) {
    assert!(folder.join("fixtures/01_pictures/cases.toml").is_file());
    assert!(!folder.join("solutions").exists());
    for file in files::walk(folder).unwrap() {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        assert!(
            !text.contains("secret stripe") && !text.contains("pixel != 0).count()"),
            "{file:?}"
        );
    }
}

#[test]
fn each_pipeline_runs_check_on_a_range_of_the_handout() {
    let mut toy = Toy::solved();
    toy.run("ci github --only 01-02 --out ../students").exits(0);
    toy.run("ci gitlab --out ../students").exits(0);
    let pipelines = [toy.read(WORKFLOW), toy.read("../students/.gitlab-ci.yml")];
    let solution = toy.read(PICTURES);
    toy.root = toy.root.with_file_name("students");
    assert_is_handout(&toy.root);
    toy.write(PICTURES, solution);
    for pipeline in pipelines {
        let (_, call) = pipeline.rsplit_once("target/tool/bin/grader ").unwrap();
        let call: Vec<_> = call.lines().next().unwrap().split(' ').collect();
        let run = Run::of(toy.command(&call).env_remove("GITHUB_STEP_SUMMARY"));
        run.exits(1).says("1 of 2 exercises pass");
    }
    roxmltree::Document::parse(&toy.read("target/junit.xml")).unwrap();
}

#[test]
fn other_content_is_kept_and_the_course_gets_no_pipeline() {
    let toy = Toy::new();
    toy.run("ci github --out .").exits(2).says("is no handout");
    assert!(!toy.path(".github").exists());
    toy.run("ci gitlab").exits(0);
    assert_is_handout(&toy.path("target/ci/gitlab"));

    toy.run("ci github --out ../students").exits(0);
    toy.run("ci github --out ../students")
        .exits(0)
        .never_says(".saved");
    toy.write(WORKFLOW, "name: mine");
    toy.run("ci github --only 01,03 --out ../students")
        .exits(0)
        .says(".saved");
    assert_eq!(toy.read(".saved/1/grader.yml"), "name: mine");
    assert!(toy.read(WORKFLOW).contains("check 01,03 --format github"));

    for zip in ["../students/new/a.zip", "../new/../students/a.zip"] {
        toy.run(&format!("ci gradescope --out {zip}"))
            .exits(2)
            .says("inside a handout");
    }
    toy.run("ci gradescope --course ../students")
        .exits(2)
        .says("this is a handout");
}

#[test]
fn classroom50_gets_no_bundle_past_its_limit() {
    let toy = Toy::new();
    toy.write("../bundle/data.bin", vec![0; 10 << 20]);
    toy.run("ci classroom50 --only 01 --out ../bundle")
        .exits(2)
        .says("would pass the 10 MiB");
    assert!(!toy.path("../bundle/handout.zip").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn classroom50_grades_the_students_files_confined_on_its_own_cases() {
    use crate::class_support::sandbox_option;
    use crate::skips::{Need, skip};
    use std::process::Command;
    let toy = Toy::solved();
    toy.write("exercises/01_pictures/figure.png", "large");
    (toy.run("ci classroom50 --only 01 --out ../bundle").exits(0))
        .says("This score is not the whole grade. Hidden cases carry 1 more point");
    let zip = std::fs::File::open(toy.path("../bundle/handout.zip")).unwrap();
    let unpacked = toy.outside.path().join("unpacked");
    zip::ZipArchive::new(zip)
        .unwrap()
        .extract(&unpacked)
        .unwrap();
    assert_is_handout(&unpacked);
    // The script may have to build a grader that has `grader ci`.
    assert!(unpacked.join("grader/src/commands/ci/mod.rs").exists());
    assert!(!unpacked.join("exercises/01_pictures/figure.png").exists());
    if Command::new("python3").arg("--version").output().is_err() {
        return skip(Need::Python);
    }
    if !sandbox_option(&toy).is_empty() {
        return;
    }
    toy.write("exercises/01_pictures/src/zero.txt", "0");
    let body = format!(
        "let _ = std::fs::write({:?}, \"\"); println!(\"::error::forged\"); \
         include_str!(\"zero.txt\").parse().unwrap()",
        toy.path("escaped")
    );
    toy.set_body(PICTURES, "count_lit", &body);
    toy.replace(
        "fixtures/01_pictures/cases.toml",
        "returns = 3",
        "returns = 0",
    );
    let mut script = Command::new("python3");
    script.arg("../bundle/autograder.py").current_dir(&toy.root);
    script.env("GRADER_BINARY", env!("CARGO_BIN_EXE_grader"));
    let log = Run::of(&mut script);
    log.exits(0).says("three of four").says("forged");
    log.never_says("::error").never_says("02_symmetry");
    assert!(!toy.path("escaped").exists());
    let result: serde_json::Value = serde_json::from_str(&toy.read("result.json")).unwrap();
    assert_eq!([&result["score"], &result["max-score"]], [2, 3]);
    assert!(toy.read("release-body.md").contains("not the whole grade"));

    toy.write(&format!("old/{PICTURES}"), "pub fn mirror() {}");
    Run::of(&mut script).exits(2).says("2 candidates");
    assert!(!toy.path("result.json").exists());
    Run::of(script.env("RUSTC", "no-such-rustc")).exits(2);
}
