//! What Moodle's grading worksheet looks like in every language.

use super::{Sheet, SheetRow, SheetTable, fold, number};
use crate::support::points::Points;
use anyhow::Result;

/// A worksheet has the identifier, the status, the grade, its maximum, and two more that Moodle always adds.
const MIN_COLUMNS: usize = 6;
const STATUS_TITLES: [&str; 5] = ["status", "statut", "estado", "estatus", "stato"];
/// How a status starts if nothing was handed in.
const NO_SUBMISSION: [&str; 14] = [
    "no submission",
    "keine abgabe",
    "pas de travail remis",
    "sin entrega",
    "no entregado",
    "no hi ha tramesa",
    "nessuna consegna",
    "não submetido",
    "nenhum envio",
    "geen inzending",
    "ingen inlämning",
    "ni oddaje",
    "gönderim yok",
    "chưa có bài nộp",
];
/// How it starts in English otherwise.
const SUBMISSION: [&str; 3] = ["submitted", "draft", "reopened"];

/// What a cell such as `Submitted for grading - 2 hours 5 mins late - Graded` says.
pub struct MoodleStatus {
    pub work: WorkInMoodle,
    pub is_late: bool,
    pub has_extension: bool,
}

/// What Moodle has from a student.
#[derive(Clone, Copy)]
pub enum WorkInMoodle {
    None,
    Some,
    /// The status is in other words than we know.
    Unknown,
}

impl MoodleStatus {
    /// After the first part, only lateness and an extension hold numbers, and the extension's has
    /// a year.
    pub fn read(cell: &str) -> Self {
        let status = fold(cell).replace(['–', '—'], "-");
        let mut parts = status.split(" - ");
        let work = match parts.next().unwrap_or_default() {
            first if NO_SUBMISSION.contains(&first) => WorkInMoodle::None,
            first if SUBMISSION.iter().any(|word| first.starts_with(word)) => WorkInMoodle::Some,
            _ => WorkInMoodle::Unknown,
        };
        let most_digits = |part: &str| {
            let numbers = part.split(|letter: char| !letter.is_numeric());
            numbers.map(|digits| digits.chars().count()).max()
        };
        let is_duration = |part: &str| {
            matches!(most_digits(part), Some(1..=3)) && part.contains(char::is_alphabetic)
        };
        let is_extension = |part: &str| most_digits(part) >= Some(4) || part.contains("extension");
        Self {
            work,
            is_late: (parts.clone()).any(|part| is_duration(part) && !is_extension(part)),
            has_extension: parts.any(is_extension),
        }
    }
}

/// A worksheet's table, and which of its columns holds the grades.
pub struct GradingTable {
    pub table: SheetTable,
    pub grade_column: usize,
}

/// Finds the column for grades by its cells, if they leave no doubt of it.
pub fn recognize(sheet: &Sheet) -> Result<Option<GradingTable>> {
    let Some(table) = sheet.table(|row| row.cells.len() >= MIN_COLUMNS)? else {
        return Ok(None);
    };
    let word = |row| split_identifier(SheetRow::cell(row, Some(0))).map(|(word, _)| word);
    let Some(first) = table.rows.first().filter(|first| word(first).is_some()) else {
        return Ok(None);
    };
    // The grade is followed by its maximum, and that by words: whether it can be changed.
    let holds_grades = |&column: &usize| {
        table.rows.iter().all(|row| {
            let [grade, most, next] = [0, 1, 2].map(|offset| row.cell(Some(column + offset)));
            word(row) == word(first)
                && (grade.is_empty() || number::decimal(grade).is_some())
                && maximum(most).is_some()
                && maximum(most) == maximum(first.cell(Some(column + 1)))
                && next.contains(char::is_alphabetic)
        })
    };
    let fitting = Vec::from_iter((2..table.header.cells.len() - 3).filter(holds_grades));
    Ok(match fitting[..] {
        [grade_column] => Some(GradingTable {
            table,
            grade_column,
        }),
        _ => None,
    })
}

/// Splits `Participant 5012` or `Teilnehmer/in5012` into its word and its id.
pub fn split_identifier(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let id = &cell[word.len()..];
    (!word.is_empty() && !id.is_empty()).then_some((word, id))
}

pub fn status_column(header: &SheetRow, grade: usize) -> Option<usize> {
    header.column(&STATUS_TITLES).or(grade.checked_sub(1))
}

pub fn maximum(cell: &str) -> Option<Points> {
    Points::parse(&number::decimal(cell)?.to_string()).filter(|&points| points > Points::ZERO)
}
