//! `--format junit`, in the shape that both GitLab and Jenkins read.

use super::plain_text;
use crate::course::rust::sources::{LIB, MAIN};
use crate::judge::verdict::{CaseResult, CaseVerdict, ExerciseVerdict};
use crate::report::html;
use crate::report::rubrics::{Rubrics, ShownGroup, ShownRubric};
use crate::support::words::{join, slug};
use std::collections::BTreeSet;

pub(super) fn render(verdicts: &[ExerciseVerdict], rubrics: &Rubrics) -> String {
    let suites: String = verdicts
        .iter()
        .map(|verdict| suite(verdict, rubrics.of(&verdict.exercise)))
        .collect();
    document(&suites)
}

pub(super) fn render_fault(fault: &str) -> String {
    let error = outcome("error", "not marked", &plain_text::not_graded(fault));
    document(&format!(
        "  <testsuite name=\"grader\" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n    \
         <testcase classname=\"grader\" name=\"not marked\">{error}</testcase>\n  </testsuite>\n"
    ))
}

fn document(suites: &str) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{suites}</testsuites>\n")
}

fn suite(verdict: &ExerciseVerdict, rubric: &ShownRubric) -> String {
    let mut suite = JunitSuite {
        name: verdict.exercise.folder_name(),
        ..JunitSuite::default()
    };
    for case in &verdict.cases {
        suite.add_case(verdict, case);
    }
    for group in &rubric.staff_groups {
        suite.add_staff_group(group);
    }
    if !verdict.notes.is_empty() {
        let notes = escape(&join(&verdict.notes, "\n"));
        suite.body += &format!("    <system-out>{notes}</system-out>\n");
    }
    suite.finish()
}

/// The tests of one exercise, while they are written.
#[derive(Default)]
struct JunitSuite {
    name: String,
    body: String,
    /// The class and name of each test, without their punctuation.
    slugs: BTreeSet<String>,
    failures: usize,
    skipped: usize,
}

impl JunitSuite {
    fn add_case(&mut self, verdict: &ExerciseVerdict, case: &CaseVerdict) {
        let headline = plain_text::headline(case);
        let content = match case.result {
            CaseResult::Passed => String::new(),
            CaseResult::NotRun => {
                self.skipped += 1;
                outcome("skipped", &headline, &headline)
            }
            CaseResult::Failed(_) | CaseResult::Withheld(_) => {
                self.failures += 1;
                outcome(
                    "failure",
                    &headline,
                    &plain_text::explanation(verdict, case),
                )
            }
        };
        let names = self.name_attributes(&case.function, &case.name);
        let root = if case.is_program() { MAIN } else { LIB };
        self.body += &format!(
            "    <testcase {names} file=\"{}/{root}\" time=\"{:.3}\">{content}</testcase>\n",
            escape(&verdict.folder),
            case.cpu_time.as_secs_f64()
        );
    }

    fn add_staff_group(&mut self, group: &ShownGroup) {
        let why = group.explanation();
        let content = outcome("skipped", &why, &why);
        let names = self.name_attributes("staff", &group.test_name());
        self.skipped += 1;
        self.body += &format!("    <testcase {names}>{content}</testcase>\n");
    }

    /// Numbers a name that is taken, as GitLab keeps only one of the tests whose names differ in
    /// no more than their punctuation.
    fn name_attributes(&mut self, class: &str, wanted: &str) -> String {
        let class = format!("{}.{class}", self.name);
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.slugs.insert(slug(&format!("{class} {name}"))) {
            number += 1;
            name = format!("{wanted} ({number})");
        }
        format!(
            "classname=\"{}\" name=\"{}\"",
            escape(&class),
            escape(&name)
        )
    }

    fn finish(self) -> String {
        format!(
            "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n\
             {}  </testsuite>\n",
            escape(&self.name),
            self.slugs.len(),
            self.failures,
            self.skipped,
            self.body
        )
    }
}

/// Jenkins shows the attribute, and GitLab shows the text.
fn outcome(tag: &str, message: &str, text: &str) -> String {
    format!(
        "<{tag} message=\"{}\">{}</{tag}>",
        escape(message),
        escape(text)
    )
}

/// Escapes text and attributes alike. What XML forbids is spelled out, and nothing is left that
/// GitLab takes for an attachment or Actions for a command.
fn escape(text: &str) -> String {
    html::text(text)
        .replace("[[ATTACHMENT|", "[[ ATTACHMENT|")
        .replace('\n', "&#10;")
        .replace("##[", "##&#91;")
}
