//! The formats for CI, read back as their platforms read them.

use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use serde_json::Value as Json;

const CASES: &str = "fixtures/01_pictures/cases.toml";
/// As a string in Rust or, with `\u{1b}` respelled, in TOML.
const AWKWARD: &str = r#"\n::error::forged\r  ::stop-commands::x ##[error]forged \u{1b}[2J </failure> ]]> & \" %0A [[ATTACHMENT|/x]]\n```\n# forged"#;

/// All but `text`. They come from the help, so that a new one is tested too.
fn formats(toy: &Toy) -> Vec<String> {
    let help = toy.run("check --help").stdout;
    let (_, listed) = help.split_once("[possible values: text, ").unwrap();
    let names = listed.split(']').next().unwrap().split(',');
    names.map(|name| name.trim().to_owned()).collect()
}

/// Awkward text in what is printed, a panic, a case's name and a compiler's message.
fn awkward() -> Toy {
    let toy = Toy::solved();
    let body = format!("println!(\"\\0\\u{{ffff}}{AWKWARD}\"); panic!(\"{AWKWARD}\")");
    toy.set_body(PICTURES, "count_lit", &body);
    let name = AWKWARD.replace("\\u{1b}", "\\u001b");
    toy.replace(CASES, "three of four", &format!("a, b: {name}"));
    toy.set_body(
        SYMMETRY,
        "is_symmetric",
        &format!("compile_error!(\"{AWKWARD}\")"),
    );
    toy
}

fn check(toy: &Toy, format: &str, more: &[&str]) -> Run {
    let mut command = toy.command(&["check", "01-03", "--format", format]);
    command.env("GITHUB_STEP_SUMMARY", toy.path("summary.md"));
    command.env("GITHUB_WORKSPACE", toy.outside.path());
    Run::of(command.args(more))
}

/// The lines that Actions would obey.
fn commands(log: &str) -> Vec<&str> {
    let lines = log.split(['\n', '\r']);
    lines
        .filter(|line| line.trim_start().starts_with("::") || line.contains("##["))
        .collect()
}

fn json_file(toy: &Toy) -> Json {
    serde_json::from_str(&toy.read("out/result")).unwrap()
}

#[test]
fn no_text_steers_the_log() {
    let toy = awkward();
    let mut plain = toy.command(&["check", "01-02", "--all"]);
    assert!(!commands(&Run::of(plain.env_remove("GITHUB_ACTIONS")).stdout).is_empty());
    let in_actions = Run::of(plain.env("GITHUB_ACTIONS", "true"));
    assert_eq!(commands(&in_actions.says("forged").text()), [""; 0]);
    for format in formats(&toy).iter().map(String::as_str) {
        let beside = check(&toy, format, &["--all", "--output", "out/result"]);
        beside.exits(1).says("1 of 3 exercises pass").says("forged");
        assert_eq!(commands(&beside.text()), [""; 0], "{format}");
        if format != "github" {
            assert_eq!(commands(&check(&toy, format, &[]).text()), [""; 0]);
        }
    }
}

#[test]
fn junit_is_xml_with_every_case_once() {
    let toy = awkward();
    toy.replace(CASES, "name = \"the flag\"", "name = \"two, rows\"");
    let run = check(&toy, "junit", &[]);
    let xml = roxmltree::Document::parse(&run.exits(1).stdout).unwrap();
    let named = |tag| xml.descendants().filter(move |node| node.has_tag_name(tag));
    let report = toy.json("check 01-03");
    for (suite, exercise) in named("testsuite").zip(report["exercises"].as_array().unwrap()) {
        let cases = exercise["cases"].as_array().unwrap();
        let failing = cases
            .iter()
            .filter(|case| case["status"] != "passed")
            .count();
        let count = |tag| {
            suite
                .descendants()
                .filter(|node| node.has_tag_name(tag))
                .count()
        };
        assert_eq!(
            (count("testcase"), count("failure")),
            (cases.len(), failing)
        );
        assert_eq!(suite.attribute("failures"), Some(&*failing.to_string()));
    }
    assert_eq!(named("testsuite").count(), 3);
    assert!(named("testcase").any(|case| case.attribute("name") == Some("two, rows (2)")));
    let text: String = named("failure").filter_map(|node| node.text()).collect();
    assert!(text.contains("</failure> ]]> & \"") && text.contains("does not compile"));
    assert!(!text.contains("[[ATTACHMENT|"));
    run.never_says("secret");
}

#[test]
fn github_points_at_lines_and_keeps_text_in_code_blocks() {
    let toy = awkward();
    toy.write("summary.md", "earlier\n");
    let run = check(&toy, "github", &[]);
    let [panic, compiler] = commands(&run.exits(1).stdout)[..] else {
        panic!("{}", run.stdout);
    };
    let places = [
        (panic, PICTURES, "panic!"),
        (compiler, SYMMETRY, "compile_error!"),
    ];
    for (command, file, code) in places {
        let line = 1 + toy
            .read(file)
            .lines()
            .position(|line| line.contains(code))
            .unwrap();
        let (properties, message) = command[2..].split_once("::").unwrap();
        let start = format!("error file=course/{file},line={line},title=");
        assert!(
            !properties
                .strip_prefix(&start)
                .expect(command)
                .contains([',', ':'])
        );
        assert!(
            message.contains("%250A") && !command.contains("##["),
            "{command}"
        );
    }
    let summary = toy.read("summary.md");
    let (mut outside, mut in_code) = (String::new(), false);
    for event in pulldown_cmark::Parser::new(&summary) {
        use pulldown_cmark::{Event, Tag, TagEnd};
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(text) | Event::Html(text) if !in_code => outside += &text,
            _ => {}
        }
    }
    assert!(summary.starts_with("earlier\n") && summary.contains("forged"));
    assert!(
        outside.contains("✓ passes") && !outside.contains("forged"),
        "{summary}"
    );
}

#[test]
fn scores_are_those_of_the_json_report() {
    let toy = awkward();
    let report = toy.json("check 01-03");
    let sum = |result: &Json, key: &str| -> u64 {
        let tests = result["tests"].as_array().unwrap().iter();
        tests.map(|test| test[key].as_u64().unwrap()).sum()
    };
    let gradescope = check(&toy, "gradescope", &[])
        .exits(1)
        .never_says("secret")
        .json();
    let mut command = toy.command(&["check", "01-03", "--format", "classroom50"]);
    command
        .env("OWNER", "ada")
        .env("COMMIT_URL", "commit/1")
        .env_remove("REVIEW_URL");
    let classroom = Run::of(&mut command).json();
    for (result, max) in [(&gradescope, "max_score"), (&classroom, "max-score")] {
        assert_eq!(result["score"], report["score"]);
        assert_eq!(sum(result, "score"), report["score"]);
        assert_eq!(sum(result, max), report["max_score"]);
    }
    for test in gradescope["tests"].as_array().unwrap() {
        let is_hidden = test["name"] == "01 pictures: mirror (hidden cases)";
        assert_eq!(test["visibility"] == "after_published", is_hidden);
    }
    assert_eq!(gradescope["output_format"], "text");
    assert_eq!(
        [&classroom["owner"], &classroom["review"]],
        ["ada", "commit/1"]
    );

    let part = check(&toy, "gradescope", &["--case", "a, b"]).json();
    assert_eq!(part["tests"][0]["status"], "failed");
    assert_eq!(sum(&part, "max_score"), 0);
}

#[test]
fn a_fault_leaves_a_result_that_says_so() {
    let toy = Toy::solved();
    toy.replace(CASES, "call = \"crop\"", "call = \"corp\" ##[error]forged");
    for format in formats(&toy).iter().map(String::as_str) {
        toy.write("out/result", "an earlier run's");
        let run = check(&toy, format, &["--output", "out/result"]);
        assert_eq!(commands(&run.exits(2).says("corp").text()), [""; 0]);
        let result = toy.read("out/result");
        assert!(result.contains("corp"), "{result}");
        match format {
            "junit" => {
                let xml = roxmltree::Document::parse(&result).unwrap();
                assert!(xml.descendants().any(|node| node.has_tag_name("error")));
            }
            "github" => assert!(result.starts_with("::error title=Not marked::")),
            "gradescope" => {
                let results = json_file(&toy);
                assert_eq!(results["extra_data"]["complete"], false);
                assert_eq!(results.get("score").or(results.get("tests")), None);
            }
            "classroom50" => assert_eq!(json_file(&toy)["tests"][0]["passed"], false),
            _ => assert!(json_file(&toy)["error"].is_string()),
        }
    }
    assert!(toy.read("summary.md").contains("## Not marked"));
    let mut command = toy.command(&["check", "03", "--format", "gradescope"]);
    let result = Run::of(command.env("RUSTC", "no-such-rustc"))
        .exits(2)
        .json();
    assert!(
        result["output"]
            .as_str()
            .unwrap()
            .contains("cannot find no-such-rustc")
    );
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
