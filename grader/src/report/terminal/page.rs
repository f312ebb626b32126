//! Lines of styled text that fit a width.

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

/// Columns between items or panels that share a line.
const ITEM_SPACING: usize = 3;
const PANEL_SPACING: usize = 4;
const TIGHT_SPACING: usize = 2;

/// Anyone's text, made safe for a terminal, in a style.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

/// The text without its colours.
pub fn plain(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

pub fn pad(text: &str, width: usize) -> String {
    format!(
        "{text}{}",
        " ".repeat(width.saturating_sub(display_width(text)))
    )
}

/// At most `width` columns of unpainted text; some characters take two.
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
    drew_dots: bool,
    explained_dots: bool,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            text: String::new(),
            drew_dots: false,
            explained_dots: false,
        }
    }

    /// How wide an indented line may be.
    pub fn room(&self) -> usize {
        self.width - INDENT.len()
    }

    /// One empty line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Adds text that is laid out already.
    pub fn append(&mut self, text: &str) {
        self.text += text;
    }

    pub fn line(&mut self, painted: &str) {
        self.text += format!("{INDENT}{painted}").trim_end();
        self.text.push('\n');
    }

    /// Wrapped text that starts at the left edge.
    pub fn heading(&mut self, painted: &str) {
        self.wrapped("", INDENT, painted);
    }

    pub fn paragraph(&mut self, text: &str) {
        self.wrapped(INDENT, INDENT, &printable(text));
    }

    /// A command to type, after the words that lead to it. It is never wrapped.
    pub fn command(&mut self, lead: &str, command: &str) {
        let whole = printable(&format!("{lead} {command}"));
        if display_width(&whole) <= self.room() {
            return self.line(&whole);
        }
        self.paragraph(lead);
        self.line(&format!("{INDENT}{}", printable(command)));
    }

    /// Says what a dot means, the first time that a grid on this page has shown one.
    pub fn explain_dots(&mut self) {
        if self.drew_dots && !self.explained_dots {
            self.explained_dots = true;
            self.paragraph("In a grid, . stands for 0.");
            self.gap();
        }
    }

    /// Wrapped text that hangs from a label.
    pub fn labelled(&mut self, painted_label: &str, text: &str) {
        let hanging = " ".repeat(INDENT.len() + display_width(painted_label).min(MAX_HANGING) + 1);
        self.wrapped(
            INDENT,
            &hanging,
            &format!("{painted_label} {}", printable(text)),
        );
    }

    fn wrapped(&mut self, first: &str, rest: &str, painted: &str) {
        let options = prose_wrapping(self.width.min(PROSE_WIDTH))
            .initial_indent(first)
            .subsequent_indent(rest);
        self.text += &textwrap::fill(painted.trim_end(), options);
        self.text.push('\n');
    }

    /// Short items, as many to a line as fit.
    pub fn flow(&mut self, painted: impl IntoIterator<Item = String>) {
        let items: Vec<Panel> = painted.into_iter().map(|item| vec![item]).collect();
        for row in in_rows(&items, ITEM_SPACING, self.room()) {
            self.side_by_side(row, ITEM_SPACING);
        }
    }

    /// Panels side by side where they fit, and below each other where not.
    pub fn panels(&mut self, panels: Vec<Panel>) {
        let mut below_titles = panels.iter().flat_map(|panel| panel.iter().skip(1));
        self.drew_dots |= below_titles.any(|line| line.contains('.'));
        let pair: usize = panels.iter().take(2).map(panel_width).sum();
        let spacing = match pair + PANEL_SPACING <= self.room() {
            true => PANEL_SPACING,
            false => TIGHT_SPACING,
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
    let (mut rows, mut start, mut used) = (Vec::new(), 0, 0);
    for (number, panel) in panels.iter().enumerate() {
        let width = panel_width(panel);
        if number > start && used + width > room {
            rows.push(&panels[start..number]);
            (start, used) = (number, 0);
        }
        used += width + spacing;
    }
    rows.extend(Some(&panels[start..]).filter(|last| !last.is_empty()));
    rows
}

fn panel_width(panel: &Panel) -> usize {
    panel
        .iter()
        .map(|line| display_width(line))
        .max()
        .unwrap_or(0)
}
