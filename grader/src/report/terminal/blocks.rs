//! Lays out the blocks of an explanation.

use super::page::{BAD, FAINT, GOOD, LINK, NOTICE, Page, STRONG, clip, paint};
use super::{Layout, aligned, compiler, grid};
use crate::report::explanation::Block;
use crate::report::explanation::difference::{FoundIn, LineDifference};
use crate::support::words::printable;
use anstyle::Style;
use textwrap::core::display_width;

pub fn draw(page: &mut Page, blocks: &[Block], layout: Layout) {
    for block in blocks {
        match block {
            Block::Gap => page.gap(),
            Block::Paragraph(text) | Block::Call(text) => page.paragraph(text),
            Block::Remark(text) => page.line(&paint(FAINT, text)),
            Block::Location(location) => page.line(&paint(LINK, location)),
            Block::Heading(part) => page.labelled(&paint(STRONG, part), ""),
            Block::Absent(part) => page.line(&paint(STRONG, part)),
            Block::Value { title, text } => {
                page.labelled(&paint(STRONG, format!("{title}:")), text)
            }
            Block::Side { label, text } => page.labelled(label, text),
            Block::Quote { title, lines } => quote(page, title, lines),
            Block::Grids(grids) => {
                page.panels(grids.iter().map(|it| grid::panel(it, layout)).collect());
            }
            Block::Mismatch(mismatch) => page.paragraph(&mismatch.sentence("marked [ ]")),
            Block::GridLegend => page.explain_dots(),
            Block::Items(difference) => aligned::draw(page, difference),
            Block::Lines(difference) => changed_lines(page, difference),
            Block::Warning(lines) => compiler::message(page, lines, NOTICE),
            Block::Hint { label, text } => page.labelled(&paint(NOTICE, label), text),
        }
    }
}

fn quote(page: &mut Page, title: &str, lines: &[String]) {
    page.gap();
    page.line(&paint(STRONG, title));
    for line in lines {
        page.line(&format!("│ {}", clip(&printable(line), page.room() - 2)));
    }
    page.gap();
}

fn changed_lines(page: &mut Page, difference: &LineDifference) {
    page.line(&format!(
        "{}  {}  {}",
        paint(GOOD, format!("- {}", difference.sides.expected)),
        paint(BAD, format!("+ {}", difference.sides.actual)),
        paint(FAINT, "¶ ends a line")
    ));
    for line in &difference.lines {
        let (sign, style) = match line.found_in {
            FoundIn::Both => (' ', Style::new()),
            FoundIn::Expected => ('-', GOOD),
            FoundIn::Actual => ('+', BAD),
        };
        let margin = paint(FAINT, format!("{:>3}", line.number)) + " ";
        let text = format!("{sign} {}", printable(&line.text));
        let text = clip(&text, page.room() - display_width(&margin));
        page.line(&(margin + &paint(style, text)));
    }
    if difference.is_cut {
        page.line("…");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::Tolerance;
    use crate::course::values::value::{Tag, Value};
    use crate::report::explanation::{Sides, comparison::compare};
    use crate::report::terminal::plain;

    fn drawn(expected: &Value, actual: &Value, tolerance: Tolerance) -> String {
        let (width, blocks) = (100, false);
        let (mut page, layout) = (Page::new(width), Layout { width, blocks });
        let comparison = compare("", expected, actual, tolerance, Sides::ANSWERS);
        draw(&mut page, &comparison, layout);
        plain(&page.finish())
    }

    #[test]
    fn the_tolerance_holds_inside_an_option() {
        let some = |first: f64, last: f64| {
            let numbers = [first, 0.123456789, 0.123456789, last];
            let list = Value::List(numbers.map(Value::from_f64).into());
            Value::Data(Tag::new("Some", Vec::new()), vec![list])
        };
        let text = drawn(
            &some(1.0, 2.0),
            &some(1.001, 3.0),
            Tolerance::Absolute(0.01),
        );
        assert_eq!(text.matches('^').count(), "3.0".len(), "{text}");
    }

    #[test]
    fn a_difference_late_in_a_long_text_is_shown() {
        let ending = |last: &str| Value::Text("same\n".repeat(2_000) + last);
        let text = drawn(&ending("right\n"), &ending("wrong\n"), Tolerance::EXACT);
        assert!(text.ends_with("2001 - right¶\n  2001 + wrong¶\n"), "{text}");
    }
}
