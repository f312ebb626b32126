//! Cuts a text into rows and cells. Each is a slice of the text, and so knows its place.

use super::MAX_SIDE;
use super::cell::is_glued;

pub const SEPARATORS: [char; 3] = [',', ';', '\t'];
const BARS: [char; 4] = ['|', '│', '┃', '║'];
const DASHES: [char; 4] = ['-', '–', '—', '─'];

pub struct WrittenRow<'t> {
    pub text: &'t str,
    /// An empty field is an empty slice.
    pub cells: Vec<&'t str>,
}

/// How a row is divided into cells.
#[derive(Clone, Copy, PartialEq)]
pub enum CellDivision {
    /// This separator stands between the cells.
    Fields(char),
    /// Spaces stand between the cells.
    Words,
    /// Each character is a cell.
    Characters,
}

impl CellDivision {
    pub fn of(lines: &[&str]) -> Self {
        let divides = |&separator: &char| lines.iter().any(|line| has_separator(line, separator));
        match SEPARATORS.into_iter().find(divides) {
            Some(separator) => Self::Fields(separator),
            None => Self::without_separator(lines),
        }
    }

    /// Decides whether `12 34` is two cells or four.
    fn without_separator(lines: &[&str]) -> Self {
        let rows = cut(lines, Self::Words);
        let characters = |row: &WrittenRow| row.cells.iter().map(|word| word.chars().count()).sum();
        let by_word = usual(rows.iter().map(|row| row.cells.len()));
        let by_character = usual(rows.iter().map(characters));
        let square_by_character = match rows.len() {
            1 => by_character == by_word * by_word,
            rows => by_character == rows,
        };
        let square_by_word = rows.len() > 1 && by_word == rows.len();
        let any_glued = rows
            .iter()
            .flat_map(|row| &row.cells)
            .any(|word| is_glued(word));
        match !square_by_word && (by_word == 1 || square_by_character || any_glued) {
            true => Self::Characters,
            false => Self::Words,
        }
    }
}

/// The most common of some lengths; the earliest wins a tie.
pub fn usual(lengths: impl Iterator<Item = usize>) -> usize {
    // Counting takes quadratic time, and a text with more rows is refused anyway.
    let lengths: Vec<usize> = lengths.take(4 * MAX_SIDE).collect();
    let occurrences = |length: &&usize| lengths.iter().filter(|other| other == length).count();
    let most_common = lengths.iter().rev().max_by_key(occurrences);
    most_common.copied().unwrap_or(0)
}

/// Whether the line has this separator. A tab that only indents does not count.
pub fn has_separator(line: &str, separator: char) -> bool {
    line.trim_start().contains(separator)
}

/// The stretches of text that each hold a row.
pub fn row_texts(text: &str) -> Vec<&str> {
    let is_skipped = |line: &str| line.starts_with('#') || line.starts_with("```");
    let mut rows = Vec::new();
    for line in text.split(['\n', '\r']) {
        if is_skipped(line.trim_start()) {
            continue;
        }
        // Rows pasted from a program's source stand in brackets.
        let bracketed = line.contains(['[', ']']);
        for row in line.split(['/', ']']) {
            let row = match bracketed {
                true => row.trim_start_matches([',', ' ', '\t', '[']),
                false => row,
            };
            if !row.is_empty() && !is_box_line(row) {
                rows.push(row);
            }
        }
    }
    rows
}

fn is_box_line(line: &str) -> bool {
    let drawing = |c: char| "-+=|*: \t".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    match line.contains(DASHES) {
        true => (line.chars()).all(|c| drawing(c) || c.is_whitespace() || DASHES.contains(&c)),
        // Tabs alone are a row of empty fields.
        false => line.chars().all(drawing) && !line.chars().all(|c| c == '\t'),
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || BARS.contains(&c));
    words.filter(|word| !word.is_empty())
}

pub fn cut<'t>(lines: &[&'t str], division: CellDivision) -> Vec<WrittenRow<'t>> {
    let cells_of = |field: &'t str| match words(field).next() {
        None if field.contains(BARS) => vec![],
        None => vec![&field[..0]],
        Some(_) => words(field).map(|word| word.trim_matches('"')).collect(),
    };
    let row = |&text: &&'t str| {
        let characters = |word: &'t str| word.split_inclusive(|_| true);
        let cells: Vec<&str> = match division {
            CellDivision::Fields(separator) => text.split(separator).flat_map(cells_of).collect(),
            CellDivision::Words => words(text).collect(),
            CellDivision::Characters => words(text).flat_map(characters).collect(),
        };
        let is_row = match division {
            CellDivision::Fields(separator) => separator == '\t' || !text.trim().is_empty(),
            CellDivision::Words | CellDivision::Characters => !cells.is_empty(),
        };
        is_row.then_some(WrittenRow { text, cells })
    };
    lines.iter().filter_map(row).collect()
}
