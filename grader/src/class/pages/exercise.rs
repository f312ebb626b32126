//! One student's marks and failures. The student's page and the staff's view both use these.

use super::drawing;
use crate::class::output::feedback::{ExerciseFeedback, Feedback};
use crate::class::output::result::Award;
use crate::judge::verdict::CaseStatus;
use crate::report::ci::json::{CaseReport, ExerciseReport};
use crate::report::html::{prose, text};
use crate::support::words::count;
use std::collections::BTreeSet;

const MAX_COMPILE_ERRORS: usize = 5;
/// Of each function's visible failures, so many stand in view. Its hidden ones all do.
const LEADING_FAILURES: usize = 3;

/// How a page shows failures.
pub struct Showing<'a> {
    /// Whether visible failures past the leading ones are drawn, or only named.
    pub draws_all: bool,
    /// Gives what stands in the page for a piece that other students may have too.
    pub share: &'a mut dyn FnMut(String) -> String,
}

pub fn total(feedback: &Feedback) -> String {
    let points = match feedback.score {
        Some(score) => format!("{score} of {}", count(feedback.max_score as usize, "point")),
        None => "No total yet: a mark is pending".into(),
    };
    let remark = match (feedback.missing, feedback.late) {
        (true, _) => " <span class=\"tag\">nothing handed in</span>",
        (_, true) => " <span class=\"tag\">late</span>",
        _ => "",
    };
    format!("<p class=\"total\">{points}{remark}</p>")
}

/// With its class in the style sheet.
fn sign(is_good: bool) -> (&'static str, &'static str) {
    match is_good {
        true => ("✓", "good"),
        false => ("✗", "bad"),
    }
}

pub fn mark(exercise: &ExerciseFeedback) -> String {
    match (exercise.score, exercise.adjustment.map(|it| it.award)) {
        (Some(score), award) => {
            let (sign, class) = sign(score >= exercise.max_score);
            let adjusted = award.map_or("", |_| ", adjusted");
            let max = exercise.max_score;
            format!("<span class=\"tag {class}\">{sign} {score} of {max}{adjusted}</span>")
        }
        (None, Some(Award::Excused)) => "<span class=\"tag\">excused</span>".into(),
        (None, _) => "<span class=\"tag\">pending</span>".into(),
    }
}

pub fn title(id: &str, name: &str) -> String {
    text(&format!("{id} {name}"))
}

pub fn note(html: &str) -> String {
    format!("<p class=\"note\">{html}</p>")
}

/// All that stands under an exercise's heading.
pub fn body(exercise: &ExerciseFeedback, showing: &mut Showing) -> String {
    let mut html = String::new();
    if let Some(adjustment) = exercise.adjustment {
        let earned = exercise.report.map_or(String::new(), |report| {
            format!(" (the code earns {})", report.score)
        });
        let (award, reason) = (adjustment.award, text(&adjustment.reason));
        html += &note(&format!(
            "<b>Adjusted by the staff: {award}</b>{earned}. {reason}"
        ));
    }
    html.extend(exercise.note.map(|sentence| note(&text(sentence))));
    let Some(report) = exercise.report else {
        return html;
    };
    if report
        .cases
        .iter()
        .any(|case| case.status != CaseStatus::NotBuilt)
    {
        html += &(showing.share)(groups(report));
    }
    html.extend(report.notes.iter().map(|sentence| note(&prose(sentence))));
    let errors = &report.compile_errors;
    html += &compile_errors(errors, showing);
    for cases in by_function(report) {
        let is_explained =
            |case: &&CaseReport| !errors.is_empty() && case.status == CaseStatus::NotBuilt;
        if !cases.iter().all(is_explained) {
            html += &function(&cases, showing);
        }
    }
    html
}

fn compile_errors(errors: &[String], showing: &mut Showing) -> String {
    if errors.is_empty() {
        return String::new();
    }
    let mut html = String::from("<h3>It does not compile</h3>");
    for error in errors.iter().take(MAX_COMPILE_ERRORS) {
        html += &(showing.share)(drawing::fixed(error.trim_end()));
    }
    if errors.len() > MAX_COMPILE_ERRORS {
        let more = count(errors.len() - MAX_COMPILE_ERRORS, "more error");
        html += &format!("<p>And {more}.</p>");
    }
    html
}

/// In the order of the course, each function's visible cases first.
pub fn by_function(report: &ExerciseReport) -> Vec<Vec<&CaseReport>> {
    let mut seen = BTreeSet::new();
    let firsts = report.cases.iter().filter(|case| seen.insert(&case.call));
    let cases_of = |first: &CaseReport| {
        let cases = report.cases.iter().filter(|case| case.call == first.call);
        let mut cases: Vec<_> = cases.collect();
        cases.sort_by_key(|case| case.hidden);
        cases
    };
    firsts.map(cases_of).collect()
}

fn groups(report: &ExerciseReport) -> String {
    let mut html = String::from("<ul class=\"groups\">");
    let mut groups: Vec<_> = report.groups.iter().collect();
    groups.sort_by_key(|group| group.hidden);
    for group in groups {
        // A group worth nothing has its full score even when it fails.
        let mut cases = (report.cases.iter())
            .filter(|case| case.group == group.name && case.hidden == group.hidden);
        let (sign, class) = sign(cases.all(CaseReport::passed));
        let hidden = if group.hidden { " (hidden)" } else { "" };
        let (name, score, max) = (text(&group.name), group.score, group.max_score);
        html += &format!("<li class=\"tag {class}\">{sign} {name}{hidden} {score}/{max}</li>");
    }
    html + "</ul>"
}

fn function(cases: &[&CaseReport], showing: &mut Showing) -> String {
    let failing = cases.iter().filter(|case| !case.passed());
    let failing: Vec<&CaseReport> = failing.copied().collect();
    let Some(&first) = failing.first() else {
        return String::new();
    };
    let name = text(&first.call);
    let was_never_called =
        |case: &&CaseReport| matches!(case.status, CaseStatus::NotStarted | CaseStatus::NotBuilt);
    if cases.iter().all(was_never_called) {
        let message = text(first.message.as_deref().unwrap_or(&first.call));
        let drawing = match first.status {
            CaseStatus::NotBuilt => (showing.share)(drawing::render(first)),
            _ => String::new(),
        };
        return format!("<h3>✗ {message}</h3>{}{drawing}", location(first));
    }
    let (hidden, visible): (Vec<_>, Vec<_>) = failing.into_iter().partition(|case| case.hidden);
    let (leading, rest) = visible.split_at(visible.len().min(LEADING_FAILURES));
    let mut html = format!("<h3>✗ <code>{name}</code></h3>");
    for (number, case) in leading.iter().chain(&hidden).enumerate() {
        html += &failure(case, number == 0, showing);
    }
    if !rest.is_empty() {
        let entry = |case: &&CaseReport| match showing.draws_all {
            true => failure(case, false, showing),
            false => named(case),
        };
        let entries: String = rest.iter().map(entry).collect();
        let more = count(rest.len(), "more failing case");
        html += &(showing.share)(format!(
            "<details class=\"more\"><summary>{more}</summary>{entries}</details>"
        ));
    }
    html
}

fn label(case: &CaseReport) -> String {
    let hidden = if case.hidden { " (hidden)" } else { "" };
    format!("{}{hidden}: {}", text(&case.name), outcome(case.status))
}

fn named(case: &CaseReport) -> String {
    format!("<p class=\"named\">{}</p>", label(case))
}

fn failure(case: &CaseReport, is_open: bool, showing: &mut Showing) -> String {
    match &case.details {
        Some(_) => format!(
            "<details class=\"failure\"{}><summary>{}</summary>{}{}</details>",
            if is_open { " open" } else { "" },
            label(case),
            location(case),
            (showing.share)(drawing::render(case))
        ),
        None if case.hidden && case.status != CaseStatus::NotRun => format!(
            "<p class=\"named\">The hidden cases of {} do not all pass. Their inputs are not shown.</p>",
            text(&case.group)
        ),
        None => named(case),
    }
}

fn location(case: &CaseReport) -> String {
    let shown = case
        .location
        .as_ref()
        .map(|location| text(&location.to_string()));
    shown.map_or(String::new(), |shown| {
        format!("<p class=\"where\">{shown}</p>")
    })
}

fn outcome(status: CaseStatus) -> &'static str {
    match status {
        CaseStatus::Passed => "passes",
        CaseStatus::Wrong => "wrong answer",
        CaseStatus::NotStarted => "not written yet",
        CaseStatus::Panicked => "panics",
        CaseStatus::TimedOut => "does not finish in time",
        CaseStatus::OutOfMemory => "runs out of memory",
        CaseStatus::Crashed => "crashes",
        CaseStatus::NotBuilt => "not built",
        CaseStatus::NotRun => "not run, as an earlier case used up its limit",
    }
}
