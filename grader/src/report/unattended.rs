//! What the formats for CI share: the outcome of a run, and its failures as plain text.

use super::terminal::{self, Layout};
use super::wording;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict};
use crate::support::words::{join, printable, shorten};
use serde::Serialize;

pub const WIDTH: usize = 100;
pub const UNFINISHED: &str = "The grader was stopped before it finished.";

/// For one failure, so that a long one cannot push the others past a platform's limit.
const MAX_CHARS: usize = 8_000;
const MAX_COMPILE_ERRORS: usize = 3;

/// The verdicts, or the fault of the course or the machine that left none.
pub type Checked<'a> = Result<&'a [ExerciseVerdict], &'a str>;

/// A group of cases, as platforms that count points list it.
pub struct ScoredGroup {
    pub name: String,
    pub hidden: bool,
    pub passed: bool,
    pub score: u32,
    pub max_score: u32,
    /// Its first failure in full, and the names of the others.
    pub output: String,
}

/// Anyone's text without control characters, and of bounded length.
pub fn bounded(text: &str) -> String {
    shorten(&printable(text.trim_end()), MAX_CHARS)
}

pub fn fault_text(fault: &str) -> String {
    bounded(&format!(
        "Not marked. This is no verdict on the code: if it happens again, tell the course's staff.\n\n{fault}"
    ))
}

pub fn headline(case: &CaseVerdict) -> String {
    printable(&format!("{} {}", case.function, wording::headline(case)))
}

/// Why a case fails. The compiler's errors go with an exercise's first case alone.
pub fn explanation(verdict: &ExerciseVerdict, case: &CaseVerdict) -> String {
    let is_first = std::ptr::eq(case, &verdict.cases[0]);
    bounded(&match (&verdict.compile_failure, &case.failure) {
        (Some(failure), _) if is_first => {
            let errors = failure.errors.iter().take(MAX_COMPILE_ERRORS);
            let errors = join(errors.map(|error| error.rendered.trim_end()), "\n\n");
            format!("{} does not compile.\n\n{errors}", failure.folder)
        }
        (Some(failure), _) => format!(
            "{} does not compile. The errors are with this exercise's first test.",
            failure.folder
        ),
        (None, Some(_)) => {
            let (width, blocks) = (WIDTH, verdict.blocks);
            terminal::plain(&terminal::failure::render(case, Layout { width, blocks }))
        }
        (None, None) => headline(case),
    })
}

/// A group that was checked only in part is there too, and is worth nothing.
pub fn scored_groups(verdict: &ExerciseVerdict) -> Vec<ScoredGroup> {
    let mut groups: Vec<Vec<&CaseVerdict>> = Vec::new();
    for case in &verdict.cases {
        let same = |cases: &&mut Vec<&CaseVerdict>| {
            (&cases[0].group, cases[0].hidden) == (&case.group, case.hidden)
        };
        match groups.iter_mut().find(same) {
            Some(cases) => cases.push(case),
            None => groups.push(vec![case]),
        }
    }
    let scored = |cases: Vec<&CaseVerdict>| {
        let (name, hidden) = (&cases[0].group, cases[0].hidden);
        let mut whole = verdict.groups.iter();
        let whole = whole.find(|group| (&group.name, group.hidden) == (name, hidden));
        let max_score = whole.map_or(0, |group| group.points);
        let failing: Vec<_> = cases.into_iter().filter(|case| !case.passed()).collect();
        let mut output = (failing.first()).map_or(String::new(), |case| explanation(verdict, case));
        let others = failing.iter().skip(1).filter(|case| {
            use CaseStatus::{NotBuilt, NotRun, NotStarted};
            ![NotBuilt, NotRun, NotStarted].contains(&case.status)
        });
        let others = join(others.map(|case| &case.name), "; ");
        if !others.is_empty() {
            output += &bounded(&format!("\n\nThese fail too: {others}"));
        }
        let kind = if hidden { " (hidden cases)" } else { "" };
        ScoredGroup {
            name: printable(&format!("{}: {name}{kind}", verdict.step)),
            hidden,
            passed: failing.is_empty(),
            score: if failing.is_empty() { max_score } else { 0 },
            max_score,
            output,
        }
    };
    groups.into_iter().map(scored).collect()
}

/// JSON that is safe to print in a log: Actions obeys `##[` anywhere in a line.
pub fn json(document: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(document).expect("a report has only plain data");
    text.replace("##[", "##\\u005b") + "\n"
}
