//! Tables that come from a spreadsheet, read as people really save them: with or without a byte order
//! mark, with any line ends and separator, and with lines above the titles.

pub mod number;
pub mod roster;
pub mod safe_csv;
pub mod worksheet;

use crate::support::{files, words};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use unicode_normalization::UnicodeNormalization;

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const WORKBOOK_ENDINGS: [&str; 5] = ["xlsx", "xlsm", "xls", "ods", "numbers"];

#[derive(Clone)]
pub struct Sheet {
    pub path: PathBuf,
    /// It has the file's own line ends, so that a stored copy loses nothing.
    pub text: String,
}

pub struct SheetTable {
    pub header: SheetRow,
    /// The rows below the header that hold anything.
    pub rows: Vec<SheetRow>,
}

#[derive(Clone)]
pub struct SheetRow {
    pub line: usize,
    /// They are trimmed and have plain line ends. The empty ones at the end are left out.
    pub cells: Vec<String>,
    written: csv::StringRecord,
    /// The cells as titles are compared, once the row has been asked for a column.
    titles: OnceLock<Vec<String>>,
}

impl SheetRow {
    pub fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|column| self.cells.get(column))
            .map_or("", String::as_str)
    }

    /// Gives a cell with all its spaces and its own line ends.
    pub fn as_written(&self, column: usize) -> &str {
        self.written.get(column).unwrap_or_default()
    }

    pub fn retitle(&mut self, column: usize, title: &str) {
        self.cells[column] = title.into();
        self.titles.take();
    }

    /// Finds a header's column with the earliest of these titles.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        let folded = |title: &str| fold(&title.replace(['_', '-'], " "));
        let cells =
            (self.titles).get_or_init(|| self.cells.iter().map(|cell| folded(cell)).collect());
        let mut titles = titles.iter().map(|title| folded(title));
        titles.find_map(|title| cells.iter().position(|cell| *cell == title))
    }
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_up_to(path, files::MAX_TEXT_BYTES)
    }

    pub fn read_up_to(path: &Path, limit: u64) -> Result<Self> {
        let shown = path.display();
        let ending = path.extension().unwrap_or_default();
        ensure!(
            !(WORKBOOK_ENDINGS.iter()).any(|known| ending.eq_ignore_ascii_case(known)),
            "{shown} is a workbook, and the grader reads tables as CSV; save its sheet as \
             \"CSV UTF-8\", and give that file"
        );
        let read = || files::read_limited(File::open(path)?, limit);
        let bytes = read().with_context(|| format!("cannot read {shown}"))?;
        let text = files::as_text(&bytes).and_then(|text| {
            ensure!(!text.contains('\0'), "it is not UTF-8 text");
            Ok(text)
        });
        let text = text.map_err(|error| {
            anyhow!("cannot read {shown}: {error} (a spreadsheet calls that \"CSV UTF-8\")")
        })?;
        Ok(Self {
            path: path.to_owned(),
            text: text.into(),
        })
    }

    pub fn place(&self, row: &SheetRow) -> String {
        format!("{}, line {}", self.path.display(), row.line)
    }

    /// There is none without a header. The separator is the one that gives the earliest and widest.
    pub fn table(&self, is_header: impl Fn(&SheetRow) -> bool) -> Result<Option<SheetTable>> {
        let tables = self.separators().into_iter().filter_map(|separator| {
            let mut rows = self.rows(separator).skip_while(|row| !is_header(row));
            Some((rows.next()?, rows))
        });
        let rank = |header: &SheetRow| (header.line, Reverse(header.cells.len()));
        let Some((header, rows)) = tables.min_by_key(|(header, _)| rank(header)) else {
            return Ok(None);
        };
        // A table that was pasted from Markdown ends in a fence.
        let is_data = |row: &SheetRow| row.cells != header.cells && row.cells != ["```"];
        let rows: Vec<SheetRow> = rows.filter(is_data).collect();
        self.check_quotes(&rows)?;
        Ok(Some(SheetTable { header, rows }))
    }

    /// A first line such as `sep=;` leaves no choice.
    fn separators(&self) -> Vec<u8> {
        match self.text.as_bytes() {
            [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] => vec![*separator],
            // One that the text lacks would give the same rows as any other that it lacks.
            text => {
                let (used, unused): (Vec<u8>, Vec<u8>) =
                    (SEPARATORS.into_iter()).partition(|mark| text.contains(mark));
                used.into_iter().chain(unused.first().copied()).collect()
            }
        }
    }

    /// After a quote that is not closed, the reader takes the rows that follow for one long cell.
    fn check_quotes(&self, rows: &[SheetRow]) -> Result<()> {
        let text = with_plain_line_ends(&self.text);
        let lines: Vec<&str> = text.lines().collect();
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

    fn rows(&self, separator: u8) -> impl Iterator<Item = SheetRow> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(self.text.as_bytes());
        let mut line = 1;
        let mut counted = 0;
        // Text that is in memory, in rows of any width, gives no errors.
        reader.into_records().flatten().filter_map(move |written| {
            let plain = |cell: &str| with_plain_line_ends(cell.trim());
            let mut cells: Vec<String> = written.iter().map(plain).collect();
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
            // A record's position lies before the blank lines that lead up to it.
            let rest = &self.text[written.position()?.byte() as usize..];
            let start = self.text.len() - rest.trim_start_matches(['\r', '\n']).len();
            let passed = with_plain_line_ends(&self.text[counted..start]);
            line += passed.matches('\n').count();
            counted = start;
            Some(SheetRow {
                line,
                cells,
                written,
                titles: OnceLock::new(),
            })
        })
    }

    /// Refuses cells that no title is above, as an unquoted separator gives.
    pub fn check_width(&self, header: &SheetRow, row: &SheetRow) -> Result<()> {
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

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Strips a name of what people, spreadsheets and file systems change in it: letter case, spacing,
/// the encoding of accents, curled apostrophes, the mark that keeps text from being a formula, and
/// a number's leading zeros.
pub fn fold(name: &str) -> String {
    // Every cell and title comes through here, and most have nothing to normalise.
    let name = match name.is_ascii() {
        true => name.to_owned(),
        false => name.nfkc().collect::<String>().replace(['‘', '’'], "'"),
    };
    let name = words::join(name.trim_start_matches('\'').split_whitespace(), " ").to_lowercase();
    name.parse::<u128>()
        .map_or(name, |number| number.to_string())
}

/// Strips a name of what making a file's name of it can change.
pub fn letters(name: &str) -> String {
    let kept = name.nfc().filter(|c| c.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::{Sheet, fold};

    #[test]
    fn lines_are_counted_whatever_ends_them() {
        for end in ["\n", "\r\n", "\r"] {
            let text = "sep=;\nstudent\n\n\"é\nb\"\n \nKing, Ada\n".replace('\n', end);
            let path = "class.csv".into();
            let table = Sheet { path, text }.table(|row| row.cells == ["student"]);
            let rows = table.unwrap().unwrap().rows;
            let read = Vec::from_iter(rows.iter().map(|row| (row.line, &*row.cells[0])));
            assert_eq!(read, [(4, "é\nb"), (7, "King, Ada")]);
        }
    }

    #[test]
    fn a_workbook_is_refused_with_its_cure() {
        let error = Sheet::read("class.XLSX".as_ref()).err().unwrap();
        assert!(error.to_string().starts_with("class.XLSX is a workbook"));
    }

    #[test]
    fn a_name_is_the_same_however_it_was_saved() {
        assert_eq!(fold("Zoe\u{308}\u{a0} O’Neil"), "zoë o'neil");
        assert_eq!(fold("'00417"), "417");
        assert_ne!(fold("Zoë"), fold("Zoe"));
    }
}
