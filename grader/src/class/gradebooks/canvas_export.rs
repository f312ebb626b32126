//! What a gradebook export says of one assignment: its points, and the grades that it has.

use super::outcome::{FinalGrade, PlatformGrade};
use crate::class::sheets::roster::list;
use crate::class::sheets::{Sheet, SheetRow, SheetTable, fold, letters, number};
use crate::support::points::Points;
use anyhow::{Context, Result, bail};
use std::collections::{BTreeSet, HashMap};

pub struct CanvasExport {
    /// The cell under `Points Possible`, and where it stands.
    possible: Option<(String, String)>,
    students: Vec<ExportedStudent>,
    by_id: HashMap<String, usize>,
    by_spelling: HashMap<String, BTreeSet<usize>>,
}

pub struct ExportedStudent {
    pub id: Option<String>,
    pub(super) held: PlatformGrade,
}

pub enum StudentLookup<'e> {
    One(&'e ExportedStudent),
    Several,
    None,
}

impl CanvasExport {
    /// There is none if the roster has no column for this assignment.
    pub fn read(roster: &Sheet, title: &str) -> Result<Option<Self>> {
        let table = roster.table(|row| !columns_of(title, row).is_empty())?;
        let Some(SheetTable { header, rows }) = table else {
            return Ok(None);
        };
        let [column] = columns_of(title, &header)[..] else {
            bail!(
                "{}: several columns fit `{title}`; give --canvas the whole title, with its number",
                roster.place(&header)
            );
        };
        let is_maxima = |row: &&SheetRow| row.cells.iter().any(|cell| fold(cell) == list::MAXIMA);
        let possible = |row: &SheetRow| (row.cell(Some(column)).into(), roster.place(row));
        let mut export = Self {
            possible: rows.iter().find(is_maxima).map(possible),
            students: Vec::new(),
            by_id: HashMap::new(),
            by_spelling: HashMap::new(),
        };
        for (place, listed) in list::read(roster)?.into_iter().enumerate() {
            for spelling in listed.spellings() {
                let bearers = export.by_spelling.entry(spelling).or_default();
                bearers.insert(place);
            }
            let id = listed.id.as_deref().map(fold);
            export.by_id.extend(id.map(|id| (id, place)));
            export.students.push(ExportedStudent {
                held: PlatformGrade::read(listed.row.cell(Some(column))),
                id: listed.id,
            });
        }
        Ok(Some(export))
    }

    /// What the assignment is worth, if that is above 0, and where it stands.
    pub fn points(&self, title: &str) -> Result<Option<(Points, &str)>> {
        let Some((cell, place)) = self.possible.as_ref().filter(|(cell, _)| !cell.is_empty())
        else {
            return Ok(None);
        };
        let number = number::decimal(cell).filter(|_| !number::may_be_thousands(cell));
        let points = number.and_then(|number| Points::parse(&number.to_string()));
        let points = points.with_context(|| {
            format!(
                "{place}: the points of `{title}` are `{cell}`, which is not like `10.00`; export \
                 the gradebook again, or add --canvas-points"
            )
        })?;
        Ok((points > Points::ZERO).then_some((points, place)))
    }

    /// As Canvas finds a student: by their id, or else by their name.
    pub fn find(&self, outcome: &FinalGrade) -> StudentLookup<'_> {
        let id = outcome.platform_id.as_deref().map(fold);
        if let Some(&place) = id.and_then(|id| self.by_id.get(&id)) {
            return StudentLookup::One(&self.students[place]);
        }
        let bearers = self.by_spelling.get(&letters(&outcome.student));
        let mut bearers = bearers.into_iter().flatten();
        match (bearers.next(), bearers.next()) {
            (Some(&place), None) => StudentLookup::One(&self.students[place]),
            (Some(_), Some(_)) => StudentLookup::Several,
            (None, _) => StudentLookup::None,
        }
    }
}

/// As Canvas finds an assignment: by its number, or else by its name.
fn columns_of(title: &str, header: &SheetRow) -> Vec<usize> {
    let (name, number) = split_title(title);
    let fitting = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..header.cells.len()).filter(|&column| fits(&header.cells[column])))
    };
    match number {
        Some(_) => match fitting(&|cell| split_title(cell).1 == number) {
            // The brackets may be part of the name, as in `Lab (2027)`.
            none if none.is_empty() => fitting(&|cell| split_title(cell).0 == title),
            found => found,
        },
        None if header.column(&["id"]).is_none() => Vec::new(),
        None => fitting(&|cell| split_title(cell).0 == name),
    }
}

/// `Lab 7 (8812)`.
fn split_title(title: &str) -> (&str, Option<u64>) {
    let parts = (title.strip_suffix([')', '）'])).and_then(|rest| rest.rsplit_once(['(', '（']));
    let parts = parts.and_then(|(name, number)| Some((name.trim(), Some(number.parse().ok()?))));
    parts.unwrap_or((title, None))
}
