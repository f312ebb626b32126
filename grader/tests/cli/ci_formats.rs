//! Where `grader check` sends each format for CI, and what it takes from a service's variables.
//! The formats themselves are tested in `src/report/ci/tests.rs`.

use crate::support::{PICTURES, Run, SYMMETRY, Toy};

const FORMATS: [&str; 5] = ["json", "junit", "github", "gradescope", "classroom50"];
/// This is written as a string in Rust.
const FORGED: &str = r"\n::error::forged\r  ::stop-commands::x ##[error]forged";

/// `count_lit` prints commands for Actions, and panics with them.
fn forging() -> Toy {
    let toy = Toy::solved();
    let body = format!("println!(\"{FORGED}\"); panic!(\"{FORGED}\")");
    toy.set_body(PICTURES, "count_lit", &body);
    toy
}

fn check(toy: &Toy, format: &str, more: &[&str]) -> Run {
    let mut command = toy.command(&["check", "01", "--format", format]);
    command.env("GITHUB_STEP_SUMMARY", toy.path("summary.md"));
    command.env("GITHUB_WORKSPACE", toy.outside.path());
    command.env("OWNER", "ada").env("COMMIT_URL", "commit/1");
    Run::of(command.env_remove("REVIEW_URL").args(more))
}

/// The lines that Actions would obey.
fn commands(log: &str) -> Vec<&str> {
    log.split(['\n', '\r'])
        .filter(|line| line.trim_start().starts_with("::") || line.contains("##["))
        .collect()
}

#[test]
fn text_is_defused_wherever_it_may_reach_a_log() {
    let toy = forging();
    let mut plain = toy.command(&["check", "01"]);
    assert!(!commands(&Run::of(plain.env_remove("GITHUB_ACTIONS")).stdout).is_empty());
    let in_actions = Run::of(plain.env("GITHUB_ACTIONS", "true"));
    assert_eq!(commands(&in_actions.says("forged").text()), [""; 0]);
    for format in FORMATS {
        let beside = check(&toy, format, &["--output", "out/result"]);
        beside.exits(1).says("3 of 4 points").says("forged");
        assert_eq!(commands(&beside.text()), [""; 0], "{format}");
        assert!(toy.read("out/result").contains("forged"), "{format}");
    }
}

#[test]
fn a_format_for_a_program_has_standard_output_to_itself() {
    let toy = forging();
    let run = |format| {
        let run = check(&toy, format, &[]);
        run.exits(1).never_says("secret");
        run
    };
    let junit = run("junit").stdout;
    let xml = roxmltree::Document::parse(&junit).unwrap();
    assert!(xml.descendants().any(|node| node.has_tag_name("failure")));
    assert_eq!(run("json").json()["score"], 3);
    assert_eq!(run("gradescope").json()["score"], 3);
    let classroom = run("classroom50").json();
    assert_eq!(classroom["score"], 3);
    assert_eq!(
        [&classroom["owner"], &classroom["review"]],
        ["ada", "commit/1"]
    );
}

#[test]
fn github_names_lines_from_the_repositorys_root_and_adds_to_the_summary() {
    let toy = forging();
    let refused = format!("compile_error!(\"{FORGED}\")");
    toy.set_body(SYMMETRY, "is_symmetric", &refused);
    toy.write("summary.md", "earlier\n");
    let run = check(&toy, "github", &["02"]);
    let [panic, compiler] = commands(&run.exits(1).stdout)[..] else {
        panic!("{}", run.stdout);
    };
    for (command, file, code) in [
        (panic, PICTURES, "panic!"),
        (compiler, SYMMETRY, "compile_error!"),
    ] {
        let source = toy.read(file);
        let line = 1 + source.lines().position(|line| line.contains(code)).unwrap();
        let start = format!("::error file=course/{file},line={line},title=");
        assert!(command.starts_with(&start), "{command}");
    }
    let summary = toy.read("summary.md");
    assert!(summary.starts_with("earlier\n") && summary.contains("forged"));
}

#[test]
fn a_fault_leaves_a_result_that_says_so() {
    let toy = Toy::solved();
    let mut command = toy.command(&["check", "03", "--format", "gradescope"]);
    let run = Run::of(command.env("RUSTC", "no-such-rustc"));
    let output = run.exits(2).json()["output"].to_string();
    assert!(output.contains("cannot find no-such-rustc"), "{output}");

    let cases = "fixtures/01_pictures/cases.toml";
    toy.replace(cases, "call = \"crop\"", "call = \"corp\" ##[error]forged");
    for format in FORMATS {
        toy.write("out/result", "an earlier run's");
        let run = check(&toy, format, &["--output", "out/result"]);
        assert_eq!(commands(&run.exits(2).says("corp").text()), [""; 0]);
        assert!(toy.read("out/result").contains("corp"), "{format}");
    }
    assert!(toy.read("summary.md").contains("## Not marked"));
}

#[test]
fn output_replaces_no_source_and_no_folder() {
    let toy = Toy::solved();
    let code = toy.read(PICTURES);
    for path in [PICTURES, "exercises"] {
        check(&toy, "junit", &["--output", path])
            .exits(2)
            .says("is no report");
    }
    assert_eq!(toy.read(PICTURES), code);
    toy.run("list --format junit").exits(2).says("text, json");
}
