//! Finds a roster's line of titles, among lines that look like one.

use super::columns::{RosterColumns, is_staff_role};
use crate::class::sheets::worksheet::GradingTable;
use crate::class::sheets::{Sheet, SheetRow, SheetTable, fold, worksheet};
use anyhow::{Context, Result, ensure};

/// How far below a line such as `Name,Rust 101` the real titles are looked for.
const MAX_LINES_ABOVE: usize = 8;

pub fn table(sheet: &Sheet) -> Result<SheetTable> {
    if let Some(table) = translated_worksheet(sheet) {
        return Ok(table);
    }
    let first = sheet.table(|row| RosterColumns::of(row).tells_who())?;
    let mut table = first.with_context(|| {
        let path = sheet.path.display();
        format!("{path} has no column `student`; put that title above the students' names")
    })?;
    while let Some(later) = later_table(sheet, &table)? {
        table = later;
    }
    Ok(table)
}

/// Reads Moodle's grading worksheet in any language, with its ids and names as the English one has them.
fn translated_worksheet(sheet: &Sheet) -> Option<SheetTable> {
    let GradingTable {
        mut table,
        grade_column,
    } = worksheet::recognize(sheet).ok()??;
    let columns = RosterColumns::of(&table.header);
    let is_ours = columns.names.contains(&0) || columns.keys.contains(&0);
    // A plain `id` such as `s1234` above English titles is whole as it is.
    if is_ours || (columns.has_names() && table.header.column(&["status"]).is_none()) {
        return None;
    }
    // Blind marking leaves the names out.
    if !columns.has_names() && worksheet::status_column(&table.header, grade_column) > Some(1) {
        table.header.retitle(1, "full name");
    }
    table.header.retitle(0, "id");
    for row in &mut table.rows {
        row.cells[0] = worksheet::split_identifier(&row.cells[0])?.1.into();
    }
    Some(table)
}

/// Finds the table that starts further down, if the titles of `table` are only a line above it.
fn later_table(sheet: &Sheet, table: &SheetTable) -> Result<Option<SheetTable>> {
    let header = &table.header;
    let columns = RosterColumns::of(header);
    let find = |fits: &dyn Fn(&SheetRow) -> bool| -> Result<Option<SheetTable>> {
        let is_later = |row: &SheetRow| row.line > header.line && row.cells != header.cells;
        let later = sheet.table(|row| is_later(row) && fits(row))?;
        Ok(later.filter(|later| !starts_with_a_student(later, &columns)))
    };
    let is_near = |row: &SheetRow| row.line <= header.line + MAX_LINES_ABOVE;
    let has_names = |row: &SheetRow| RosterColumns::of(row).has_names();
    if !columns.has_names() {
        return find(&has_names);
    }
    let is_richer =
        |later: RosterColumns| later.tells_who() && later.known_count > columns.known_count;
    let richer = find(&|row| is_near(row) && is_richer(RosterColumns::of(row)))?;
    let may_be_caption = columns.name == Some(0) && columns.unknown.contains(&1);
    if richer.is_some() || !may_be_caption {
        return Ok(richer);
    }
    let Some(later) = find(&|row| is_near(row) && has_names(row))? else {
        return Ok(None);
    };
    // Right below another row, it could be a student's.
    let line = later.header.line;
    ensure!(
        table.rows.iter().all(|row| row.line + 1 != line),
        "{}: this line and line {line} could each hold the titles; remove the lines above the \
         titles, or add a column `id` to them",
        sheet.place(header),
    );
    Ok(Some(later))
}

/// Says whether what passes for the title `student` is someone's role.
fn starts_with_a_student(table: &SheetTable, above: &RosterColumns) -> bool {
    let Some(column) = table.header.column(&["student"]) else {
        return false;
    };
    let mut below = table.rows.iter().map(|row| row.cell(Some(column)));
    above.role == Some(column)
        || (column > 0 && table.rows.is_empty())
        || below.any(|cell| fold(cell) == "student" || is_staff_role(cell))
}
