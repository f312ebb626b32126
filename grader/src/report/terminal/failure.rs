//! One failing case in full, under its title.

use super::page::{BAD, LINK, Page, STRONG, paint};
use super::{Layout, blocks};
use crate::judge::verdict::{CaseVerdict, Failure};
use crate::report::explanation::failure::{self as explanation, Order, explain_in};
use crate::report::wording;

pub fn render(case: &CaseVerdict, layout: Layout) -> String {
    let mut page = Page::new(layout.width);
    draw(&mut page, case, layout);
    page.finish()
}

pub fn draw(page: &mut Page, case: &CaseVerdict, layout: Layout) {
    draw_in(Order::CauseLast, page, case, layout);
}

pub(super) fn draw_in(order: Order, page: &mut Page, case: &CaseVerdict, layout: Layout) {
    title(page, case);
    let Some(failure) = case.failure() else {
        return;
    };
    if let Some(location) = &failure.location {
        page.line(&paint(LINK, location));
    }
    blocks::draw(page, &explain_in(order, case), layout);
}

pub(crate) fn suspects(page: &mut Page, failure: &Failure) {
    let layout = Layout {
        width: super::width(),
        blocks: false,
    };
    blocks::draw(page, &explanation::suspects(failure), layout);
    page.gap();
}

/// The case's name matters only if its call was made and went wrong.
fn title(page: &mut Page, case: &CaseVerdict) {
    let function = &case.function;
    let title = match case.failure() {
        Some(failure) if failure.fault.is_misbehaviour() => {
            format!("{function}: {}", case.name)
        }
        _ => format!("{function} {}", wording::headline(case)),
    };
    let (sign, title) = (paint(BAD, "✗"), paint(STRONG, title));
    let hidden = if !case.is_visible() { " (hidden)" } else { "" };
    page.heading(&format!("{sign} {title}{hidden}"));
}
