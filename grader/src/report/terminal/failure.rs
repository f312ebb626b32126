//! One failing case in full: the call, what went wrong, and what may be the cause.

use super::comparison::Comparison;
use super::grid::{self, Cells};
use super::page::{BAD, FAINT, LINK, NOTICE, Page, STRONG, paint};
use super::value::{self, INLINE_CHARS};
use super::{Layout, compiler};
use crate::course::values::value::Value;
use crate::judge::verdict::{CaseVerdict, Difference, Failure, Fault, Subject};
use crate::report::wording;
use crate::support::words::printable;

pub fn render(case: &CaseVerdict, layout: Layout) -> String {
    let mut page = Page::new(layout.width);
    draw(&mut page, case, layout);
    page.finish()
}

pub fn draw(page: &mut Page, case: &CaseVerdict, layout: Layout) {
    title(page, case);
    let Some(failure) = &case.failure else {
        return;
    };
    if let Some(location) = &failure.location {
        page.line(&paint(LINK, location));
    }
    match &failure.fault {
        // The title says what is wrong with a type, and the signatures would look the same.
        Fault::Misfit { .. } if !failure.findings.is_empty() => {
            page.gap();
            return page.paragraph("The grader uses the types as the stub declares them.");
        }
        Fault::Wrong(differences) => {
            input(page, &case.function, failure, layout);
            for difference in differences {
                compare(page, difference, failure, layout);
            }
        }
        // With no answer to compare, what happened matters more than the input.
        Fault::Panicked { .. } | Fault::Stopped { .. } => {
            page.gap();
            page.paragraph(&as_sentence(&wording::headline(case)));
            advice(page, &failure.fault);
            input(page, &case.function, failure, layout);
        }
        Fault::Misfit { wanted, found, .. } => {
            page.gap();
            page.labelled("wanted ", &wording::signature(wanted));
            if let Some(found) = found {
                page.labelled("yours  ", &wording::signature(found));
            }
            page.gap();
            advice(page, &failure.fault);
        }
        Fault::NotStarted { .. } | Fault::PrerequisiteNotStarted { .. } | Fault::DoesNotCompile => {
            page.gap();
            advice(page, &failure.fault);
        }
    }
    page.gap();
    page.explain_dots();
    clues(page, failure);
    page.gap();
    for hint in &case.hints {
        page.labelled(&paint(NOTICE, "Hint:"), hint);
    }
}

/// The case's name matters only if its call was made and went wrong.
fn title(page: &mut Page, case: &CaseVerdict) {
    let function = &case.function;
    let title = match &case.failure {
        Some(failure) if failure.fault.is_misbehaviour() => format!("{function}: {}", case.name),
        _ => format!("{function} {}", wording::headline(case)),
    };
    let (sign, title) = (paint(BAD, "✗"), paint(STRONG, title));
    let hidden = if case.hidden { " (hidden)" } else { "" };
    page.heading(&format!("{sign} {title}{hidden}"));
}

fn as_sentence(headline: &str) -> String {
    match headline.ends_with(['.', '!', '?']) {
        true => format!("It {headline}"),
        false => format!("It {headline}."),
    }
}

fn advice(page: &mut Page, fault: &Fault) {
    if let Some(advice) = wording::advice(fault) {
        page.paragraph(&advice);
    }
}

/// What may point to the cause: findings, the call's printing and the compiler's warnings.
fn clues(page: &mut Page, failure: &Failure) {
    for finding in &failure.findings {
        page.paragraph(&finding.sentence);
        if let Some(location) = &finding.location {
            page.line(&paint(LINK, location));
        }
    }
    if !failure.printed.is_empty() {
        value::quoted_lines(page, "It printed:", &failure.printed);
    }
    if !failure.warnings.is_empty() {
        page.gap();
        page.paragraph("The compiler noticed something that may be the cause:");
    }
    for warning in &failure.warnings {
        compiler::message(page, warning);
    }
}

/// The cells that findings point at in one of the call's grids.
fn pointed_at(failure: &Failure, subject: &Subject) -> Cells {
    let findings = failure
        .findings
        .iter()
        .filter(|finding| finding.subject.as_ref() == Some(subject));
    findings
        .flat_map(|finding| finding.cells.iter().copied())
        .collect()
}

fn input(page: &mut Page, function: &str, failure: &Failure, layout: Layout) {
    let (mut listed, mut panels, mut long) = (Vec::new(), Vec::new(), Vec::new());
    for (name, value) in &failure.input.args {
        let Some(value) = value else {
            listed.push(name.clone());
            continue;
        };
        let marked = pointed_at(failure, &Subject::Argument(name.clone()));
        let short = value.to_string();
        match value::grid_panel(name, value, &marked, layout) {
            Some(panel) => panels.push(panel),
            None if short.chars().count() > INLINE_CHARS => long.push((name, value)),
            None => {
                listed.push(format!("{name}: {short}"));
                continue;
            }
        }
        listed.push(name.clone());
    }
    page.gap();
    page.paragraph(&wording::call(function, listed, failure.input.seed));
    if let Some(inputs) = failure.input.generated {
        page.line(&paint(
            FAINT,
            format!("The smallest that fails of {inputs} generated inputs."),
        ));
    }
    page.panels(panels);
    for (name, value) in long {
        page.gap();
        value::single(page, name, value, layout);
    }
    for (name, text) in &failure.input.files {
        value::quoted_lines(page, &format!("the file {name}"), text);
    }
}

fn compare(page: &mut Page, difference: &Difference, failure: &Failure, layout: Layout) {
    let part = match &difference.subject {
        Subject::Result | Subject::Argument(_) => String::new(),
        Subject::After(name) => format!("{name} afterwards"),
        Subject::File(name) => format!("the file {} afterwards", printable(name)),
    };
    let marked = pointed_at(failure, &difference.subject);
    let alone = |page: &mut Page, title: &str, actual: &Value| {
        value::marked(page, title, actual, &marked, layout);
    };
    page.gap();
    match (&difference.expected, &difference.actual) {
        (_, None) => {
            page.line(&paint(STRONG, &part));
            page.paragraph("It is not there, or is larger than 256 KiB.");
        }
        (None, Some(actual)) if part.is_empty() => alone(page, "yours", actual),
        (None, Some(actual)) => alone(page, &format!("yours: {part}"), actual),
        (Some(expected), Some(actual)) => {
            let tolerance = failure.input.tolerance;
            Comparison { tolerance, layout }.draw(page, &part, expected, actual);
            // One kind of bracket cannot mark both what differs and what breaks a rule.
            let plain_differences = expected.as_rows().zip(actual.as_rows());
            let shown_already =
                plain_differences.is_some_and(|(a, b)| grid::differing(&a, &b) == marked);
            if !marked.is_empty() && !shown_already {
                alone(page, "where yours goes wrong", actual);
            }
        }
    }
}
