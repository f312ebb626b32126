//! Tables that come from a spreadsheet.

pub(crate) mod adjustments;
pub(crate) mod replacement;
pub(crate) mod roster;
pub(crate) mod safe_csv;
pub(crate) mod stored;
pub(crate) mod worksheet;

use crate::support::{files, words};
use anyhow::{Result, anyhow, bail, ensure};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

pub struct Sheet {
    pub path: PathBuf,
    pub text: String,
}

pub struct Table {
    pub header: Row,
    /// Those below the header that hold anything.
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|column| self.cells.get(column))
            .map_or("", String::as_str)
    }

    /// In a header: the column with the earliest of these titles.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        let folded = |title: &str| fold(&title.replace(['_', '-'], " "));
        let cells: Vec<String> = self.cells.iter().map(|cell| folded(cell)).collect();
        let mut titles = titles.iter().map(|title| folded(title));
        titles.find_map(|title| cells.iter().position(|cell| *cell == title))
    }
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_up_to(path, files::MAX_TEXT_BYTES)
    }

    pub fn read_up_to(path: &Path, limit: u64) -> Result<Self> {
        let text = files::read_text_up_to(path, limit).and_then(|text| {
            ensure!(!text.contains('\0'), "{} is not UTF-8 text", path.display());
            Ok(text)
        });
        let is_there = path.is_file();
        let text = text.map_err(|error| match is_there {
            true => anyhow!("{error:#} (a spreadsheet calls that \"CSV UTF-8\")"),
            false => error,
        })?;
        Ok(Self {
            path: path.to_owned(),
            text: text.replace('\r', "\n"),
        })
    }

    pub fn place(&self, row: &Row) -> String {
        format!("{}, line {}", self.path.display(), row.line)
    }

    /// There is none without a header. The separator is the one that gives the earliest and widest.
    pub fn table(&self, is_header: impl Fn(&Row) -> bool) -> Result<Option<Table>> {
        let tables = SEPARATORS.into_iter().filter_map(|separator| {
            let mut rows = self.rows(separator).skip_while(|row| !is_header(row));
            Some((rows.next()?, rows))
        });
        let rank = |header: &Row| (header.line, Reverse(header.cells.len()));
        let Some((header, rows)) = tables.min_by_key(|(header, _)| rank(header)) else {
            return Ok(None);
        };
        // A table that was pasted from Markdown ends in a fence.
        let is_data = |row: &Row| row.cells != header.cells && row.cells != ["```"];
        let rows: Vec<Row> = rows.filter(is_data).collect();
        self.check_quotes(&rows)?;
        Ok(Some(Table { header, rows }))
    }

    /// After a quote that is not closed, the reader takes the rows that follow for one long cell.
    fn check_quotes(&self, rows: &[Row]) -> Result<()> {
        let lines: Vec<&str> = self.text.lines().collect();
        for (number, row) in rows.iter().enumerate() {
            let next = rows.get(number + 1);
            let end = next.map_or(lines.len(), |next| next.line - 1);
            let quotes = lines[row.line - 1..end].concat().matches('"').count();
            if quotes % 2 == 1 && row.cells.iter().any(|cell| cell.contains('\n')) {
                bail!("{}: a `\"` is opened and not closed", self.place(row));
            }
        }
        Ok(())
    }

    fn rows(&self, separator: u8) -> impl Iterator<Item = Row> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(self.text.as_bytes());
        // Text that is in memory, in rows of any width, gives no errors.
        reader.into_records().flatten().filter_map(|record| {
            let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().into()).collect();
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
            // A record's position lies before the blank lines that lead up to it.
            let start = record.position()?;
            let rest = self.text.bytes().skip(start.byte() as usize);
            let line = start.line() as usize + rest.take_while(|&byte| byte == b'\n').count();
            Some(Row { line, cells })
        })
    }

    /// Refuses cells that no title is above, as an unquoted separator gives.
    pub fn check_width(&self, header: &Row, row: &Row) -> Result<()> {
        ensure!(
            row.cells.len() <= header.cells.len(),
            "{}: there are {} under {}; put text that holds a comma in double quotes",
            self.place(row),
            words::count(row.cells.len(), "cell"),
            words::count(header.cells.len(), "title"),
        );
        Ok(())
    }
}

/// A name without what people, spreadsheets and file systems change in it: letter case, spacing,
/// the encoding of accents, curled apostrophes, the mark that keeps text from being a formula, and
/// a number's leading zeros.
pub fn fold(name: &str) -> String {
    let name = name.nfkc().collect::<String>().replace(['‘', '’'], "'");
    let name = words::join(name.trim_start_matches('\'').split_whitespace(), " ").to_lowercase();
    name.parse::<u128>()
        .map_or(name, |number| number.to_string())
}

/// A name without what making a file's name of it can change.
pub fn letters(name: &str) -> String {
    let kept = name.nfc().filter(|c| c.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn a_name_is_the_same_however_it_was_saved() {
        assert_eq!(fold("Zoe\u{308}\u{a0} O’Neil"), "zoë o'neil");
        assert_eq!(fold("'00417"), "417");
        assert_ne!(fold("Zoë"), fold("Zoe"));
    }
}
