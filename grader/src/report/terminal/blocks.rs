//! Lays out the blocks of an explanation for a terminal.

use super::page::{BAD, FAINT, GOOD, LINK, NOTICE, Page, STRONG, clip, pad, paint};
use super::{Layout, aligned, grid};
use crate::report::explanation::Block;
use crate::report::explanation::difference::{FoundIn, LineDifference};
use crate::support::words::printable;
use anstyle::Style;
use textwrap::core::display_width;

const QUOTE_BAR: &str = "│ ";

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
                page.labelled(&paint(STRONG, format!("{title}:")), text);
            }
            Block::Side {
                label,
                label_width,
                text,
            } => page.labelled(&pad(label, *label_width), text),
            Block::Quote { title, lines } => quote(page, title, lines),
            Block::Grids(grids) => {
                let panels = grids.iter().map(|grid| grid::panel_for(page, grid, layout));
                let panels = panels.collect();
                page.panels(panels);
            }
            Block::GridMismatch(mismatch) => page.paragraph(&mismatch.sentence("marked [ ]")),
            Block::GridLegend => page.explain_dots(),
            Block::Items(difference) => aligned::draw(page, difference),
            Block::Lines(difference) => changed_lines(page, difference),
            Block::CompilerMessage(lines) => compiler_message(page, lines, NOTICE),
            Block::Hint { label, text } => page.labelled(&paint(NOTICE, label), text),
        }
    }
}

/// Draws a message whose lines are laid out already. Only its first line gets the style.
pub fn compiler_message(page: &mut Page, lines: &[String], title_style: Style) {
    page.gap();
    for (number, line) in lines.iter().enumerate() {
        let style = if number == 0 {
            title_style
        } else {
            Style::new()
        };
        page.append(&(paint(style, line) + "\n"));
    }
}

fn quote(page: &mut Page, title: &str, lines: &[String]) {
    let room = page.room() - display_width(QUOTE_BAR);
    page.gap();
    page.line(&paint(STRONG, title));
    for line in lines {
        page.line(&format!("{QUOTE_BAR}{}", clip(&printable(line), room)));
    }
    page.gap();
}

fn changed_lines(page: &mut Page, difference: &LineDifference) {
    page.line(&format!(
        "{}  {}  {}",
        paint(GOOD, format!("- {}", difference.sides.expected())),
        paint(BAD, format!("+ {}", difference.sides.actual())),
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
