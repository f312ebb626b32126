//! Draws one failing case in full, under its title.

use super::page::{BAD, LINK, Page, STRONG, paint};
use super::{Layout, blocks};
use crate::judge::verdict::{CaseVerdict, Failure};
use crate::report::explanation::failure::{self as explanation, CauseOrder};
use crate::report::wording;

/// Draws the case on a page of its own.
pub fn render(case: &CaseVerdict, layout: Layout) -> String {
    let mut page = Page::new(layout.width);
    draw(&mut page, case, layout);
    page.finish()
}

/// Draws the case as a command's output has it, with the likely cause last.
pub fn draw(page: &mut Page, case: &CaseVerdict, layout: Layout) {
    draw_in_order(page, case, layout, CauseOrder::Last);
}

pub(super) fn draw_in_order(
    page: &mut Page,
    case: &CaseVerdict,
    layout: Layout,
    order: CauseOrder,
) {
    title(page, case);
    if let Some(failure) = case.failure()
        && let Some(location) = &failure.location
    {
        page.line(&paint(LINK, location));
    }
    blocks::draw(page, &explanation::explain(case, order), layout);
}

/// Draws only the lines that may be faulty.
pub fn suspects(page: &mut Page, failure: &Failure) {
    let layout = page.layout_for_text();
    blocks::draw(page, &explanation::suspects(failure), layout);
    page.gap();
}

/// The case's name matters only if its call was made and went wrong.
fn title(page: &mut Page, case: &CaseVerdict) {
    let function = &case.function;
    let has_misbehaved = case.fault().is_some_and(|fault| fault.is_misbehaviour());
    let title = if has_misbehaved {
        format!("{function}: {}", case.name)
    } else {
        format!("{function} {}", wording::headline(case))
    };
    let hidden = if case.is_visible() { "" } else { " (hidden)" };
    page.heading(&format!(
        "{} {}{hidden}",
        paint(BAD, "✗"),
        paint(STRONG, title)
    ));
}
