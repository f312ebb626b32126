//! A page of styled text that fits a width, and the styles that reports use.

use super::Layout;
use super::wrapping::prose_wrapping;
use crate::support::words::{printable, shorten};
use anstyle::{AnsiColor, Style};
use std::fmt::Display;
use textwrap::core::display_width;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const LINK: Style = AnsiColor::Cyan.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// Longer lines of prose are hard to read, however wide the terminal.
pub const PROSE_WIDTH: usize = 100;
/// Text hangs from no more of its label than this.
const MAX_HANGING: usize = 10;
pub(super) const INDENT: &str = "  ";

/// The columns between items or panels that share a line.
const ITEM_SPACING: usize = 3;
const PANEL_SPACING: usize = 4;
const TIGHT_SPACING: usize = 2;

/// Makes anyone's text safe for a terminal, and gives it a style.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

/// Takes the colours out of a text.
pub fn plain(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

pub fn pad(text: &str, width: usize) -> String {
    format!(
        "{text}{}",
        " ".repeat(width.saturating_sub(display_width(text)))
    )
}

/// Shortens unpainted text to at most `width` columns. Some characters take two.
pub fn clip(text: &str, width: usize) -> String {
    let mut clipped = shorten(text, width);
    while display_width(&clipped) > width {
        clipped = shorten(&clipped, clipped.chars().count() - 1);
    }
    clipped
}

/// Lines that belong together, such as a grid under its title.
pub type Panel = Vec<String>;

pub struct Page {
    width: usize,
    text: String,
    dots: Dots,
}

/// Whether the grids on a page have drawn a 0 as a dot, and whether the page has said so.
#[derive(PartialEq)]
enum Dots {
    NoneYet,
    Unexplained,
    Explained,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            text: String::new(),
            dots: Dots::NoneYet,
        }
    }

    /// How wide an indented line may be.
    pub fn room(&self) -> usize {
        self.width - INDENT.len()
    }

    /// Adds one empty line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Adds text that is laid out already.
    pub fn append(&mut self, text: &str) {
        self.text += text;
    }

    /// Adds one indented line, which is never wrapped.
    pub fn line(&mut self, painted: &str) {
        self.text += format!("{INDENT}{painted}").trim_end();
        self.text.push('\n');
    }

    /// Adds wrapped text that starts at the left edge.
    pub fn heading(&mut self, painted: &str) {
        self.wrapped("", INDENT, painted);
    }

    /// Adds indented and wrapped text, which may be anyone's.
    pub fn paragraph(&mut self, text: &str) {
        self.wrapped(INDENT, INDENT, &printable(text));
    }

    /// Adds a command to type, after the words that lead to it. It is never wrapped.
    pub fn command(&mut self, lead: &str, command: &str) {
        let whole = printable(&format!("{lead} {command}"));
        if display_width(&whole) <= self.room() {
            return self.line(&whole);
        }
        self.paragraph(lead);
        self.line(&format!("{INDENT}{}", printable(command)));
    }

    /// The layout for blocks that hold no grid.
    pub(super) fn layout_for_text(&self) -> Layout {
        Layout {
            width: self.width,
            blocks: false,
        }
    }

    /// Remembers that a grid on this page shows a 0 as a dot.
    pub(super) fn note_dots(&mut self) {
        if self.dots == Dots::NoneYet {
            self.dots = Dots::Unexplained;
        }
    }

    /// Says what a dot means, the first time that a grid on this page has shown one.
    pub(super) fn explain_dots(&mut self) {
        if self.dots == Dots::Unexplained {
            self.dots = Dots::Explained;
            self.paragraph("In a grid, . stands for 0.");
            self.gap();
        }
    }

    /// Adds wrapped text that hangs from a label.
    pub fn labelled(&mut self, painted_label: &str, text: &str) {
        let hanging = " ".repeat(INDENT.len() + display_width(painted_label).min(MAX_HANGING) + 1);
        self.wrapped(
            INDENT,
            &hanging,
            &format!("{painted_label} {}", printable(text)),
        );
    }

    /// Adds a paragraph of its own that hangs from a label such as `Note:`.
    pub fn notice(&mut self, label: &str, text: &str) {
        self.gap();
        self.labelled(&paint(NOTICE, label), text);
    }

    fn wrapped(&mut self, first: &str, rest: &str, painted: &str) {
        let options = prose_wrapping(self.width.min(PROSE_WIDTH))
            .initial_indent(first)
            .subsequent_indent(rest);
        self.text += &textwrap::fill(painted.trim_end(), options);
        self.text.push('\n');
    }

    /// Adds short items, as many to a line as fit.
    pub fn flow(&mut self, painted: impl IntoIterator<Item = String>) {
        let items: Vec<Panel> = painted.into_iter().map(|item| vec![item]).collect();
        for row in in_rows(&items, ITEM_SPACING, self.room()) {
            self.side_by_side(row, ITEM_SPACING);
        }
    }

    /// Sets panels side by side where they fit, and below each other where not.
    pub fn panels(&mut self, panels: Vec<Panel>) {
        let pair: usize = panels.iter().take(2).map(panel_width).sum();
        let spacing = if pair + PANEL_SPACING <= self.room() {
            PANEL_SPACING
        } else {
            TIGHT_SPACING
        };
        for row in in_rows(&panels, spacing, self.room()) {
            self.gap();
            self.side_by_side(row, spacing);
        }
    }

    fn side_by_side(&mut self, panels: &[Panel], spacing: usize) {
        let mut lines = vec![String::new(); panels.iter().map(Vec::len).max().unwrap_or(0)];
        for panel in panels {
            let width = panel_width(panel) + spacing;
            for (number, line) in lines.iter_mut().enumerate() {
                *line += &pad(panel.get(number).map_or("", String::as_str), width);
            }
        }
        for line in lines {
            self.line(&line);
        }
    }

    pub fn finish(self) -> String {
        self.text.trim_end_matches('\n').to_owned() + "\n"
    }
}

/// Cuts panels into rows of as many as fit in `room`, and at least one.
fn in_rows(panels: &[Panel], spacing: usize, room: usize) -> Vec<&[Panel]> {
    let mut rows = Vec::new();
    let mut start = 0;
    let mut used = 0;
    for (number, panel) in panels.iter().enumerate() {
        let width = panel_width(panel);
        if number > start && used + width > room {
            rows.push(&panels[start..number]);
            start = number;
            used = 0;
        }
        used += width + spacing;
    }
    if start < panels.len() {
        rows.push(&panels[start..]);
    }
    rows
}

fn panel_width(panel: &Panel) -> usize {
    panel
        .iter()
        .map(|line| display_width(line))
        .max()
        .unwrap_or(0)
}
