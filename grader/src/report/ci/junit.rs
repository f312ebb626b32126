//! `--format junit`, in the shape that both GitLab and Jenkins read.

use super::{Verdicts, shared};
use crate::course::rust::program;
use crate::course::rust::sources::{LIB, MAIN};
use crate::judge::verdict::{CaseStatus, ExerciseVerdict};
use crate::report::html;
use crate::support::words::slug;
use std::collections::BTreeSet;

pub fn render(verdicts: Verdicts) -> String {
    let suites: String = match verdicts {
        Ok(verdicts) => verdicts.iter().map(suite).collect(),
        Err(fault) => format!(
            "  <testsuite name=\"grader\" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n    \
             <testcase classname=\"grader\" name=\"not marked\">{}</testcase>\n  </testsuite>\n",
            outcome("error", "not marked", &shared::fault_text(fault))
        ),
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{suites}</testsuites>\n")
}

fn suite(verdict: &ExerciseVerdict) -> String {
    let exercise = verdict.step.folder_name();
    let (mut body, mut failures, mut skipped) = (String::new(), 0, 0);
    let mut taken = BTreeSet::new();
    for case in &verdict.cases {
        let class = format!("{exercise}.{}", case.function);
        // GitLab keeps one of the cases whose names differ only in punctuation.
        let (mut name, mut number) = (case.name.clone(), 1);
        while !taken.insert(slug(&format!("{class} {name}"))) {
            number += 1;
            name = format!("{} ({number})", case.name);
        }
        let headline = shared::headline(case);
        let content = match case.status {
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
    if !verdict.notes.is_empty() {
        let notes = escape(&verdict.notes.join("\n"));
        body += &format!("    <system-out>{notes}</system-out>\n");
    }
    format!(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\">\n\
         {body}  </testsuite>\n",
        escape(&exercise),
        verdict.cases.len()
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
