//! A table whose cells know their kind, as a CSV file or a workbook.

use crate::class::sheets::safe_csv::SafeCsv;
use crate::support::points::Points;
use anyhow::{Context, Result};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook};

/// This limit keeps a long note from pushing the columns after it off the screen.
const MAX_COLUMN_PIXELS: u32 = 500;

pub enum TableCell {
    Text(String),
    Number(Points),
    Empty,
}

impl TableCell {
    pub fn text(text: &str) -> Self {
        match text {
            "" => Self::Empty,
            _ => Self::Text(text.into()),
        }
    }
}

/// The first row has the titles.
pub fn as_csv(rows: &[Vec<TableCell>]) -> Result<Vec<u8>> {
    let written = |cell: &TableCell| match cell {
        TableCell::Text(text) => text.clone(),
        TableCell::Number(points) => points.to_string(),
        TableCell::Empty => String::new(),
    };
    let (titles, rows) = rows.split_first().context("a table has no titles")?;
    let mut table = SafeCsv::new(titles.iter().map(written))?;
    for cells in rows {
        table.row(cells.iter().map(written))?;
    }
    table.finish()
}

/// The first row has the titles.
pub fn as_xlsx(rows: &[Vec<TableCell>]) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    // With today's date, every run would replace the file and keep the old one.
    let date = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&date));
    // Such a cell stays text even when someone edits it.
    let text_format = Format::new().set_num_format("@");
    let title_format = text_format.clone().set_bold();
    let sheet = workbook.add_worksheet().set_name("grades")?;
    for (row, cells) in (0..).zip(rows) {
        let format = if row == 0 {
            &title_format
        } else {
            &text_format
        };
        for (column, cell) in (0..).zip(cells) {
            match cell {
                TableCell::Text(text) => {
                    sheet.write_string_with_format(row, column, text, format)?
                }
                TableCell::Number(points) => {
                    sheet.write_number(row, column, points.rounded().as_f64())?
                }
                TableCell::Empty => continue,
            };
        }
    }
    sheet.set_freeze_panes(1, 1)?;
    sheet.set_autofit_max_width(MAX_COLUMN_PIXELS).autofit();
    Ok(workbook.save_to_buffer()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workbook_has_numbers_text_and_nothing_else() {
        let grade = TableCell::Number(Points::parse("123.45").unwrap());
        let cells = vec![
            TableCell::text("=Zoë"),
            TableCell::text("007"),
            TableCell::text(""),
            grade,
        ];
        let workbook = std::io::Cursor::new(as_xlsx(&[cells]).unwrap());
        let mut workbook = zip::ZipArchive::new(workbook).unwrap();
        let mut part = |name| std::io::read_to_string(workbook.by_name(name).unwrap()).unwrap();
        let strings = part("xl/sharedStrings.xml");
        assert!(strings.contains("<t>=Zoë</t>") && strings.contains("<t>007</t>"));
        let cells = r#"<c r="A1" s="1" t="s"><v>0</v></c><c r="B1" s="1" t="s"><v>1</v></c><c r="D1"><v>123.45</v></c>"#;
        assert!(part("xl/worksheets/sheet1.xml").contains(cells));
        assert!(part("docProps/core.xml").contains("2000-01-01T00:00:00Z"));
    }
}
