//! Markdown for a terminal. Structure is shown by characters too, so that it survives a pipe.

use super::terminal::page::{self, FAINT, LINK, STRONG, pad, paint};
use super::wrapping::wrapping;
use crate::support::words::printable;
use anstyle::Style;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use textwrap::core::display_width;

const MIN_ROOM: usize = 20;
const COLUMN_GAP: &str = " │ ";

pub fn render(markdown: &str, width: usize) -> String {
    let mut writer = Writer {
        width: width.min(page::PROSE_WIDTH),
        ..Writer::default()
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES).for_each(|event| writer.take(event));
    writer.text
}

#[derive(Default)]
struct Writer {
    width: usize,
    text: String,
    /// The painted words of the block that is being read.
    inline: String,
    styles: Vec<Style>,
    /// What each enclosing item or quote puts before its next line, and before later ones.
    margins: Vec<(String, String)>,
    /// The next number of each enclosing list that has numbers.
    lists: Vec<Option<u64>>,
    addresses: Vec<String>,
    table: Vec<Vec<String>>,
    /// An empty line that is written if more follows.
    gap: Option<String>,
}

impl Writer {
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
            Event::Rule => {
                self.prose();
                self.line(&paint(FAINT, "─".repeat(self.room())));
                self.end_block();
            }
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
                self.prose();
                self.start_block(block);
            }
        }
    }

    fn start_block(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } => self.styles.push(STRONG),
            Tag::BlockQuote(_) => self.margins.push(("│ ".into(), "│ ".into())),
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let bullet = match self.lists.last_mut() {
                    Some(Some(next)) => format!("{}. ", std::mem::replace(next, *next + 1)),
                    _ => "• ".into(),
                };
                let hanging = " ".repeat(display_width(&bullet));
                self.margins.push((bullet, hanging));
            }
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong => drop(self.styles.pop()),
            TagEnd::Link | TagEnd::Image => {
                let address = self.addresses.pop().unwrap_or_default();
                if !page::plain(&self.inline).ends_with(&address) {
                    self.inline += &format!(" ({address})");
                }
            }
            TagEnd::Heading(level) => {
                let length = display_width(&self.inline).min(self.room());
                let stroke = if level == HeadingLevel::H1 {
                    "═"
                } else {
                    "─"
                };
                self.styles.pop();
                self.prose();
                self.line(&paint(FAINT, stroke.repeat(length)));
                self.end_block();
            }
            TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                // Wrapping would spoil code and drawings.
                let code = std::mem::take(&mut self.inline);
                let fits = code.lines().all(|line| line.len() + 4 <= self.room());
                let indent = if fits { "    " } else { "  " };
                code.lines()
                    .for_each(|line| self.line(&format!("{indent}{line}")));
                self.end_block();
            }
            TagEnd::Item => {
                self.prose();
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
                    row.push(std::mem::take(&mut self.inline));
                }
            }
            TagEnd::Table => self.draw_table(),
            TagEnd::Paragraph => self.end_block(),
            _ => {}
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn room(&self) -> usize {
        let margin = self.margins.iter().map(|(_, later)| display_width(later));
        self.width.saturating_sub(margin.sum()).max(MIN_ROOM)
    }

    fn line(&mut self, painted: &str) {
        self.text.extend(self.gap.take());
        let margins = self.margins.iter_mut();
        let margin: String = margins
            .map(|(next, later)| std::mem::replace(next, later.clone()))
            .collect();
        self.text += (margin + painted).trim_end();
        self.text.push('\n');
    }

    fn prose(&mut self) {
        let words = std::mem::take(&mut self.inline);
        if !words.is_empty() {
            for line in wrap(&words, self.room()) {
                self.line(&line);
            }
        }
    }

    fn end_block(&mut self) {
        self.prose();
        let margin: String = self.margins.iter().map(|(_, later)| &**later).collect();
        self.gap = Some(format!("{}\n", margin.trim_end()));
    }

    /// The widest columns give way until the table fits.
    fn draw_table(&mut self) {
        let rows = std::mem::take(&mut self.table);
        let mut widths = vec![1; rows.first().map_or(0, Vec::len)];
        for row in &rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = display_width(cell).clamp(*width, self.room());
            }
        }
        let gaps = display_width(COLUMN_GAP) * widths.len().saturating_sub(1);
        while widths.iter().sum::<usize>() + gaps > self.room()
            && let Some(widest @ 2..) = widths.iter_mut().max()
        {
            *widest -= 1;
        }
        for (number, row) in rows.iter().enumerate() {
            let cells = row.iter().zip(&widths);
            let cells: Vec<_> = cells.map(|(cell, &width)| wrap(cell, width)).collect();
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let parts = cells.iter().zip(&widths);
                let parts =
                    parts.map(|(cell, &width)| pad(cell.get(line).map_or("", |part| part), width));
                self.line(&parts.collect::<Vec<_>>().join(COLUMN_GAP));
            }
            if number == 0 {
                let strokes: Vec<_> = widths.iter().map(|&width| "─".repeat(width)).collect();
                self.line(&strokes.join("─┼─"));
            }
        }
        self.end_block();
    }
}

fn wrap(painted: &str, width: usize) -> Vec<String> {
    let lines = textwrap::wrap(painted, wrapping(width));
    lines.into_iter().map(String::from).collect()
}
