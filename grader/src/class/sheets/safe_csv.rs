//! Tables that will be opened in a spreadsheet, with anyone's text in them.

use crate::support::words;
use anyhow::{Context, Result};

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
const CELL_ENDS: [char; 2] = [';', '\n'];

/// Gives text on one line that no spreadsheet takes for a formula, even one that splits at semicolons.
pub fn inert(text: &str) -> String {
    guarded(&words::printable(&text.replace('\n', " ")))
}

/// Does the same for text that is to be read again, with its line ends.
pub fn guarded(text: &str) -> String {
    let parts = text.split_inclusive(CELL_ENDS);
    parts
        .flat_map(|part| [if is_formula(part) { "'" } else { "" }, part])
        .collect()
}

pub fn unguarded(cell: &str) -> String {
    let parts = cell.split_inclusive(CELL_ENDS);
    parts
        .map(|part| {
            part.strip_prefix('\'')
                .filter(|rest| is_formula(rest))
                .unwrap_or(part)
        })
        .collect()
}

fn is_formula(part: &str) -> bool {
    let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    start.starts_with(FORMULA_STARTS)
}

/// A CSV file in the making. Every cell is made inert.
pub struct SafeCsv(csv::Writer<Vec<u8>>);

impl SafeCsv {
    pub fn new(titles: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut writer = Self(csv::Writer::from_writer(Vec::new()));
        writer.row(titles)?;
        Ok(writer)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let cells = cells.into_iter().map(|cell| inert(cell.as_ref()));
        Ok(self.0.write_record(cells)?)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.0.into_inner().context("cannot finish a table")
    }
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn no_cell_starts_a_formula() {
        assert_eq!(inert("=1+1"), "'=1+1");
        assert_eq!(inert("\t@SUM(A1)"), "'    @SUM(A1)");
        assert_eq!(inert("a;-2+3"), "a;'-2+3");
        assert_eq!(inert("a\n=1\r=2"), "a =1\\r=2");
        assert_eq!(inert("Anne-Marie; 2+2"), "Anne-Marie; 2+2");
    }
}
