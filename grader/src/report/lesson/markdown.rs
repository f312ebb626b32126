//! Lays Markdown out for a terminal. Structure is shown by characters as well as by styles, so that
//! it survives a pipe.

use crate::report::terminal::page::{self, FAINT, LINK, STRONG, pad, paint};
use crate::report::terminal::wrapping::prose_wrapping;
use crate::support::words::printable;
use anstyle::Style;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use std::mem;
use textwrap::core::display_width;

/// Text gets this many columns however deeply it is nested.
const MIN_ROOM: usize = 20;
const COLUMN_GAP: &str = " │ ";
const CODE_INDENT: &str = "    ";
const TIGHT_CODE_INDENT: &str = "  ";

pub fn render(markdown: &str, width: usize) -> String {
    let mut writer = MarkdownWriter {
        width: width.min(page::PROSE_WIDTH),
        ..MarkdownWriter::default()
    };
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        writer.take(event);
    }
    writer.text
}

#[derive(Default)]
struct MarkdownWriter {
    width: usize,
    /// The lines that are finished.
    text: String,
    /// The painted words of the block that is being read.
    inline: String,
    /// The styles of the enclosing headings and emphases, with the innermost last.
    styles: Vec<Style>,
    margins: Vec<Margin>,
    lists: Vec<ListMarker>,
    /// The addresses of the enclosing links and images.
    addresses: Vec<String>,
    /// The cells of the table that is being read, row by row.
    table: Vec<Vec<String>>,
    /// An empty line that is written only if more text follows.
    pending_gap: Option<String>,
}

/// What an enclosing list item or quote puts before its lines.
struct Margin {
    /// A list item has a bullet, until its first line is written.
    bullet: Option<String>,
    indent: String,
}

/// How an enclosing list marks its next item.
enum ListMarker {
    Bullet,
    Number(u64),
}

impl MarkdownWriter {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.inline += &paint(self.style(), text);
            }
            Event::Code(code) => self.inline += &paint(LINK, format!("`{code}`")),
            Event::SoftBreak => self.inline.push(' '),
            Event::HardBreak => self.inline.push('\n'),
            Event::Rule => self.end_with_stroke("─", self.room()),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Emphasis => self.styles.push(self.style().italic()),
            Tag::Strong => self.styles.push(self.style().bold()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.addresses.push(printable(&dest_url));
            }
            block => {
                // An item of a tight list has words, but no paragraph that would end them.
                self.write_prose();
                self.start_block(block);
            }
        }
    }

    fn start_block(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } => self.styles.push(STRONG),
            Tag::BlockQuote(_) => self.margins.push(Margin {
                bullet: None,
                indent: "│ ".into(),
            }),
            Tag::List(first_number) => {
                self.lists
                    .push(first_number.map_or(ListMarker::Bullet, ListMarker::Number));
            }
            Tag::Item => self.start_item(),
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            _ => {}
        }
    }

    fn start_item(&mut self) {
        let bullet = match self.lists.last_mut() {
            Some(ListMarker::Number(number)) => {
                let bullet = format!("{number}. ");
                *number += 1;
                bullet
            }
            Some(ListMarker::Bullet) | None => "• ".into(),
        };
        self.margins.push(Margin {
            indent: " ".repeat(display_width(&bullet)),
            bullet: Some(bullet),
        });
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong => {
                self.styles.pop();
            }
            TagEnd::Link | TagEnd::Image => self.end_link(),
            TagEnd::Heading(level) => {
                self.styles.pop();
                let stroke = if level == HeadingLevel::H1 {
                    "═"
                } else {
                    "─"
                };
                self.end_with_stroke(stroke, display_width(&self.inline).min(self.room()));
            }
            TagEnd::CodeBlock | TagEnd::HtmlBlock => self.end_code(),
            TagEnd::Item => {
                self.write_prose();
                self.margins.pop();
            }
            TagEnd::BlockQuote(_) => {
                self.margins.pop();
                self.end_block();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.end_block();
                }
            }
            TagEnd::TableCell => {
                if let Some(row) = self.table.last_mut() {
                    row.push(mem::take(&mut self.inline));
                }
            }
            TagEnd::Table => self.end_table(),
            TagEnd::Paragraph => self.end_block(),
            _ => {}
        }
    }

    /// Adds the link's address, unless the lesson's own words have just given it.
    fn end_link(&mut self) {
        if let Some(address) = self.addresses.pop()
            && !page::plain(&self.inline).ends_with(&address)
        {
            self.inline += &format!(" ({address})");
        }
    }

    fn end_with_stroke(&mut self, stroke: &str, length: usize) {
        self.write_prose();
        self.write_line(&paint(FAINT, stroke.repeat(length)));
        self.end_block();
    }

    /// Code is never wrapped, as that would spoil it and any drawing in it.
    fn end_code(&mut self) {
        let code = mem::take(&mut self.inline);
        let room = self.room() - CODE_INDENT.len();
        let fits = code.lines().all(|line| line.len() <= room);
        let indent = if fits { CODE_INDENT } else { TIGHT_CODE_INDENT };
        for line in code.lines() {
            self.write_line(&format!("{indent}{line}"));
        }
        self.end_block();
    }

    fn end_table(&mut self) {
        let rows = mem::take(&mut self.table);
        let widths = column_widths(&rows, self.room());
        if let Some((head, body)) = rows.split_first() {
            self.write_table_row(head, &widths);
            let strokes: Vec<String> = widths.iter().map(|&width| "─".repeat(width)).collect();
            self.write_line(&strokes.join("─┼─"));
            for row in body {
                self.write_table_row(row, &widths);
            }
        }
        self.end_block();
    }

    fn end_block(&mut self) {
        self.write_prose();
        self.pending_gap = Some(format!("{}\n", self.indent().trim_end()));
    }

    fn write_table_row(&mut self, row: &[String], widths: &[usize]) {
        let cells: Vec<Vec<String>> = row
            .iter()
            .zip(widths)
            .map(|(cell, &width)| wrap(cell, width))
            .collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(0);
        for line in 0..height {
            let padded: Vec<String> = cells
                .iter()
                .zip(widths)
                .map(|(cell, &width)| pad(cell.get(line).map_or("", String::as_str), width))
                .collect();
            self.write_line(&padded.join(COLUMN_GAP));
        }
    }

    fn write_prose(&mut self) {
        let words = mem::take(&mut self.inline);
        if !words.is_empty() {
            for line in wrap(&words, self.room()) {
                self.write_line(&line);
            }
        }
    }

    fn write_line(&mut self, painted: &str) {
        self.text.extend(self.pending_gap.take());
        let mut line = String::new();
        for margin in &mut self.margins {
            line += margin.bullet.take().as_ref().unwrap_or(&margin.indent);
        }
        self.text += (line + painted).trim_end();
        self.text.push('\n');
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn indent(&self) -> String {
        self.margins
            .iter()
            .map(|margin| margin.indent.as_str())
            .collect()
    }

    fn room(&self) -> usize {
        self.width
            .saturating_sub(display_width(&self.indent()))
            .max(MIN_ROOM)
    }
}

/// The widest columns give way until the table fits.
fn column_widths(rows: &[Vec<String>], room: usize) -> Vec<usize> {
    let mut widths = vec![1; rows.first().map_or(0, Vec::len)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = display_width(cell).clamp(*width, room);
        }
    }
    let gaps = display_width(COLUMN_GAP) * widths.len().saturating_sub(1);
    while widths.iter().sum::<usize>() + gaps > room
        && let Some(widest @ 2..) = widths.iter_mut().max()
    {
        *widest -= 1;
    }
    widths
}

fn wrap(painted: &str, width: usize) -> Vec<String> {
    let lines = textwrap::wrap(painted, prose_wrapping(width));
    lines.into_iter().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_quotes_and_tables_keep_their_shape_without_colour() {
        let markdown = "# Title\n\n\
                        9. nine words that will not fit on a line\n10. ten\n    - inner\n\n\
                        > one\n>\n> [two](b.md)\n\n\
                        | a | long |\n| - | - |\n| 1 | 2 |\n";
        let expected = "Title\n═════\n\n\
                        9. nine words that will not\n   fit on a line\n10. ten\n    • inner\n\n\
                        │ one\n│\n│ two (b.md)\n\n\
                        a │ long\n──┼─────\n1 │ 2\n";
        assert_eq!(page::plain(&render(markdown, 30)), expected);
    }
}
