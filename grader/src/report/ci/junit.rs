//! `--format junit`, in the shape that both GitLab and Jenkins read.

use super::{Verdicts, shared};
use crate::course::rust::program;
use crate::course::rust::sources::{LIB, MAIN};
use crate::judge::verdict::{CaseStatus, ExerciseVerdict};
use crate::report::html;
use crate::report::rubrics::{Rubrics, ShownRubric};
use crate::support::words::slug;
use std::collections::BTreeSet;

pub(super) fn render(verdicts: Verdicts, rubrics: &Rubrics) -> String {
    let suites: String = match verdicts {
        Ok(verdicts) => verdicts
            .iter()
            .map(|it| suite(it, rubrics.of(&it.exercise)))
            .collect(),
        Err(fault) => format!(
            "  <testsuite name=\"grader\" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n    \
             <testcase classname=\"grader\" name=\"not marked\">{}</testcase>\n  </testsuite>\n",
            outcome("error", "not marked", &shared::fault_text(fault))
        ),
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{suites}</testsuites>\n")
}

fn suite(verdict: &ExerciseVerdict, rubric: &ShownRubric) -> String {
    let exercise = verdict.exercise.folder_name();
    let (mut body, mut failures, mut skipped) = (String::new(), 0, 0);
    let mut taken = BTreeSet::new();
    // GitLab keeps one of the cases whose names differ only in punctuation.
    let mut distinct = |class: &str, wanted: &str| {
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while !taken.insert(slug(&format!("{class} {name}"))) {
            number += 1;
            name = format!("{wanted} ({number})");
        }
        name
    };
    for case in &verdict.cases {
        let class = format!("{exercise}.{}", case.function);
        let name = distinct(&class, &case.name);
        let headline = shared::headline(case);
        let content = match case.status() {
            CaseStatus::Passed => String::new(),
            CaseStatus::NotRun => {
                skipped += 1;
                outcome("skipped", &headline, &headline)
            }
            _ => {
                failures += 1;
                outcome("failure", &headline, &shared::explanation(verdict, case))
            }
        };
        let root = if case.function == program::NAME {
            MAIN
        } else {
            LIB
        };
        body += &format!(
            "    <testcase classname=\"{}\" name=\"{}\" file=\"{}/{root}\" time=\"{:.3}\">{content}</testcase>\n",
            escape(&class),
            escape(&name),
            escape(&verdict.folder),
            case.cpu_time.as_secs_f64()
        );
    }
    for group in &rubric.staff_groups {
        let (class, why) = (format!("{exercise}.staff"), group.explanation());
        skipped += 1;
        body += &format!(
            "    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
            escape(&class),
            escape(&distinct(&class, &group.test_name())),
            outcome("skipped", &why, &why)
        );
    }
    if !verdict.notes.is_empty() {
        let notes = escape(&crate::support::words::join(&verdict.notes, "\n"));
        body += &format!("    <system-out>{notes}</system-out>\n");
    }
    format!(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\">\n\
         {body}  </testsuite>\n",
        escape(&exercise),
        verdict.cases.len() + rubric.staff_groups.len()
    )
}

/// Jenkins shows the attribute, and GitLab the text.
fn outcome(tag: &str, message: &str, text: &str) -> String {
    let (message, text) = (escape(message), escape(text));
    format!("<{tag} message=\"{message}\">{text}</{tag}>")
}

/// For text and attributes alike. What XML forbids is spelled out, and nothing is left that
/// GitLab takes for an attachment or Actions for a command.
fn escape(text: &str) -> String {
    html::text(text)
        .replace("[[ATTACHMENT|", "[[ ATTACHMENT|")
        .replace('\n', "&#10;")
        .replace("##[", "##&#91;")
}
