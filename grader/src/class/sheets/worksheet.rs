//! What Moodle's grading worksheet looks like in every language.

use super::{Row, Sheet, Table};
use crate::support::points::Points;
use anyhow::Result;

/// The identifier, the status, the grade, its maximum, and two more that Moodle always adds.
const MIN_COLUMNS: usize = 6;
const STATUS_TITLES: [&str; 5] = ["status", "statut", "estado", "estatus", "stato"];

/// The table and its column for grades, if the cells leave no doubt of that.
pub fn recognize(sheet: &Sheet) -> Result<Option<(Table, usize)>> {
    let Some(table) = sheet.table(|row| row.cells.len() >= MIN_COLUMNS)? else {
        return Ok(None);
    };
    let word = |row| split_identifier(Row::cell(row, Some(0))).map(|(word, _)| word);
    let Some(first) = table.rows.first().filter(|first| word(first).is_some()) else {
        return Ok(None);
    };
    // The grade is followed by its maximum, and that by words: whether it can be changed.
    let holds_grades = |&column: &usize| {
        table.rows.iter().all(|row| {
            let [grade, most, next] = [0, 1, 2].map(|it| row.cell(Some(column + it)));
            word(row) == word(first)
                && (grade.is_empty() || number(grade).is_some())
                && maximum(most).is_some_and(|it| Some(it) == maximum(first.cell(Some(column + 1))))
                && next.contains(char::is_alphabetic)
        })
    };
    let fitting = Vec::from_iter((2..table.header.cells.len() - 3).filter(holds_grades));
    Ok(match fitting[..] {
        [grade] => Some((table, grade)),
        _ => None,
    })
}

/// The word and the id of `Participant 5012` or `Teilnehmer/in5012`.
pub fn split_identifier(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let id = &cell[word.len()..];
    (!word.is_empty() && !id.is_empty()).then_some((word, id))
}

pub fn status_column(header: &Row, grade: usize) -> Option<usize> {
    header.column(&STATUS_TITLES).or(grade.checked_sub(1))
}

/// As in `Submitted for grading - 2 hours 5 mins late - Graded`. Of the parts that a submission's
/// status can have, only lateness and an extension hold numbers, and the extension's has a year.
pub fn says_late(status: &str) -> bool {
    let status = status.replace(['–', '—'], "-");
    status.split(" - ").skip(1).any(|part| {
        let numbers = part.split(|c: char| !c.is_numeric());
        let longest = numbers.map(|digits| digits.chars().count()).max();
        matches!(longest, Some(1..=3)) && part.contains(char::is_alphabetic)
    })
}

/// With either decimal mark. Moodle writes up to five decimals, and never groups thousands.
pub fn number(cell: &str) -> Option<f64> {
    let is_plain = cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    cell.replace(',', ".").parse().ok().filter(|_| is_plain)
}

pub fn maximum(cell: &str) -> Option<Points> {
    Points::parse(&number(cell)?.to_string()).filter(|&it| it > Points::ZERO)
}
