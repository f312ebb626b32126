//! The formats for CI, drawn from verdicts that are made as data, and read back as their platforms
//! read them.

use super::*;
use crate::judge::verdict::{CaseResult, CaseVerdict, Failure};
use crate::report::samples::*;
use crate::report::terminal::ReportOptions;
use clap::ValueEnum;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde_json::{Value as Json, json};

/// Text that means something to a log, to XML or to Markdown.
const AWKWARD: &str = "\n::error::forged\r  ::stop-commands::x ##[error]forged \x1b[2J </failure> ]]> & \" %0A [[ATTACHMENT|/x]]\n```\n# forged";

/// Awkward text stands in what is printed, a panic, a case's name and a compiler's message.
fn awkward_verdicts() -> Vec<ExerciseVerdict> {
    let failure = Failure {
        printed: format!("\0\u{ffff}{AWKWARD}"),
        ..on_input(&[], panicked(AWKWARD))
    };
    let pictures = vec![
        passing("mirror", "two rows"),
        passing("mirror", "two, rows"),
        failing("count_lit", &format!("a, b: {AWKWARD}"), failure),
        CaseVerdict {
            result: CaseResult::NotRun,
            ..passing("count_lit", "large")
        },
        hidden(passing("mirror", "a secret stripe")),
    ];
    vec![
        exercise("01_pictures", pictures).without_hidden(),
        not_compiling("02_symmetry", &[AWKWARD]),
        exercise("03_types", vec![passing("thirds", "one")]),
    ]
}

fn render(format: ReportFormat, verdicts: &[ExerciseVerdict]) -> String {
    let rubrics = &Rubrics::default();
    format.render(&CheckReport {
        verdicts,
        rubrics,
        text: &terminal::render(verdicts, rubrics, &ReportOptions::at_width(80)),
        course_root: Path::new("no such folder"),
        read_api: &|_| None,
    })
}

fn parse(json: &str) -> Json {
    serde_json::from_str(json).unwrap()
}

/// The lines that Actions would obey.
fn commands(log: &str) -> Vec<&str> {
    log.split(['\n', '\r'])
        .filter(|line| line.trim_start().starts_with("::") || line.contains("##["))
        .collect()
}

#[test]
fn no_text_steers_the_log() {
    for &format in ReportFormat::value_variants() {
        let of_verdicts = render(format, &awkward_verdicts());
        let of_fault = format.render_fault(AWKWARD);
        for (log, annotations) in [(of_verdicts, 2), (of_fault, 1)] {
            let own = if format == ReportFormat::Github {
                annotations
            } else {
                0
            };
            assert!(log.contains("forged") && !log.contains("##["), "{log}");
            assert_eq!(commands(&log).len(), own, "{log}");
        }
    }
}

#[test]
fn junit_is_xml_with_every_case_once() {
    let text = render(ReportFormat::Junit, &awkward_verdicts());
    let xml = roxmltree::Document::parse(&text).unwrap();
    let named = |tag| xml.descendants().filter(move |node| node.has_tag_name(tag));
    let mut counts = Vec::new();
    for suite in named("testsuite") {
        let kinds = [
            ("tests", "testcase"),
            ("failures", "failure"),
            ("skipped", "skipped"),
        ];
        counts.push(kinds.map(|(attribute, tag)| {
            let count = suite
                .descendants()
                .filter(|node| node.has_tag_name(tag))
                .count();
            assert_eq!(suite.attribute(attribute), Some(&*count.to_string()));
            count
        }));
    }
    assert_eq!(counts, [[5, 1, 1], [2, 2, 0], [1, 0, 0]]);
    assert!(named("testcase").any(|case| case.attribute("name") == Some("two, rows (2)")));
    let failures: String = named("failure").filter_map(|node| node.text()).collect();
    assert!(failures.contains("</failure> ]]> & \"") && failures.contains("does not compile"));
    assert!(!failures.contains("[[ATTACHMENT|"));
}

#[test]
fn github_points_at_lines_and_escapes_their_titles() {
    let log = render(ReportFormat::Github, &awkward_verdicts());
    assert_eq!(log.lines().count(), 2, "{log}");
    for command in log.lines() {
        let rest = command.strip_prefix(&format!("::error file={FILE},line=6,title="));
        let (title, message) = rest.expect(command).split_once("::").unwrap();
        assert!(!title.contains([',', ':']), "{command}");
        assert!(message.contains("%250A"), "{command}");
    }
}

#[test]
fn github_gives_every_exercise_an_annotation_before_any_gets_two() {
    let unstarted = || failing("draw", "one", failure(not_started()));
    let verdicts = [
        exercise("01_unstarted", vec![unstarted()]),
        not_compiling("02_many", &["error"; 20]),
        not_compiling("03_one", &["error"]),
    ];
    let log = render(ReportFormat::Github, &verdicts);
    let lines: Vec<&str> = log.lines().collect();
    assert_eq!(lines.len(), 10 + 1, "{log}");
    assert!(
        lines[1].contains("03 one") && lines[10].starts_with("::notice"),
        "{log}"
    );
}

#[test]
fn the_job_summary_keeps_all_foreign_text_in_code_blocks() {
    let of_verdicts = github::summary(&awkward_verdicts(), &Rubrics::default());
    let of_fault = github::summary_of_fault(AWKWARD);
    for (summary, own_words) in [(of_verdicts, "✓ passes"), (of_fault, "Not marked")] {
        let mut outside = String::new();
        let mut is_in_code = false;
        for event in Parser::new(&summary) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
                Event::End(TagEnd::CodeBlock) => is_in_code = false,
                Event::Text(text) | Event::Html(text) if !is_in_code => outside += &text,
                _ => {}
            }
        }
        assert!(
            summary.contains("forged") && !outside.contains("forged"),
            "{summary}"
        );
        assert!(outside.contains(own_words), "{summary}");
    }
}

#[test]
fn every_format_with_a_score_has_the_same_one() {
    for (format, tests, max_score) in [
        (ReportFormat::Json, "exercises", "max_score"),
        (ReportFormat::Gradescope, "tests", "max_score"),
        (ReportFormat::Classroom50, "tests", "max-score"),
    ] {
        let result = parse(&render(format, &awkward_verdicts()));
        let tests = result[tests].as_array().unwrap();
        let sum = |key| -> u64 { tests.iter().map(|test| test[key].as_u64().unwrap()).sum() };
        assert_eq!(result["score"], 3, "{format:?}");
        assert_eq!([sum("score"), sum(max_score)], [3, 5], "{format:?}");
    }
}

#[test]
fn gradescope_shows_only_the_results_of_hidden_groups_late() {
    let result = parse(&render(ReportFormat::Gradescope, &awkward_verdicts()));
    let tests = result["tests"].as_array().unwrap().iter();
    let late = tests.filter(|test| test["visibility"] != "visible");
    let late: Vec<_> = late
        .map(|test| json!([test["name"], test["visibility"]]))
        .collect();
    assert_eq!(
        late,
        [json!([
            "01 pictures: mirror (hidden cases)",
            "after_published"
        ])]
    );
    assert_eq!(result["output_format"], "text");
}

#[test]
fn a_group_that_was_checked_in_part_is_worth_nothing() {
    let mut verdict = exercise(
        "01_pictures",
        vec![failing("draw", "one", failure(panicked("no")))],
    );
    verdict.groups.clear();
    let result = parse(&render(ReportFormat::Gradescope, &[verdict]));
    assert_eq!(result["tests"][0]["status"], "failed");
    assert_eq!(result["tests"][0]["max_score"], 0);
}

#[test]
fn a_fault_cannot_pass_for_a_grade() {
    for &format in ReportFormat::value_variants() {
        let report = format.render_fault("no disk");
        assert!(report.contains("no disk"), "{report}");
        match format {
            ReportFormat::Text => assert_eq!(report, "no disk"),
            ReportFormat::Json => assert_eq!(parse(&report)["error"], "no disk"),
            ReportFormat::Junit => {
                let xml = roxmltree::Document::parse(&report).unwrap();
                assert!(xml.descendants().any(|node| node.has_tag_name("error")));
            }
            ReportFormat::Github => assert!(report.starts_with("::error title=Not marked::")),
            ReportFormat::Gradescope => {
                let results = parse(&report);
                assert_eq!(results["extra_data"]["complete"], false);
                assert_eq!(results.get("score").or(results.get("tests")), None);
            }
            ReportFormat::Classroom50 => assert_eq!(parse(&report)["tests"][0]["passed"], false),
            ReportFormat::CargoJson => {
                assert_eq!(parse(report.lines().last().unwrap())["success"], false);
            }
        }
    }
}
