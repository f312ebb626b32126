//! One failing case in full: the call, what went wrong, and what may be the cause.

use super::grid::Cells;
use super::page::{BAD, FAINT, LINK, NOTICE, Page, STRONG, paint};
use super::{Layout, compiler_message, value};
use crate::course::value::Value;
use crate::judge::verdict::{CaseVerdict, Difference, Failure, Fault, Subject};
use crate::report::wording;
use crate::support::words::printable;

/// Arguments up to this length stand in the call itself.
const INLINE_CHARS: usize = 30;

pub fn render(case: &CaseVerdict, layout: Layout) -> String {
    let mut page = Page::new(layout.width);
    draw(&mut page, case, layout);
    page.finish()
}

pub fn draw(page: &mut Page, case: &CaseVerdict, layout: Layout) {
    let was_called = case.failure.as_ref().is_some_and(|failure| {
        matches!(
            failure.fault,
            Fault::Wrong(_) | Fault::Panicked { .. } | Fault::Stopped { .. }
        )
    });
    let (function, headline) = (&case.function, wording::headline(case));
    let title = if was_called {
        format!("{function}: {}", case.name)
    } else {
        format!("{function} {headline}")
    };
    let hidden = if case.hidden { " (hidden)" } else { "" };
    page.heading(&format!(
        "{} {}{hidden}",
        paint(BAD, "✗"),
        paint(STRONG, title)
    ));
    let Some(failure) = &case.failure else {
        return;
    };
    if let Some(location) = &failure.location {
        page.line(&paint(LINK, location));
    }
    let advice = wording::advice(&failure.fault);
    // With no answer to compare, what happened matters more than the input.
    let fault_first = was_called && !matches!(failure.fault, Fault::Wrong(_));
    if fault_first {
        let stop = if headline.ends_with(['.', '!', '?']) {
            ""
        } else {
            "."
        };
        page.gap();
        page.paragraph(&format!("It {headline}{stop}"));
        advice.iter().for_each(|advice| page.paragraph(advice));
    }
    if was_called {
        input(page, function, failure, layout);
    }
    page.gap();
    match &failure.fault {
        Fault::Wrong(differences) => {
            differences
                .iter()
                .for_each(|difference| compare(page, difference, failure, layout));
        }
        Fault::Misfit { wanted, found, .. } => {
            page.labelled("wanted ", &wording::signature(wanted));
            found
                .iter()
                .for_each(|found| page.labelled("yours  ", &wording::signature(found)));
            page.gap();
        }
        _ => {}
    }
    if let Some(advice) = advice.filter(|_| !fault_first) {
        page.paragraph(&advice);
    }
    page.gap();
    page.explain_dots();
    for finding in &failure.findings {
        page.paragraph(&finding.sentence);
        finding
            .location
            .iter()
            .for_each(|location| page.line(&paint(LINK, location)));
    }
    if !failure.printed.is_empty() {
        value::quoted_lines(page, "It printed:", &failure.printed);
    }
    if !failure.warnings.is_empty() {
        page.gap();
        page.paragraph("The compiler noticed something that may be the cause:");
        failure
            .warnings
            .iter()
            .for_each(|warning| compiler_message(page, warning));
    }
    page.gap();
    case.hints
        .iter()
        .for_each(|hint| page.labelled(&paint(NOTICE, "Hint:"), hint));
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
    let seed = failure
        .input
        .seed
        .map(|seed| format!(", seed {seed}"))
        .unwrap_or_default();
    page.gap();
    page.paragraph(&format!("{function}({}){seed}", listed.join(", ")));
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
    let alone = |page: &mut Page, title: &str, actual: &Value| match value::grid_panel(
        title, actual, &marked, layout,
    ) {
        Some(panel) => page.panels(vec![panel]),
        None => value::single(page, title, actual, layout),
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
            value::pair_within(
                page,
                &part,
                expected,
                actual,
                failure.input.tolerance,
                layout,
            );
            // One kind of bracket cannot mark both what differs and what breaks a rule.
            let plain_differences = expected.as_rows().zip(actual.as_rows());
            let shown_already =
                plain_differences.is_some_and(|(a, b)| super::grid::differing(&a, &b) == marked);
            if !marked.is_empty() && !shown_already {
                alone(page, "where yours goes wrong", actual);
            }
        }
    }
}
