//! Lines of styled text that fit a width.

use crate::support::words::{printable, shorten};
use anstyle::{AnsiColor, Style};
use textwrap::core::{Word, display_width};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const LINK: Style = AnsiColor::Cyan.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// Longer lines of prose are hard to read, however wide the terminal.
pub const PROSE_WIDTH: usize = 100;
/// The longest stretch in brackets or backticks that is kept on one line.
const UNBROKEN_CHARS: usize = 36;
const INDENT: &str = "  ";

/// Anyone's text, made safe for a terminal, in a style.
pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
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
        let hanging = " ".repeat(INDENT.len() + display_width(painted_label).min(10) + 1);
        self.wrapped(
            INDENT,
            &hanging,
            &format!("{painted_label} {}", printable(text)),
        );
    }

    fn wrapped(&mut self, first: &str, rest: &str, painted: &str) {
        let options = wrapping(self.width.min(PROSE_WIDTH))
            .initial_indent(first)
            .subsequent_indent(rest);
        self.text += &textwrap::fill(painted.trim_end(), options);
        self.text.push('\n');
    }

    /// Short items, as many to a line as fit.
    pub fn flow(&mut self, painted: impl IntoIterator<Item = String>) {
        self.in_rows(
            painted.into_iter().map(|item| vec![item]).collect(),
            3,
            false,
        );
    }

    /// Panels side by side where they fit, and below each other where not.
    pub fn panels(&mut self, panels: Vec<Panel>) {
        let mut below_titles = panels.iter().flat_map(|panel| panel.iter().skip(1));
        self.drew_dots |= below_titles.any(|line| line.contains('.'));
        let pair: usize = panels.iter().take(2).map(panel_width).sum();
        self.in_rows(panels, if pair + 4 <= self.room() { 4 } else { 2 }, true);
    }

    fn in_rows(&mut self, panels: Vec<Panel>, spacing: usize, gaps: bool) {
        let mut rest = &panels[..];
        while !rest.is_empty() {
            let needs = |count: usize| {
                rest[..count]
                    .iter()
                    .map(|panel| panel_width(panel) + spacing)
                    .sum::<usize>()
            };
            let count = (2..=rest.len())
                .take_while(|&count| needs(count) <= self.room() + spacing)
                .last();
            let (row, later) = rest.split_at(count.unwrap_or(1));
            if gaps {
                self.gap();
            }
            for line in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
                let part = |panel: &Panel| {
                    pad(
                        panel.get(line).map_or("", String::as_str),
                        panel_width(panel) + spacing,
                    )
                };
                self.line(&row.iter().map(part).collect::<String>());
            }
            rest = later;
        }
    }

    pub fn finish(self) -> String {
        self.text.trim_end_matches('\n').to_owned() + "\n"
    }
}

pub fn wrapping(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width)
        .word_separator(textwrap::WordSeparator::Custom(words))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// The pieces between which a line may break. A coordinate such as `(2, 5)` is one piece, and so
/// is a command or other code in backticks.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut rest = line;
    Box::new(std::iter::from_fn(move || {
        let mut end = 0;
        while let Some(next) = rest[end..].chars().next().filter(|&next| next != ' ') {
            end += unbroken(&rest[end..]).unwrap_or(next.len_utf8());
        }
        let word;
        (word, rest) = rest.split_at(rest.len() - rest[end..].trim_start_matches(' ').len());
        (!word.is_empty()).then(|| Word::from(word))
    }))
}

/// The length of the coordinate or code that `text` starts with.
fn unbroken(text: &str) -> Option<usize> {
    let inside = |open: char, close: char| {
        let (inside, _) = text.strip_prefix(open)?.split_once(close)?;
        Some(inside).filter(|inside| inside.len() <= UNBROKEN_CHARS)
    };
    let is_numbers = |inside: &&str| {
        inside
            .chars()
            .all(|c| c.is_ascii_digit() || ", -".contains(c))
    };
    let is_code = |inside: &&str| inside.trim() == *inside;
    let found = inside('(', ')')
        .filter(is_numbers)
        .or(inside('`', '`').filter(is_code));
    found.map(|inside| inside.len() + 2)
}

fn panel_width(panel: &Panel) -> usize {
    panel
        .iter()
        .map(|line| display_width(line))
        .max()
        .unwrap_or(0)
}
